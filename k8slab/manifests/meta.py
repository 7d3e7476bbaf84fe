"""Reading `metadata`."""

from __future__ import annotations

from typing import Any

from k8slab.manifests.fields import Fields
from k8slab.objects.meta import Owner

FORMAT = "1"  # of the k8slab/... annotations
_BULKY = "kubectl.kubernetes.io/last-applied-configuration"  # a second copy of the object, secrets included


def metadata(top: Fields) -> dict[str, Any]:
    """The arguments that every `Object` takes."""
    meta = top.child("metadata").only("metadata")
    annotations = meta.labels("annotations")
    annotations.pop(_BULKY, None)
    if annotations.get("k8slab/format", FORMAT) != FORMAT:
        cause = f"this k8slab reads format {FORMAT} of its annotations"
        meta.child("annotations").fail("k8slab/format", cause, "Upgrade k8slab.")
    owners = [
        Owner(owner.text("kind"), owner.text("name"), owner.text("uid"))
        for owner in meta.children("ownerReferences")
        if owner.flag("controller")
    ]
    prefix = meta.text("generateName")
    return {
        "name": meta.text("name") or (prefix and f"{prefix}{meta.source.root[0] if meta.source.root else 0:05}"),
        "namespace": meta.text("namespace", "default"),
        "labels": meta.labels("labels"),
        "annotations": annotations,
        "uid": meta.text("uid"),
        "owner": owners[0] if owners else None,
        "created": meta.time("creationTimestamp"),
        "dumped": top.dumped,
        "source": top.source,
    }
