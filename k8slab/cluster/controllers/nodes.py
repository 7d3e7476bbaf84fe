"""Heartbeats, conditions and taints. Upstream: the node lifecycle and taint eviction controllers."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from k8slab.cluster.api import Api
from k8slab.cluster.clock import Lane
from k8slab.cluster.controllers.brake import Brake, is_down
from k8slab.objects.meta import Object, changed, last_known
from k8slab.objects.node import Node, Taint
from k8slab.objects.placement import Toleration
from k8slab.objects.pod import Pod, active

HEARTBEAT = 10  # seconds between renewals of a node's lease
PREFIX = "node.kubernetes.io/"
TAINT_FOR = {
    ("Ready", "False"): "not-ready",
    ("Ready", "Unknown"): "unreachable",
    ("MemoryPressure", "True"): "memory-pressure",
    ("DiskPressure", "True"): "disk-pressure",
    ("PIDPressure", "True"): "pid-pressure",
    ("NetworkUnavailable", "True"): "network-unavailable",
}
_LOST_KEYS = (PREFIX + "not-ready", PREFIX + "unreachable")
_PRESSURES = ("MemoryPressure", "DiskPressure", "PIDPressure")


def condition_taints(node: Node, may_evict: bool) -> list[Taint]:
    """Each bad condition keeps new pods off, as a cordon does. A node that is not ready also sheds its pods.

    Upstream: doNoScheduleTaintingPass and doNoExecuteTaintingPass.
    """
    troubles = []
    for (condition, bad_status), trouble in TAINT_FOR.items():
        if node.conditions.get(condition) == bad_status:
            troubles.append(trouble)
    if node.unschedulable:
        troubles.append("unschedulable")
    taints = [Taint(PREFIX + trouble, "NoSchedule") for trouble in troubles]

    for trouble in ("not-ready", "unreachable"):
        if may_evict and trouble in troubles:
            taints.append(Taint(PREFIX + trouble, "NoExecute"))
    return taints


def sheds_pods(node: Node) -> bool:
    """Whether the node has the taint that evicts the pods of a lost node."""
    return any(taint.effect == "NoExecute" and taint.key in _LOST_KEYS for taint in node.taints)


def patience(pod: Pod, node: Node) -> float | None:
    """The seconds until the node's NoExecute taints remove the pod, or None for never. Upstream: processPodOnNode."""
    limits = []
    for taint in node.taints:
        if taint.effect != "NoExecute":
            continue
        toleration = _first_toleration(pod, taint)
        if toleration is None:
            return 0
        if toleration.seconds is not None:
            limits.append(max(toleration.seconds, 0))
    return min(limits, default=None)


def _first_toleration(pod: Pod, taint: Taint) -> Toleration | None:
    for toleration in pod.tolerations:
        if toleration.tolerates(taint):
            return toleration
    return None


def _managed_keys(node: Node) -> set[str]:
    """The taints that the controller may remove. One for a condition that the node does not state was set by hand."""
    keys = {PREFIX + "unschedulable"}
    for (condition, _bad_status), trouble in TAINT_FOR.items():
        if condition in node.conditions:
            keys.add(PREFIX + trouble)
    return keys


class NodeController:
    """Missed heartbeats become a condition, a condition becomes a taint, and a taint in time evicts the pods."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self._brake = Brake(api.clock, self._sync)
        self._silent: dict[str, float] = {}  # by a node's name: when the controller will give up on it
        api.watchers.append(self._changed)
        api.pod_watchers.append(self._pod_changed)

    # From heartbeats to conditions

    def heartbeats_stop(self, name: str) -> None:
        clock = self.api.clock
        last_heartbeat = clock.now // HEARTBEAT * HEARTBEAT
        deadline = last_heartbeat + self.api.release.node_grace_seconds
        self._silent[name] = deadline
        clock.at(deadline, ("lost", name), self._give_up_on_overdue, Lane.CONTROLLER)

    def heartbeats_resume(self, name: str, pressures: Collection[str]) -> None:
        """`pressures` are the conditions that the kubelet reports as true."""
        self._stop_timing(name)
        node = self.api.objects.get(Node, name)
        if node is None or node.conditions.get("Ready") == "True":
            return
        self.api.say("kubelet", "NodeReady", node, "Ready=True")
        conditions = {**node.conditions, "Ready": "True"}
        for pressure in _PRESSURES:
            conditions[pressure] = "True" if pressure in pressures else "False"
        self.api.put(replace(node, conditions=conditions))

    def _stop_timing(self, name: str) -> None:
        self._silent.pop(name, None)
        self.api.clock.cancel(("lost", name))

    def _give_up_on_overdue(self) -> None:
        """All in one pass, so that the brake knows how many are down before any is tainted."""
        overdue = [name for name, deadline in self._silent.items() if deadline <= self.api.clock.now]
        for name in overdue:
            self._stop_timing(name)
            self._give_up_on(name)

    def _give_up_on(self, name: str) -> None:
        """Nothing is known of a silent node, so none of its pods counts as ready. Upstream: monitorNodeHealth."""
        api = self.api
        node = api.objects.get(Node, name)
        if node is None:
            return
        message = f"No heartbeat for {api.release.node_grace_seconds}s, so Ready=Unknown"
        api.say("node-controller", "NodeNotReady", node, message)
        unknown = dict.fromkeys(("Ready", *_PRESSURES), "Unknown")
        api.put(replace(node, conditions={**node.conditions, **unknown}))
        for pod in api.on_node(name):
            if pod.ready:
                api.put_pod(changed(pod, ready_since=None))

    # From conditions to taints

    def _changed(self, old: Object | None, new: Object | None) -> None:
        if not isinstance(old, Node | None) or not isinstance(new, Node | None):
            return
        all_were_down = self._brake.all_down
        self._brake.follow(old, new)

        names = [last_known(old, new).name]
        if self._brake.all_down != all_were_down:
            names += self._brake.down  # eviction stops, or starts again, on all of these
        for name in names:
            self.api.clock.soon(Lane.CONTROLLER, ("taints", name), partial(self._sync, name))

    def _sync(self, name: str) -> None:
        node = self.api.objects.get(Node, name)
        if node is None:
            return
        node = self._update_taints(node)
        for pod in self.api.on_node(name):
            self._count_down(pod, node)

    def _may_evict(self, node: Node) -> bool:
        """If every node is down, the fault is probably the control plane's own, and nothing is evicted."""
        if not is_down(node) or self._brake.all_down:
            return False
        if sheds_pods(node):
            self._brake.leave_line(node)
            return True  # the brake holds back new taints, and takes none off
        return self._brake.lets_through(node)

    def _update_taints(self, node: Node) -> Node:
        wanted = condition_taints(node, self._may_evict(node))
        managed = _managed_keys(node)
        stale = [taint for taint in node.taints if taint.key in managed and taint not in wanted]
        missing = [taint for taint in wanted if taint not in node.taints]
        if not stale and not missing:
            return node

        for taint in stale:
            self.api.say("node-controller", "TaintRemoved", node, str(taint))
        for taint in missing:
            self.api.say("node-controller", "Tainted", node, str(taint))
        kept = [taint for taint in node.taints if taint not in stale]
        updated = replace(node, taints=(*kept, *missing))
        self.api.put(updated)
        return updated

    # From taints to evictions

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        """A pod that arrives on a tainted node starts its countdown then."""
        had_a_node = old is not None and bool(old.node_name)
        if new is None or not new.node_name or had_a_node:
            return
        node = self.api.objects.get(Node, new.node_name)
        if node is not None and node.taints:
            self._count_down(new, node)

    def _count_down(self, pod: Pod, node: Node) -> None:
        """A countdown that is running is not started again, unless the pod must go at once."""
        clock = self.api.clock
        timer = ("taint eviction", pod.uid)
        seconds = patience(pod, node)
        if seconds is None:
            clock.cancel(timer)
        elif seconds == 0 or clock.due(timer) is None:
            clock.at(clock.now + seconds, timer, partial(self._evict, pod), Lane.CONTROLLER)

    def _evict(self, pod: Pod) -> None:
        current = self.api.current(pod)
        node = self.api.objects.get(Node, pod.node_name)
        if current is None or node is None:
            return
        if active(current) and patience(current, node) is not None:
            self.api.say("taint-eviction-controller", "TaintManagerEviction", pod, "Marking for deletion")
            self.api.delete_pod(current)
