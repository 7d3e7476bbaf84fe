"""The scheduling cycle: filter, score, choose; and if nothing fits, preempt. Upstream: schedulePod."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from k8slab.core.scheduler.decision import Decision, Scored
from k8slab.core.scheduler.filtering import Filtering, filter_nodes, unavailable
from k8slab.core.scheduler.preemption import preempt
from k8slab.core.scheduler.profile import Profile
from k8slab.core.scheduler.snapshot import Column, Mask, Snapshot
from k8slab.objects.pod import Pod
from k8slab.support.dice import Dice

GATED = "Scheduling is blocked due to non-empty scheduling gates"


def schedule(pod: Pod, nodes: Snapshot, profile: Profile, seed: int = 0) -> Decision:
    """One attempt for one pod. It changes nothing."""
    if pod.gates or not nodes:
        nowhere = Filtering(profile.release, {}, nodes.everywhere(False))
        message = GATED if pod.gates else "no nodes available to schedule pods"
        return Decision(pod, profile, nodes.names, nowhere, nodes.zeros()[:0], 0, message=message)
    dice = Dice(seed, pod.key)
    filtering = filter_nodes(pod, nodes, profile)
    fits, searched = search(pod, nodes, filtering.fits, profile.percentage)
    if len(fits) == 0:
        return _pending(Decision(pod, profile, nodes.names, filtering, fits, searched), nodes, dice)
    scored = score_nodes(pod, nodes, profile, fits) if len(fits) > 1 else ()
    winner = pick(fits, sum((each.weighted for each in scored), 0 * fits), dice)
    return Decision(pod, profile, nodes.names, filtering, fits, searched, scored, nodes.names[winner])


def pick(fits: Column, totals: Column, dice: Dice) -> int:
    """The highest total wins, and chance breaks a tie. Upstream: selectHost."""
    best = fits[totals == totals[totals.argmax()]]
    return int(best[dice.below(len(best))])


def score_nodes(pod: Pod, nodes: Snapshot, profile: Profile, fits: Column) -> tuple[Scored, ...]:
    """Each plugin gives raw scores, and brings them into the release's range."""
    scored = []
    for plugin in profile.scores:
        raw = plugin.run(pod, nodes, fits)
        if raw is not None:
            scored.append(Scored(plugin.name, plugin.weight, raw, plugin.normalise(raw, nodes.release.max_score)))
    return tuple(scored)


def nodes_to_find(total: int, percentage: int = 0) -> int:
    """How many feasible nodes are enough. Upstream: numFeasibleNodesToFind."""
    if total < 100:
        return total
    percentage = percentage or max(50 - total // 125, 5)
    return max(total * percentage // 100, 100)


def search(pod: Pod, nodes: Snapshot, fits: Mask, percentage: int) -> tuple[Column, int]:
    """The feasible nodes that get scored, and how many nodes were looked at to find them."""
    nominated = nodes.position.get(pod.nominated_node)
    if nominated is not None and fits[nominated] and nodes.release.tries_nominated_first:
        return np.array([nominated], dtype=np.int64), 1
    enough = nodes_to_find(len(nodes), percentage)
    if np.count_nonzero(fits) <= enough:
        return np.flatnonzero(fits), len(nodes)
    order = nodes.search_order()[nodes.next_start :][: len(nodes)]
    (hits,) = fits[order].nonzero()
    found = order[hits[:enough]]
    found.sort()
    return found, int(hits[enough])  # the search ends on finding one too many


def _pending(decision: Decision, nodes: Snapshot, dice: Dice) -> Decision:
    filtering, profile = decision.filtering, decision.profile
    if fault := filtering.pods_own_fault():
        return replace(decision, message=fault)
    message = unavailable(len(nodes), filtering.counts())
    if not profile.preempts:
        return replace(decision, message=message + profile.release.wording["no preemption"].partition(",")[0])
    preemption = preempt(decision.pod, nodes, profile, filtering, dice)
    if preemption.node is None:
        message += profile.release.wording["no preemption"].format(why=preemption.why_not)
    return replace(decision, message=message, preemption=preemption)
