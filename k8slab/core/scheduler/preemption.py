"""Making room for a pod by removing pods of lower priority. Upstream: DefaultPreemption."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from k8slab.core.scheduler.budgets import covers, disruptions_allowed
from k8slab.core.scheduler.filtering import Filtering, filter_nodes, unavailable
from k8slab.core.scheduler.profile import Profile
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.policy import PodDisruptionBudget
from k8slab.support.dice import Dice
from k8slab.support.results import Result, listed

NOT_HELPFUL = "Preemption is not helpful for scheduling"
NO_VICTIMS = "No preemption victims found for incoming pod"


@dataclass(frozen=True)
class Trial:
    """One removed pod was put back, to see whether the newcomer still fits."""

    pod: Pod
    breaks_budget: bool
    reprieved: bool


@dataclass(frozen=True)
class Candidate:
    """A node where the pod fits once `victims` are gone."""

    node: str
    trials: tuple[Trial, ...]
    victims: tuple[Pod, ...]

    @property
    def violations(self) -> int:
        return sum(trial.breaks_budget and not trial.reprieved for trial in self.trials)


def importance(pod: Pod) -> tuple[int, float]:
    """Sorts higher priority first, then the earlier start. Upstream: MoreImportantPod."""
    return -pod.priority, math.inf if pod.started is None else pod.started


# Each rung keeps the nodes with the lowest value. Upstream: pickOneNodeForPreemption.
LADDER: dict[str, Callable[[Candidate], float]] = {
    "fewest broken budgets": lambda c: c.violations,
    "lowest top priority": lambda c: c.victims[0].priority,
    "lowest sum of priorities": lambda c: sum(victim.priority + 2**31 for victim in c.victims),
    "fewest victims": lambda c: len(c.victims),
    "latest start": lambda c: -min(map(importance, c.victims))[1],
}


@dataclass(frozen=True)
class Preemption(Result):
    """`node` is the nominated node, or None. `candidates` and `rungs` keep every step."""

    pod: Pod
    node: str | None = None
    why_not: str = ""
    candidates: tuple[Candidate, ...] = ()
    rungs: tuple[tuple[str, tuple[str, ...]], ...] = ()  # each rung that was needed, and the nodes left after it
    dead_ends: dict[str, tuple[str, ...]] = field(default_factory=dict)  # node -> why it is no candidate
    scene: dict[str, tuple[Node, tuple[Pod, ...]]] = field(default_factory=dict)  # up to 12 nodes, for pictures

    @property
    def victims(self) -> tuple[Pod, ...]:
        return next((c.victims for c in self.candidates if c.node == self.node), ())

    def __str__(self) -> str:
        if self.node is None:
            return f"Preemption does not help {self.pod.title}: {self.why_not}"
        victims = listed(f"{victim.title} (priority {victim.priority})" for victim in self.victims)
        why = f"Of {len(self.candidates)} candidates, it wins by: {self.rungs[-1][0]}." if self.rungs else ""
        text = f"{self.pod.title} (priority {self.pod.priority}) is nominated to {self.node}, and removes {victims}."
        return f"{text}\n{why}".strip()


def reprieve(
    removed: list[Pod], protected: set[str], nodes: Snapshot, index: int, still_fits: Callable[[], bool]
) -> Iterator[Trial]:
    """Put the removed pods back one by one, and keep each that leaves room. Upstream: SelectVictimsOnNode."""
    for pod in sorted(removed, key=lambda pod: (pod.key not in protected, importance(pod))):
        nodes.add(pod, index)
        reprieved = still_fits()
        if not reprieved:
            nodes.remove(pod, index)
        yield Trial(pod, pod.key in protected, reprieved)


def pick_node(candidates: list[Candidate], dice: Dice) -> Iterator[tuple[str, list[Candidate]]]:
    """Climb the ladder until one node is left."""
    for rung, cost in LADDER.items():
        if len(candidates) > 1:
            lowest = min(map(cost, candidates))
            candidates = [candidate for candidate in candidates if cost(candidate) == lowest]
            yield rung, candidates
    if len(candidates) > 1:
        yield "chance", [dice.pick(candidates)]


def preempt(pod: Pod, nodes: Snapshot, profile: Profile, filtering: Filtering, dice: Dice) -> Preemption:
    hopeless = filtering.hopeless()
    if excuse := _not_eligible(pod, nodes, hopeless.tolist()):
        return Preemption(pod, why_not=f"not eligible due to {excuse}.", scene=_scene(nodes))
    reasons: dict[str, tuple[str, ...]] = dict.fromkeys(
        (nodes.names[i] for i in np.flatnonzero(hopeless).tolist()), (NOT_HELPFUL,)
    )
    order, enough = np.flatnonzero(~hopeless).tolist(), len(nodes)
    if nodes.release.samples_candidates and len(order) > 100:
        start, enough = dice.below(len(order)), max(len(order) // 10, 100)
        order = order[start:] + order[:start]
    anyone_lower = any(count and priority < pod.priority for priority, count in nodes.priorities.items())
    search, candidates = _Search(pod, nodes, profile), list[Candidate]()
    for index in order:
        found = search.on(index) if anyone_lower else (NO_VICTIMS,)
        if isinstance(found, Candidate):
            candidates.append(found)
        else:
            reasons[nodes.names[index]] = found
        if len(candidates) >= enough and any(not candidate.violations for candidate in candidates):
            break
    if not candidates:
        counts = Counter(reason for each in reasons.values() for reason in each)
        return Preemption(pod, why_not=unavailable(len(nodes), counts), dead_ends=reasons, scene=_scene(nodes))
    climb = list(pick_node(candidates, dice))
    rungs = tuple((rung, tuple(candidate.node for candidate in left)) for rung, left in climb)
    winner = climb[-1][1][0] if climb else candidates[0]
    return Preemption(pod, winner.node, "", tuple(candidates), rungs, reasons, _scene(nodes, winner, *candidates))


def _scene(nodes: Snapshot, *first: Candidate) -> dict[str, tuple[Node, tuple[Pod, ...]]]:
    names = sorted(list(dict.fromkeys([*(candidate.node for candidate in first), *nodes.names[:12]]))[:12])
    return {name: (nodes.nodes[i], tuple(nodes.pods[i].values())) for name in names for i in [nodes.position[name]]}


def _not_eligible(pod: Pod, nodes: Snapshot, hopeless: list[bool]) -> str:
    if pod.preemption_policy == "Never":
        return "preemptionPolicy=Never"
    index = nodes.position.get(pod.nominated_node)
    there = nodes.pods[index].values() if index is not None and not hopeless[index] else ()
    if any(other.terminating and other.priority < pod.priority for other in there):
        return "a terminating pod on the nominated node"
    return ""


class _Search:
    """Tries one node at a time, and leaves the snapshot as it found it."""

    def __init__(self, pod: Pod, nodes: Snapshot, profile: Profile) -> None:
        self.pod, self.nodes, self.profile = pod, nodes, profile
        self.budgets = [b for b in nodes.others.all(PodDisruptionBudget) if not b.selector.empty]
        self.allowed = cache(self._allowed)

    def _allowed(self, number: int) -> int:
        everyone = (pod for pods in self.nodes.pods for pod in pods.values())
        return disruptions_allowed(self.budgets[number], everyone, self.nodes.others)

    def _protected(self, lower: list[Pod]) -> set[str]:
        """The pods whose removal would break a budget. Upstream: filterPodsWithPDBViolation."""
        protected = set()
        for number, budget in enumerate(self.budgets):
            if covered := [pod.key for pod in lower if pod.labels and covers(budget, pod)]:
                spare = max(self.allowed(number), 0)
                protected |= set(covered[spare:] if self.nodes.release.budgets_count_down or not spare else ())
        return protected

    def on(self, index: int) -> Candidate | tuple[str, ...]:
        pod, nodes = self.pod, self.nodes
        lower = [other for other in nodes.pods[index].values() if other.priority < pod.priority]
        if not lower:
            return (NO_VICTIMS,)
        lower.sort(key=lambda other: (importance(other), other.key))
        protected = self._protected(lower)
        ask = partial(filter_nodes, pod, nodes, self.profile, index)
        with nodes.supposing(index, without=lower):
            if not (emptied := ask()).fits[index]:
                return tuple(emptied.reasons(index))
            trials = list(reprieve(lower, protected, nodes, index, lambda: bool(ask().fits[index])))
        victims = [trial.pod for trial in trials if not trial.reprieved]
        if nodes.release.sorts_victims:
            victims.sort(key=importance)
        return Candidate(nodes.names[index], tuple(trials), tuple(victims)) if victims else (NO_VICTIMS,)
