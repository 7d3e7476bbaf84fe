"""The quality-of-service class of a pod."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from k8slab.objects.pod import Pod
from k8slab.objects.quantity import ZERO, Quantity
from k8slab.support.results import Result

GUARANTEED, BURSTABLE, BEST_EFFORT = CLASSES = ("Guaranteed", "Burstable", "BestEffort")


@dataclass(frozen=True)
class Pair:
    """One request and its limit. Zero counts as not set."""

    owner: str
    resource: str
    request: Quantity
    limit: Quantity

    @property
    def pinned(self) -> bool:
        return bool(self.limit) and self.request == self.limit

    def __str__(self) -> str:
        if not self.limit:
            return f"{self.owner} has no {self.resource} limit"
        return f"{self.owner} requests {self.resource} {self.request} and is limited to {self.limit}"


def pairs(pod: Pod) -> Iterator[Pair]:
    """Only CPU and memory count. Pod-level resources, where they are given, replace the containers'."""
    owners = [(f"container {c.name}", c.requests, c.limits) for c in pod.all_containers]
    if pod.resources is not None:
        owners = [("the pod as a whole", pod.resources.requests, pod.resources.limits)]
    for name, requests, limits in owners:
        for resource in ("cpu", "memory"):
            yield Pair(name, resource, requests.get(resource, ZERO), limits.get(resource, ZERO))


def qos(pod: Pod) -> str:
    """The class of a pod whose defaults are filled in. Upstream: ComputePodQOS."""
    found = list(pairs(pod))
    if not any(pair.request or pair.limit for pair in found):
        return BEST_EFFORT
    if all(pair.pinned for pair in found):
        return GUARANTEED
    return BURSTABLE


@dataclass(frozen=True)
class QosClass(Result):
    """A pod's class, in `name`, and the `reason` for it."""

    pod: Pod
    name: str
    pairs: tuple[Pair, ...]

    @property
    def reason(self) -> str:
        where = "the pod as a whole" if self.pod.resources is not None else "every container"
        if self.name == GUARANTEED:
            return f"{where} has CPU and memory limits, and requests that equal them"
        if self.name == BEST_EFFORT:
            nobody = "the pod-level resources hold no" if self.pod.resources is not None else "no container has a"
            return f"{nobody} CPU or memory request or limit"
        return str(next(pair for pair in self.pairs if not pair.pinned))

    def __str__(self) -> str:
        return f"{self.pod.title} is {self.name}: {self.reason}."


def class_map(pod: Pod, resource: str, values: Sequence[Quantity]) -> list[list[str]]:
    """The class for each limit (rows) and request (columns) of the first container. Zero is "not set"."""
    first, *others = pod.containers

    def with_pair(request: Quantity, limit: Quantity) -> str:
        if limit and request > limit:
            return "refused"
        requests = {**first.requests, resource: request or limit}  # defaulting
        changed = replace(first, requests=requests, limits={**first.limits, resource: limit})
        return qos(replace(pod, containers=(changed, *others)))

    return [[with_pair(request, limit) for request in values] for limit in values]


def classify(pod: Pod) -> QosClass:
    return QosClass(pod, qos(pod), tuple(pairs(pod)))
