"""The scheduler as a component: it tries each pod in the queue in turn, and binds it or preempts for it."""

from __future__ import annotations

from functools import partial

from k8slab.cluster.api import Api
from k8slab.cluster.clock import Lane
from k8slab.cluster.controllers.volumes import bind_waiting_claims
from k8slab.cluster.scheduling_budgets import anchor_stated_status
from k8slab.cluster.scheduling_queue import SchedulingQueue
from k8slab.cluster.scheduling_verdicts import NoNode, StandingVerdicts
from k8slab.cluster.scheduling_watch import SchedulerWatch
from k8slab.core.scheduler.cycle import schedule
from k8slab.core.scheduler.decision import Decision
from k8slab.core.scheduler.preemption import Preemption
from k8slab.core.scheduler.profile import Profile, configured, default_profile
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.core.scheduler.twins import Twins
from k8slab.objects.meta import Object, changed
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.policy import PodDisruptionBudget
from k8slab.objects.scheduler_config import DEFAULT_SCHEDULER, ProfileConfig
from k8slab.support.progress_bar import ProgressBar

# A decision's working has columns as long as the cluster, so it is kept only below these counts.
_NODES_IN_BIG_CLUSTER = 100
_MOST_DECISIONS_KEPT = 2000
# The shortcut for twins costs a few cycles to set up. In a full cluster, pods mostly fit one at a time.
_PLACED_BEFORE_SHORTCUT = 3


def unbound(pod: Pod) -> Pod:
    """A fresh copy of a pod, as its controller would make it."""
    return changed(pod, node_name="", nominated_node="", phase="Pending", terminating=False, started=None, troubles=())


def bind(api: Api, pod: Pod, node: Node, by: str) -> None:
    """Give a pod its node. This is all that a scheduler does, and anybody may do it."""
    if pod.failed_attempt is not None:
        cause = f"{pod.title} is Pending in the dump, and the model finds it a node"
        pod.source.warn("", cause, f"The real scheduler said: {pod.failed_attempt.message or 'nothing more'}")
    bound = changed(pod, node_name=node.name, nominated_node="", message="", troubles=())
    api.say(by, "Scheduled", bound, f"Successfully assigned {pod.key} to {node.name}")
    api.put_pod(bound)
    if pod.volumes:
        bind_waiting_claims(api, pod, node)


class Scheduler:
    def __init__(self, api: Api) -> None:
        self.api = api
        self.profiles = {DEFAULT_SCHEDULER: default_profile(api.release)}
        self.decisions: dict[str, Decision] = {}  # each pod's latest
        self.watched: str | None = None  # the start of names whose decisions are kept however big the cluster is
        self.attempted: set[str] = set()
        self.victims: dict[str, list[Pod]] = {}  # by the pod that preempted them
        self._queue = SchedulingQueue()
        self._verdicts = StandingVerdicts()
        self.watch = SchedulerWatch(api, self._queue, self._verdicts, work=self._work_through_queue)
        self._twins = Twins(api.seed)
        self._placed = 0  # since the queue was last empty
        api.pod_watchers.append(self._forget_if_deleted)
        api.watchers.append(self._read_settings)

    def _forget_if_deleted(self, old: Pod | None, new: Pod | None) -> None:
        if old is not None and new is None:
            self.decisions.pop(old.key, None)
            self.victims.pop(old.key, None)

    def _read_settings(self, _: Object | None, new: Object | None) -> None:
        """The scheduler's profiles, and the budgets that preemption heeds."""
        if isinstance(new, ProfileConfig):
            self.profiles[new.name] = configured(new, self.api.release)
        if isinstance(new, PodDisruptionBudget) and new.allowed is not None and new.healthy_when_stated is None:
            # In the first lane, so that the pods that came with it are stored, and nothing has touched them yet.
            self.api.clock.soon(Lane.KUBELET, ("budget", new.key), partial(anchor_stated_status, self.api, new.key))

    # Questions

    @property
    def nodes(self) -> Snapshot:
        return self.watch.nodes()

    def profile_for(self, pod: Pod) -> Profile:
        if pod.scheduler_name in self.profiles:
            return self.profiles[pod.scheduler_name]
        pod.source.warn("spec.schedulerName", f"{pod.scheduler_name} is not modelled, so the default one answers")
        return self.profiles[DEFAULT_SCHEDULER]

    def ask(self, pod: Pod, profile: Profile | None = None) -> Decision:
        """Where this pod would go now. If it is on a node already, as if it were not."""
        nodes = self.nodes
        if profile is None:
            profile = self.profile_for(pod)
        stored = self.api.pods.get(pod.key)
        if stored is None or stored.finished or stored.node_name not in nodes.position:
            return schedule(pod, nodes, profile, self.api.seed)
        with nodes.supposing(nodes.position[stored.node_name], without=[stored]):
            return schedule(pod, nodes, profile, self.api.seed)

    def decision_on(self, pod: Pod) -> Decision | None:
        """The latest that was kept. For a Pending pod, that may have been made for its whole row."""
        own = self.decisions.get(pod.key)
        verdict = self._queue.verdict_on(pod.key)
        if own is not None and verdict is not None and own.filtering is not verdict.filtering:
            self.decisions[pod.key] = verdict.decision_for(pod) or own
        return self.decisions.get(pod.key)

    # Placing pods

    def _work_through_queue(self) -> None:
        self._placed = 0
        with ProgressBar("Placing pods", len(self._queue)) as progress:
            while len(self._queue) > 0:
                if self._passes_over_row():
                    continue
                pod = self.api.pods.get(self._queue.pop())
                if pod is not None and not pod.node_name and not pod.terminating:
                    try:
                        self._attempt(pod)
                    except Exception:  # a reader's plugin has failed. When they have mended it, the pod is tried again
                        self._queue.push(pod)
                        raise
                progress.step()

    def _passes_over_row(self) -> bool:
        """If the next pod would only hear what it heard last time, so would its twins. They all wait on."""
        if not self._queue.first_has_verdict():
            return False
        pod = self.api.pods[self._queue.first()]
        verdict = self._verdicts.on(pod, self.profiles.get(pod.scheduler_name))
        if verdict is None or verdict.message != pod.message:
            return False
        self._queue.set_first_row_aside(verdict)
        return True

    def _attempt(self, pod: Pod) -> None:
        """Bind the pod; or else let it wait, and preempt for it if that helps. Upstream: ScheduleOne."""
        nodes = self.watch.nodes()
        key = pod.key
        self.attempted.add(key)
        profile = self.profiles.get(pod.scheduler_name)
        if profile is None:
            self._wait(pod, f"no scheduler is named {pod.scheduler_name}", reason="Unclaimed")
            return

        keeps_working = self._keeps_working(pod, nodes)
        if not keeps_working:
            self.decisions.pop(key, None)
        verdict = self._verdicts.on(pod, profile)
        if verdict is not None and self._repeats(verdict, pod, keeps_working):
            return
        if not keeps_working and self._placed >= _PLACED_BEFORE_SHORTCUT:
            choice = self._twins.choose(pod, nodes, profile)
            if choice is not None:
                index, searched = choice
                self._bind(pod, nodes, index, searched)
                return

        decision = schedule(pod, nodes, profile, self.api.seed)
        if keeps_working and not self._only_follows_up(decision):
            self.decisions[key] = decision
        if decision.node is not None:
            self._bind(pod, nodes, nodes.position[decision.node], decision.searched)
            return
        self._wait(pod, decision.message, verdict=self._verdicts.note(decision, keeps_working))
        if decision.preemption is not None:
            self._carry_out(decision.preemption)

    def _repeats(self, verdict: NoNode, pod: Pod, keeps_working: bool) -> bool:
        """Let the pod wait with no attempt, unless the working is wanted and the verdict has none."""
        if keeps_working:
            decision = verdict.decision_for(pod)
            if decision is None:
                return False
            self.decisions[pod.key] = decision
        self._wait(pod, verdict.message, verdict=verdict)
        return True

    def _keeps_working(self, pod: Pod, nodes: Snapshot) -> bool:
        if self.watched and pod.name.startswith(self.watched):
            return True
        return len(nodes) < _NODES_IN_BIG_CLUSTER and len(self.decisions) < _MOST_DECISIONS_KEPT

    def _only_follows_up(self, decision: Decision) -> bool:
        """A preemption that is on record says more than the waiting and the binding that follow it."""
        pod = decision.pod
        if not pod.nominated_node or pod.key not in self.decisions:
            return False
        still_waits = decision.node is None and not decision.victims
        return still_waits or decision.node == pod.nominated_node

    def _bind(self, pod: Pod, nodes: Snapshot, index: int, searched: int) -> None:
        nodes.next_start = (nodes.next_start + searched) % len(nodes)
        self._placed += 1
        bind(self.api, pod, nodes.nodes[index], by="scheduler")

    def _wait(self, pod: Pod, message: str, reason: str = "FailedScheduling", verdict: NoNode | None = None) -> None:
        if message != pod.message:  # the same news is not announced twice
            self.api.say("scheduler", "SchedulingGated" if pod.gates else reason, pod, message)
            self.api.put_pod(changed(pod, message=message))
        self._queue.set_aside(pod, verdict)

    def _carry_out(self, preemption: Preemption) -> None:
        """Nominate the pod, delete its victims, and withdraw lower pods' nominations to the same node."""
        api = self.api
        pod = api.pods[preemption.pod.key]
        node = preemption.node
        if node is None:
            # A pod that was not eligible may be waiting for its victims, so it keeps its nomination.
            if pod.nominated_node and preemption.eligible:
                api.put_pod(changed(pod, nominated_node=""))
            return

        api.say("scheduler", "Nominated", pod, f"status.nominatedNodeName is {node}")
        api.put_pod(changed(pod, nominated_node=node))
        for victim in preemption.victims:
            self.victims.setdefault(pod.key, []).append(victim)
            api.say("scheduler", "Preempted", victim, f"Preempted by pod {pod.title} on node {node}")
            api.delete_pod(victim)
        for other in list(self.nodes.nominated.values()):
            if other.nominated_node == node and other.priority < pod.priority:
                api.put_pod(changed(other, nominated_node=""))
