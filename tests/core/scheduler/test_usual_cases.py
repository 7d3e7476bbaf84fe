"""Where a rule has a quicker form for the usual case, the two give the same."""

import numpy as np
import pytest

import k8slab
from k8slab.core.scheduler.choice import choose
from k8slab.core.scheduler.fullness import Fullness
from k8slab.core.scheduler.plugins.balanced_allocation import balance_of_two, balanced_allocation
from k8slab.core.scheduler.plugins.node_resources_fit import USUAL_STRATEGY, least_requested, mean_allocation
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.meta import changed
from k8slab.objects.node import Taint
from k8slab.objects.quantity import Mi
from k8slab.objects.release import DEFAULT_RELEASE
from k8slab.support.dice import Dice


def some_fullness(dice, unit):
    """Round amounts, since they fall on the edges of rounding. Some overflow."""
    allocatable = [dice.between(1, 40) * unit for _ in range(2000)]
    requested = [dice.between(0, 110) * offered // 100 for offered in allocatable]
    return Fullness(np.array(requested), np.array(allocatable))


@pytest.fixture(scope="module")
def both():
    dice = Dice(0)
    return some_fullness(dice, unit=500), some_fullness(dice, unit=10**10)


def test_the_balance_of_two(both):
    assert balance_of_two(*both).tolist() == balanced_allocation(both).tolist()


def test_the_mean_of_two(both):
    cpu, memory = both
    by_strategy = mean_allocation({"cpu": cpu, "memory": memory}, USUAL_STRATEGY)
    assert least_requested(cpu, memory, top=100).tolist() == by_strategy.tolist()


def test_a_resource_that_a_node_lacks_is_left_out_of_its_scores():
    status = {"allocatable": {"cpu": "4", "pods": "10"}}
    no_memory = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "odd"}, "status": status}
    container = {"name": "app", "image": "app:1", "resources": {"requests": {"cpu": "1"}}}
    cluster = k8slab.load(no_memory, k8slab.node("usual"))
    scores = cluster.schedule(k8slab.pod("web", containers=[container])).scores["odd"]
    assert (scores["NodeResourcesFit"], scores["NodeResourcesBalancedAllocation"]) == (75, 100)


@pytest.mark.parametrize("release", ["1.16", DEFAULT_RELEASE])
@pytest.mark.parametrize(
    ("details", "winner"),
    [
        ({"images": {"app:latest": 900 * Mi}}, "odd"),
        ({"images": {"other:1": 900 * Mi}}, None),
        ({"taints": (Taint("slow", "PreferNoSchedule"),)}, "usual"),
        ({}, None),
    ],
)
def test_a_score_is_left_out_only_where_it_cannot_decide(release, details, winner):
    profile = k8slab.profile(release)
    nodes = Snapshot([changed(k8slab.node("odd"), **details), k8slab.node("usual")], release=profile.release)
    pods = [k8slab.pod(f"web-{number}", containers=[{"name": "app", "image": "app"}]) for number in range(20)]
    chosen = {nodes.names[choose(pod, nodes, profile, Dice(0, pod.key))[0]] for pod in pods}
    assert chosen == ({winner} if winner else {"odd", "usual"})
