import pytest

import k8slab
from k8slab.classroom import authoring
from k8slab.objects.quantity import amounts
from k8slab.support.dice import Dice
from tests import generate

pytestmark = pytest.mark.parametrize("seed", range(40))


def test_cpu_is_neither_overdrawn_nor_wasted(seed):
    dice = Dice(seed)
    cluster = k8slab.load(
        authoring.classes(generate.LEVELS),
        [generate.pod(dice, f"p{n}", plain=True) for n in range(6)],
        nodes="1x4:64Gi",
    )
    node = cluster.nodes["node-1"]
    for name in ("node-1", *(pod.name for pod in node.pods)):
        cluster.use(name, cpu=f"{dice.pick([0, 100, 700, 5000])}m")
    found = node.cpu(dice.pick(["v1", "v2"]))
    limits = {f"{pod.name}/app": amounts(pod.containers[0].limits).get("cpu", 10**6) for pod in node.pods}
    assert sum(share.gets for share in found.shares.values()) <= 4000 + 1e-6
    for name, share in found.shares.items():
        most = min(share.wants, limits.get(name, 10**6))
        assert share.gets <= most + 1e-6
        assert share.gets >= most - 1e-6 or found.idle < 1e-6


def test_exclusive_cpus_never_overlap(seed):
    dice = Dice(seed)
    cluster = k8slab.load(k8slab.node("a", cpu=16, machine={"topology": dice.pick(["2x4x2", "1x16x1", "4x2x2"])}))
    cluster.configure(f"--cpu-manager-policy=static --kube-reserved=cpu={dice.pick(['500m', 2])}")
    for number in range(12):
        if cluster.pods and not dice.below(3):
            cluster.delete(dice.pick(cluster.pods).name)
            cluster.run(30)
        cluster.apply(k8slab.pod(f"p{number}", limits={"cpu": dice.pick([1, 2, 3, 4, 1.5]), "memory": "1Mi"}))
        found = cluster.nodes["a"].cpusets()
        assert sorted([*found.shared, *(cpu for cpus in found.exclusive.values() for cpu in cpus)]) == list(range(16))
        assert found.reserved <= found.shared
        for (name, _), cpus in found.exclusive.items():
            assert 1000 * len(cpus) == cluster.pod(name).containers[0].limits["cpu"].milli


def test_a_pod_within_its_request_never_goes_before_one_above_it(seed):
    dice = Dice(seed)
    cluster = k8slab.load(
        authoring.classes(generate.LEVELS),
        [generate.pod(dice, f"p{n}", plain=True) for n in range(8)],
        nodes="1x64:64Gi",
    )
    above = {}
    for pod in cluster.pods:
        cluster.use(pod.name, memory=(used := dice.between(0, 2048, 128) * 2**20))
        above[pod.name] = used > amounts(pod.containers[0].requests).get("memory", 0)
    order = [above[name] for name in cluster.nodes["node-1"].eviction().ranking]
    assert order == sorted(order, reverse=True)


def test_a_throttled_burst_does_all_its_work_within_the_quota(seed):
    dice = Dice(seed)
    limit, threads, work = dice.between(100, 4000, 100), dice.between(1, 16), dice.between(1, 200)
    found = k8slab.throttling(f"{limit}m", threads=threads, work=f"{work}ms")
    spent = [period.ran * found.side_by_side for period in found.periods]
    assert sum(spent) == pytest.approx(threads * work)
    assert max(spent) <= limit / 10 + 1e-6
