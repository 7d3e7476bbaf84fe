"""Who is evicted first. The kubelet never looks at the QoS class."""

from __future__ import annotations

from dataclasses import dataclass

from k8slab.core.eviction.signals import CONDITION_OF, Reading, available, capacity_of, readings, resource_of, used_by
from k8slab.core.qos.requests import pod_requests
from k8slab.objects.node_usage import NodeUsage
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import ZERO, about
from k8slab.support.errors import look_up
from k8slab.support.results import Result, listed


@dataclass(frozen=True)
class Place:
    pod: Pod
    resource: str
    usage: int
    request: int

    @property
    def excess(self) -> int:
        return self.usage - self.request

    @property
    def reason(self) -> str:
        if self.resource in ("pids", "inodes"):
            text = f"priority {self.pod.priority}, {self.usage} {self.resource}"
        else:
            side = "over" if self.excess > 0 else "under"
            gap = f"{about(self.resource, abs(self.excess))} {side}" if self.excess else "exactly at"
            text = f"{gap} its request, priority {self.pod.priority}"
        return text + "; critical, so never evicted" * self.pod.critical


def eviction_order(place: Place) -> tuple[bool, int, int]:
    """Above its request first; then lower priority; then the larger excess. Upstream: rankMemoryPressure."""
    return place.excess <= 0, place.pod.priority, -place.excess


def rank(load: NodeUsage, signal: str) -> list[Place]:
    resource = resource_of(signal)
    places = [
        Place(pod, resource, used_by(pod, load, signal), pod_requests(pod).get(resource, ZERO).value)
        for pod in load.pods
    ]
    if resource == "pids":  # nobody can request process ids
        return sorted(places, key=lambda place: (place.pod.priority, -place.usage * load.host.release.ranks_by_pids))
    if resource == "inodes":  # upstream takes the storage request, in bytes, from the count of inodes
        storage = {pod.key: pod_requests(pod).get("ephemeral-storage", ZERO).value for pod in load.pods}
        return sorted(places, key=lambda p: (p.usage <= 0, p.pod.priority, storage[p.pod.key] - p.usage))
    return sorted(places, key=eviction_order)


@dataclass(frozen=True)
class Eviction(Result):
    """How a node stands on one signal, and who would go first, whether or not a threshold is `crossed`."""

    load: NodeUsage
    signal: str
    capacity: int
    available: int
    readings: tuple[Reading, ...]  # of every signal
    places: tuple[Place, ...]

    @property
    def thresholds(self) -> list[Reading]:
        """Those of this signal. `memory.available` brings the one on the pods' total with it."""
        both = (self.signal, "allocatableMemory.available" if self.signal == "memory.available" else "")
        return [reading for reading in self.readings if reading.signal in both]

    @property
    def crossed(self) -> bool:
        return any(reading.crossed for reading in self.thresholds)

    @property
    def ranking(self) -> list[str]:
        return [place.pod.title for place in self.places]

    @property
    def first(self) -> Place | None:
        return next((place for place in self.places if not place.pod.critical), None)

    @property
    def verdict(self) -> str:
        shown = [reading for reading in self.thresholds if reading.crossed] or self.thresholds
        state = str(shown[0]) if shown else f"{self.signal} has no threshold"
        if self.first is None:
            return f"{state}. No pod can be evicted."
        verb = "goes first" if self.crossed else "would go first"
        return f"{state}. {self.first.pod.title} {verb}."

    def __str__(self) -> str:
        lines = [f"{self.load.host.node.name}: {self.verdict}"]
        lines += [f"  {number}. {place.pod.title}: {place.reason}" for number, place in enumerate(self.places, 1)]
        if assumed := self.load.assumed:
            lines.append(f"No usage is known for {listed(assumed)}, so the request stands in for it.")
        return "\n".join(lines)


def eviction(load: NodeUsage, signal: str = "memory.available") -> Eviction:
    look_up("eviction signal", signal, CONDITION_OF)
    capacity, left = capacity_of(load, signal), available(load, signal)
    return Eviction(load, signal, capacity, left, tuple(readings(load)), tuple(rank(load, signal)))
