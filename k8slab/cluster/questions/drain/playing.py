"""Doing it to a copy of the cluster: what `kubectl drain` does, or what `fail` does, and then letting time pass."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from k8slab.cluster import changes, draining
from k8slab.cluster.api import Api
from k8slab.cluster.components import Components
from k8slab.cluster.controllers.brake import SLOW_PACE
from k8slab.cluster.draining import FLAG_FOR, DrainObstacle, DrainPlan
from k8slab.cluster.evicting import EvictionRefusal
from k8slab.cluster.questions.drain.budget_sums import BudgetSums
from k8slab.cluster.questions.drain.casualties import control_plane_outage, data_on
from k8slab.cluster.questions.drain.fates import PlayedTrial
from k8slab.cluster.questions.drain.gaps import Gaps
from k8slab.cluster.questions.drain.places import Turn, turns_of
from k8slab.cluster.questions.drain.result import Drain
from k8slab.cluster.questions.drain.stories import Stories
from k8slab.cluster.questions.trial import trial_copy
from k8slab.cluster.waiting import LONGEST_WAIT, run_until_true, wait_until
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod, active
from k8slab.objects.selectors import Selector
from k8slab.support.errors import collected, warning_once
from k8slab.support.progress_bar import tracked

_LONGEST_TOLERATION = 86_400  # seconds; a pod that would stay on a lost node for longer is not waited for


def drain(components: Components, place: str | Sequence[str], lost: bool) -> Drain:
    nodes = sorted(components.api.objects.all(Node), key=lambda node: node.name)
    turns = turns_of(place, nodes)
    title = place if isinstance(place, str) else ",".join(place)
    with warning_once():
        play = _Play(components)
        if lost:
            return play.lose(title, tuple(name for turn in turns for name in turn))
        return play.drain(title, turns)


class _Play:
    """A trial copy, and those who watch it."""

    def __init__(self, components: Components) -> None:
        self.before = components
        self.trial = trial_copy(components)
        self.api = self.trial.api
        self.stories = Stories(self.trial)
        self.gaps = Gaps(components.api, self.trial, self.stories)
        self.budgets = BudgetSums(self.api)
        self.refusals: dict[str, EvictionRefusal] = {}  # by the uid of a pod that could not be evicted
        self.lingering: list[Pod] = []  # evicted, and still there

    # A drain

    def drain(self, title: str, turns: list[Turn]) -> Drain:
        """As in an upgrade: a turn's nodes come back before the next go, and a turn that does not finish ends it."""
        blocked: list[str] = []
        unreached: list[str] = []
        with collected():  # a controller that has to wait for its quota would warn; the fates say what lasts
            for number, turn in enumerate(tracked(turns, "Draining nodes")):
                if blocked:
                    unreached += turn
                    continue
                if number > 0:
                    self._bring_back(turns[number - 1])
                blocked = self._drain_together(turn)

        reached = [name for turn in turns for name in turn if name not in unreached]
        return replace(
            self._answer(title, turns, lost=False),
            blocked_nodes=tuple(blocked),
            unreached=tuple(unreached),
            lingering=tuple(self.lingering),
            budgets=tuple(self.budgets.by_key.values()),
            flags=_flags_for(self.before.api, reached),
        )

    def _drain_together(self, turn: Turn) -> list[str]:
        """As `kubectl drain` with all three of its flags. Gives the nodes that it fails to empty."""
        self._set_unschedulable(turn, True)
        self._follow_pods_on(turn)
        for name in turn:
            self.budgets.before_evicting(_plan_for(self.api, name).to_remove)
        unfinished = [name for name in turn if not self._empty(name)]
        self._wait_for_replacements()
        return unfinished

    def _empty(self, name: str) -> bool:
        """Gives whether every pod that was to go has gone."""
        pods = _plan_for(self.api, name).to_remove
        self._follow_pods_on((name,))  # a pod that tolerates the cordon may have come since
        self.budgets.before_evicting(pods)
        removals = draining.remove(self.trial, pods, timeout=None, asks_budgets=True)
        leftovers = [removal for removal in removals if not removal.gone]
        for removal in leftovers:
            if removal.refusal is None:
                self.lingering.append(removal.pod)
            else:
                self.refusals[removal.pod.uid] = removal.refusal
                self.budgets.blocked_by(removal.refusal)
        return not leftovers

    def _bring_back(self, turn: Turn) -> None:
        for story in self.stories.followed:
            if story.vacant:
                story.waited_for += turn
        self._set_unschedulable(turn, False)
        self._wait_for_replacements()

    def _set_unschedulable(self, turn: Turn, unschedulable: bool) -> None:
        for name in turn:
            draining.set_unschedulable(self.api, self.trial.kubelets.by_name[name].node, unschedulable)

    def _wait_for_replacements(self) -> None:
        wait_until(self.trial, self._all_is_over, timeout=None)

    # A loss

    def lose(self, title: str, names: Turn) -> Drain:
        """All stop at once. With no control plane left, nothing follows."""
        outage = control_plane_outage(self.api, names)
        pods = self._follow_pods_on(names)
        serving = [pod for pod in pods if self.gaps.serves(pod)]
        for name in names:
            changes.fail(self.trial, name)
        for pod in serving:
            self.gaps.stops_serving(pod)
        if not outage:
            with collected():
                run_until_true(self.trial, self._all_is_over, self.api.clock.now + _time_for_loss(names, pods))
        answer = self._answer(title, [names], lost=True, outage=outage)
        return replace(answer, lost_data=data_on(self.api, pods))

    # Both

    def _follow_pods_on(self, names: Turn) -> list[Pod]:
        pods = [pod for name in names for pod in self.api.on_node(name) if active(pod)]
        pods.sort(key=lambda pod: (-pod.priority, pod.key))
        for pod in pods:
            self.stories.follow(pod)
        return pods

    def _all_is_over(self) -> bool:
        return all(story.is_over for story in self.stories.followed)

    def _answer(self, title: str, turns: list[Turn], lost: bool, outage: str = "") -> Drain:
        played = PlayedTrial(self.before, self.trial, self.stories, self.refusals, has_control_plane=not outage)
        return Drain(title, lost, played.fates(), turns=tuple(turns), outage=outage, gaps=self.gaps.found())


def _plan_for(api: Api, name: str) -> DrainPlan:
    node = api.objects.get(Node, name)
    assert node is not None, "no node is deleted in a drain"
    return draining.plan_for(api, node, Selector(), agreed=set(DrainObstacle))


def _flags_for(api: Api, nodes: list[str]) -> dict[str, tuple[Pod, ...]]:
    """The flags without which kubectl would refuse, each with the pods that need it."""
    plans = [_plan_for(api, name) for name in nodes]
    flags = {}
    for obstacle, flag in FLAG_FOR.items():
        pods = tuple(pod for plan in plans for pod in plan.overridden.get(obstacle, []))
        if pods:
            flags[f"--{flag}"] = pods
    return flags


def _time_for_loss(names: Turn, pods: list[Pod]) -> float:
    """Enough for each node's turn at the brake, for the pods' tolerations, and then for their replacements."""
    tolerated = [toleration.seconds or 0 for pod in pods for toleration in pod.tolerations]
    longest = max((seconds for seconds in tolerated if seconds <= _LONGEST_TOLERATION), default=0)
    return len(names) * SLOW_PACE + max(longest, 0) + LONGEST_WAIT
