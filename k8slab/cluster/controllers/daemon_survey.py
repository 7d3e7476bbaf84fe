"""How a DaemonSet stands on each node. This follows every change, so the controller looks only where there was one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count

from k8slab.cluster.api import Api
from k8slab.cluster.controllers.notes import RevisionHistory
from k8slab.cluster.controllers.revisions import is_up_to_date
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod, active
from k8slab.objects.workload import DaemonSet


def target(pod: Pod) -> str:
    """The node that a daemon is on, or else the one that it is tied to. Upstream: GetTargetNodeName."""
    if pod.node_name:
        return pod.node_name
    for term in pod.affinity.node_required or ():
        for requirement in term.fields:
            if requirement.values:
                return requirement.values[0]
    return ""


class DaemonSurvey:
    """It holds for one version of the DaemonSet. Nodes go by name, and pods by a number in their order of arrival."""

    def __init__(
        self, api: Api, daemon_set: DaemonSet, history: RevisionHistory, suits: Callable[[Node], bool]
    ) -> None:
        self._api = api
        self.daemon_set = daemon_set
        self.history = history
        self._suits = suits

        self.changed: set[str] = set()  # since the controller last looked
        self.suitable: set[str] = set()
        self.unavailable: set[str] = set()  # suitable, and without a ready pod
        self.old_ready: dict[int, Pod] = {}
        self.old_unready: dict[int, Pod] = {}
        self._pods_for: dict[str, dict[int, Pod]] = defaultdict(dict)
        self._numbers: dict[str, int] = {}  # by a pod's key
        self._next_number = count()

        for node in api.objects.all(Node):
            self.node_changed(node.name)
        for pod in api.owned_by(daemon_set):
            self.pod_changed(None, pod)

    def pods_for(self, names: Iterable[str]) -> list[Pod]:
        """Those that are on these nodes or tied to them, in their order of arrival."""
        pods: dict[int, Pod] = {}
        for name in names:
            pods |= self._pods_for[name]
        return [pods[number] for number in sorted(pods)]

    def is_served(self, name: str) -> bool:
        """A pod that is still stopping holds its node."""
        return bool(self._pods_for[name])

    def node_changed(self, name: str) -> None:
        node = self._api.objects.get(Node, name)
        self.suitable.discard(name)
        if node is not None and self._suits(node):
            self.suitable.add(name)
        self._look_at(name)

    def pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        if old is None:
            number = next(self._next_number)
        else:
            number = self._numbers.pop(old.key)
            del self._pods_for[target(old)][number]
            self._strike_off(number)
            self._look_at(target(old))
        if new is not None:
            self._numbers[new.key] = number
            self._pods_for[target(new)][number] = new
            self._look_at(target(new))

    def _look_at(self, name: str) -> None:
        self.changed.add(name)
        pods = {number: pod for number, pod in self._pods_for[name].items() if active(pod)}
        self.unavailable.discard(name)
        if name in self.suitable and not any(pod.ready for pod in pods.values()):
            self.unavailable.add(name)

        node_exists = self._api.objects.get(Node, name) is not None
        for number, pod in pods.items():
            self._strike_off(number)
            if node_exists and not is_up_to_date(pod, self.history):
                old = self.old_ready if pod.ready else self.old_unready
                old[number] = pod

    def _strike_off(self, number: int) -> None:
        self.old_ready.pop(number, None)
        self.old_unready.pop(number, None)
