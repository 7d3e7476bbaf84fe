import pytest

import k8slab
from k8slab.classroom import authoring


def test_ls_and_cat():
    node = k8slab.scenario("one-node").nodes["node-1"]
    v1, v2 = node.cgroups("cgroupfs", "v1"), node.cgroups("cgroupfs", "v2")
    assert v1.cat("/sys/fs/cgroup/cpu/kubepods/burstable/cpu.shares") == "1638"
    assert v2.cat(path="kubepods/burstable/cpu.weight") == "63"
    assert "cpu.shares" not in v1.ls(path="memory/kubepods")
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
    reported = cluster.nodes["a"].cgroups().trouble
    assert (trouble in reported, bool(reported)) == (True, bool(trouble))
