"""Reading what programs use: PodMetrics, and the `k8slab/usage` annotations."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping

from k8slab.manifests.fields import Fields
from k8slab.manifests.meta import metadata
from k8slab.manifests.units import is_in_thousandths, lacks_a_unit, unit_hint, warn_of_cpu_as_size
from k8slab.objects.meta import Object
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import Quantity, amount, cpu_slip
from k8slab.objects.usage import NodeTotal, PodMetrics, Usage
from k8slab.support.errors import Fault, InputError, suggest, warn

KINDS_OF_USAGE = tuple(field.name for field in dataclasses.fields(Usage))
USAGE = "k8slab/usage"
_VOLUME = "k8slab/volume"
_NO_USAGE = Usage()


def pod_metrics(top: Fields) -> PodMetrics:
    containers = {container.text("name"): _measured(container) for container in top.children("containers")}
    return PodMetrics(**metadata(top), containers=containers)


def node_metrics(top: Fields) -> NodeTotal:
    return NodeTotal(**metadata(top), used=_measured(top))


def _measured(parent: Fields) -> Usage:
    used = parent.child("usage")
    cpu = used.parsed("cpu", lambda value: _amount("cpu", value))
    memory = used.parsed("memory", lambda value: _amount("memory", value))
    warn_of_cpu_as_size(used)
    return Usage(cpu=cpu, memory=memory)


def _amount(kind: str, value: str | float) -> int:
    number = amount(kind, Quantity.parse(value))
    if number < 0:
        raise InputError(f"{kind} cannot be negative")
    return number


def with_amounts(usage: Usage, amounts: Mapping[str, str | float]) -> Usage:
    """`usage` with some amounts replaced, such as `{"memory": "3Gi"}`."""
    for kind in amounts:
        if kind not in KINDS_OF_USAGE:
            raise InputError(Fault(f"{kind!r} is no kind of usage", suggest(kind, KINDS_OF_USAGE)))
    numbers = {kind: _amount(kind, value) for kind, value in amounts.items()}
    for kind, written in amounts.items():
        is_bare_memory = kind == "memory" and lacks_a_unit(written)
        has_m_for_mi = kind != "cpu" and is_in_thousandths(written)
        if is_bare_memory or has_m_for_mi:
            warn(f"a usage of {kind}={written} is next to nothing", unit_hint(written), left_out=False)
    slip = cpu_slip(amounts.get("cpu"))
    if slip is not None:
        warn(slip.cause, slip.hint, left_out=False)
    return dataclasses.replace(usage, **numbers)


def pairs(text: str, sign: str = "=") -> dict[str, str]:
    """`a=1,b=2` as a map. Spaces separate too."""
    values = {}
    for word in text.replace(",", " ").split():
        if sign not in word:
            raise InputError(Fault(f"cannot read {word!r}", f"Write name{sign}value, with commas between."))
        name, _, value = word.partition(sign)
        values[name] = value
    return values


def annotations_of(owner: Object) -> Fields:
    """An object's annotations as fields, so that a mistake in one is given its place."""
    return Fields(owner.annotations, owner.source, path="metadata.annotations")


def annotated_usage(owner: Object, key: str = USAGE, start: Usage = _NO_USAGE) -> Usage:
    """`start`, with the amounts that one annotation states."""
    if key not in owner.annotations:
        return start
    return annotations_of(owner).parsed(key, lambda text: with_amounts(start, pairs(text)))


def stated_usage(pod: Pod) -> PodMetrics | None:
    """`k8slab/usage` is the first container's, `k8slab/usage.NAME` any's, `k8slab/volume.NAME` an emptyDir's."""
    if not pod.containers:
        return None
    containers = {}
    volumes = {}
    for key in pod.annotations:
        topic = key.partition(".")[0]
        if topic == USAGE:
            name = _subject(pod, key, [container.name for container in pod.all_containers])
            containers[name] = annotated_usage(pod, key)
        elif topic == _VOLUME:
            name = _subject(pod, key, [volume.name for volume in pod.volumes])
            volumes[name] = annotations_of(pod).parsed(key, lambda value: _amount("disk", value))
    if not containers and not volumes:
        return None
    return PodMetrics(name=pod.name, namespace=pod.namespace, containers=containers, volumes=volumes)


def _subject(pod: Pod, key: str, names: list[str]) -> str:
    """The name after the dot in an annotation's key, or else the first container's. It must be one of `names`."""
    name = key.partition(".")[2]
    if not name:
        name = pod.containers[0].name
    if name not in names:
        annotations_of(pod).fail(key, f"the pod has nothing named {name!r}", suggest(name, names))
    return name
