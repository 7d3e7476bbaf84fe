import pytest

import k8slab
from tests.cluster.builders import node, running

pytestmark = pytest.mark.usefixtures("said")


def zones(**sizes):
    return running(*[node(f"{zone}{number}", zone) for zone, size in sizes.items() for number in range(size)])


def lose(cluster, names):
    """Gives the seconds from the moment that they are missed to each NoExecute taint."""
    for name in names:
        cluster.fail(name)
    events = cluster.run("5m")
    missed = next(event.time for event in events if event.reason == "NodeNotReady")
    return [event.time - missed for event in events if event.reason == "Tainted" and "NoExecute" in event.message]


def shedding(cluster):
    nodes = [view.node for view in cluster.nodes.values()]
    return [each.name for each in nodes if any(taint.effect == "NoExecute" for taint in each.taints)]


@pytest.mark.parametrize(
    ("sizes", "lost", "times"),
    [
        ({"a": 3}, ["a0"], [0]),
        ({"a": 3}, ["a0", "a1"], [0, 10]),
        ({"a": 6}, ["a0", "a1", "a2"], [0, 10, 20]),
        ({"a": 5}, ["a0", "a1", "a2"], []),
        ({"a": 2, "b": 2}, ["a0", "b0"], [0, 0]),
        ({"a": 3, "b": 1}, ["a0", "a1", "a2"], [0, 10, 20]),
        ({"a": 2, "b": 1}, ["a0", "a1", "b0"], []),
        ({"a": 51}, [f"a{number}" for number in range(30)], [0, 100, 200]),
    ],
)
def test_the_pace_of_taints(sizes, lost, times):
    assert lose(zones(**sizes), lost) == times


def test_taints_come_off_when_the_last_zone_goes_and_return_in_turn():
    cluster = zones(a=2, b=1)
    lose(cluster, ["a0", "a1"])
    lose(cluster, ["b0"])
    assert shedding(cluster) == []
    cluster.recover("b0")
    cluster.run("10s")
    assert shedding(cluster) == ["a0"]
    cluster.run("10s")
    assert shedding(cluster) == ["a0", "a1"]


def test_a_node_that_comes_back_leaves_the_line():
    cluster = zones(a=9)
    for name in ("a0", "a1", "a2"):
        cluster.fail(name)
    cluster.run("55s")
    cluster.recover("a1")
    cluster.run("5s")
    assert shedding(cluster) == ["a0", "a2"]


def test_taints_in_a_dump_stay():
    taints = [{"key": "node.kubernetes.io/unreachable", "effect": "NoExecute"}]
    lost = [node(name, taints=taints) for name in "abc"]
    for manifest in lost:
        manifest["status"]["conditions"] = [{"type": "Ready", "status": "Unknown"}]
    assert shedding(k8slab.load([*lost, node("d")])) == ["a", "b", "c"]
