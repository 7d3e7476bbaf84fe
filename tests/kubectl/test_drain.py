import pytest

from tests.cluster.builders import budget, deployment, node, pod, running, workload

pytestmark = pytest.mark.usefixtures("said")


def lines(cluster, line):
    return cluster.kubectl(line).output.splitlines()


def names(cluster):
    return sorted(each.name for each in cluster.pods)


def with_a_spare_node(*manifests):
    cluster = running(node("one"), node("two", unschedulable=True), *manifests)
    cluster.kubectl("uncordon two")
    return cluster


def test_cordon_and_uncordon():
    cluster = running(node("one"), node("two", "b"))
    assert lines(cluster, "cordon one --dry-run=client") == ["node/one cordoned (dry run)"]
    assert lines(cluster, "cordon one nobody") == ['Error from server (NotFound): nodes "nobody" not found']
    assert lines(cluster, "cordon -l topology.kubernetes.io/zone=a") == ["node/one cordoned"]
    assert lines(cluster, "uncordon node/one two") == ["node/one uncordoned", "node/two already uncordoned"]


def test_each_obstacle_needs_its_flag_and_a_static_pod_none():
    static = pod("static", annotations={"kubernetes.io/config.mirror": "x"}, nodeName="one")
    cache = pod("cache", volumes=[{"name": "scratch", "emptyDir": {}}])
    cluster = running(node("one"), static, cache, workload("DaemonSet", "agent", {}))
    agent = names(cluster)[0]
    assert lines(cluster, "drain one")[-2:] == [
        f"cannot delete DaemonSet-managed Pods (use --ignore-daemonsets to ignore): default/{agent}",
        "cannot delete Pods with local storage (use --delete-emptydir-data to override): default/cache",
    ]
    assert "(use --force to override)" in lines(cluster, "drain one --ignore-daemonsets --delete-emptydir-data")[-1]
    assert lines(cluster, "drain one --ignore-daemonsets --delete-emptydir-data --force")[-3:] == [
        "evicting pod default/cache",
        "pod/cache evicted",
        "node/one drained",
    ]
    assert names(cluster) == [agent, "static"]


def test_a_budget_slows_a_drain():
    cluster = with_a_spare_node(deployment(3), budget(maxUnavailable=1))
    answer = cluster.kubectl("drain one")
    assert answer.exit == 0
    assert answer.output.count("will retry after 5s") == 2
    assert [each.node_name for each in cluster.pods] == ["two", "two", "two"]


@pytest.mark.parametrize(("flag", "seconds", "retries"), [("--timeout=12s", 12, 2), ("", 3600, 719)])
def test_a_budget_that_never_recovers(flag, seconds, retries):
    cluster = with_a_spare_node(deployment(1), budget(minAvailable=1))
    start = cluster.components.api.clock.now
    answer = cluster.kubectl(f"drain one {flag}")
    assert answer.exit == 1
    assert cluster.components.api.clock.now == start + seconds
    assert f"(and {retries} more times)" in answer.output
    assert ("k8slab gave up" in answer.output) == (not flag)


def test_two_budgets_refuse_at_once_unless_eviction_is_disabled():
    cluster = running(node("one"), pod("web"), budget(minAvailable=0), budget("other", minAvailable=0))
    assert "more than one PodDisruptionBudget" in lines(cluster, "drain one --force")[-1]
    assert cluster.components.api.clock.now == 10
    assert lines(cluster, "drain one --force --disable-eviction")[-2:] == ["pod/web deleted", "node/one drained"]


@pytest.mark.parametrize(("where", "status"), [("client", 0), ("server", 1)])
def test_a_dry_run_changes_nothing(where, status):
    cluster = running(node("one"), pod("web"), budget(minAvailable=1))
    assert cluster.kubectl(f"drain one --force --dry-run={where}").exit == status
    assert names(cluster) == ["web"]
    assert lines(cluster, "cordon one") == ["node/one cordoned"]


def test_a_node_that_fails_does_not_stop_the_next():
    cluster = running(node("one"), node("two"), pod("a", nodeName="one"), pod("b", nodeName="two"), pod("c", "db"))
    cluster.fail("one")
    output = lines(cluster, "drain one two --force --pod-selector app=web --timeout=40s")
    assert output[-4:] == [
        "node/two drained",
        "There are pending nodes to be drained:",
        " one",
        'error when waiting for pod "a" in namespace "default" to terminate: global timeout reached: 40s',
    ]
    assert names(cluster) == ["a", "c"]
