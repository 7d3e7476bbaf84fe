"""`kubectl top`."""

import pytest

import k8slab


def rows_of(cluster, line):
    return [text.split() for text in cluster.kubectl(line).output.splitlines()]


@pytest.fixture
def cluster():
    cluster = k8slab.load(k8slab.pod("api"), k8slab.pod("web", limits={"cpu": "500m"}), nodes="1x4:8Gi")
    cluster.use("api", cpu="100m", memory="1Gi")
    cluster.use("web", cpu=3, memory="100Mi", cache="50Mi", idle_cache="2Gi")
    return cluster


def test_a_pod_shows_what_it_gets_and_its_working_set(cluster):
    assert cluster.kubectl("top pods").output.splitlines() == [
        "NAME   CPU(cores)   MEMORY(bytes)",
        "api    100m         1024Mi",
        "web    500m         150Mi",
    ]


def test_sorting_and_containers(cluster):
    assert rows_of(cluster, "top po -A --containers --sort-by=cpu --no-headers") == [
        ["default", "web", "web", "500m", "150Mi"],
        ["default", "api", "api", "100m", "1024Mi"],
    ]


def test_a_node_adds_them_up(cluster):
    assert rows_of(cluster, "top node")[1] == ["node-1", "600m", "15%", "1174Mi", "14%"]


def test_assumed_usage_is_said_aloud(cluster):
    cluster.apply(k8slab.pod("db", requests={"cpu": "250m", "memory": "64Mi"}))
    _, row, note = cluster.kubectl("top pod db").output.splitlines()
    assert row.split() == ["db", "250m", "64Mi"]
    assert "no measurement of 1 pod" in note


def test_a_node_that_is_down_is_unknown(cluster):
    cluster.fail("node-1")
    assert rows_of(cluster, "top nodes")[1] == ["node-1", "<unknown>", "<unknown>", "<unknown>", "<unknown>"]
    assert cluster.kubectl("top pod web").exit == 1
