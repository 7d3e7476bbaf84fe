import pytest

import k8slab
from k8slab.classroom import authoring


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--enforce-node-allocatable=pods,system-reserved", "has no cgroup"),
        ("--enforce-node-allocatable=pod", "Did you mean 'pods'"),
        ("--enforce-node-allocatable=none,pods", "cannot go with"),
        ("--eviction-soft=memory.available<1Gi", "no grace period"),
        ("--eviction-hard=memory.availble<1Gi", "Did you mean 'memory.available'"),
        ("--kube-reserved=memory=99Gi", "is set aside"),
        ("--cpu-manager-policy=static", "needs some reserved CPU"),
        ("--reserved-cpus=7", "only the CPUs 0-3"),
        ("--reserved-cpus=0 --kube-reserved-cgroup=/k", "cannot go with"),
        ("--cpu-cfs-quota-period=10ms", "feature gate"),
        ("--eviction-hardd=memory.available<1Gi", "Did you mean --eviction-hard"),
    ],
)
def test_what_the_kubelet_would_refuse(flags, cause):
    cluster = k8slab.load(k8slab.node("a"))
    with pytest.raises(k8slab.InputError, match=cause):
        cluster.configure(flags)
    assert cluster.nodes["a"].allocatable()["memory"] == 16 * 2**30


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
    found = k8slab.load(node, authoring.kubelet(kubeReserved={"cpu": "2"})).nodes["node-1"].allocatable()
    assert (found["cpu"], found["pods"]) == (3900, 29)


def test_ls_and_cat():
    node = k8slab.scenario("one-node").nodes["node-1"]
    v1, v2 = node.cgroups("cgroupfs", "v1"), node.cgroups("cgroupfs", "v2")
    assert v1.cat("/sys/fs/cgroup/cpu/kubepods/burstable/cpu.shares") == "1638"
    assert v2.cat("kubepods/burstable/cpu.weight") == "63"
    assert "cpu.shares" not in v1.ls("memory/kubepods")
    assert (len(v1.filesystem.mounts), len(v2.filesystem.mounts)) == (11, 1)
    with pytest.raises(k8slab.InputError, match="Did you mean 'burstable'"):
        v2.ls("kubepods/burstabel/x")


@pytest.mark.parametrize(
    ("kubelet", "runtime", "trouble"),
    [("systemd", "systemd", ""), ("cgroupfs", "systemd", "sandbox"), ("systemd", "cgroupfs", "outside")],
)
def test_drivers_must_agree(kubelet, runtime, trouble):
    cluster = k8slab.load(
        k8slab.node("a", machine={"runtime_driver": runtime}), authoring.kubelet(cgroupDriver=kubelet)
    )
    found = cluster.nodes["a"].cgroups().trouble
    assert (trouble in found, bool(found)) == (True, bool(trouble))


def test_a_file_is_seen_only_through_a_shared_volume():
    writer = authoring.container("a", volumeMounts=[{"name": "v", "mountPath": "/out"}])
    reader = authoring.container("b", volumeMounts=[{"name": "v", "mountPath": "/in/", "subPath": "logs"}])
    box = k8slab.sandbox(authoring.pod("p", writer, reader, volumes=[{"name": "v", "emptyDir": {}}]))
    assert box.seen_as("a", "/out/logs/x") == {"a": "/out/logs/x", "b": "/in/x"}
    assert box.seen_as("a", "/out/x") == {"a": "/out/x"}
    assert box.seen_as("a", "/output") == {"a": "/output"}


def test_joining_forces_a_start_order():
    assert k8slab.start_order(a="--net=container:b", b="", c="--volumes-from a").waves == (("b",), ("a",), ("c",))
    assert k8slab.start_order(a="--net=container:b", b="--volumes-from a").cycle == ("a", "b")
