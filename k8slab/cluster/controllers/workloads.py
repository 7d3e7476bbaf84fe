"""Waking the right controller when a workload, a pod or a node changes."""

from __future__ import annotations

from collections import Counter
from functools import partial

from k8slab.cluster.api import Api
from k8slab.cluster.clock import Lane
from k8slab.cluster.controllers import notes, stateful_set
from k8slab.cluster.controllers.deployment_progress import deadline_timer
from k8slab.cluster.controllers.injection import Injection
from k8slab.cluster.controllers.kinds import WORKLOAD_KINDS
from k8slab.cluster.controllers.pod_maker import refusal_key
from k8slab.cluster.controllers.volumes import release_volume
from k8slab.objects.meta import Object, changed, last_known
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod, active
from k8slab.objects.storage import PersistentVolumeClaim
from k8slab.objects.workload import DaemonSet, Deployment, ReplicaSet, ReplicationController, StatefulSet, Workload

_KINDS_BY_NAME = {kind.__name__: kind for kind in WORKLOAD_KINDS}
_ADOPTING_KINDS = (ReplicaSet, ReplicationController, StatefulSet, DaemonSet)
_LONGEST_PAUSE = 300  # seconds


def owner_of(api: Api, owned: Object) -> Workload | None:
    """None if the object has no owner, or one that is not in the cluster."""
    if owned.owner is None or owned.owner.kind not in _KINDS_BY_NAME:
        return None
    kind = _KINDS_BY_NAME[owned.owner.kind]
    return api.objects.get(kind, f"{owned.namespace}/{owned.owner.name}")


def workloads_of(api: Api, owner: Object) -> list[Workload]:
    """The workloads that another owns, such as a Deployment's ReplicaSets or a CronJob's Jobs."""
    children: list[Workload] = []
    for kind in WORKLOAD_KINDS:
        children += api.objects.owned_by(owner, kind)
    return children


class WorkloadControllers:
    def __init__(self, api: Api) -> None:
        self.api = api
        # By a workload's kind and key: how many times in a row a node has turned its pod away.
        self._rejections: Counter[tuple[str, str]] = Counter()
        api.watchers.append(self._changed)
        api.pod_watchers.append(self._pod_changed)

    def wake(self, workload: Workload | None, because_of: Pod | None = None) -> None:
        """Have its controller look at a workload before time moves on."""
        if workload is None:
            return
        if isinstance(workload, StatefulSet):
            stateful_set.notice(self.api, workload, because_of)
        lane = Lane.DEPLOYMENT if isinstance(workload, Deployment) else Lane.CONTROLLER
        self.api.clock.soon(lane, (workload.kind, workload.key), partial(self._reconcile, workload))

    def _reconcile(self, workload: Workload) -> None:
        kind = type(workload)
        current = self.api.objects.get(kind, workload.key)
        if current is not None and not self._is_paused(current):
            WORKLOAD_KINDS[kind].reconcile(self.api, current)

    def _changed(self, old: Object | None, new: Object | None) -> None:
        subject = last_known(old, new)
        if isinstance(subject, Workload):
            self.wake(subject)
            self.wake(owner_of(self.api, subject))
            if new is None:
                self._collect_garbage(subject)
        elif isinstance(subject, Node):
            for daemon_set in self.api.objects.all(DaemonSet):
                self.wake(daemon_set)
        elif isinstance(subject, PersistentVolumeClaim):
            if new is None:
                self._claim_deleted(subject)
        else:
            self._retry_refused()  # it may be a quota that has been raised

    def _claim_deleted(self, claim: PersistentVolumeClaim) -> None:
        release_volume(self.api, claim)
        for workload in self.api.objects.all(StatefulSet, claim.namespace):
            self.wake(workload)

    def _collect_garbage(self, gone: Workload) -> None:
        """What a deleted workload owned goes too. Upstream: the garbage collector."""
        api = self.api
        api.refused.pop(refusal_key(gone), None)
        notes.forget(api, gone, notes.RevisionHistory, notes.RolloutProgress, notes.Agenda, Injection)
        if isinstance(gone, Deployment):
            api.clock.cancel(deadline_timer(gone))
        for child in workloads_of(api, gone):
            api.drop(child)
        for pod in api.owned_by(gone):
            api.say("garbage-collector", "Deleted", pod, f"Its {gone.kind} no longer exists")
            api.delete_pod(pod)

    def _retry_refused(self) -> None:
        for refused in self.api.refused.values():
            self.wake(owner_of(self.api, refused.pod))

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        if old is not None and new is not None:
            if old.labels != new.labels or old.owner != new.owner:
                self._ties_changed(old, new)
            if old.containers is not new.containers:
                self._retry_refused()  # it may have been made smaller
            if _count_alike(old, new):
                return
        if new is None or new.finished:
            self._retry_refused()  # its share of a quota is free

        pod = last_known(old, new)
        owner = owner_of(self.api, pod)
        if new is None and not isinstance(owner, StatefulSet):
            self.wake(self.api.objects.get(StatefulSet, pod.key.rpartition("-")[0]))  # it may have waited for the name
        if owner is None:
            if old is None and pod.owner is None:
                self._offer_for_adoption(pod)
            return

        if self._ended_on_arrival(old, new):
            self._slow_down(owner, pod)
        elif pod.ready:
            self._rejections.pop((owner.kind, owner.key), None)
        self.wake(owner, because_of=pod)
        self.wake(owner_of(self.api, owner))

    def _ties_changed(self, old: Pod, new: Pod) -> None:
        """A pod has other labels, or another owner."""
        owner = owner_of(self.api, old)
        self.wake(owner)
        if new.owner is None:
            self._offer_for_adoption(new)
        elif old.owner != new.owner:
            self.wake(owner_of(self.api, new))
        elif isinstance(owner, _ADOPTING_KINDS) and owner.selector.matches(old.labels):
            self.api.clock.soon(Lane.CONTROLLER, ("release", new.uid), partial(self._release, owner, new))
        if owner is not None:
            self.wake(owner_of(self.api, owner))

    def _release(self, owner: Workload, relabelled: Pod) -> None:
        """A pod that its owner no longer selects runs on as an orphan, and is replaced. Upstream: ReleasePod."""
        pod = self.api.current(relabelled)
        if pod is not None and pod.owner == relabelled.owner and not owner.selector.matches(pod.labels):
            self.api.put_pod(changed(pod, owner=None))

    def _offer_for_adoption(self, orphan: Pod) -> None:
        for kind in _ADOPTING_KINDS:
            for workload in self.api.objects.all(kind, orphan.namespace):
                if workload.selector.matches(orphan.labels):
                    self.wake(workload)

    def _ended_on_arrival(self, old: Pod | None, new: Pod | None) -> bool:
        """Whether a pod reached a node and stopped being active, all in the instant in which it was made."""
        was_active = old is not None and active(old)
        is_active = new is not None and active(new)
        if is_active or not was_active:
            return False
        pod = last_known(old, new)
        return bool(pod.node_name) and pod.created == self.api.time

    def _slow_down(self, owner: Workload, pod: Pod) -> None:
        """A pod that its node refuses would be replaced without end. Only API latency paces the real loop."""
        turned_away = pod.finished or self._is_repelled(pod)
        if not turned_away or self._is_paused(owner):
            return
        earlier_rejections = self._rejections[owner.kind, owner.key]
        self._rejections[owner.kind, owner.key] += 1
        pause = min(2**earlier_rejections, _LONGEST_PAUSE)
        clock = self.api.clock
        clock.at(clock.now + pause, _pause_timer(owner), partial(self.wake, owner))

    def _is_repelled(self, pod: Pod) -> bool:
        node = self.api.objects.get(Node, pod.node_name)
        if node is None:
            return False
        return any(taint.effect == "NoExecute" and not pod.tolerates(taint) for taint in node.taints)

    def _is_paused(self, workload: Workload) -> bool:
        return self.api.clock.due(_pause_timer(workload)) is not None


def _pause_timer(workload: Workload) -> tuple[str, str, str]:
    return "pause", workload.kind, workload.key


def _count_alike(old: Pod, new: Pod) -> bool:
    """A controller counts active pods and ready pods."""
    return active(old) == active(new) and old.ready == new.ready
