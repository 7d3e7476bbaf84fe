"""How much a whole pod asks for, given what its containers ask for."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from k8slab.objects.pod import Container, Pod
from k8slab.objects.quantity import ZERO, Amounts, Quantities, Quantity, about, amounts
from k8slab.support.results import Result

Side = Callable[[Container], Quantities]


def added(*parts: Quantities) -> dict[str, Quantity]:
    total: dict[str, Quantity] = {}
    for part in parts:
        for resource, quantity in part.items():
            total[resource] = total[resource] + quantity if resource in total else quantity
    return total


def largest(parts: Iterable[Quantities]) -> dict[str, Quantity]:
    peak: dict[str, Quantity] = {}
    for part in parts:
        for resource, quantity in part.items():
            peak[resource] = max(peak.get(resource, ZERO), quantity)
    return peak


def moments(pod: Pod, side: Side) -> list[tuple[str, tuple[Container, ...], Quantities]]:
    """Who runs together, and what they need. Upstream: AggregateContainerRequests."""
    found = []
    sidecars: tuple[Container, ...] = ()
    for container in pod.init_containers:
        if container.sidecar:
            sidecars += (container,)  # it starts now, and never stops
        else:
            found.append((f"init: {container.name}", (*sidecars, container)))
    found.append(("running", sidecars + pod.containers))
    return [(name, group, added(*map(side, group))) for name, group in found]


def peak(pod: Pod, side: Side) -> dict[str, Quantity]:
    """For each resource, the most that the pod's containers need at any one moment."""
    return largest(total for _, _, total in moments(pod, side))


def pod_requests(pod: Pod, side: Side = lambda container: container.requests) -> Quantities:
    """The containers' peak, unless the pod states its own request, plus overhead. Upstream: PodRequests."""
    own = pod.resources.requests if pod.resources else {}
    return added({**peak(pod, side), **own}, pod.overhead)


def pod_limits(pod: Pod) -> Quantities:
    """The same for limits. Overhead raises only a limit that is set. Upstream: PodLimits."""
    own = pod.resources.limits if pod.resources else {}
    limits = {**peak(pod, lambda container: container.limits), **own}
    return added(limits, {name: extra for name, extra in pod.overhead.items() if limits.get(name)})


@dataclass(frozen=True)
class Requests(Result):
    """A pod's effective requests: `total`, in millicores and bytes."""

    pod: Pod
    total: Amounts

    def __getitem__(self, resource: str) -> int:
        return self.total.get(resource, 0)

    def __str__(self) -> str:
        lines = [f"{self.pod.title} holds {described(self.total)} for as long as it is on a node."]
        steps = moments(self.pod, lambda container: container.requests)
        if len(steps) > 1:
            lines += [f"  {name} needs {described(amounts(total))}." for name, _, total in steps]
            lines.append("  For each resource, the largest of these counts.")
        if self.pod.resources and self.pod.resources.requests:
            own = described(amounts(self.pod.resources.requests))
            lines.append(f"  The pod-level request of {own} replaces the containers' sum.")
        if self.pod.overhead:
            lines.append(f"  Overhead adds {described(amounts(self.pod.overhead))}.")
        return "\n".join(lines)


def effective_requests(pod: Pod) -> Requests:
    return Requests(pod, amounts(pod_requests(pod)))


def described(some: Amounts) -> str:
    """`cpu 500m, memory 1Gi`."""
    return ", ".join(f"{name} {about(name, n)}" for name, n in sorted(some.items()) if n) or "nothing"
