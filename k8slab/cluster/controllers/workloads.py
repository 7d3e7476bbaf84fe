"""Waking the right controller when a workload, a pod or a node changes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

from k8slab.cluster.api import Api, active
from k8slab.cluster.clock import Lane
from k8slab.cluster.controllers import daemon_set, deployment, job, replica_set, stateful_set
from k8slab.objects import workload as kinds
from k8slab.objects.meta import Object
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.workload import Workload

RECONCILERS: dict[type[Workload], Callable[[Api, Any], None]] = {
    kinds.Deployment: deployment.reconcile,
    kinds.ReplicaSet: replica_set.reconcile,
    kinds.ReplicationController: replica_set.reconcile,
    kinds.StatefulSet: stateful_set.reconcile,
    kinds.DaemonSet: daemon_set.reconcile,
    kinds.Job: job.reconcile,
    kinds.CronJob: job.reconcile,
}
WORKLOADS = {kind.__name__: kind for kind in RECONCILERS}


def owner_of(api: Api, owned: Object) -> Workload | None:
    kind = owned.owner and WORKLOADS.get(owned.owner.kind)
    return api.objects.get(kind, f"{owned.namespace}/{owned.owner.name}") if kind and owned.owner else None


class WorkloadControllers:
    def __init__(self, api: Api) -> None:
        self.api = api
        self._stillborn: Counter[tuple[str, str]] = Counter()
        api.watchers.append(self._changed)
        api.pod_watchers.append(self._pod_changed)

    def wake(self, workload: Workload | None) -> None:
        if workload:
            lane = Lane.DEPLOYMENT if isinstance(workload, kinds.Deployment) else Lane.CONTROLLER
            self.api.clock.soon(lane, (workload.kind, workload.key), partial(self._reconcile, workload))

    def _reconcile(self, workload: Workload) -> None:
        current = self.api.objects.get(type(workload), workload.key)
        if current and self.api.clock.due(("pause", current.kind, current.key)) is None:
            RECONCILERS[type(current)](self.api, current)

    def _changed(self, old: Object | None, new: Object | None) -> None:
        api, found = self.api, new or old
        if isinstance(found, Workload):
            self.wake(found)
            self.wake(owner_of(api, found))
            if new is None:
                self._collect_garbage(found)
        elif isinstance(found, Node):
            for each in api.objects.all(kinds.DaemonSet):
                self.wake(each)
        else:
            self._retry_refused()

    def _collect_garbage(self, gone: Workload) -> None:
        self.api.refused.pop(f"{gone.kind}/{gone.key}", None)
        for kind in (kinds.ReplicaSet, kinds.Job):
            for child in self.api.objects.owned_by(gone, kind):
                self.api.drop(child)
        for pod in self.api.owned_by(gone):
            self.api.say("garbage-collector", "Deleted", pod, f"Its {gone.kind} no longer exists")
            self.api.delete_pod(pod)

    def _retry_refused(self) -> None:
        for pod, _ in self.api.refused.values():
            self.wake(owner_of(self.api, pod))

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        api, pod = self.api, new or old
        if pod is None or (old and new and (active(old), old.ready) == (active(new), new.ready)):
            return
        if new is None or new.finished:
            self._retry_refused()
        if (owner := owner_of(api, pod)) is None:
            adopters = () if old or pod.owner else api.objects.all(kinds.ReplicaSet, pod.namespace)
            for each in adopters:
                self.wake(each if each.selector.matches(pod.labels) else None)
            return
        if old and active(old) and not (new and active(new)) and pod.created == api.time and pod.node_name:
            self._slow_down(owner, pod)
        elif pod.ready:
            self._stillborn.pop((owner.kind, owner.key), None)
        self.wake(owner)
        self.wake(owner_of(api, owner))

    def _slow_down(self, owner: Workload, pod: Pod) -> None:
        """A pod that its node refuses would be replaced without end. Only API latency paces the real loop."""
        key, clock = (owner.kind, owner.key), self.api.clock
        node = self.api.objects.get(Node, pod.node_name)
        repelled = node and any(t.effect == "NoExecute" and not pod.tolerates(t) for t in node.taints)
        if (pod.finished or repelled) and clock.due(("pause", *key)) is None:
            self._stillborn[key] += 1
            wait = min(2 ** (self._stillborn[key] - 1), 300)
            clock.at(clock.now + wait, ("pause", *key), partial(self.wake, owner))
