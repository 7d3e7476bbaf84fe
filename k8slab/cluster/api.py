"""The API server: it stores the objects, and tells every other component when one changes."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple, Protocol

from k8slab.admission.policies import Policies
from k8slab.cluster.census import Census
from k8slab.cluster.clock import Clock
from k8slab.cluster.events import Event
from k8slab.cluster.quota_totals import QuotaTotals
from k8slab.cluster.records import Records
from k8slab.objects.meta import Object, changed
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.policy import LimitRange, PodPreset, PriorityClass, ResourceQuota, RuntimeClass
from k8slab.objects.release import Release
from k8slab.objects.store import ObjectStore
from k8slab.support.dice import Dice

Index = tuple[str, ...]  # names a group of pods, such as ("node", "node-1")

_NEW_YEAR = 1_767_225_600.0  # 2026, in seconds since 1970


class RefusedPod(NamedTuple):
    """A pod that a quota or a LimitRange kept out."""

    pod: Pod
    message: str


class Observer(Protocol):
    """Something outside the cluster that looks on, and changes nothing."""

    def hears(self, event: Event, subject: Object) -> None:
        """The event has yet to take effect."""

    def ticks(self) -> None:
        """A timer is about to go off, or time is about to jump, or it has just done so."""

    def rests(self) -> None:
        """The cluster has done all that it was asked to."""

    def starts_afresh(self) -> None:
        """The cluster has been put back to an earlier state."""


class Api:
    """The components share nothing else: each watches the objects here, and acts by changing them."""

    def __init__(self, release: Release, seed: int) -> None:
        self.release = release
        self.seed = seed
        self.dice = Dice(seed, "api")
        self.clock = Clock(self._tick)
        self.epoch = _NEW_YEAR  # the date at which the clock started
        self.usual_shutdown = math.inf  # how long a pod that does not say would take to stop, given the time
        self.events: list[Event] = []
        self.objects = ObjectStore()  # everything but pods
        self.pods: dict[str, Pod] = {}
        self.census = Census(self.owned_by)
        self.records = Records()
        self.refused: dict[str, RefusedPod] = {}  # by the pod's key, or by the workload that asked for it
        self.last_applied: dict[tuple[str, str], Object] = {}  # by kind and key: as it was written for `apply`
        # A watcher gets the old and the new state. None is an object that did not, or does not, exist.
        self.pod_watchers: list[Callable[[Pod | None, Pod | None], None]] = [self.census.pod_changed]
        self.watchers: list[Callable[[Object | None, Object | None], None]] = [self.census.object_changed]
        self.at_rest: list[Callable[[], None]] = []  # each is called when a command has had all of its effects
        self.observers: list[Observer] = []
        self._indexes: dict[Index, dict[str, Pod]] = defaultdict(dict)
        self._quota_totals = QuotaTotals(release, self.in_namespace)
        self.pod_watchers.append(self._quota_totals.pod_changed)

    @property
    def time(self) -> float:
        """The date, in seconds since 1970, as objects record it."""
        return self.epoch + self.clock.now

    def say(self, component: str, reason: str, about: Object, message: str, via: str = "", condition: str = "") -> None:
        """Record an event."""
        node = node_name_of(about)
        event = Event(self.clock.now, component, reason, about.kind, about.title, message, node, via, condition)
        self.events.append(event)
        for observer in self.observers:
            observer.hears(event, about)

    def rest(self) -> None:
        """Tell the components and the observers that a command has ended."""
        for listener in self.at_rest:
            listener()
        for observer in self.observers:
            observer.rests()

    def _tick(self) -> None:
        for observer in self.observers:
            observer.ticks()

    # Everything but pods

    def put(self, new: Object) -> None:
        old = self.objects.get(type(new), new.key)
        self.objects.put(new)
        for watcher in self.watchers:
            watcher(old, new)

    def drop(self, old: Object) -> None:
        self.objects.drop(old)
        for watcher in self.watchers:
            watcher(old, None)

    def policies(self) -> Policies:
        """What the admission stages consult."""
        return Policies(
            release=self.release,
            classes={policy.name: policy for policy in self.objects.all(PriorityClass)},
            runtime_classes={policy.name: policy for policy in self.objects.all(RuntimeClass)},
            limit_ranges=self.objects.all(LimitRange),
            presets=self.objects.all(PodPreset),
            quotas=self.objects.all(ResourceQuota),
            pods_in=self.in_namespace,
            running_total=self._quota_totals.used_of,
        )

    # Changing pods

    def create_pod(self, admitted: Pod) -> Pod:
        """Store a new pod, with a uid and a date if it has none."""
        self.refused.pop(admitted.key, None)
        uid = admitted.uid or self.dice.uid()
        created = self.time if admitted.created is None else admitted.created
        pod = changed(admitted, uid=uid, created=created)
        self.records.note(pod)
        return self.put_pod(pod)

    def delete_pod(self, pod: Pod) -> None:
        """A running pod is only marked. Its kubelet removes it once it has stopped."""
        pod = self.pods[pod.key]
        if not pod.node_name or pod.finished or not pod.grace_seconds:
            self.drop_pod(pod)
        elif not pod.terminating:
            self.put_pod(changed(pod, terminating=True))

    def put_pod(self, new: Pod) -> Pod:
        key = new.key
        old = self.pods.get(key)
        indexes = _indexes_of(new)
        if old is not None:
            # A pod keeps its place in each index that it stays in, so lists keep their order.
            for index in _indexes_of(old):
                if index not in indexes:
                    del self._indexes[index][key]
        self.pods[key] = new
        for index in indexes:
            self._indexes[index][key] = new
        for watcher in self.pod_watchers:
            watcher(old, new)
        return new

    def drop_pod(self, old: Pod) -> None:
        """Remove a pod at once."""
        stored = self.pods.pop(old.key)
        for index in _indexes_of(stored):
            del self._indexes[index][stored.key]
        for watcher in self.pod_watchers:
            watcher(stored, None)

    # Finding pods

    def current(self, pod: Pod) -> Pod | None:
        """This pod as it is stored. Another that has taken its name does not count."""
        stored = self.pods.get(pod.key)
        if stored is None or stored.uid != pod.uid:
            return None
        return stored

    def on_node(self, name: str) -> list[Pod]:
        return list(self._indexes["node", name].values())

    def in_namespace(self, name: str) -> list[Pod]:
        return list(self._indexes["namespace", name].values())

    def owned_by(self, owner: Object) -> list[Pod]:
        return list(self._indexes["owner", owner.namespace, owner.kind, owner.name].values())

    def orphans(self, namespace: str) -> list[Pod]:
        """The pods that no controller owns."""
        return list(self._indexes["orphan", namespace].values())


def _indexes_of(pod: Pod) -> list[Index]:
    indexes: list[Index] = [("namespace", pod.namespace), ("node", pod.node_name)]
    if pod.owner is None:
        indexes.append(("orphan", pod.namespace))
    else:
        indexes.append(("owner", pod.namespace, pod.owner.kind, pod.owner.name))
    return indexes


def node_name_of(subject: Object) -> str:
    """The node that a pod is on, or a node's own name. Any other object has none."""
    if isinstance(subject, Pod):
        return subject.node_name
    if isinstance(subject, Node):
        return subject.name
    return ""


def belongs_to_node(pod: Pod) -> bool:
    """A static pod or a DaemonSet's pod never moves to another node."""
    is_daemon = pod.owner is not None and pod.owner.kind == "DaemonSet"
    return pod.static or is_daemon
