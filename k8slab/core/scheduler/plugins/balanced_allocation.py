"""A node scores higher if its CPU and its memory would be about equally full."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from k8slab.core.scheduler.plugin import Score, truncated
from k8slab.core.scheduler.plugins.node_resources_fit import with_pod
from k8slab.core.scheduler.snapshot import Column, Snapshot
from k8slab.objects.pod import Pod

Fractions = NDArray[np.float64]


def balanced_allocation(
    pod: Pod, nodes: Snapshot, fits: Column, resources: Sequence[str] = ("cpu", "memory")
) -> Column | None:
    """100 × (1 − the standard deviation of the fractions that are requested). Upstream: balancedResourceScorer."""
    asked = nodes.demand(pod).asked
    if not any(asked.get(resource) for resource in resources):
        return None
    counted = [r for r in resources if asked.get(r) or r in ("cpu", "memory", "ephemeral-storage")]
    requested = np.array([nodes.requested[r][fits] + asked.get(r, 0) for r in counted])
    allocatable = np.array([nodes.allocatable[r][fits] for r in counted])
    fractions = np.minimum(requested / np.maximum(allocatable, 1), 1)
    return truncated((1 - deviation(fractions, allocatable > 0)) * 100)


def deviation(fractions: Fractions, present: NDArray[np.bool_]) -> Fractions:
    """Of each column, over the resources that the node has. For two, it is half their difference."""
    if len(fractions) == 2:
        return np.asarray(abs(fractions[0] - fractions[1]) / 2 * (present[0] & present[1]))
    count = present.sum(axis=0)
    mean = (fractions * present).sum(axis=0) / np.maximum(count, 1)
    spread = np.sqrt(((fractions - mean) ** 2 * present).sum(axis=0) / np.maximum(count, 1))
    width = fractions.max(axis=0, where=present, initial=0) - fractions.min(axis=0, where=present, initial=1)
    return np.where(count == 2, width / 2, spread)  # the two forms round differently


def _fractions(pod: Pod, nodes: Snapshot, fits: Column) -> list[Fractions]:
    loads = [with_pod(resource, pod, nodes, fits) for resource in ("cpu", "memory")]
    return [np.where(size > 0, used / np.maximum(size, 1), 1) for used, size in loads]


def balanced_priority(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
    """10 × (1 − the difference of the two fractions). A full resource gives 0. Upstream: balancedResourceScorer."""
    cpu, memory = _fractions(pod, nodes, fits)
    return truncated((1 - abs(cpu - memory)) * 10) * ((cpu < 1) & (memory < 1))


def balanced_by_variance(pod: Pod, nodes: Snapshot, fits: Column, volumes: float) -> Column:
    """1.16 with the BalanceAttachedNodeVolumes gate. `volumes` is the fraction of attachments in use."""
    cpu, memory = _fractions(pod, nodes, fits)
    variance = np.var([cpu, memory, np.full_like(cpu, volumes)], axis=0)
    return truncated((1 - variance) * 10) * ((cpu < 1) & (memory < 1) & (volumes < 1))


LOCAL = True
PLUGINS = [
    Score("NodeResourcesBalancedAllocation", balanced_allocation, counterpart="BalancedResourceAllocation"),
    Score("BalancedResourceAllocation", balanced_priority, counterpart="NodeResourcesBalancedAllocation"),
]
