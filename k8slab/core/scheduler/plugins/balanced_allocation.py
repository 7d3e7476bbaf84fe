"""A node scores higher if its CPU and its memory would be about equally full."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from k8slab.core.scheduler.charts import ChartRequest, Curve, Surface
from k8slab.core.scheduler.fullness import (
    NATIVE_RESOURCES,
    Fractions,
    Fullness,
    all_have_cpu_and_memory,
    as_stated,
    on_grid,
    surface,
    with_stand_ins,
    without_pod,
)
from k8slab.core.scheduler.plugin import Score, truncated
from k8slab.core.scheduler.snapshot import Column, Snapshot
from k8slab.objects.pod import Pod
from k8slab.objects.scheduler_config import PluginArgs

USUAL_RESOURCES = ("cpu", "memory")
VOLUMES_IN_USE = 0.5  # the fraction of a node's attachments that the variant by variance assumes


def balanced_allocation(resources: Sequence[Fullness]) -> Column:
    """100 × (1 − the standard deviation of the fractions that are requested). Upstream: balancedResourceScorer."""
    requested = np.array([resource.requested for resource in resources])  # a row for each resource
    allocatable = np.array([resource.allocatable for resource in resources])
    fractions = requested / np.maximum(allocatable, 1)
    fractions = np.minimum(fractions, 1)  # a resource that overflows is only full
    imbalance = deviation(fractions, present=allocatable > 0)
    return truncated((1 - imbalance) * 100)


def deviation(fractions: Fractions, present: np.typing.NDArray[np.bool_]) -> Fractions:
    """Each node's standard deviation, over the resources that it has. For two, it is half their difference."""
    if len(fractions) == 2:  # the usual case, which needs none of the work below
        has_both = present[0] & present[1]
        return np.where(has_both, abs(fractions[0] - fractions[1]) / 2, 0)

    count = np.count_nonzero(present, axis=0)
    divisor = np.maximum(count, 1)
    mean = np.where(present, fractions, 0).sum(axis=0) / divisor
    squares = np.where(present, (fractions - mean) ** 2, 0)
    of_many = np.sqrt(squares.sum(axis=0) / divisor)

    # For a node with only two, the two forms are equal on paper, but they round differently.
    fullest = fractions.max(axis=0, where=present, initial=0)
    emptiest = fractions.min(axis=0, where=present, initial=1)
    return np.where(count == 2, (fullest - emptiest) / 2, of_many)


def balance_of_two(cpu: Fullness, memory: Fullness) -> Column:
    """What `balanced_allocation` gives where every node has both resources, in half the steps."""
    cpu_fraction = np.minimum(cpu.requested, cpu.allocatable) / cpu.allocatable
    memory_fraction = np.minimum(memory.requested, memory.allocatable) / memory.allocatable
    difference = abs(cpu_fraction - memory_fraction)
    return truncated((2.0 - difference) * 50.0)  # this rounds exactly as (1 − difference / 2) × 100 does


def change_in_balance(before: Sequence[Fullness], after: Sequence[Fullness]) -> Column:
    """75 if the pod leaves the balance as it is; up to 100 if it mends it, and down to 50 if it spoils it.

    From 1.36. Upstream: balancedResourceScorer.
    """
    return score_of_gain(gain_in_balance(before, after))


def gain_in_balance(before: Sequence[Fullness], after: Sequence[Fullness]) -> Column:
    """From -50 to 50, for two resources."""
    return balanced_allocation(after) - balanced_allocation(before)


def score_of_gain(gain: Column) -> Column:
    return 50 + (50 + gain) // 2


def balanced_priority(cpu: Fullness, memory: Fullness) -> Column:
    """10 × (1 − the difference of the two fractions). A full resource gives 0. Upstream: balancedResourceScorer."""
    difference = abs(cpu.fraction - memory.fraction)
    score = truncated((1 - difference) * 10)
    one_is_full = (cpu.fraction >= 1) | (memory.fraction >= 1)
    return np.where(one_is_full, 0, score)


def balanced_by_variance(cpu: Fullness, memory: Fullness) -> Column:
    """10 × (1 − the variance of three fractions). A full resource gives 0. Upstream: balancedResourceScorer.

    This is 1.16 with the BalanceAttachedNodeVolumes gate, which makes attached volumes the third.
    """
    volumes = np.full(len(cpu.requested), VOLUMES_IN_USE)
    variance = np.var([cpu.fraction, memory.fraction, volumes], axis=0)
    score = truncated((1 - variance) * 10)
    one_is_full = (cpu.fraction >= 1) | (memory.fraction >= 1)
    return np.where(one_is_full, 0, score)


# The same, for a pod and its feasible nodes


def score_by_deviation(
    pod: Pod, nodes: Snapshot, fits: Column, resources: Sequence[str] = USUAL_RESOURCES
) -> Column | None:
    """A pod that asks for none of the resources is not scored."""
    if resources == USUAL_RESOURCES and _is_usual_case(pod, nodes):
        return balance_of_two(as_stated("cpu", pod, nodes, fits), as_stated("memory", pod, nodes, fits))
    counted = _counted(resources, pod, nodes)
    if not counted:
        return None
    after = [as_stated(resource, pod, nodes, fits) for resource in counted]
    if nodes.release.scores_change_in_balance:
        return change_in_balance([without_pod(resource, nodes, fits) for resource in counted], after)
    return balanced_allocation(after)


def _is_usual_case(pod: Pod, nodes: Snapshot) -> bool:
    asks_for_cpu = nodes.demand(pod).asked.get("cpu", 0) > 0
    return asks_for_cpu and not nodes.release.scores_change_in_balance and all_have_cpu_and_memory(nodes)


def _counted(resources: Sequence[str], pod: Pod, nodes: Snapshot) -> list[str]:
    """None if the pod asks for none of them. An extended resource counts only if the pod asks for it."""
    asked = nodes.demand(pod).asked
    if not any(map(asked.get, resources)):
        return []
    return [resource for resource in resources if resource in NATIVE_RESOURCES or asked.get(resource)]


def score_by_difference(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
    cpu = with_stand_ins("cpu", pod, nodes, fits)
    memory = with_stand_ins("memory", pod, nodes, fits)
    return balanced_priority(cpu, memory)


def score_by_variance(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
    cpu = with_stand_ins("cpu", pod, nodes, fits)
    memory = with_stand_ins("memory", pod, nodes, fits)
    return balanced_by_variance(cpu, memory)


# Their charts and arguments


def deviation_chart(request: ChartRequest) -> Curve | Surface:
    resources = request.arguments.get("resources", USUAL_RESOURCES)
    if request.release.scores_change_in_balance:
        return _gain_chart(request, _counted(resources, request.pod, request.nodes))
    scores = balanced_allocation([on_grid(resource) for resource in resources])
    return surface(request, scores, measure=as_stated)


def _gain_chart(request: ChartRequest, counted: list[str]) -> Curve:
    """A node's place on a surface would not tell its score, which depends on where it came from."""
    marks = {}
    if counted:
        before = [without_pod(resource, request.nodes, request.fits) for resource in counted]
        after = [as_stated(resource, request.pod, request.nodes, request.fits) for resource in counted]
        marks = request.marks_at(gain_in_balance(before, after).tolist())
    gains = range(-50, 51)
    scores = score_of_gain(np.array(gains)).tolist()
    x_label = "the node's balance with the pod, less its balance without"
    return Curve(request.title, x_label, "score", list(gains), {"the score": scores}, marks)


def difference_chart(request: ChartRequest) -> Surface:
    return surface(request, balanced_priority(on_grid("cpu"), on_grid("memory")))


def variance_chart(request: ChartRequest) -> Surface:
    return surface(request, balanced_by_variance(on_grid("cpu"), on_grid("memory")))


def read_resources(args: PluginArgs) -> dict[str, tuple[str, ...]]:
    """`resources` lists what is to be balanced."""
    names = []
    for resource in args.children("resources"):
        names.append(resource.text("name"))
        resource.integer("weight", default=1, low=0, high=100)  # it must be valid, but it has no effect
    if not names:
        return {}
    return {"resources": tuple(names)}


LOCAL = True
PLUGINS = [
    Score(
        "NodeResourcesBalancedAllocation",
        score_by_deviation,
        chart=deviation_chart,
        read_arguments=read_resources,
        counterparts=("BalancedResourceAllocation",),
    ),
    Score(
        "BalancedResourceAllocation",
        score_by_difference,
        chart=difference_chart,
        counterparts=("NodeResourcesBalancedAllocation",),
    ),
    Score(
        "BalancedResourceAllocation by variance",
        score_by_variance,
        chart=variance_chart,
        part_of="BalancedResourceAllocation",
    ),
]
