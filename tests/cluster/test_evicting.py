import json

import pytest

import k8slab
from tests.cluster.builders import NEVER_READY, budget, deployment, node, pod, running, template, workload

pytestmark = pytest.mark.usefixtures("said")
JOB = {
    "apiVersion": "batch/v1",
    "kind": "Job",
    "metadata": {"name": "web"},
    "spec": {"parallelism": 2, "template": template("web", restartPolicy="Never")},
}


def numbers(cluster):
    status = json.loads(cluster.kubectl("get pdb web -o json").output)["status"]
    return tuple(status[name] for name in ("expectedPods", "currentHealthy", "desiredHealthy", "disruptionsAllowed"))


@pytest.mark.parametrize(
    ("owner", "bound", "expected"),
    [
        (deployment(5), {"maxUnavailable": "30%"}, (5, 5, 3, 2)),
        (deployment(3), {"minAvailable": "50%"}, (3, 3, 2, 1)),
        (deployment(2), {}, (0, 2, 0, 0)),
        (JOB, {"minAvailable": 1}, (2, 2, 1, 1)),
        (JOB, {"maxUnavailable": 1}, (0, 2, 0, 0)),
        (workload("DaemonSet", "web", {}), {"maxUnavailable": 1}, (0, 1, 0, 0)),
        (pod("bare"), {"minAvailable": "0%"}, (0, 1, 0, 0)),
    ],
)
def test_a_budget_counts(owner, bound, expected):
    assert numbers(running(node("one"), owner, budget(**bound))) == expected


def test_the_extra_pods_of_a_rollout_are_not_expected():
    cluster = running(node("one"), deployment(4), budget(maxUnavailable=1))
    cluster.kubectl("set resources deploy web --requests=cpu=9")
    assert len(cluster.pods) == 6  # one of them is terminating
    assert numbers(cluster) == (4, 3, 3, 0)


def test_a_controller_that_the_input_lacks_may_be_scalable():
    pods = [pod(name, nodeName="one") for name in "ab"]
    for manifest in pods:
        manifest["metadata"]["ownerReferences"] = [{"kind": "ReplicaSet", "name": "web", "controller": True}]
    assert numbers(k8slab.load([node("one"), *pods, budget(maxUnavailable=1)])) == (2, 2, 1, 1)


@pytest.mark.parametrize(
    ("ready", "spec", "goes"),
    [
        (0, {"minAvailable": 1}, False),
        (0, {"minAvailable": 1, "unhealthyPodEvictionPolicy": "AlwaysAllow"}, True),
        (1, {"minAvailable": 1}, True),
        (0, {"minAvailable": 0}, False),
    ],
)
def test_both_drains_agree_on_an_unready_pod(ready, spec, goes):
    others = [pod("well", nodeName="two")][:ready]
    sick = pod("sick", annotations=NEVER_READY, nodeName="one")
    cluster = running(node("one"), node("two"), sick, *others, budget(**spec))
    assert cluster.drain("one").counts == {"lost" if goes else "blocked": 1}
    assert cluster.kubectl("drain one --force --timeout=1m").exit == (0 if goes else 1)


def test_a_stated_status_falls_as_pods_are_evicted():
    pods = [pod(name, nodeName="one") for name in "abc"]
    cluster = k8slab.load([node("one"), *pods, budget(minAvailable=9, status={"disruptionsAllowed": 2})])
    assert numbers(cluster)[-1] == 2
    cluster.kubectl("drain one --force --timeout=2m")
    assert [left.name for left in cluster.pods] == ["c"]
    assert numbers(cluster)[-1] == 0


def test_a_stated_status_rises_with_new_pods():
    stated = budget(minAvailable=1, status={"disruptionsAllowed": 0})
    cluster = k8slab.load([node("one"), pod("a", nodeName="one"), stated])
    cluster.apply([pod("b")])
    cluster.run("10s")
    assert numbers(cluster) == (2, 2, 1, 1)
