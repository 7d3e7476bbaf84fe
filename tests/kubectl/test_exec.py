"""`kubectl exec`, and what a container sees."""

import pytest

import k8slab


def cluster_with(cgroup="v2", privileged=False, **spec):
    resources = {"requests": {"memory": "1Gi"}, "limits": {"cpu": "500m", "memory": "2Gi"}}
    app = {"name": "app", "image": "app:1", "resources": resources, "securityContext": {"privileged": privileged}}
    spec["containers"] = [app, {"name": "side", "image": "side:1"}]
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "spec": spec}
    return k8slab.load(k8slab.node("a", cpu=4, memory="8Gi", machine={"cgroup": cgroup}), pod)


def seen(cluster, program, container="app"):
    result = cluster.kubectl(f"exec -it web -c {container} -- {program}")
    assert result.exit == 0, result.output
    return result.output.splitlines()


def test_in_v2_its_own_cgroup_is_the_root():
    files = "/sys/fs/cgroup/cpu.max /sys/fs/cgroup/memory.max /proc/self/cgroup /proc/1/oom_score_adj /etc/hostname"
    assert seen(cluster_with(), f"cat {files}") == ["50000 100000", "2147483648", "0::/", "875", "web"]


def test_in_v1_it_is_under_each_mount():
    cluster = cluster_with("v1")
    assert seen(cluster, "cat /sys/fs/cgroup/cpu/cpu.cfs_quota_us") == ["50000"]
    assert seen(cluster, "ls /sys/fs/cgroup/memory") == ["memory.limit_in_bytes"]
    path = cluster.nodes["a"].cgroups()["web/app"].path
    assert f"5:memory:{path}" in seen(cluster, "cat /proc/self/cgroup")


def test_a_privileged_container_sees_the_whole_tree():
    cluster = cluster_with(privileged=True)
    path = cluster.nodes["a"].cgroups()["web/app"].path
    assert seen(cluster, "cat /proc/self/cgroup") == [f"0::{path}"]
    assert seen(cluster, f"cat /sys/fs/cgroup{path}/cpu.max") == ["50000 100000"]


@pytest.mark.parametrize(
    ("spec", "shared"), [({}, {"ipc", "net", "uts"}), ({"shareProcessNamespace": True}, {"ipc", "net", "pid", "uts"})]
)
def test_inodes_are_equal_where_a_namespace_is_shared(spec, shared):
    cluster = cluster_with(**spec)
    in_both = set(seen(cluster, "ls -l /proc/self/ns")) & set(seen(cluster, "ls -l /proc/self/ns", "side"))
    assert {line.split()[1] for line in in_both} == shared


def test_a_shared_pid_namespace_shows_pause():
    cluster = cluster_with(shareProcessNamespace=True)
    assert [line.split()[-1] for line in seen(cluster, "ps aux")] == ["COMMAND", "pause", "app", "side"]
    assert seen(cluster, "cat /proc/1/oom_score_adj /proc/self/oom_score_adj") == ["-998", "875"]
    assert seen(cluster, "cat /proc/13/cgroup")[0].startswith("0::/../")


def test_the_hosts_pid_namespace_shows_the_kubelet():
    cluster = cluster_with(hostPID=True)
    assert seen(cluster, "cat /proc/300/oom_score_adj") == ["-999"]
    assert seen(cluster, "ls -l /proc/1/ns/pid")[0].split()[-1] == seen(cluster, "ls -l /proc/self/ns")[3].split()[-1]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("web -- sh", "It has cat, ls and ps"),
        ("web -- cat /etc/passwd", "In /etc it has: hostname"),
        ("web -- cat /proc", "Is a directory"),
        ("web -c db -- ps", "container db is not valid for pod web"),
        ("web ps", "Use exec [POD] -- [COMMAND] instead"),
        ("big -- ps", "pod big does not have a host assigned"),
    ],
)
def test_refusals(line, said):
    cluster = cluster_with()
    cluster.apply(k8slab.pod("big", requests={"cpu": "9"}))
    result = cluster.kubectl(f"exec {line}")
    assert result.exit == 1
    assert said in result.output


def test_a_deployment_stands_for_one_of_its_pods():
    cluster = k8slab.load(nodes="1x4:8Gi")
    cluster.kubectl("create deployment shop --image=app:1")
    assert cluster.kubectl("exec deploy/shop -- cat /etc/hostname").output == f"{cluster.pods[0].name}\n"
