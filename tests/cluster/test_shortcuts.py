"""The living cluster's shortcuts, each against the plain way."""

from itertools import pairwise

import numpy as np
import pytest

import k8slab
from k8slab.classroom import authoring
from k8slab.cluster import scheduling
from k8slab.cluster.census import Census
from k8slab.cluster.clock import Clock
from k8slab.cluster.controllers import replica_set
from k8slab.cluster.filming.camera import Camera
from k8slab.cluster.kubelets.eviction_loop import EvictionLoop
from k8slab.cluster.scheduling_verdicts import StandingVerdicts
from k8slab.objects.node import HOSTNAME, ZONE
from k8slab.objects.pod import active
from k8slab.objects.release import DEFAULT_RELEASE
from k8slab.objects.workload import ReplicaSet
from k8slab.support.dice import Dice
from tests.cluster.builders import deployment, pod, workload
from tests.cluster.busy import DISKS, apart, claim, host, mounting, quota, spread

pytestmark = pytest.mark.usefixtures("said")
APPS = "abc"


def calls_of(monkeypatch, owner, name):
    calls = []
    original = getattr(owner, name)

    def counting(*arguments):
        calls.append(arguments)
        return original(*arguments)

    monkeypatch.setattr(owner, name, counting)
    return calls


# Pending pods


def crowded_app(dice, name):
    key = dice.pick([ZONE, HOSTNAME])
    other = dice.pick(APPS)
    wishes = [{}, {}, apart(other, key), apart(other, ZONE, "podAffinity"), spread(name, key), mounting("shared")]
    details = {
        "cpu": dice.pick(["400m", "700m"]),
        "priorityClassName": authoring.ranked(dice.pick([0, 0, 0, 100])),
        "annotations": dice.pick([None, {"k8slab/startup": "7s"}, {"k8slab/shutdown": "3s"}]),
    }
    return deployment(dice.between(3, 7), name, **details, **dice.pick(wishes))


def crowded_story(seed):
    """The events of a cluster that is too small for its pods, and what it says of the Pending ones at each step."""
    dice = Dice(seed)
    nodes = [host(f"n{number}", "xy"[number % 2], cpu=dice.pick("12")) for number in range(4)]
    apps = [crowded_app(dice, name) for name in APPS]
    release = dice.pick(["1.16", DEFAULT_RELEASE])
    cluster = k8slab.load(authoring.classes((0, 100)), DISKS, claim("shared"), nodes, apps, release=release)
    story = []
    for step in range(8):
        node, app, name = f"n{dice.below(4)}", dice.pick(APPS), dice.pick(cluster.pods).name
        lines = [
            f"set image deploy/{app} app=app:{step + 2}",
            f"scale deploy/{app} --replicas={dice.between(1, 9)}",
            f"drain {node} --force --timeout=1s",
            f"uncordon {node}",
            f"delete pod {name} --wait=false",
            f"label pod {name} app={app} --overwrite",
        ]
        cluster.kubectl(dice.pick(lines))
        cluster.run(dice.pick([0, 5, 40]))
        decisions = [cluster.explain(pod.name) for pod in cluster.pods if not pod.node_name]
        story.append([(str(decision), decision.reasons, str(decision.preemption)) for decision in decisions])
    return story, list(cluster.events)


@pytest.mark.parametrize("seed", range(8))
def test_pending_pods_fare_as_if_each_were_tried_every_time(seed, monkeypatch):
    with_shortcut = crowded_story(seed)
    monkeypatch.setattr(StandingVerdicts, "note", lambda *_: None)
    assert with_shortcut == crowded_story(seed)


def test_a_rollout_makes_few_attempts_for_each_pod(monkeypatch):
    cluster = k8slab.load(deployment(72), nodes="2x4:16Gi")
    attempts = calls_of(monkeypatch, scheduling.Scheduler, "_attempt")
    cluster.set_image("web", "app:2")
    assert len(cluster.events.only("FailedScheduling")) > 20
    cluster.run("1h")
    assert 72 < len(attempts) < 3 * 72


def test_a_pod_that_leaves_a_cordoned_node_helps_nobody(monkeypatch):
    apps = [deployment(2, name, cpu="500m") for name in APPS]
    cluster = k8slab.load(host("one"), apps)
    cluster.kubectl("drain one --timeout=1s")
    cycles = calls_of(monkeypatch, scheduling, "schedule")
    assert len(cluster.run("1m").only("Removed")) == 6
    assert cycles == []


@pytest.mark.parametrize(
    ("leaver", "waiter"),
    [({}, apart("db", ZONE)), (apart("web", ZONE), {}), (mounting("sole"), mounting("sole"))],
)
def test_unless_it_kept_a_pod_off_other_nodes_too(leaver, waiter):
    sole = claim("sole")
    sole["spec"] = sole["spec"] | {"accessModes": ["ReadWriteOncePod"]}
    cluster = k8slab.load(DISKS, sole, host("one"), pod("db", "db", **leaver))
    cluster.apply(host("two"))
    cluster.kubectl("drain one --force --timeout=1s")
    cluster.apply(pod("web", **waiter))
    assert cluster.pod("web").node_name == ""
    cluster.run("1m")
    assert cluster.pod("web").node_name == "two"


def test_a_filter_of_ones_own_is_asked_about_each_twin():
    def only_the_last(pod, node):
        return pod.name == "web-2"

    cluster = k8slab.load(host("one"))
    cluster.profile = cluster.profile.with_filter(only_the_last)
    cluster.apply([pod(f"web-{number}") for number in range(3)])
    assert [pod.node_name for pod in cluster.pods] == ["", "", "one"]


# Scaling down


@pytest.mark.parametrize("seed", range(2))
def test_spare_pods_go_as_if_all_were_sorted_afresh(seed, monkeypatch):
    least_needed = replica_set.least_needed

    def checked(api, workload, how_many):
        relatives = [each for each in api.objects.all(ReplicaSet) if each.owner == workload.owner]
        crowd = [pod.node_name for each in relatives for pod in api.owned_by(each) if active(pod)]
        ranked = api.release.has(replica_set.Feature.RANKED_SCALE_DOWN)

        def order(pod):
            state, past, _ = replica_set._standing(api, pod)
            return state, -crowd.count(pod.node_name) if ranked else 0, past

        chosen = least_needed(api, workload, how_many)
        assert chosen == sorted(filter(active, api.owned_by(workload)), key=order)[:how_many]
        return chosen

    monkeypatch.setattr(replica_set, "least_needed", checked)
    _, events = crowded_story(seed)
    assert any(event.reason == "SuccessfulDelete" for event in events)


# DaemonSets


def daemon_story(seed):
    dice = Dice(seed)
    strategy = {"updateStrategy": {"rollingUpdate": {"maxUnavailable": dice.pick([1, 2, "50%"])}}}
    startup = dice.pick([None, {"k8slab/startup": "7s"}])
    grace = dice.pick([0, 30])
    daemons = workload("DaemonSet", "d", strategy, annotations=startup, terminationGracePeriodSeconds=grace)
    cluster = k8slab.load([host(f"n{number}") for number in range(6)], daemons, dice.pick([[], [], quota(pods=5)]))
    for step in range(10):
        node, name = f"n{dice.below(6)}", dice.pick(cluster.pods).name
        lines = [
            f"set image ds/d app=app:{step + 2}",
            f"set image ds/d app=app:{step + 2}",
            f"taint node {node} away=yes:{dice.pick(['NoExecute', 'NoSchedule'])}",
            f"taint node {node} away-",
            f"delete node {node}",
            f"delete pod {name} --wait=false",
            f"label pod {name} app={dice.pick('de')} --overwrite",
        ]
        cluster.kubectl(dice.pick(lines))
        cluster.apply(dice.pick([host(node), pod(f"p{step}", dice.pick("de"), nodeName=node)]))
        cluster.run(dice.pick([0, 5, 40]))
    return list(cluster.events)


@pytest.mark.parametrize("seed", range(4))
def test_a_daemon_set_acts_as_if_it_looked_at_every_node_each_time(seed, monkeypatch):
    with_shortcut = daemon_story(seed)
    monkeypatch.setattr(Census, "follower_of", lambda *_: None)
    assert with_shortcut == daemon_story(seed)


# Leaks


def leaky_cluster(seed):
    dice = Dice(seed)
    soft = {"evictionSoft": {"memory.available": "300Mi"}, "evictionSoftGracePeriod": {"memory.available": "45s"}}
    crashes = {"k8slab/runtime": "400s", "k8slab/exit-code": "1"}
    pods = [pod("a"), pod("b"), pod("c", annotations=dice.pick([None, crashes]))]
    pods.append(k8slab.pod("d", limits={"cpu": "100m", "memory": "720Mi"}))
    config = authoring.kubelet() | dice.pick([{}, soft])
    cluster = k8slab.load(config, pods, nodes="2x4:2Gi", seed=seed)
    for name in "abcd":
        cluster.use(name, memory=f"{dice.between(600, 700)}Mi", leak=dice.pick([0, "10Ki", "40Ki", "90Ki"]))
        cluster.run(dice.pick([0, 3, 200]))
    name = dice.pick(list(cluster.nodes))
    cluster.use(name, memory=f"{dice.between(200, 500)}Mi", leak=dice.pick([0, "50Ki"]))
    cluster.run("40m")
    return cluster


@pytest.mark.parametrize("seed", range(3))
def test_a_leak_has_the_events_and_the_history_of_a_round_every_ten_seconds(seed, monkeypatch):
    quick = leaky_cluster(seed)
    monkeypatch.setattr(Clock, "lull", lambda *_, **__: None)
    plain = leaky_cluster(seed)
    assert list(quick.events) == list(plain.events)
    for name, node in plain.nodes.items():
        times, left = zip(*memory_left(node), strict=True)
        kept = memory_left(quick.nodes[name])
        assert set(kept) <= set(memory_left(node))
        between = [index for index, time in enumerate(times) if time not in dict(kept)]
        drawn = np.interp(times, *zip(*kept, strict=True))
        assert all(abs(drawn[index] - left[index]) < 1000 for index in between)


def memory_left(node):
    return [(sample.time, sample.readings[0].available) for sample in node.history().samples]


def test_a_slow_leak_takes_few_rounds(monkeypatch):
    rounds = calls_of(monkeypatch, EvictionLoop, "_observe")
    cluster = k8slab.load(pod("slow"), nodes="1x4:16Gi")
    cluster.use("slow", leak="1Ki")
    assert not cluster.run("24h")
    assert 0 < len(rounds) < 10


def test_the_board_shows_each_step_of_a_slow_leak():
    cluster = k8slab.load(pod("slow"), nodes="1x4:1Gi")
    cluster.use("slow", memory=0, leak="1Ki")
    camera = Camera(cluster, lambda: None)
    cluster.run("48h")
    used = [moment.nodes[0].usage.metrics["default/slow"].working_set for moment in camera.moments]
    steps = [(later - earlier) / 2**30 for earlier, later in pairwise(used)]
    assert steps[1:-1] == pytest.approx([1 / 50] * 8, rel=0.11)
