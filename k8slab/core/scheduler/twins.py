"""A shortcut for a row of equal pods. It picks the node that `schedule` picks, and keeps no working.

Pods are *twins* if they are equal in all but their identity. A local plugin sees only the pod and one node. So for
twins, its answer for a node depends only on how many of them that node has been given. We ask it once about "every
node with k more", and then look the answers up. Every other plugin, a learner's too, is asked about every pod.
"""

from __future__ import annotations

from dataclasses import fields, replace
from operator import attrgetter

import numpy as np

from k8slab.core.scheduler.choice import Choice, choose
from k8slab.core.scheduler.local_view import IDENTITY, AnonymousPod, NodesAlone, NotLocal, seen_as, with_copies
from k8slab.core.scheduler.plugin import Score, as_it_is
from k8slab.core.scheduler.profile import Profile
from k8slab.core.scheduler.snapshot import Column, Mask, Snapshot
from k8slab.objects.pod import Pod
from k8slab.support.dice import Dice

SHARED_FIELDS = tuple(field.name for field in fields(Pod) if field.name not in IDENTITY)
all_but_identity = attrgetter(*SHARED_FIELDS)


class Twins:
    """Hands each pod to `choose`. If it is the twin of the one before, most of the answers are known already."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._last_question: tuple[object, ...] = ()
        self._first_of_row: Pod | None = None
        self._answers: _RowAnswers | None = None
        self._ruled_out = False  # for this row, a plugin has proved not to be local

    def choose(self, pod: Pod, nodes: Snapshot, profile: Profile) -> Choice | None:
        """Where any pod goes. None means that the whole cycle has to run, to word a message or to try preemption."""
        if nodes.nominated or pod.gates or len(nodes) == 0:
            return None
        dice = Dice(self._seed, pod.key)
        answers = self._answers_for(pod, nodes, profile)
        if answers is None:
            return choose(pod, nodes, profile, dice)
        return answers.choose(pod, nodes, dice)

    def _answers_for(self, pod: Pod, nodes: Snapshot, profile: Profile) -> _RowAnswers | None:
        """What the local plugins say, if this pod can share that with the one before."""
        question = (nodes, profile, nodes.demand(pod))  # most pods that differ are told apart by this, which is quick
        if question != self._last_question or all_but_identity(pod) != all_but_identity(self._first_of_row):
            self._last_question = question
            self._first_of_row = pod  # it may well be a row of one
            self._answers = None
            self._ruled_out = False
            return None
        if self._ruled_out:
            return None

        try:
            if self._answers is not None and self._answers.last_choice_is_only_change(nodes):
                self._answers.count_last_choice()
            else:
                self._answers = _RowAnswers(pod, nodes, profile)
        except NotLocal:
            self._ruled_out = True
            return None
        return self._answers


class _RowAnswers:
    """What the local plugins say about each node, kept up to date along one row of twins."""

    def __init__(self, pod: Pod, nodes: Snapshot, profile: Profile) -> None:
        self._pod = seen_as(AnonymousPod, pod)
        self._start = with_copies(nodes, pod, 0)  # the totals as the row begins

        self._local_filters = [plugin for plugin in profile.filters if plugin.local]
        other_filters = [plugin for plugin in profile.filters if not plugin.local]
        self._local_scores: list[Score] = []
        other_scores: list[Score] = []
        for score in profile.scores:
            if not score.local:
                other_scores.append(score)
            elif score.normalise is as_it_is:
                self._local_scores.append(score)
            elif not self._always_ties(score):  # normalising compares the feasible nodes, so it cannot be looked up
                other_scores.append(score)
        self._others = replace(profile, filters=tuple(other_filters), scores=tuple(other_scores))

        refused, points = self._ask_local_plugins(copies=0)
        self._answers_with = [(refused, points)]  # by the number of twins on a node
        self._twins_on = [0 for _ in nodes.names]
        self._refused = refused.copy()
        self._points = points.copy()
        self._changes_seen = nodes.changes
        self._last_choice: tuple[str, int] | None = None  # a pod's key, and its node

    def _always_ties(self, score: Score) -> bool:
        """Does it give every node the same, whatever pods they get? Then it cannot change the winner."""
        nodes = seen_as(NodesAlone, self._start)
        try:
            raw = score.run(self._pod, nodes, np.arange(len(nodes)))
        except NotLocal:
            return False
        return raw is None or bool(raw.min() == raw.max())

    def _ask_local_plugins(self, copies: int) -> tuple[Mask, Column]:
        """Which nodes would be refused, and how many points each would get, if every node had so many twins."""
        nodes = with_copies(self._start, self._pod, copies)
        refused = nodes.everywhere(False)
        for plugin in self._local_filters:
            for refusal in plugin.run(self._pod, nodes):
                refused |= refusal.nodes
        points = nodes.zeros()
        every_node = np.arange(len(nodes))
        for score in self._local_scores:
            raw = score.run(self._pod, nodes, every_node)
            if raw is not None:
                points += score.weight * raw
        return refused, points

    def last_choice_is_only_change(self, nodes: Snapshot) -> bool:
        """Has the last twin gone where we chose, and has nothing else happened to the nodes?"""
        if self._last_choice is None:
            return False
        return nodes.changes == self._changes_seen + 1 and nodes.last_arrival == self._last_choice

    def count_last_choice(self) -> None:
        """The chosen node has one more twin, so look up its new answers."""
        assert self._last_choice is not None
        _, index = self._last_choice
        self._last_choice = None
        self._changes_seen += 1
        self._twins_on[index] += 1
        copies = self._twins_on[index]
        if copies == len(self._answers_with):
            self._answers_with.append(self._ask_local_plugins(copies))
        refused, points = self._answers_with[copies]
        self._refused[index] = refused[index]
        self._points[index] = points[index]

    def choose(self, pod: Pod, nodes: Snapshot, dice: Dice) -> Choice | None:
        """Start from the answers that we have, and ask only the other plugins."""
        choice = choose(pod, nodes, self._others, dice, self._refused, self._points)
        if choice is not None:
            winner, _ = choice
            self._last_choice = (pod.key, winner)
        return choice
