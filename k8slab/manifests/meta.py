"""Reading `metadata`."""

from __future__ import annotations

from typing import Any

from k8slab.manifests import schema
from k8slab.manifests.fields import Fields
from k8slab.objects.meta import Owner
from k8slab.support.errors import suggest

FORMAT = "1"  # of the k8slab/... annotations
_BULKY = "kubectl.kubernetes.io/last-applied-configuration"  # a second copy of the object, secrets included
# The kinds on which each of our annotations is read. With none, it may be on any.
_READ_ON: dict[str, tuple[str, ...]] = {
    "k8slab/format": (),
    "k8slab/usage": ("Pod", "Node"),
    "k8slab/usage.NAME": ("Pod",),
    "k8slab/volume.NAME": ("Pod",),
    "k8slab/listen.NAME": ("Pod",),
    "k8slab/startup": ("Pod",),
    "k8slab/shutdown": ("Pod",),
    "k8slab/runtime": ("Pod",),
    "k8slab/exit-code": ("Pod",),
    "k8slab/kubelet-flags": ("Node",),
    "k8slab/machine": ("Node",),
    "k8slab/top": (),  # k8slab writes these two itself
    "k8slab/stand-in": (),
}


def metadata(top: Fields) -> dict[str, Any]:
    """The arguments that every `Object` takes."""
    meta = top.child("metadata").only(schema.METADATA)
    return {
        "annotations": _annotations(meta, kind=top.data.get("kind")),
        "owner": _owner(meta),
        "name": _name(meta),
        "namespace": meta.text("namespace", default="default"),
        "labels": meta.labels("labels"),
        "uid": meta.text("uid"),
        "created": meta.time("creationTimestamp"),
        "dumped": top.dumped,
        "source": top.source,
    }


def _annotations(meta: Fields, kind: object) -> dict[str, str]:
    annotations = meta.labels("annotations")
    annotations.pop(_BULKY, None)
    if annotations.get("k8slab/format", FORMAT) != FORMAT:
        cause = f"this k8slab reads format {FORMAT} of its annotations"
        meta.child("annotations").fail("k8slab/format", cause, "Upgrade k8slab.")
    for key in annotations:
        if key.startswith("k8slab/"):
            _mention_if_unread(meta.child("annotations"), key, kind)
    return annotations


def _mention_if_unread(annotations: Fields, key: str, kind: object) -> None:
    """`kind` is None for a pod template."""
    topic, dot, _ = key.partition(".")
    name = f"{topic}.NAME" if dot else topic
    if name not in _READ_ON:
        annotations.warn(key, f"k8slab has no annotation {key}, so it is ignored", suggest(name, _READ_ON))
    elif isinstance(kind, str) and _READ_ON[name] and kind not in _READ_ON[name]:
        hint = "A workload's pods get it from spec.template.metadata." if "Pod" in _READ_ON[name] else "It is a Node's."
        annotations.warn(key, f"{key} is ignored on a {kind}", hint)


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
