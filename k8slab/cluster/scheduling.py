"""The scheduler as a component: its queue, its cache, binding, and the deletion of victims."""

from __future__ import annotations

import heapq
from itertools import count

from k8slab.cluster.api import Api
from k8slab.cluster.clock import Lane
from k8slab.cluster.controllers.volumes import bind_waiting_claims
from k8slab.core.scheduler.cycle import schedule
from k8slab.core.scheduler.decision import Decision
from k8slab.core.scheduler.profile import Profile, configured, default_profile
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.core.scheduler.twins import Twins
from k8slab.objects.meta import Object, changed
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.scheduler_config import ProfileConfig
from k8slab.objects.usage import PodMetrics
from k8slab.objects.workload import Workload
from k8slab.support.progress_bar import ProgressBar


def unbound(pod: Pod) -> Pod:
    """A fresh copy of a pod, as its controller would make it."""
    return changed(pod, node_name="", nominated_node="", phase="Pending", terminating=False, started=None)


class Scheduler:
    def __init__(self, api: Api) -> None:
        self.api = api
        self.profiles = {"default-scheduler": default_profile(api.release)}
        self.decisions: dict[str, Decision] = {}  # each pod's latest
        self.watched: str | None = None  # the start of names whose decisions are kept however big the cluster is
        self.attempted: set[str] = set()
        self.victims: dict[str, list[Pod]] = {}  # by the pod that preempted them
        self._queue: list[tuple[int, int, str]] = []
        self._queued: set[str] = set()
        self._unschedulable: dict[str, None] = {}
        self._sociable: dict[str, None] = {}  # those of them that another pod's arrival could help
        self._numbers, self._twins = count(), Twins(api.seed)
        self._cache: Snapshot | None = None
        api.pod_watchers.append(self._pod_changed)
        api.watchers.append(self._changed)

    @property
    def nodes(self) -> Snapshot:
        if self._cache is None:
            api = self.api
            self._cache = Snapshot(api.objects.all(Node), api.pods.values(), api.objects, api.release)
            self._cache.nominated = {key: p for key, p in api.pods.items() if p.nominated_node and not p.node_name}
        return self._cache

    def profile_for(self, pod: Pod) -> Profile:
        if pod.scheduler_name not in self.profiles:
            pod.source.warn("spec.schedulerName", f"{pod.scheduler_name} is not modelled, so the default one answers")
        return self.profiles.get(pod.scheduler_name) or self.profiles["default-scheduler"]

    def ask(self, pod: Pod, profile: Profile | None = None) -> Decision:
        """Where this pod would go now. If it is on a node already, as if it were not."""
        nodes = self.nodes
        profile = profile or self.profile_for(pod)
        twin = self.api.pods.get(pod.key)
        index = nodes.position.get(twin.node_name) if twin and not twin.finished else None
        if twin is None or index is None:
            return schedule(pod, nodes, profile, self.api.seed)
        with nodes.supposing(index, without=[twin]):
            return schedule(pod, nodes, profile, self.api.seed)

    def retry(self, keys: dict[str, None] | None = None) -> None:
        for key in list(self._unschedulable if keys is None else keys):
            self._enqueue(self.api.pods[key])

    def _changed(self, old: Object | None, new: Object | None) -> None:
        if isinstance(new, ProfileConfig):
            self.profiles[new.name] = configured(new, self.api.release)
        if isinstance(new or old, Node):
            self._cache = None
        if not isinstance(new or old, Workload | PodMetrics):
            self.retry()

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        was, now = (pod if pod and pod.node_name and not pod.finished else None for pod in (old, new))
        if (nodes := self._cache) is not None:
            if now and (index := nodes.position.get(now.node_name)) is not None:
                (nodes.update if was else nodes.add)(now, index)
            elif was and (index := nodes.position.get(was.node_name)) is not None:
                nodes.remove(was, index)
            if old:
                nodes.nominated.pop(old.key, None)
            if new and new.nominated_node and not new.node_name:
                nodes.nominated[new.key] = new
        if old and (new is None or new.node_name):
            self._unschedulable.pop(old.key, None)
            self._sociable.pop(old.key, None)
        if old and new is None:
            self.decisions.pop(old.key, None)
            self.victims.pop(old.key, None)
        if new and not old and not new.node_name and not new.finished:
            self._enqueue(new)
        if (was and not now) or (old and old.nominated_node and not (new and new.nominated_node)):
            self.retry()
        elif now and not was:
            self.retry(self._sociable)

    def _enqueue(self, pod: Pod) -> None:
        """Higher priority first, then first come. Upstream: PrioritySort."""
        self._unschedulable.pop(pod.key, None)
        self._sociable.pop(pod.key, None)
        if pod.key not in self._queued:
            self._queued.add(pod.key)
            heapq.heappush(self._queue, (-pod.priority, next(self._numbers), pod.key))
        self.api.clock.soon(Lane.SCHEDULER, "schedule", self._drain)

    def _drain(self) -> None:
        with ProgressBar("Placing pods", len(self._queue)) as progress:
            while self._queue:
                key = heapq.heappop(self._queue)[2]
                self._queued.remove(key)
                if (pod := self.api.pods.get(key)) and not pod.node_name and not pod.terminating:
                    self._attempt(pod)
                progress.step()

    def _attempt(self, pod: Pod) -> None:
        api, nodes = self.api, self.nodes
        self.attempted.add(pod.key)
        if pod.scheduler_name not in self.profiles:
            self._wait(pod, f"no scheduler is named {pod.scheduler_name}")
            return
        profile, keeps = self.profiles[pod.scheduler_name], self._keeps_working(pod)
        if not keeps:
            self.decisions.pop(pod.key, None)
            if choice := self._twins.choose(pod, nodes, profile):
                self._bind(pod, *choice)
                return
        decision = schedule(pod, nodes, profile, api.seed)
        waited = decision.node == pod.nominated_node or (not decision.node and not decision.victims)
        if keeps and not (pod.nominated_node and waited and pod.key in self.decisions):
            self.decisions[pod.key] = decision  # a preemption says more than the binding that follows it
        if decision.node:
            self._bind(pod, nodes.position[decision.node], decision.searched)
        else:
            self._wait(pod, decision.message)
            self._preempt(decision)

    def _keeps_working(self, pod: Pod) -> bool:
        small = len(self.nodes) < 100 and len(self.decisions) < 2000
        return small or bool(self.watched and pod.name.startswith(self.watched))

    def _bind(self, pod: Pod, index: int, searched: int) -> None:
        nodes = self.nodes
        nodes.next_start = (nodes.next_start + searched) % len(nodes)
        bound = changed(pod, node_name=nodes.names[index], nominated_node="", message="")
        self.api.say("scheduler", "Scheduled", bound, f"Successfully assigned {pod.key} to {bound.node_name}")
        self.api.put_pod(bound)
        if pod.volumes:
            bind_waiting_claims(self.api, pod, nodes.nodes[index])

    def _wait(self, pod: Pod, message: str) -> None:
        if message != pod.message:
            self.api.say("scheduler", "SchedulingGated" if pod.gates else "FailedScheduling", pod, message)
            self.api.put_pod(changed(pod, message=message))
        self._unschedulable[pod.key] = None
        if pod.affinity.pod_required or pod.spread:
            self._sociable[pod.key] = None

    def _preempt(self, decision: Decision) -> None:
        api, found = self.api, decision.preemption
        pod = api.pods[decision.pod.key]
        if found is None or found.node is None:
            if found and pod.nominated_node and not found.why_not.startswith("not eligible"):
                api.put_pod(changed(pod, nominated_node=""))
            return
        api.say("scheduler", "Nominated", pod, f"status.nominatedNodeName is {found.node}")
        api.put_pod(changed(pod, nominated_node=found.node))
        for victim in found.victims:
            self.victims.setdefault(pod.key, []).append(victim)
            api.say("scheduler", "Preempted", victim, f"Preempted by pod {pod.title} on node {found.node}")
            api.delete_pod(victim)
        for other in list(self.nodes.nominated.values()):
            if other.nominated_node == found.node and other.priority < pod.priority:
                api.put_pod(changed(other, nominated_node=""))
