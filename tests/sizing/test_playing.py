"""A played day against a living cluster, and against sums that can be done by hand."""

import hashlib
import io

import pytest

import k8slab
from k8slab.objects.quantity import Mi
from k8slab.sizing import made_up
from k8slab.sizing.autoscaler import Autoscaler, replicas_wanted
from k8slab.sizing.fleet import KUBELET
from k8slab.sizing.moment import AT_ITS_LIMIT, EVICTED, ON_A_FULL_NODE, NodeRules
from k8slab.sizing.playing import DayPlayer
from k8slab.sizing.sizes import SizeSettings, read_sizes
from k8slab.support.shapes import suited

pytestmark = pytest.mark.usefixtures("said")
DAY = k8slab.day_of_usage()
PEAKS = DAY.requests_at(100, 100)
MEANS = DAY.requests_at("mean", "mean")


def stopped_at(moment, *settings):
    """A player in the middle of that moment: the pods are placed, and nobody has acted."""
    player = DayPlayer(DAY.services, read_sizes(settings, list(PEAKS)), DAY.host)
    for earlier in range(moment):
        player.begin(earlier)
        player.finish(earlier)
    player.begin(moment)
    return player


def as_pod(replica, **spec):
    (container,) = replica.pod.containers
    requests, limits = (
        {key: str(value) for key, value in part.items()} for part in (container.requests, container.limits)
    )
    usage = {"cpu": f"{replica.cpu}m", "memory": replica.memory}
    return k8slab.pod(replica.pod.name, requests=requests, limits=limits, usage=usage, **spec)


def living(residents):
    """One node of a real `Cluster`, with those pods."""
    return k8slab.load(KUBELET, [as_pod(replica, nodeName="node-1") for replica in residents], nodes="1x4:8Gi")


def test_a_seed_is_one_day_on_every_python():
    numbers = [(each.cpu.undisturbed, each.memory.undisturbed) for each in made_up.first_day(0) + made_up.second_day(0)]
    assert hashlib.sha256(str(numbers).encode()).hexdigest()[:16] == "21c38877df52e595"
    assert made_up.first_day(1) != made_up.first_day(0)


@pytest.mark.parametrize("cpu", ["mean", 50, 90, 100])
def test_a_cluster_places_the_pods_alike_and_one_node_fewer_is_too_few(cpu):
    residents = stopped_at(0, DAY.requests_at(cpu, 100)).fleet.residents
    nodes = {replica.pod.name: node for node, replicas in residents.items() for replica in replicas}
    pods = [as_pod(replica) for replicas in residents.values() for replica in replicas]
    pods.sort(
        key=lambda pod: (-max(k8slab.requests(pod)["cpu"] / 4000, k8slab.requests(pod)["memory"] / Mi / 7680), pod.name)
    )

    def placed_on(count):
        cluster = k8slab.load(KUBELET, nodes=f"{count}x4:8Gi")
        for pod in pods:
            cluster.apply(pod)
        return {pod.name: pod.node_name for pod in cluster.pods}

    assert placed_on(len(residents)) == nodes
    assert "" in placed_on(len(residents) - 1).values()


@pytest.mark.parametrize("settings", [[MEANS], [MEANS, "web: {limits: {cpu: 800m}}"]])
def test_a_cluster_shares_the_cpu_alike(settings):
    rules = NodeRules(DAY.host)
    held_back = 0
    for moment in (0, 30, 72, 90):
        for residents in stopped_at(moment, *settings).fleet.residents.values():
            shares = living(residents).nodes["node-1"].cpu()
            real = [shares[f"{replica.pod.name}/{replica.pod.name}"].gets for replica in residents]
            assert rules.cpu_given(residents) == pytest.approx(real)
            held_back += sum(gets < replica.cpu for gets, replica in zip(real, residents, strict=True))
    assert held_back >= 5


@pytest.mark.parametrize(
    ("fate", "settings"),
    [
        (EVICTED, [MEANS]),
        (EVICTED, [DAY.requests_at(50, 90)]),
        (ON_A_FULL_NODE, [DAY.requests_at(50, 90)]),
        (AT_ITS_LIMIT, [MEANS, "cache: {limits: {memory: 2Gi}}"]),
    ],
)
def test_a_cluster_loses_the_same_pod_in_that_moment_and_none_in_the_one_before(fate, settings):
    losses = [loss for service in DAY.play(*settings).services.values() for loss in service.losses]
    moment = min(loss.moment for loss in losses if loss.fate == fate)
    for when in (moment - 1, moment):
        real = set()
        for residents in stopped_at(when, *settings).fleet.residents.values():
            first = list(living(residents).run("11s").only("OOMKilled", "Evicted"))
            real |= {(event.name, event.reason) for event in first}
        ours = {
            (loss.pod, "Evicted" if loss.fate == EVICTED else "OOMKilled") for loss in losses if loss.moment == when
        }
        assert ours == real


@pytest.mark.parametrize(
    ("cpu", "limit", "lumps", "waits"), [(1000, 1200, 5, 400), (600, 1200, 5, 0), (900, 500, 10, 400)]
)
def test_throttled_work(cpu, limit, lumps, waits):
    assert NodeRules(DAY.host).throttled(cpu, limit, lumps) == pytest.approx(waits)
    burst = k8slab.throttling(f"{limit}m", threads=4, work=f"{cpu / lumps / 4}ms", cores=4)
    assert (burst.latency > burst.unthrottled) == (waits > 0)


def test_work_over_a_limit_is_not_also_crowded_out():
    queue = DAY.play(PEAKS, "queue: {requests: {cpu: 250m}, limits: {cpu: 250m}}").services["queue"]
    assert sum(queue.throttled) == pytest.approx(sum(queue.wanted) - 250 * 3 * 144)
    assert sum(queue.crowded) == 0


@pytest.mark.parametrize(("used", "wanted"), [(5500, 10), (5600, 12), (4500, 10), (4400, 9), (0, 2), (90_000, 20)])
def test_the_autoscaler_has_a_tolerance_and_bounds(used, wanted):
    assert replicas_wanted(Autoscaler(2, 20, target=50), replicas=10, used=used, requested=10_000) == wanted


def test_a_limit_hides_the_load_from_the_autoscaler():
    scaled = "web: {requests: {cpu: 500m}, autoscaler: {maxReplicas: 30, averageUtilization: 100}}"
    assert max(DAY.play(PEAKS, scaled).services["web"].replicas) > 15
    assert max(DAY.play(PEAKS, scaled, "web: {limits: {cpu: 500m}}").services["web"].replicas) < 5


def test_null_takes_a_number_away():
    assert DAY.play(PEAKS, "web: {limits: {cpu: 1200m}}", "web: {limits: {cpu: null}}").waited["web"] == 0


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("wbe: {}", "settings: there is no 'wbe'. "),
        ("web: {request: {cpu: 1}}", "web: there is no 'request'. Did you mean 'requests'"),
        ("web: {requests: {mem: 1}}", "web.requests: there is no 'mem'"),
        ("web: {requests: {memory: 1gb}}", "web: .*memory.*'1gb' is not a quantity"),
        ("web: {requests: {cpu: 2}, limits: {cpu: 1}}", "web: .*limit"),
        ("web: {requests: {cpu: 5}}", "web: it requests 5000m of cpu, and would stay Pending"),
        ("web: {autoscaler: {maxReplicas: 9, averageUtilization: 50}}", "percentage is of the CPU request"),
        ("web: {requests: {cpu: 1}, autoscaler: {maxReplicas: 9}}", "averageUtilization: an autoscaler needs this"),
        ("web: 500m", "web: expected a map"),
        ("web:\n  requests: {cpu: 1", "settings:2: this is not YAML"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(k8slab.InputError, match=message):
        DAY.play(settings)


@pytest.mark.parametrize("percentile", [-1, 101, "peak", None])
def test_a_bad_percentile_is_named(percentile):
    with pytest.raises(k8slab.InputError, match=r"memory.* Give a number from 0 to 100"):
        DAY.requests_at(50, percentile)


def test_settings_in_every_form_are_the_same(tmp_path):
    text = "web: {requests: {cpu: 3}}"
    (tmp_path / "s.yaml").write_text(text)
    forms = [text, io.StringIO(text), tmp_path / "s.yaml", {"web": {"requests": "cpu=3"}}]
    assert [read_sizes([suited(form, SizeSettings)], ["web"])["web"].requests["cpu"] for form in forms] == [3000] * 4


def test_a_service_that_is_given_twice_earns_a_warning(said):
    read_sizes(["web: {requests: {cpu: 3}}\nweb: {limits: {memory: 2Gi}}"], ["web"])
    assert said == ["warning: settings:2: the key 'web' is given twice, and the last one wins."]


def test_a_fraction_for_a_percentile_earns_a_warning(said):
    DAY.requests_at(0.9, 100)
    assert len(said) == 1
    assert "Did you mean 90?" in said[0]
