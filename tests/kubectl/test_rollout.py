"""Rollouts, and the controllers behind them, driven as a person would drive them."""

import json

import pytest

import k8slab

CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
DUMPED = {"resourceVersion": "7"}
IMAGES = "get pods -o jsonpath={.items[*].spec.containers[0].image}"


def workload(kind, replicas=3, notes=None, **spec):
    container = {"name": "app", "image": "app:1", "resources": {"requests": {"cpu": "100m"}}}
    template = {"metadata": {"labels": {"app": "web"}, "annotations": notes or {}}, "spec": {"containers": [container]}}
    spec |= {"selector": {"matchLabels": {"app": "web"}}, "template": template}
    if kind != "DaemonSet":
        spec["replicas"] = replicas
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": "web"}, "spec": spec}


def with_claims(replicas, **claim):
    templates = [{"metadata": {"name": "data"}, "spec": CLAIM | claim}]
    return workload("StatefulSet", replicas, volumeClaimTemplates=templates)


def volume(name):
    spec = {"capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"], "storageClassName": "manual"}
    return {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": name}, "spec": spec}


def load(*objects):
    return k8slab.load(*objects, nodes="3x4:16Gi")


def run(cluster, *lines):
    """The output of the last command. Each is given time to take effect."""
    for line in lines:
        output = cluster.kubectl(line).output
        cluster.run("3m")
    return output.strip()


def phases(cluster):
    return {pod.name: pod.phase for pod in cluster.pods}


def conditions(cluster):
    status = json.loads(cluster.kubectl("get deploy web -o json").output)["status"]
    return {condition["type"]: condition["reason"] for condition in status["conditions"]}


def test_an_ordered_set_waits_for_each_pod_and_shrinks_from_the_top():
    cluster = load(workload("StatefulSet", notes={"k8slab/startup": "10s"}))
    assert list(phases(cluster)) == ["web-0"]
    cluster.run("15s")
    assert list(phases(cluster)) == ["web-0", "web-1"]
    run(cluster, "rollout status sts/web", "scale sts web --replicas=0")
    assert [event.message.split()[2] for event in cluster.events.only("SuccessfulDelete")] == [
        "web-2",
        "web-1",
        "web-0",
    ]


@pytest.mark.parametrize(("policy", "after_undo"), [("OrderedReady", "Pending"), ("Parallel", "Running")])
def test_only_an_ordered_set_stays_stuck_after_an_undo(policy, after_undo):
    cluster = load(workload("StatefulSet", podManagementPolicy=policy))
    run(cluster, "set resources sts web --requests=cpu=9", "rollout undo sts/web")
    assert phases(cluster) == {"web-0": "Running", "web-1": "Running", "web-2": after_undo}
    run(cluster, "delete pod web-2")
    assert phases(cluster)["web-2"] == "Running"


def test_a_pod_below_the_partition_comes_back_with_the_old_template():
    cluster = load(workload("StatefulSet", updateStrategy={"rollingUpdate": {"partition": 2}}))
    assert run(cluster, "set image sts/web app=app:2", "delete pod web-0", IMAGES) == "app:1 app:1 app:2"


def test_claims_outlive_their_pods_and_wait_for_volumes_made_by_hand():
    cluster = load(volume("a"), with_claims(3, storageClassName="manual"))
    assert phases(cluster) == {"web-0": "Running", "web-1": "Pending"}
    cluster.apply(volume("b"), volume("c"))
    run(cluster, "scale sts web --replicas=1")
    assert run(cluster, "get pvc -o jsonpath={.items[*].spec.volumeName}") == "a b c"
    assert (
        run(cluster, "delete pvc data-web-2", "get pv -o jsonpath={.items[*].status.phase}") == "Bound Bound Released"
    )
    run(cluster, "scale sts web --replicas=3")
    assert phases(cluster)["web-2"] == "Pending"


def test_with_no_storage_in_the_input_each_claim_is_given_a_volume():
    cluster = load(with_claims(2))
    assert run(cluster, "set image sts/web app=app:2", IMAGES) == "app:2 app:2"
    assert run(cluster, "get pvc -o jsonpath={.items[*].status.phase}") == "Bound Bound"


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet", "DaemonSet"])
def test_a_dump_rolls_only_when_its_template_changes(kind):
    manifest = workload(kind)
    manifest["spec"]["template"]["spec"]["containers"][0]["command"] = ["serve"]
    dump = json.loads(load(manifest).kubectl("get nodes,deploy,rs,sts,ds,pods -o json").output)
    for item in dump["items"]:
        item["metadata"] |= DUMPED
        if item["kind"] == "Pod":
            item["metadata"]["labels"]["controller-revision-hash"] = "78858c9f9b"
    cluster = k8slab.load(dump)
    cluster.apply(manifest)
    assert not cluster.run("1m").only("SuccessfulDelete") and not cluster.events.only("SuccessfulCreate")
    assert run(cluster, f"set image {kind}/web app=app:2", IMAGES) == "app:2 app:2 app:2"


@pytest.mark.parametrize("kind", ["Deployment", "StatefulSet", "DaemonSet"])
def test_a_workload_that_is_made_again_adopts_what_it_left(kind):
    cluster = load(workload(kind))
    before = {pod.uid for pod in cluster.pods}
    run(cluster, f"delete {kind} web --cascade=orphan")
    cluster.apply(workload(kind))
    assert {pod.uid for pod in cluster.pods if pod.owner} == {pod.uid for pod in cluster.pods} == before


@pytest.mark.parametrize(("strategy", "pending"), [({}, 1), ({"rollingUpdate": {"maxUnavailable": "50%"}}, 2)])
def test_a_daemon_set_takes_down_no_more_than_it_may(strategy, pending):
    cluster = load(workload("DaemonSet", updateStrategy=strategy))
    run(cluster, "set resources ds web --requests=cpu=9")
    assert list(phases(cluster).values()).count("Pending") == pending


def test_on_delete_updates_only_the_pod_that_is_deleted():
    cluster = load(workload("DaemonSet", updateStrategy={"type": "OnDelete"}))
    images = run(cluster, "set image ds/web app=app:2", f"delete pod {cluster.pods[0].name}", IMAGES)
    assert sorted(images.split()) == ["app:1", "app:1", "app:2"]


def test_an_old_revision_comes_back_with_a_new_number_and_its_cause():
    cluster = load(workload("Deployment", revisionHistoryLimit=1))
    run(cluster, "set image deploy/web app=app:2", "annotate deploy web kubernetes.io/change-cause=two")
    run(cluster, "set image deploy/web app=app:3", "annotate deploy web kubernetes.io/change-cause=three --overwrite")
    history = run(cluster, "rollout undo deploy/web", "rollout history deploy/web")
    assert history.splitlines()[1:] == ["REVISION  CHANGE-CAUSE", "3         three", "4         two"]
    assert run(cluster, IMAGES) == "app:2 app:2 app:2"


def test_status_stops_at_the_progress_deadline():
    cluster = load(workload("Deployment", progressDeadlineSeconds=90))
    cluster.kubectl("set resources deploy web --requests=cpu=9")
    assert cluster.kubectl("rollout status deploy/web").output.splitlines() == [
        'Waiting for deployment "web" rollout to finish: 1 out of 3 new replicas have been updated...',
        'error: deployment "web" exceeded its progress deadline',
    ]
    assert cluster.components.api.clock.now == 90
    assert conditions(cluster) == {"Available": "MinimumReplicasAvailable", "Progressing": "ProgressDeadlineExceeded"}
    run(cluster, "rollout undo deploy/web")
    assert conditions(cluster)["Progressing"] == "NewReplicaSetAvailable"


def test_status_gives_up_on_what_has_no_deadline():
    cluster = load(workload("StatefulSet", notes={"k8slab/startup": "1000h"}))
    assert "A real kubectl would still be waiting" in run(cluster, "rollout status sts/web")


def test_a_stuck_rollout_is_scaled_in_proportion():
    cluster = load(workload("Deployment", 10, strategy={"rollingUpdate": {"maxSurge": 3, "maxUnavailable": 2}}))
    run(cluster, "set resources deploy web --requests=cpu=9", "scale deploy web --replicas=15")
    assert sorted(run(cluster, "get rs -o jsonpath={.items[*].spec.replicas}").split()) == ["11", "7"]


def test_a_paused_deployment_scales_and_does_not_roll():
    cluster = load(workload("Deployment", 1))
    run(cluster, "rollout pause deploy/web", "set image deploy/web app=app:2", "scale deploy web --replicas=2")
    assert (run(cluster, IMAGES), conditions(cluster)["Progressing"]) == ("app:1 app:1", "DeploymentPaused")
    assert run(cluster, "rollout resume deploy/web", IMAGES) == "app:2 app:2"


def test_two_restarts_in_one_second_make_two_revisions():
    cluster = load(workload("Deployment", 0))
    cluster.kubectl("rollout restart deploy/web")
    cluster.kubectl("rollout restart deploy/web")
    assert len(run(cluster, "get rs -o name").split()) == 3


def test_a_quota_shows_as_a_condition():
    cluster = load(workload("Deployment", 1))
    run(cluster, "create quota few --hard=pods=1", "scale deploy web --replicas=2")
    assert conditions(cluster)["ReplicaFailure"] == "FailedCreate"


def test_a_relabelled_pod_is_released_and_can_be_adopted_again():
    cluster = load(workload("ReplicaSet", 1))
    name = cluster.pods[0].name
    run(cluster, f"label pod {name} app=stray --overwrite")
    assert [pod.owner is None for pod in cluster.pods] == [True, False]
    run(cluster, f"label pod {name} app=web --overwrite")
    assert [pod.owner.name for pod in cluster.pods] == ["web"]
