import k8slab
from k8slab.classroom import authoring


def test_flags_and_a_file_give_the_same_node():
    by_file, by_flags = k8slab.scenario("incidents/sixteen"), k8slab.load(k8slab.node("node-1"))
    by_flags.configure(
        "kubelet --kube-reserved memory=1Gi \\\n --system-reserved=memory=512Mi "
        "'--eviction-hard=memory.available<500Mi'"
    )
    for cluster in (by_file, by_flags):
        assert cluster.nodes["node-1"].allocatable()["memory"] == 14348 * 2**20
        assert cluster.nodes["node-1"].cgroups()["kubepods"].controls.memory == 14848 * 2**20


def test_a_node_may_have_flags_of_its_own():
    cluster = k8slab.load(authoring.node("a", notes={"kubelet-flags": "--max-pods=7"}), authoring.node("b"))
    assert [node.allocatable()["pods"] for node in cluster.nodes.values()] == [7, 110]


def test_a_stated_allocatable_wins():
    node = authoring.node()
    node["status"]["allocatable"] = {"cpu": "3900m", "memory": "7Gi", "pods": 29}
    allocatable = k8slab.load(node, authoring.kubelet(kubeReserved={"cpu": "2"})).nodes["node-1"].allocatable()
    assert (allocatable["cpu"], allocatable["pods"]) == (3900, 29)
