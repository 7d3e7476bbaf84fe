"""The API server: it stores the objects, and tells every other component when one changes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from k8slab.admission.policies import Policies
from k8slab.cluster.clock import Clock
from k8slab.cluster.events import Event
from k8slab.objects.meta import Object, changed
from k8slab.objects.pod import Pod
from k8slab.objects.policy import LimitRange, PodPreset, PriorityClass, ResourceQuota, RuntimeClass
from k8slab.objects.release import Release
from k8slab.objects.store import ObjectStore
from k8slab.support.dice import Dice

_NEW_YEAR = 1_767_225_600.0  # 2026, in seconds since 1970


class Api:
    def __init__(self, release: Release, seed: int) -> None:
        self.release, self.seed, self.dice = release, seed, Dice(seed, "api")
        self.clock, self.epoch = Clock(), _NEW_YEAR
        self.events: list[Event] = []
        self.objects = ObjectStore()  # everything but pods
        self.pods: dict[str, Pod] = {}
        self.refused: dict[str, tuple[Pod, str]] = {}  # pods that a quota or a LimitRange kept out
        # A watcher gets the old and the new state. None is an object that did not, or does not, exist.
        self.pod_watchers: list[Callable[[Pod | None, Pod | None], None]] = []
        self.watchers: list[Callable[[Object | None, Object | None], None]] = []
        self._indexes: dict[tuple[str, ...], dict[str, Pod]] = defaultdict(dict)

    @property
    def time(self) -> float:
        return self.epoch + self.clock.now

    def say(self, component: str, reason: str, about: Object, message: str, via: str = "", condition: str = "") -> None:
        node = about.node_name if isinstance(about, Pod) else about.name if about.kind == "Node" else ""
        self.events.append(
            Event(self.clock.now, component, reason, about.kind, about.title, message, node, via, condition)
        )

    def put(self, new: Object) -> None:
        old = self.objects.get(type(new), new.key)
        self.objects.put(new)
        for watcher in self.watchers:
            watcher(old, new)

    def drop(self, old: Object) -> None:
        self.objects.drop(old)
        for watcher in self.watchers:
            watcher(old, None)

    def put_pod(self, new: Pod) -> Pod:
        self._change(self.pods.get(new.key), new)
        return new

    def drop_pod(self, old: Pod) -> None:
        self._change(self.pods[old.key], None)

    def _change(self, old: Pod | None, new: Pod | None) -> None:
        before, after = _indexes(old) if old else [], _indexes(new) if new else []
        key = (new or old or Pod()).key
        for index in before:
            if index not in after:
                del self._indexes[index][key]
        if new:
            self.pods[key] = new
            for index in after:
                self._indexes[index][key] = new
        else:
            del self.pods[key]
        for watcher in self.pod_watchers:
            watcher(old, new)

    def current(self, pod: Pod) -> Pod | None:
        """This pod as it is now. Another that has taken its name does not count."""
        found = self.pods.get(pod.key)
        return found if found and found.uid == pod.uid else None

    def on_node(self, name: str) -> list[Pod]:
        return list(self._indexes["node", name].values())

    def in_namespace(self, name: str) -> list[Pod]:
        return list(self._indexes["namespace", name].values())

    def owned_by(self, owner: Object) -> list[Pod]:
        return list(self._indexes["owner", owner.namespace, owner.kind, owner.name].values())

    def orphans(self, namespace: str) -> list[Pod]:
        return list(self._indexes["orphan", namespace].values())

    def policies(self) -> Policies:
        found = self.objects.all
        return Policies(
            self.release,
            {each.name: each for each in found(PriorityClass)},
            {each.name: each for each in found(RuntimeClass)},
            found(LimitRange),
            found(PodPreset),
            found(ResourceQuota),
            self.in_namespace,
        )

    def create_pod(self, admitted: Pod) -> Pod:
        self.refused.pop(admitted.key, None)
        created = self.time if admitted.created is None else admitted.created
        return self.put_pod(changed(admitted, uid=admitted.uid or self.dice.uid(), created=created))

    def delete_pod(self, pod: Pod) -> None:
        """A running pod is only marked. Its kubelet removes it once it has stopped."""
        pod = self.pods[pod.key]
        if not pod.node_name or pod.finished or not pod.grace_seconds:
            self.drop_pod(pod)
        elif not pod.terminating:
            self.put_pod(changed(pod, terminating=True))


def _indexes(pod: Pod) -> list[tuple[str, ...]]:
    owner = ("owner", pod.namespace, pod.owner.kind, pod.owner.name) if pod.owner else ("orphan", pod.namespace)
    return [("namespace", pod.namespace), ("node", pod.node_name), owner]


def active(pod: Pod) -> bool:
    return not pod.finished and not pod.terminating


def belongs_to_node(pod: Pod) -> bool:
    """A static pod or a DaemonSet's pod never moves to another node."""
    return pod.static or (pod.owner is not None and pod.owner.kind == "DaemonSet")
