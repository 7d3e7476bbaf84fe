"""The scheduling cycle: filter, score, choose; and if nothing fits, preempt."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from k8slab.core.scheduler.decision import Decision, Scored
from k8slab.core.scheduler.filtering import Filtering, filter_nodes, unavailable
from k8slab.core.scheduler.preemption import preempt
from k8slab.core.scheduler.profile import Profile
from k8slab.core.scheduler.snapshot import Column, Mask, Snapshot
from k8slab.core.scheduler.topology import search_order
from k8slab.objects.pod import Pod
from k8slab.support.dice import Dice

GATED = "Scheduling is blocked due to non-empty scheduling gates"
NO_NODES = "no nodes available to schedule pods"


def schedule(pod: Pod, nodes: Snapshot, profile: Profile, seed: int = 0) -> Decision:
    """One attempt for one pod: filter, score and choose. It changes nothing. Upstream: schedulePod."""
    if pod.gates:
        return _not_tried(pod, nodes, profile, GATED)
    if len(nodes) == 0:
        return _not_tried(pod, nodes, profile, NO_NODES)
    dice = Dice(seed, pod.key)

    filtering = filter_nodes(pod, nodes, profile)
    fits, searched = search(pod, nodes, filtering.fits, profile.percentage)
    if len(fits) == 0:
        unplaced = Decision(pod, profile, nodes.names, filtering, fits, searched)
        return _pending(unplaced, nodes, dice)

    scored: tuple[Scored, ...] = ()
    if len(fits) > 1:  # with one feasible node there is nothing to choose
        scored = score_nodes(pod, nodes, profile, fits)
    totals = np.zeros(len(fits), dtype=np.int64)
    for plugin in scored:
        totals += plugin.weighted

    winner = pick(fits, totals, dice)
    return Decision(pod, profile, nodes.names, filtering, fits, searched, scored, node=nodes.names[winner])


def nodes_to_find(total: int, percentage: int = 0) -> int:
    """How many feasible nodes are enough. Upstream: numFeasibleNodesToFind.

    A small cluster is searched to the end. A bigger one is searched for a percentage of its nodes, but at least 100.
    """
    if total < 100:
        return total
    if percentage == 0:  # not configured: 50%, less one point for every 125 nodes, down to 5%
        percentage = max(50 - total // 125, 5)
    return max(total * percentage // 100, 100)


def search(pod: Pod, nodes: Snapshot, passes: Mask, percentage: int) -> tuple[Column, int]:
    """The feasible nodes that get scored, and how many nodes were looked at. Upstream: findNodesThatFitPod.

    A node that the pod is nominated to is tried first. Otherwise the search goes on from where the last one ended,
    until it has enough.
    """
    nominated = nodes.position.get(pod.nominated_node)
    if nominated is not None and passes[nominated] and nodes.release.tries_nominated_first:
        return np.array([nominated], dtype=np.int64), 1

    order = search_order(nodes, nodes.next_start)
    (turns_that_pass,) = passes[order].nonzero()
    enough = nodes_to_find(len(order), percentage)
    if len(turns_that_pass) <= enough:
        return np.flatnonzero(passes), len(order)

    fits = order[turns_that_pass[:enough]]
    fits.sort()
    searched = int(turns_that_pass[enough])  # the search ends on finding one too many
    return fits, searched


def score_nodes(pod: Pod, nodes: Snapshot, profile: Profile, fits: Column) -> tuple[Scored, ...]:
    """Each plugin gives raw scores, and brings them into the release's range. Upstream: RunScorePlugins."""
    scored = []
    for plugin in profile.scores:
        raw = plugin.run(pod, nodes, fits)
        if raw is None:  # it has nothing to say about this pod
            continue
        normalised = plugin.normalise(raw, nodes.release.max_score)
        scored.append(Scored(plugin.name, plugin.weight, raw, normalised))
    return tuple(scored)


def pick(fits: Column, totals: Column, dice: Dice) -> int:
    """The highest total wins, and chance breaks a tie. Upstream: selectHost."""
    highest = totals[totals.argmax()]  # quicker than totals.max(), and this runs for every pod
    (tied,) = (totals == highest).nonzero()
    lucky = dice.roll(len(tied)) if len(tied) > 1 else 0
    return int(fits[tied[lucky]])


def _not_tried(pod: Pod, nodes: Snapshot, profile: Profile, why: str) -> Decision:
    filtering = Filtering(profile.release, refusals={}, fits=nodes.everywhere(False))
    none = np.array([], dtype=np.int64)
    return Decision(pod, profile, nodes.names, filtering, none, searched=0, why_no_node=why)


def _pending(decision: Decision, nodes: Snapshot, dice: Dice) -> Decision:
    """No node fits. Say why, and see whether removing other pods would help."""
    filtering = decision.filtering
    own_fault = filtering.pods_own_fault()
    if own_fault:
        return replace(decision, why_no_node=own_fault)

    decision = replace(decision, why_no_node=unavailable(len(nodes), filtering.counts()))
    remedy_wording = decision.profile.release.wording["no preemption"]  # empty if the release reports no remedies
    if not decision.profile.preempts:
        return replace(decision, why_no_remedy=decision.profile.release.wording["preemption off"])

    preemption = preempt(decision.pod, nodes, decision.profile, filtering, dice)
    if preemption.node is None:
        decision = replace(decision, why_no_remedy=remedy_wording.format(why=preemption.why_not))
    else:
        news = decision.profile.release.wording["preemption"]  # empty if the release says nothing of a success
        decision = replace(decision, why_no_remedy=news.format(node=preemption.node, victims=len(preemption.victims)))
    return replace(decision, preemption=preemption)
