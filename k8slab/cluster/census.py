"""Running counts of each workload's pods, so that its controller need not go through them all at every change."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from k8slab.objects.meta import Object, last_known
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod, active

OwnerKey = tuple[str, str, str]  # a namespace, a kind and a name


class PodStanding(NamedTuple):
    """How much a pod is needed, but for the crowd on its node. That ranks between these two parts."""

    state: tuple[float, ...]
    past: tuple[float | str, ...]
    pod: Pod


@dataclass
class PodCounts:
    """Of one workload's pods, those that have neither ended nor been deleted."""

    active: int = 0
    ready: int = 0
    on_node: dict[str, dict[str, Pod]] = field(default_factory=dict)  # by a node's name, and then by a pod's
    # For a scale-down: each node's pods in order. That holds until one of them changes, or time moves on.
    standings: dict[str, list[PodStanding]] = field(default_factory=dict)
    standings_time: float = 0

    def count(self, pod: Pod, sign: int) -> None:
        if not active(pod):
            return
        self.active += sign
        if pod.ready:
            self.ready += sign
        neighbours = self.on_node.setdefault(pod.node_name, {})
        if sign > 0:
            neighbours[pod.name] = pod
        else:
            del neighbours[pod.name]
        self.standings.pop(pod.node_name, None)


class Follower(Protocol):
    """What a controller keeps up to date about one workload, beyond the counts."""

    def pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        """None is a pod that was not, or is not, the workload's."""

    def node_changed(self, name: str) -> None: ...


class Census:
    """A workload is counted when it is first asked about, and from then on its counts follow each change."""

    def __init__(self, pods_of: Callable[[Object], list[Pod]]) -> None:
        self._pods_of = pods_of
        self._counts: dict[OwnerKey, PodCounts] = {}
        self._followers: dict[OwnerKey, Follower] = {}

    def __getstate__(self) -> dict[str, object]:
        """A copy of the cluster counts afresh, and only what it needs."""
        return vars(Census(self._pods_of))

    def of(self, owner: Object) -> PodCounts:
        key = _key_of(owner)
        if key not in self._counts:
            self._counts[key] = PodCounts()
            for pod in self._pods_of(owner):
                self._counts[key].count(pod, +1)
        return self._counts[key]

    def follower_of(self, owner: Object) -> Follower | None:
        return self._followers.get(_key_of(owner))

    def add_follower(self, owner: Object, follower: Follower) -> None:
        """It lasts until the workload changes."""
        self._followers[_key_of(owner)] = follower

    def pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        was_of = _owner_key_of(old)
        is_of = _owner_key_of(new)
        if was_of == is_of:
            self._follow(is_of, old, new)
        else:
            self._follow(was_of, old, None)
            self._follow(is_of, None, new)

    def object_changed(self, old: Object | None, new: Object | None) -> None:
        subject = last_known(old, new)
        if isinstance(subject, Node):
            for follower in self._followers.values():
                follower.node_changed(subject.name)
        else:
            self._followers.pop(_key_of(subject), None)

    def _follow(self, key: OwnerKey | None, old: Pod | None, new: Pod | None) -> None:
        if key in self._counts:
            if old is not None:
                self._counts[key].count(old, -1)
            if new is not None:
                self._counts[key].count(new, +1)
        if key in self._followers:
            self._followers[key].pod_changed(old, new)


def _key_of(owner: Object) -> OwnerKey:
    return owner.namespace, owner.kind, owner.name


def _owner_key_of(pod: Pod | None) -> OwnerKey | None:
    if pod is None or pod.owner is None:
        return None
    return pod.namespace, pod.owner.kind, pod.owner.name
