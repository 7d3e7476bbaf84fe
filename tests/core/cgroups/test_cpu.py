"""What must hold of CPU time, whatever the pods are."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import k8slab
from k8slab.classroom import authoring
from k8slab.objects.quantity import amounts

ROUNDING = 1e-6
NO_LIMIT = 10**6  # millicores
DEMANDS = st.sampled_from([0, 100, 700, 5000])


@st.composite
def containers(draw):
    """A container of any class: it may have requests, and may have limits that equal them."""
    requests = authoring.amounts(cpu=100 * draw(st.integers(0, 15)), memory=128 * draw(st.integers(0, 16)))
    limits = draw(st.sampled_from([None, requests]))
    return authoring.container(requests=requests, limits=limits)


@settings(max_examples=40)
@given(
    apps=st.lists(st.tuples(containers(), DEMANDS), min_size=1, max_size=6),
    host_demand=DEMANDS,
    version=st.sampled_from(["v1", "v2"]),
)
def test_cpu_is_neither_overdrawn_nor_wasted(apps, host_demand, version):
    pods = [
        authoring.pod(f"p{number}", container, notes={"usage": f"cpu={demand}m"})
        for number, (container, demand) in enumerate(apps)
    ]
    cluster = k8slab.load(pods, nodes="1x4:64Gi")
    cluster.use("node-1", cpu=f"{host_demand}m")
    node = cluster.nodes["node-1"]

    cpu = node.cpu(version)
    limits = {f"{pod.name}/app": amounts(pod.containers[0].limits).get("cpu", NO_LIMIT) for pod in node.pods}
    assert sum(share.gets for share in cpu.shares.values()) <= 4000 + ROUNDING
    for name, share in cpu.shares.items():
        most = min(share.wants, limits.get(name, NO_LIMIT))
        assert share.gets <= most + ROUNDING
        assert share.gets >= most - ROUNDING or cpu.idle < ROUNDING


@settings(max_examples=40)
@given(
    topology=st.sampled_from(["2x4x2", "1x16x1", "4x2x2"]),
    reserved=st.sampled_from(["500m", 2]),
    limits=st.lists(st.sampled_from([1, 2, 3, 4, 1.5]), min_size=12, max_size=12),
    data=st.data(),
)
def test_exclusive_cpus_never_overlap(topology, reserved, limits, data):
    cluster = k8slab.load(k8slab.node("a", cpu=16, machine={"topology": topology}))
    cluster.configure(f"--cpu-manager-policy=static --kube-reserved=cpu={reserved}")
    for number, limit in enumerate(limits):
        if cluster.pods and data.draw(st.booleans(), label="a pod leaves"):
            cluster.delete(data.draw(st.sampled_from([pod.name for pod in cluster.pods])))
            cluster.run(30)
        cluster.apply(k8slab.pod(f"p{number}", limits={"cpu": limit, "memory": "1Mi"}))

        cpu_map = cluster.nodes["a"].cpusets()
        handed_out = list(cpu_map.shared)
        for (name, _), cpus in cpu_map.exclusive.items():
            assert 1000 * len(cpus) == cluster.pod(name).containers[0].limits["cpu"].milli
            handed_out.extend(cpus)
        assert sorted(handed_out) == list(range(16))
        assert cpu_map.reserved <= cpu_map.shared


@settings(max_examples=40)
@given(limit=st.integers(100, 4000), threads=st.integers(1, 16), work=st.integers(1, 200))
def test_a_throttled_burst_does_all_its_work_within_the_quota(limit, threads, work):
    burst = k8slab.throttling(limit=f"{limit}m", threads=threads, work=f"{work}ms")
    spent = [period.ran * burst.side_by_side for period in burst.periods]
    assert sum(spent) == pytest.approx(threads * work)
    assert max(spent) <= limit / 10 + ROUNDING
