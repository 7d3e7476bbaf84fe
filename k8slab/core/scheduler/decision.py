"""One attempt to place one pod, with its working."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from k8slab.core.scheduler import replay
from k8slab.core.scheduler.filtering import Filtering
from k8slab.core.scheduler.preemption import Preemption
from k8slab.core.scheduler.profile import Profile
from k8slab.core.scheduler.replay import Step
from k8slab.core.scheduler.snapshot import Column
from k8slab.objects.pod import Pod
from k8slab.support.results import Result, counted, listed


@dataclass(frozen=True)
class Scored:
    """One plugin's scores, for the feasible nodes."""

    name: str
    weight: int
    raw: Column
    normalised: Column

    @property
    def weighted(self) -> Column:
        return self.normalised * self.weight


@dataclass(frozen=True, eq=False)
class Decision(Result):
    """`node` is where the pod goes. If it is None, `message` says why, and `preemption` what could be done."""

    pod: Pod
    profile: Profile
    names: tuple[str, ...]  # every node
    filtering: Filtering
    found: Column  # the positions of the feasible nodes that the search came upon
    searched: int  # how many nodes it had looked at by then
    scored: tuple[Scored, ...] = ()
    node: str | None = None
    message: str = ""
    preemption: Preemption | None = None

    @property
    def feasible(self) -> list[str]:
        return [self.names[index] for index in self.found.tolist()]

    @property
    def scores(self) -> dict[str, dict[str, int]]:
        """Node -> plugin -> weighted score. With one feasible node, nothing is scored."""
        columns = {each.name: each.weighted.tolist() for each in self.scored}
        return {node: {name: column[i] for name, column in columns.items()} for i, node in enumerate(self.feasible)}

    @property
    def totals(self) -> dict[str, int]:
        return {node: sum(scores.values()) for node, scores in self.scores.items()}

    @property
    def best(self) -> list[str]:
        """The nodes that are tied at the top."""
        totals = self.totals
        top = max(totals.values(), default=0)
        return [node for node, total in totals.items() if total == top]

    @property
    def reasons(self) -> dict[str, list[str]]:
        """Why each refused node was refused."""
        reasons: dict[str, dict[str, None]] = {self.names[i]: {} for i in np.flatnonzero(~self.filtering.fits)}
        for _, refusal in self.filtering.reported():
            for index in np.flatnonzero(refusal.nodes):
                reasons[self.names[index]][refusal.reason] = None
        return {node: list(found) for node, found in reasons.items()}

    @property
    def victims(self) -> list[str]:
        return [victim.title for victim in self.preemption.victims] if self.preemption else []

    @property
    def steps(self) -> list[Step]:
        """The preemption, one step at a time. Empty if none was tried."""
        return list(replay.steps(self.preemption)) if self.preemption else []

    def __str__(self) -> str:
        if self.node is None:
            more = f"\n{self.preemption}" if self.victims else ""
            return f"{self.pod.title} stays Pending: {self.message}{more}"
        text = f"{self.pod.title} goes to {self.node}."
        if self.searched < len(self.names):
            text += f" The search stopped after {self.searched} of {len(self.names)} nodes."
        if len(self.found) == 1:
            return f"{text} It is the only feasible node, so nothing is scored."
        text += f" Of {counted(len(self.found), 'feasible node')}, it has the top score, {self.totals[self.node]}."
        if tied := [node for node in self.best if node != self.node]:
            others = listed(tied) if len(tied) < 5 else counted(len(tied), "other node")
            text += f" It is tied with {others}, and chance decides."
        return text
