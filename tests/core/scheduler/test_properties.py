from dataclasses import replace

import pytest

import k8slab
from k8slab.core.qos.requests import effective_requests
from k8slab.core.scheduler.cycle import schedule
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.core.scheduler.twins import Twins
from k8slab.objects.meta import changed
from k8slab.support.dice import Dice
from tests import generate

PACKING = """kind: KubeSchedulerConfiguration
profiles: [{pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}]}]"""
CASES = [(release, seed) for release in ("1.34", "1.16") for seed in range(25)]
pytestmark = [pytest.mark.parametrize(("release", "seed"), CASES), pytest.mark.usefixtures("said")]


def test_no_node_is_filled_past_allocatable(release, seed):
    dice = Dice(seed)
    cluster = k8slab.load(generate.objects(dice), release=release)
    for number in range(6):
        cluster.apply(generate.pod(dice, f"late-{number}"))
        cluster.run(dice.pick([0, 10, 40]))
        for node in cluster.nodes.values():
            for resource in ("cpu", "memory"):
                assert sum(effective_requests(pod)[resource] for pod in node.pods) <= node.allocatable()[resource]
    assert not cluster.events.only("OutOfcpu", "OutOfmemory")


def test_victims_rank_lower_and_none_could_be_spared(release, seed):
    dice = Dice(seed)
    pods = [
        generate.pod(dice, f"pod-{n}", plain=True, priorityClassName=f"priority-{dice.pick([0, 10, 100])}")
        for n in range(24)
    ]
    cluster, seen = k8slab.load(generate.objects(dice, 0, 0), pods, nodes="3x2:4Gi", release=release), 0
    for number in range(30):
        decision = cluster.schedule(generate.pod(dice, f"new-{number}", priorityClassName="priority-1000"))
        for candidate in decision.preemption.candidates if decision.preemption else ():
            assert all(victim.priority < decision.pod.priority for victim in candidate.victims)
            for spared in (None, *candidate.victims):
                left = [pod for pod in cluster.pods if pod not in candidate.victims or pod is spared or pod == spared]
                nodes = Snapshot(cluster.placements().nodes, left, release=cluster.profile.release)
                feasible = schedule(decision.pod, nodes, replace(cluster.profile, preempts=False)).feasible
                assert (candidate.node in feasible) == (spared is None)
            seen += 1
    assert seen


def test_the_order_of_nodes_changes_nothing(release, seed):
    dice = Dice(seed)
    objects, newcomer = generate.objects(dice, 6, 10), generate.pod(dice, "new")
    nodes = [each for each in objects if each["kind"] == "Node"]
    rest = [each for each in objects if each not in nodes]
    one, other = (
        k8slab.load(order, rest, release=release).schedule(newcomer) for order in (nodes, dice.shuffled(nodes))
    )
    assert (one.scores, one.node, one.message) == (other.scores, other.node, other.message)


def test_the_running_cache_equals_a_fresh_one(release, seed):
    dice = Dice(seed)
    cluster = k8slab.load(generate.objects(dice), release=release)
    for number in range(8):
        cluster.delete(dice.pick(cluster.pods).name)
        cluster.apply(generate.pod(dice, f"late-{number}"))
        cluster.run(dice.pick([0, 40]))
    cluster.run(200)
    fresh = Snapshot(cluster.placements().nodes, cluster.pods, release=cluster.profile.release)
    for number in range(5):
        cached = cluster.schedule(generate.pod(dice, f"probe-{number}"))
        again = schedule(cached.pod, fresh, cluster.profile)
        assert (cached.scores, cached.message, cached.victims) == (again.scores, again.message, again.victims)


def test_the_shortcut_for_twins_picks_what_the_cycle_picks(release, seed):
    dice = Dice(seed)
    cluster = k8slab.load(generate.objects(dice, dice.pick([5, 5, 130])), release=release)
    nodes, twins = cluster._scheduler.nodes, Twins(seed)
    profile = k8slab.profile(dice.pick([None, PACKING]), release)
    for row in range(4):
        model = cluster.admit(generate.pod(dice, "twin")).pod
        for pod in (changed(model, name=f"twin-{row}-{number}") for number in range(20)):
            full, quick = schedule(pod, nodes, profile, seed), twins.choose(pod, nodes, profile)
            if quick:
                assert (nodes.names[quick[0]], quick[1]) == (full.node, full.searched)
            else:
                assert full.node is None or pod.name.endswith("-0") or nodes.nominated
            if full.node:
                index = nodes.position[full.node] if dice.below(10) else dice.below(len(nodes))
                nodes.add(pod, index)
                nodes.next_start = (nodes.next_start + full.searched) % len(nodes)
