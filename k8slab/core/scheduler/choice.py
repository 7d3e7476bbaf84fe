"""The cycle without its working: only the node that `schedule` picks. A big cluster asks for no more."""

from __future__ import annotations

import numpy as np

from k8slab.core.scheduler.cycle import pick, search
from k8slab.core.scheduler.plugin import weighted
from k8slab.core.scheduler.profile import Profile
from k8slab.core.scheduler.snapshot import Column, Mask, Snapshot
from k8slab.objects.pod import Pod
from k8slab.support.dice import Dice

Choice = tuple[int, int]  # the node's position, and how many nodes were searched


def choose(
    pod: Pod, nodes: Snapshot, profile: Profile, dice: Dice, refused: Mask | None = None, points: Column | None = None
) -> Choice | None:
    """Filter, score and choose; or None, if no node fits. No pod may be waiting with a nomination.

    `refused` and `points` are what plugins outside `profile` have said of each node, if any. Neither is changed.
    """
    for plugin in profile.filters:
        for refusal in plugin.run(pod, nodes):
            refused = refusal.nodes if refused is None else refused | refusal.nodes
    passes = nodes.everywhere() if refused is None else ~refused
    fits, searched = search(pod, nodes, passes, profile.percentage)
    if len(fits) == 0:
        return None

    totals = np.zeros(len(fits), np.int64) if points is None else points[fits]
    if len(fits) > 1:
        for score in profile.scores:
            if score.gives_zeros is not None and score.gives_zeros(pod, nodes):
                continue  # that is a tie, however it is normalised
            raw = score.run(pod, nodes, fits)
            if raw is not None:
                totals += weighted(score.normalise(raw, nodes.release.max_score), score.weight)
    return pick(fits, totals, dice), searched
