"""A pod's requests must fit in what a node has left, and an emptier or a fuller node scores higher."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from k8slab.core.scheduler.plugin import Filter, Refusal, Score, rounded, truncated
from k8slab.core.scheduler.snapshot import Column, Snapshot
from k8slab.objects.pod import Pod
from k8slab.objects.scheduler_config import Strategy

_ALWAYS = {"cpu": 0, "memory": 0, "ephemeral-storage": 0}
_USUAL = Strategy()


def node_resources_fit(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """Refuse a node that has too little left. Only requests count, never usage. Upstream: fitsRequest."""
    yield Refusal(nodes.requested["pods"] >= nodes.allocatable["pods"], nodes.release.wording["pods"])
    for resource, wanted in checked_requests(pod, nodes).items():
        allocatable = nodes.allocatable[resource]
        free = allocatable - nodes.requested[resource]
        yield Refusal(wanted > free, f"Insufficient {resource}", hopeless=wanted > allocatable)


def checked_requests(pod: Pod, nodes: Snapshot) -> dict[str, int]:
    asked = nodes.demand(pod).asked
    stated = {resource: number for resource, number in asked.items() if number}
    if nodes.release.zero_request_fits or not (stated or asked.keys() - _ALWAYS.keys()):
        return stated
    return {**_ALWAYS, **asked}


def least_allocated(requested: Column, allocatable: Column, top: int) -> Column:
    """The share that stays free, rounded down. Upstream: leastRequestedScore."""
    return np.maximum(allocatable - requested, 0) * top // np.maximum(allocatable, 1)


def most_allocated(requested: Column, allocatable: Column, top: int) -> Column:
    """The share that is taken, rounded down. Upstream: mostRequestedScore."""
    return np.minimum(requested, allocatable) * top // np.maximum(allocatable, 1)


def along_shape(percent: Column, shape: tuple[tuple[int, int], ...]) -> Column:
    """Read the score off straight lines between the shape's points. Upstream: BuildBrokenLinearFunction."""
    score = np.full_like(percent, shape[0][1] * 10)
    for (x0, y0), (x1, y1) in zip(shape, shape[1:], strict=False):  # noqa: RUF007
        rise = (y1 - y0) * 10 * (np.minimum(percent, x1) - x0)
        score = np.where(percent > x0, y0 * 10 + truncated(rise / (x1 - x0)), score)
    return score


def with_pod(resource: str, pod: Pod, nodes: Snapshot, fits: Column) -> tuple[Column, Column]:
    """What would be requested on each node with this pod on it, stand-ins included; and its allocatable."""
    wanted = nodes.demand(pod).asked_padded.get(resource, 0)
    allocatable = nodes.allocatable[resource][fits]
    counts = wanted or resource in _ALWAYS  # an extended resource counts only for a pod that wants it
    return nodes.padded[resource][fits] + wanted, allocatable if counts else 0 * allocatable


def allocation(pod: Pod, nodes: Snapshot, fits: Column, strategy: Strategy = _USUAL) -> Column:
    """A score for each resource, then their weighted mean. Upstream: resourceAllocationScorer.score."""
    total = weights = 0 * fits
    rule = least_allocated if strategy.type == "LeastAllocated" else most_allocated
    shaped = strategy.type == "RequestedToCapacityRatio"
    for resource, weight in strategy.weights:
        requested, allocatable = with_pod(resource, pod, nodes, fits)
        score = rule(requested, allocatable, 100)
        if shaped:
            score = along_shape(score, strategy.shape) * (allocatable > 0)
        total = total + weight * score
        weights = weights + weight * ((score if shaped else allocatable) > 0)
    return rounded(total / np.maximum(weights, 1)) if shaped else total // np.maximum(weights, 1)


def least_requested_priority(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
    """The mean of the free shares of CPU and memory, from 0 to 10. Upstream: leastResourceScorer."""
    cpu = least_allocated(*with_pod("cpu", pod, nodes, fits), top=10)
    memory = least_allocated(*with_pod("memory", pod, nodes, fits), top=10)
    return (cpu + memory) // 2


def most_requested_priority(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
    """The same for the shares that are taken. A resource that overflows gives 0. Upstream: mostResourceScorer."""
    loads = [with_pod(resource, pod, nodes, fits) for resource in ("cpu", "memory")]
    cpu, memory = (most_allocated(used, size, top=10) * (used <= size) for used, size in loads)
    return (cpu + memory) // 2


LOCAL = True
PLUGINS = [
    Filter("NodeResourcesFit", node_resources_fit, "PodFitsResources"),
    Filter("PodFitsResources", node_resources_fit, "NodeResourcesFit"),
    Score("NodeResourcesFit", allocation, counterpart="LeastRequestedPriority"),
    Score("LeastRequestedPriority", least_requested_priority, counterpart="NodeResourcesFit"),
    Score("MostRequestedPriority", most_requested_priority, counterpart="NodeResourcesFit"),
]
