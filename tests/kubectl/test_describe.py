"""`kubectl describe`, and the events that it shows."""

import pytest

import k8slab

WEB = """
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: app
        image: app:1
        env: [{name: TOKEN, value: hunter2}]
        resources: {requests: {cpu: 700m, memory: 200Mi}, limits: {cpu: 2, memory: 1Gi}}
"""


def lines_of(cluster, line):
    result = cluster.kubectl(line)
    assert result.exit == 0, result.output
    return [" ".join(text.split()) for text in result.output.splitlines()]


@pytest.fixture
def cluster():
    cluster = k8slab.load(nodes="1x2:8Gi")
    cluster.kubectl("apply -f -", WEB)
    return cluster


def test_a_node_adds_up_its_pods(cluster):
    lines = lines_of(cluster, "describe node node-1")
    assert "cpu 1400m (70%) 4 (200%)" in lines
    assert "memory 400Mi (4%) 2Gi (25%)" in lines


def test_a_quota_is_laid_out_as_recorded(cluster):
    cluster.kubectl("create quota team --hard=pods=10,requests.cpu=2")
    assert cluster.kubectl("describe quota team").output.splitlines() == [
        "Name:         team",
        "Namespace:    default",
        "Resource      Used   Hard",
        "--------      ----   ----",
        "pods          2      10",
        "requests.cpu  1400m  2",
    ]


@pytest.mark.parametrize("kind", ["pods", "deploy", "rs"])
def test_the_value_of_a_variable_is_hidden(cluster, kind):
    lines = lines_of(cluster, f"describe {kind}")
    assert "TOKEN: (hidden)" in lines
    assert "hunter2" not in " ".join(lines)


def test_a_name_may_be_a_prefix(cluster):
    assert lines_of(cluster, "describe pod we").count("Status: Running") == 2
    assert "not found" in cluster.kubectl("describe pod/we").output


def test_the_last_event_of_a_pending_pod_is_the_present_message(cluster):
    cluster.apply(k8slab.pod("big", requests={"cpu": "1"}))
    cluster.run("10s")
    cluster.kubectl("taint node node-1 gpu=yes:NoSchedule")
    cluster.run("8s")
    cluster.kubectl("taint node node-1 gpu-")
    cluster.run("2s")
    message = cluster.pod("big").message
    assert "Insufficient cpu" in message
    expected = f"Warning FailedScheduling 2s (x2 over 20s) default-scheduler {message}"
    assert lines_of(cluster, "describe pod big")[-1] == expected
    assert "Events:" not in lines_of(cluster, "describe pod big --show-events=false")


def test_a_pod_does_not_show_the_events_of_its_namesake(cluster):
    cluster.apply(k8slab.pod("solo", requests={"cpu": "9"}))
    cluster.kubectl("delete pod solo")
    cluster.kubectl("run solo --image=app:1")
    output = cluster.kubectl("describe pod solo").output
    assert "Successfully assigned default/solo to node-1" in output
    assert "FailedScheduling" not in output


def test_memory_pressure_has_its_real_reasons():
    cluster = k8slab.load(k8slab.pod("greedy"), nodes="1x4:8Gi")
    cluster.use("greedy", memory="8100Mi")
    cluster.run("1m")
    events = [line.split()[:2] for line in lines_of(cluster, "describe node node-1")]
    assert ["Warning", "EvictionThresholdMet"] in events
    assert ["Normal", "NodeHasInsufficientMemory"] in events
    assert "Reason: Evicted" in lines_of(cluster, "describe pod greedy")


def test_a_deployment_names_its_replica_sets(cluster):
    cluster.kubectl("set image deploy/web app=app:2")
    cluster.run("5m")
    lines = lines_of(cluster, "describe deploy web")
    assert "RollingUpdateStrategy: 25% max unavailable, 25% max surge" in lines
    assert sum(line.startswith(("OldReplicaSets: web-", "NewReplicaSet: web-")) for line in lines) == 2


def test_another_kind_points_to_yaml(cluster):
    cluster.apply({"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "metadata": {"name": "fast"}})
    result = cluster.kubectl("describe sc fast")
    assert result.exit == 1
    assert "-o yaml" in result.output
