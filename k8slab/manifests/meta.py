"""Reading `metadata`."""

from __future__ import annotations

from typing import Any

from k8slab.manifests import schema
from k8slab.manifests.fields import Fields
from k8slab.objects.meta import Owner

FORMAT = "1"  # of the k8slab/... annotations
_BULKY = "kubectl.kubernetes.io/last-applied-configuration"  # a second copy of the object, secrets included


def metadata(top: Fields) -> dict[str, Any]:
    """The arguments that every `Object` takes."""
    meta = top.child("metadata").only(schema.METADATA)
    return {
        "annotations": _annotations(meta),
        "owner": _owner(meta),
        "name": _name(meta),
        "namespace": meta.text("namespace", default="default"),
        "labels": meta.labels("labels"),
        "uid": meta.text("uid"),
        "created": meta.time("creationTimestamp"),
        "dumped": top.dumped,
        "source": top.source,
    }


def _annotations(meta: Fields) -> dict[str, str]:
    annotations = meta.labels("annotations")
    annotations.pop(_BULKY, None)
    if annotations.get("k8slab/format", FORMAT) != FORMAT:
        cause = f"this k8slab reads format {FORMAT} of its annotations"
        meta.child("annotations").fail("k8slab/format", cause, "Upgrade k8slab.")
    return annotations


def _owner(meta: Fields) -> Owner | None:
    """Of all the owners, the one that controls the object."""
    controllers = [owner for owner in meta.children("ownerReferences") if owner.flag("controller")]
    if not controllers:
        return None
    controller = controllers[0]
    return Owner(controller.text("kind"), controller.text("name"), controller.text("uid"))


def _name(meta: Fields) -> str:
    """The API server ends a `generateName` at random. Here it ends in the document's number, and so repeats."""
    prefix = meta.text("generateName")
    name = meta.text("name")
    if name or not prefix:
        return name
    document_number = meta.source.root[0] if meta.source.root else 0
    return f"{prefix}{document_number:05}"
