import sys
from contextlib import contextmanager

import pytest

import k8slab
from k8slab.admission.validation import validation
from k8slab.classroom import authoring
from k8slab.core.cgroups.allocatable import allocatable, pods_share

pytestmark = pytest.mark.usefixtures("said")


@contextmanager
def calls_of(function):
    """A list with an entry for each call of the function, under whatever name it was imported."""
    calls = []

    def note(frame, event, argument):
        if event == "call" and frame.f_code is function.__code__:
            calls.append(frame.f_back.f_code.co_name)

    earlier = sys.getprofile()
    sys.setprofile(note)
    try:
        yield calls
    finally:
        sys.setprofile(earlier)


def quota(**hard):
    return authoring.thing("ResourceQuota", "budget", spec={"hard": hard})


def test_a_hand_written_pod_is_admitted_once():
    cluster = k8slab.scenario("empty")
    with calls_of(validation) as calls:
        cluster.apply(authoring.pod("a"), authoring.pod("b"))
    assert len(calls) == 2


def test_a_joining_nodes_allocatable_is_worked_out_once():
    cluster = k8slab.Cluster()
    with calls_of(allocatable) as calls:
        cluster.apply(authoring.node("a"), authoring.node("b"))
    assert len(calls) == 2


def test_new_flags_work_out_each_nodes_allocatable_once():
    cluster = k8slab.load(nodes="2x4:8Gi")
    with calls_of(allocatable) as calls:
        cluster.configure("--max-pods=30")
    assert len(calls) == 2


def test_the_pods_memory_limit_is_worked_out_only_when_the_settings_change():
    cluster = k8slab.load(authoring.sized("web", 100, 100), nodes="1x4:8Gi")
    node = cluster.nodes["node-1"]
    with calls_of(pods_share) as calls:
        node.eviction()
        node.history()
    assert calls == []
    cluster.configure("--system-reserved=memory=1Gi")
    assert node.oom("kubepods").limit == 7 * 2**30


def test_a_quota_counts_the_earlier_pods_of_the_same_input(said):
    cluster = k8slab.scenario("empty")
    cluster.apply(quota(pods=2), [authoring.pod(name) for name in "abc"])
    assert [pod.name for pod in cluster.pods] == ["a", "b"]
    assert [event.name for event in cluster.events.only("Forbidden")] == ["c"]
    assert any("the API server refuses c" in warning for warning in said)


def test_a_limit_range_in_the_same_input_gives_defaults_and_refuses():
    entry = {"type": "Container", "default": {"cpu": "200m"}, "max": {"cpu": "1"}}
    greedy = authoring.pod("greedy", authoring.container(limits={"cpu": "2"}))
    cluster = k8slab.scenario("empty")
    cluster.apply(authoring.pod("plain"), greedy, authoring.thing("LimitRange", "bounds", spec={"limits": [entry]}))
    assert [pod.name for pod in cluster.pods] == ["plain"]
    assert k8slab.requests(cluster.pod("plain"))["cpu"] == 200


@pytest.mark.parametrize(
    "mistake",
    [
        authoring.pod("bad", priorityClassName="missing"),
        authoring.deployment(1, authoring.pod("bad", restartPolicy="Sometimes")),
        authoring.kubelet(systemReserved={"memory": "900Gi"}),
        authoring.pod("bad", priorityClassName="system-odd") | {"metadata": {"name": "bad", "resourceVersion": "1"}},
    ],
    ids=["pod", "template", "kubelet", "dumped pod"],
)
def test_one_mistake_keeps_the_whole_input_out(mistake):
    cluster = k8slab.scenario("healing")
    before = cluster.pods, cluster.events, list(cluster.nodes)
    with pytest.raises(k8slab.InputError):
        cluster.apply(authoring.node("extra"), authoring.pod("good"), authoring.classes([5]), mistake)
    assert (cluster.pods, cluster.events, list(cluster.nodes)) == before
    assert not cluster.get("priorityclasses").rows
