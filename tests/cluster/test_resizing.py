"""The kubelet's side of a resize. The recordings hold the plain course; these are the rules around it."""

import json

import pytest

import k8slab

pytestmark = pytest.mark.usefixtures("said")


def resize(cluster, name, **resources):
    patch = {"spec": {"containers": [{"name": name, "resources": resources}]}}
    return cluster.kubectl(f"patch pod {name} --subresource resize -p '{json.dumps(patch)}'")


def waits_as(cluster, name):
    resize = cluster.pod(name).pending_resize
    return None if resize is None else resize.reason


def on_one_node(*pods, release="1.34"):
    return k8slab.load(k8slab.node("a", cpu=4, memory="8Gi"), pods, release=release)


def asking(name, cpu, **more):
    return k8slab.pod(name, requests={"cpu": cpu, "memory": "100Mi"}, **more)


def test_a_deferred_resize_holds_its_room_and_an_infeasible_one_does_not():
    cluster = on_one_node(asking("web", 1), asking("big", 2))
    newcomer = asking("new", "500m")
    resize(cluster, "web", requests={"cpu": "3"})
    assert (waits_as(cluster, "web"), cluster.schedule(newcomer).node) == ("Deferred", None)
    resize(cluster, "web", requests={"cpu": "5"})
    assert (waits_as(cluster, "web"), cluster.schedule(newcomer).node) == ("Infeasible", "a")
    assert "requested: 5000, capacity: 4000" in cluster.kubectl("get pod web -o yaml").output


def test_taking_a_resize_back_ends_its_wait():
    cluster = on_one_node(asking("web", 1), asking("big", 2))
    resize(cluster, "web", requests={"cpu": "3"})
    resize(cluster, "web", requests={"cpu": "1"})
    cluster.kubectl("delete pod big")
    assert waits_as(cluster, "web") is None
    assert not cluster.events.only("ResizeCompleted")


def test_the_higher_priority_is_retried_first():
    high = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": "high"}, "value": 9}
    cluster = on_one_node(high, asking("first", 1), asking("second", 1, priorityClassName="high"), asking("big", 2))
    resize(cluster, "first", requests={"cpu": "2500m"})
    resize(cluster, "second", requests={"cpu": "2500m"})
    cluster.kubectl("delete pod big")
    assert (waits_as(cluster, "first"), waits_as(cluster, "second")) == ("Deferred", None)


def test_one_pod_that_shrinks_makes_room_for_another():
    cluster = on_one_node(asking("web", 1), asking("big", 2))
    resize(cluster, "web", requests={"cpu": "3"})
    resize(cluster, "big", requests={"cpu": "1"})
    assert waits_as(cluster, "web") is None
    assert cluster.nodes["a"].cgroups()["web"].files["cpu.weight"] == "118"


def test_eviction_goes_by_what_was_granted():
    cluster = on_one_node(asking("web", 1, usage={"memory": "1Gi"}), asking("calm", 1, usage={"memory": "200Mi"}))
    resize(cluster, "web", requests={"memory": "9Gi"})
    assert cluster.nodes["a"].eviction().ranking == ["web", "calm"]
    resize(cluster, "web", requests={"memory": "2Gi"})
    assert cluster.nodes["a"].eviction().ranking == ["calm", "web"]


def test_the_kernel_goes_by_the_old_adjustment_until_a_restart():
    cluster = on_one_node(k8slab.pod("web", requests={"memory": "1Gi"}, limits={"memory": "5Gi"}))
    resize(cluster, "web", requests={"memory": "4Gi"})
    assert cluster.nodes["a"].oom().victim.adjust == 875
    cluster.kubectl("set image pod/web web=app:2")
    assert cluster.nodes["a"].oom().victim.adjust == 500


def test_a_limit_below_the_usage_waits_until_the_usage_falls():
    web = k8slab.pod("web", requests={"memory": "100Mi"}, limits={"memory": "1Gi"}, usage={"memory": "600Mi"})
    cluster = on_one_node(web)
    resize(cluster, "web", limits={"memory": "500Mi"})
    assert not cluster.run("1m").only("OOMKilled")
    assert waits_as(cluster, "web") == "Error"
    cluster.use("web", memory="400Mi")
    cluster.run("1s")
    assert cluster.nodes["a"].cgroups()["web/web"].files["memory.max"] == str(500 * 2**20)


def test_exclusive_cpus_cannot_be_resized():
    cluster = on_one_node()
    cluster.configure("--cpu-manager-policy=static --kube-reserved=cpu=1")
    cluster.apply(k8slab.pod("db", limits={"cpu": "1", "memory": "1Gi"}))
    resize(cluster, "db", requests={"cpu": "2"}, limits={"cpu": "2"})
    assert waits_as(cluster, "db") == "Infeasible"


def test_a_new_image_does_not_wait_for_a_resize():
    cluster = on_one_node(asking("web", 1), asking("big", 2))
    resize(cluster, "web", requests={"cpu": "3"})
    cluster.kubectl("set image pod/web web=app:2")
    assert (cluster.pod("web").restarts, waits_as(cluster, "web")) == (1, "Deferred")


def test_a_dump_keeps_its_deferred_resize_until_a_pod_leaves():
    cluster = on_one_node(asking("web", 1), asking("big", 2))
    resize(cluster, "web", requests={"cpu": "3"})
    again = k8slab.load(cluster.kubectl("get nodes,pods -o json").output)
    again.run("10m")
    assert again.nodes["a"].cgroups()["web/web"].files["cpu.weight"] == "100"
    again.kubectl("delete pod big")
    assert waits_as(again, "web") is None


def test_in_1_37_the_api_server_refuses_what_no_kubelet_could_give():
    cluster = on_one_node(asking("web", 1), release="1.37")
    answer = resize(cluster, "web", requests={"cpu": "5"})
    assert answer.exit == 1
    assert "(Forbidden)" in answer.output and "cpu, requested: 5000, allocatable: 4000" in answer.output


@pytest.mark.parametrize(
    ("kind", "field", "names", "refusal"),
    [
        ("strategic", "containers", "x", "spec.containers: Forbidden: containers may not be added or removed"),
        ("merge", "containers", "a", "spec.containers: Forbidden: containers may not be added or removed"),
        ("merge", "containers", "ax", "spec.containers[1].name: Forbidden: containers may not be renamed or reordered"),
        ("strategic", "containers", "ba", "spec.containers[0].name: Forbidden: containers may not be renamed"),
        ("strategic", "initContainers", "x", "spec.initContainers: Forbidden: initContainers may not be added"),
    ],
)
def test_a_resize_keeps_the_containers(kind, field, names, refusal):
    """The refusals are those of a real 1.34.3 API server."""

    def containers(names):
        return [{"name": name, "image": "app:1", "resources": {"requests": {"cpu": "1"}}} for name in names]

    cluster = on_one_node(k8slab.pod("web", containers=containers("ab")))
    patch = json.dumps({"spec": {field: containers(names)}})
    assert refusal in str(cluster.kubectl(["patch", "pod", "web", "--subresource=resize", "--type", kind, "-p", patch]))
