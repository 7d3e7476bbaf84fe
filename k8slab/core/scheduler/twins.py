"""A shortcut for a row of equal pods. It picks the node that `schedule` picks, and keeps no working.

A local plugin sees only the pod and one node. So for equal pods, its answer for a node depends only on how many of them
that node has been given. We ask it once about "every node with k more", and then look the answers up.
"""

from __future__ import annotations

import copy
from collections import defaultdict
from operator import attrgetter

import numpy as np

from k8slab.core.scheduler.cycle import pick, search
from k8slab.core.scheduler.plugin import as_it_is
from k8slab.core.scheduler.profile import Profile
from k8slab.core.scheduler.snapshot import Column, Mask, Snapshot
from k8slab.objects.pod import Pod
from k8slab.support.dice import Dice

_RESOURCES = ("containers", "init_containers", "resources", "overhead")
_LOCAL_VIEW = attrgetter(*_RESOURCES, "tolerations", "node_selector", "affinity", "owner", "gates")


class Twins:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._last: tuple[object, ...] = ()
        self._table: _Table | None = None

    def choose(self, pod: Pod, nodes: Snapshot, profile: Profile) -> tuple[int, int] | None:
        """The node's position and how many were searched; or None, if the whole cycle has to run."""
        view, last, table = (nodes, profile, _LOCAL_VIEW(pod)), self._last, self._table
        self._last, self._table = view, None
        if view != last or nodes.nominated or pod.gates or not nodes:
            return None
        if table is None or not table.follows(nodes):
            table = _Table(pod, nodes, profile)
        self._table = table
        return table.choose(pod, nodes, Dice(self._seed, pod.key))


class _Table:
    def __init__(self, pod: Pod, nodes: Snapshot, profile: Profile) -> None:
        self.pod, self.profile, self.start = pod, profile, copy.copy(nodes)
        self.start.requested, self.start.padded = copy.deepcopy((nodes.requested, nodes.padded))
        self.changes, self.chosen = nodes.changes, -1
        self.given = [0] * len(nodes)
        self.levels = [self._ask(0)]
        self.fits, self.points = self.levels[0][0].copy(), self.levels[0][1].copy()
        self.other_filters = [plugin for plugin in profile.filters if not plugin.local]
        # A local score that needs normalising counts facts of a node, and not pods. If all agree, it cannot matter.
        relative = [
            (s, s.run(pod, nodes, np.arange(len(nodes))))
            for s in profile.scores
            if s.local and s.normalise is not as_it_is
        ]
        self.other_scores = [s for s, raw in relative if raw is not None and np.ptp(raw)] + [
            s for s in profile.scores if not s.local
        ]

    def _ask(self, copies: int) -> tuple[Mask, Column]:
        """The local verdicts and points, if every node had so many more of this pod."""
        nodes, demand = copy.copy(self.start), self.start.demand(self.pod)
        nodes.requested = _plus(self.start.requested, {**demand.held, "pods": 1}, copies, nodes)
        nodes.padded = _plus(self.start.padded, dict(demand.held_padded), copies, nodes)
        fits, points = nodes.everywhere(), nodes.zeros()
        for refusal in (r for plugin in self.profile.filters if plugin.local for r in plugin.run(self.pod, nodes)):
            fits &= ~refusal.nodes
        for score in (s for s in self.profile.scores if s.local and s.normalise is as_it_is):
            if (raw := score.run(self.pod, nodes, np.arange(len(nodes)))) is not None:
                points += score.weight * raw
        return fits, points

    def follows(self, nodes: Snapshot) -> bool:
        """Take in our last choice. False if anything else has happened to the nodes."""
        if nodes.changes != self.changes + 1 or nodes.last_added != self.chosen:
            return False
        index, self.changes = self.chosen, nodes.changes
        self.given[index] += 1
        if self.given[index] == len(self.levels):
            self.levels.append(self._ask(len(self.levels)))
        fits, points = self.levels[self.given[index]]
        self.fits[index], self.points[index] = fits[index], points[index]
        return True

    def choose(self, pod: Pod, nodes: Snapshot, dice: Dice) -> tuple[int, int] | None:
        passes = self.fits
        for plugin in self.other_filters:
            for refusal in plugin.run(pod, nodes):
                passes = passes & ~refusal.nodes
        fits, searched = search(pod, nodes, passes, self.profile.percentage)
        if len(fits) == 0:
            return None
        totals = self.points[fits]
        for score in self.other_scores if len(fits) > 1 else ():
            if (raw := score.run(pod, nodes, fits)) is not None:
                totals += score.weight * score.normalise(raw, nodes.release.max_score)
        self.chosen = pick(fits, totals, dice)
        return self.chosen, searched


def _plus(totals: dict[str, Column], each: dict[str, int], copies: int, nodes: Snapshot) -> dict[str, Column]:
    return defaultdict(nodes.zeros, totals | {resource: totals[resource] + copies * n for resource, n in each.items()})
