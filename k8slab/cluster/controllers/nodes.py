"""Heartbeats, conditions and taints. Upstream: the node lifecycle and taint eviction controllers."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from k8slab.cluster.api import Api, active
from k8slab.cluster.clock import Lane
from k8slab.objects.meta import Object, changed
from k8slab.objects.node import Node, Taint
from k8slab.objects.pod import Pod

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
_REPORTED = ("Ready", "MemoryPressure", "DiskPressure", "PIDPressure")


def condition_taints(node: Node, may_evict: bool) -> list[Taint]:
    """Each bad condition keeps new pods off. A node that is not ready also sheds the pods that it has."""
    names = [name for (kind, status), name in TAINT_FOR.items() if node.conditions.get(kind) == status]
    taints = [Taint(PREFIX + name, "NoSchedule") for name in names + ["unschedulable"] * node.unschedulable]
    return taints + [Taint(PREFIX + n, "NoExecute") for n in names if n in ("not-ready", "unreachable") and may_evict]


def patience(pod: Pod, node: Node) -> float | None:
    """The seconds until the node's NoExecute taints remove the pod, or None for never. Upstream: processPodOnNode."""
    limits = []
    for taint in node.taints:
        if taint.effect == "NoExecute":
            toleration = next((t for t in pod.tolerations if t.tolerates(taint)), None)
            limits.append(toleration.seconds if toleration else 0)
    return min((max(seconds, 0) for seconds in limits if seconds is not None), default=None)


class NodeController:
    def __init__(self, api: Api) -> None:
        self.api = api
        self._down: set[str] = set()
        self._count = 0
        api.watchers.append(self._changed)
        api.pod_watchers.append(self._pod_changed)

    def heartbeats_stop(self, name: str) -> None:
        last = self.api.clock.now // HEARTBEAT * HEARTBEAT
        deadline = last + self.api.release.node_grace_seconds
        self.api.clock.at(deadline, ("lost", name), partial(self._lost, name), Lane.CONTROLLER)

    def heartbeats_resume(self, name: str, pressures: Collection[str]) -> None:
        self.api.clock.cancel(("lost", name))
        if (node := self.api.objects.get(Node, name)) and node.conditions.get("Ready") != "True":
            self.api.say("kubelet", "NodeReady", node, "Ready=True")
            conditions = {kind: str(kind == "Ready" or kind in pressures) for kind in _REPORTED}
            self.api.put(replace(node, conditions={**node.conditions, **conditions}))

    def _lost(self, name: str) -> None:
        api = self.api
        if node := api.objects.get(Node, name):
            silence = f"No heartbeat for {api.release.node_grace_seconds}s, so Ready=Unknown"
            api.say("node-controller", "NodeNotReady", node, silence)
            api.put(replace(node, conditions={**node.conditions, **dict.fromkeys(_REPORTED, "Unknown")}))
            for pod in api.on_node(name):
                if pod.ready:
                    api.put_pod(changed(pod, ready_since=None))

    def _changed(self, old: Object | None, new: Object | None) -> None:
        if not isinstance(node := new or old, Node):
            return
        all_were_down = len(self._down) == self._count
        self._count += (old is None) - (new is None)
        self._down.discard(node.name)
        if new and node.conditions.get("Ready") != "True":
            self._down.add(node.name)
        others = sorted(self._down) if all_were_down != (len(self._down) == self._count) else []
        for name in (node.name, *others):
            self.api.clock.soon(Lane.CONTROLLER, ("taints", name), partial(self._sync, name))

    def _sync(self, name: str) -> None:
        if not (node := self.api.objects.get(Node, name)):
            return
        # If every node is down, the fault is probably the control plane's own, and nothing is evicted.
        wanted = condition_taints(node, may_evict=len(self._down) < self._count)
        ours = {PREFIX + taint for (kind, _), taint in TAINT_FOR.items() if kind in node.conditions}
        ours.add(PREFIX + "unschedulable")
        stale = [taint for taint in node.taints if taint.key in ours and taint not in wanted]
        missing = [taint for taint in wanted if taint not in node.taints]
        if stale or missing:
            for reason, taints in (("TaintRemoved", stale), ("Tainted", missing)):
                for taint in taints:
                    self.api.say("node-controller", reason, node, str(taint))
            node = replace(node, taints=(*(taint for taint in node.taints if taint not in stale), *missing))
            self.api.put(node)
        for pod in self.api.on_node(name):
            self._count_down(pod, node)

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        arrived = new and new.node_name and not (old and old.node_name)
        if new and arrived and (node := self.api.objects.get(Node, new.node_name)) and node.taints:
            self._count_down(new, node)

    def _count_down(self, pod: Pod, node: Node) -> None:
        clock, key = self.api.clock, ("taint eviction", pod.uid)
        if (seconds := patience(pod, node)) is None:
            clock.cancel(key)
        elif clock.due(key) is None or not seconds:
            clock.at(clock.now + seconds, key, partial(self._evict, pod), Lane.CONTROLLER)

    def _evict(self, pod: Pod) -> None:
        current, node = self.api.current(pod), self.api.objects.get(Node, pod.node_name)
        if current and active(current) and node and patience(current, node) is not None:
            self.api.say("taint-eviction-controller", "TaintManagerEviction", pod, "Marking for deletion")
            self.api.delete_pod(current)
