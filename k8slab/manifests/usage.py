"""Reading what programs use: PodMetrics, and the `k8slab/usage` annotations."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping

from k8slab.manifests.fields import Fields
from k8slab.manifests.meta import metadata
from k8slab.objects.meta import Object
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import Quantity, amount
from k8slab.objects.usage import PodMetrics, Usage
from k8slab.support.errors import Fault, InputError, suggest

KINDS = tuple(field.name for field in dataclasses.fields(Usage))


def pod_metrics(top: Fields) -> PodMetrics:
    containers = {}
    for container in top.children("containers"):
        used = container.child("usage")
        containers[container.text("name")] = Usage(
            cpu=used.parsed("cpu", lambda value: _amount("cpu", value)),
            memory=used.parsed("memory", lambda value: _amount("memory", value)),
        )
    return PodMetrics(**metadata(top), containers=containers)


def _amount(kind: str, value: str | float) -> int:
    if (number := amount(kind, Quantity.parse(value))) < 0:
        raise InputError(f"{kind} cannot be negative")
    return number


def changed(usage: Usage, amounts: Mapping[str, str | float]) -> Usage:
    """`usage` with some amounts replaced, such as `{"memory": "3Gi"}`."""
    for kind in amounts:
        if kind not in KINDS:
            raise InputError(Fault(f"{kind!r} is no kind of usage", suggest(kind, KINDS)))
    return dataclasses.replace(usage, **{kind: _amount(kind, value) for kind, value in amounts.items()})


def pairs(text: str, sign: str = "=") -> dict[str, str]:
    """`a=1,b=2` as a map. Spaces separate too."""
    words = text.replace(",", " ").split()
    if bad := [word for word in words if sign not in word]:
        raise InputError(Fault(f"cannot read {bad[0]!r}", f"Write name{sign}value, with commas between."))
    return dict(word.split(sign, 1) for word in words)


def notes_of(owner: Object) -> Fields:
    return Fields(owner.annotations, owner.source, path="metadata.annotations")


def annotated(owner: Object, key: str = "k8slab/usage", start: Usage = Usage()) -> Usage:  # noqa: B008
    if key not in owner.annotations:
        return start
    return notes_of(owner).parsed(key, lambda text: changed(start, pairs(text)))


def stated_usage(pod: Pod) -> PodMetrics | None:
    """`k8slab/usage` is the first container's, `k8slab/usage.NAME` any's, `k8slab/volume.NAME` an emptyDir's."""
    notes = notes_of(pod)
    containers, volumes = {}, {}
    for key in pod.annotations:
        what, _, name = key.partition(".")
        if what not in ("k8slab/usage", "k8slab/volume") or not pod.containers:
            continue
        names = [part.name for part in (pod.all_containers if what == "k8slab/usage" else pod.volumes)]
        if (name := name or pod.containers[0].name) not in names:
            notes.fail(key, f"the pod has nothing named {name!r}", suggest(name, names))
        if what == "k8slab/usage":
            containers[name] = annotated(pod, key)
        else:
            volumes[name] = notes.parsed(key, lambda value: _amount("disk", value))
    if not containers and not volumes:
        return None
    return PodMetrics(name=pod.name, namespace=pod.namespace, containers=containers, volumes=volumes)
