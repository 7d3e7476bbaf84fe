import json

import pytest

import k8slab
from k8slab.cluster.batch import place_all
from k8slab.manifests.read import read

pytestmark = pytest.mark.usefixtures("said")


def job(runtime=None, code=0, policy="Never", **spec):
    annotations = {"k8slab/exit-code": str(code)} | ({"k8slab/runtime": runtime} if runtime else {})
    container = {"name": "app", "image": "app:1", "resources": {"requests": {"cpu": "1"}}}
    template = {"metadata": {"annotations": annotations}, "spec": {"restartPolicy": policy, "containers": [container]}}
    return {
        "apiVersion": "batch/v1",
        "kind": "Job",
        "metadata": {"name": "work"},
        "spec": {"template": template, **spec},
    }


def running(manifest):
    cluster = k8slab.scenario("empty")
    cluster.apply(manifest)
    return cluster


def status(cluster):
    return json.loads(cluster.kubectl("get job work -o json").output)["status"]


def conditions(cluster):
    return [condition["type"] for condition in status(cluster).get("conditions", []) if condition["status"] == "True"]


def times(cluster, reason):
    return [event.time for event in cluster.events.only(reason)]


def test_a_job_runs_no_more_pods_than_it_still_needs():
    cluster = running(job("10s", completions=5, parallelism=2))
    cluster.run("1m")
    assert times(cluster, "SuccessfulCreate") == [0, 0, 10, 10, 20]
    assert times(cluster, "Completed") == [30]
    assert conditions(cluster) == ["SuccessCriteriaMet", "Complete"]


def test_the_counts_outlast_the_pods():
    cluster = running(job("10s", completions=2))
    cluster.run("15s")
    cluster.kubectl("delete pods -l job-name=work --field-selector status.phase=Succeeded")
    cluster.run("1m")
    assert times(cluster, "SuccessfulCreate") == [0, 10]
    assert status(cluster)["succeeded"] == 2
    assert len(cluster.components.api.pods) == 1


def test_without_completions_no_pod_is_added_after_a_success():
    cluster = running(job("10s", parallelism=3))
    cluster.run("1m")
    assert times(cluster, "SuccessfulCreate") == [0, 0, 0]
    assert status(cluster)["succeeded"] == 3


def test_each_failure_doubles_the_delay_until_the_job_gives_up():
    cluster = running(job("5s", code=1, backoffLimit=3))
    cluster.run("10m")
    assert times(cluster, "SuccessfulCreate") == [0, 15, 40, 85]
    assert times(cluster, "BackoffLimitExceeded") == [90]
    assert status(cluster)["failed"] == 4


def test_with_on_failure_restarts_count_and_the_job_fails_once_its_pod_has_stopped():
    cluster = running(job("5s", code=1, policy="OnFailure", backoffLimit=2))
    cluster.run("21s")
    assert conditions(cluster) == ["FailureTarget"]
    cluster.run("30s")
    assert conditions(cluster) == ["FailureTarget", "Failed"]
    assert (status(cluster)["failed"], len(cluster.components.api.pods)) == (1, 0)


def test_a_deleted_pod_is_a_failure_unless_the_job_removed_it():
    cluster = running(job(parallelism=2, backoffLimit=2))
    cluster.kubectl("""patch job work -p '{"spec":{"suspend":true}}'""")
    cluster.run("1m")
    assert conditions(cluster) == ["Suspended"]
    assert "failed" not in status(cluster)

    cluster.kubectl("""patch job work -p '{"spec":{"suspend":false}}'""")
    cluster.kubectl("delete pods -l job-name=work --wait=false")
    cluster.run("1m")
    assert status(cluster)["failed"] == 2
    assert times(cluster, "SuccessfulCreate") == [0, 0, 60, 60, 80, 80]


def test_a_runtime_of_nothing_still_takes_a_second():
    cluster = running(job("0s", completions=2_000_000_000))
    cluster.run("5s")
    assert status(cluster)["succeeded"] == 5


def test_a_job_from_a_dump_goes_on_from_its_status():
    dumped = job("10s", completions=5, parallelism=3) | {"status": {"succeeded": 4, "failed": 1}}
    dumped["metadata"] |= {"uid": "u", "resourceVersion": "1", "creationTimestamp": "2025-01-01T00:00:00Z"}
    cluster = running(dumped)
    cluster.run("1m")
    assert times(cluster, "SuccessfulCreate") == [0]
    assert (status(cluster)["succeeded"], status(cluster)["failed"]) == (5, 1)


def test_a_job_that_is_made_again_starts_from_nothing():
    cluster = running(job("10s"))
    cluster.run("1m")
    cluster.kubectl("delete job work")
    cluster.apply(job("10s"))
    assert (status(cluster)["active"], conditions(cluster)) == (1, [])


def test_schedule_shows_the_replacement_for_a_preempted_pod():
    node = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n"}}
    node["status"] = {"capacity": {"cpu": "1", "memory": "4Gi", "pods": "9"}}
    high = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": "high"}, "value": 9}
    spec = job()["spec"]["template"]["spec"]
    owner = {"apiVersion": "batch/v1", "kind": "Job", "name": "work", "uid": "u", "controller": True}
    victim = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "work-old", "ownerReferences": [owner]}}
    urgent = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "urgent"}}
    victim["spec"] = spec | {"nodeName": "n"}
    urgent["spec"] = spec | {"priorityClassName": "high"}
    _cluster, outcomes = place_all(read([node, high, job(), victim, urgent]), "1.34", None, 0, None)
    assert [(outcome.pod.name[:4], outcome.node) for outcome in outcomes] == [("urge", "n"), ("work", None)]
