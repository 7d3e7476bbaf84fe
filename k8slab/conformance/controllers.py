"""The `controllers` suite. Where the recorder wrote pods' statuses itself, so does this."""

from __future__ import annotations

from dataclasses import replace
from datetime import datetime

from k8slab.cluster.api import Api
from k8slab.cluster.cluster import Cluster
from k8slab.cluster.controllers import deployment, election
from k8slab.cluster.controllers.workloads import owner_of
from k8slab.conformance.case import Case, Json
from k8slab.manifests import build
from k8slab.manifests.write import manifest
from k8slab.objects.pod import Pod, active
from k8slab.objects.workload import Deployment, Service
from k8slab.support.errors import look_up

_ROOMY = {"capacity": {"cpu": "8", "memory": "32Gi", "pods": "110"}}  # the status that the recorder gave its nodes


def controllers(case: Case) -> Json:
    scenarios = {
        "rollout": _rollout,
        "scale-down": _scale_down,
        "endpoints": _endpoints,
        "condition": _condition,
        "election": _election,
        "node-loss": _node_loss,
    }
    scenario = look_up("modelled scenario", case.action["scenario"], scenarios)
    return scenario(case)


def _with_status(written: Json) -> Json:
    if written["kind"] == "Node":
        return {"status": _ROOMY, **written}
    return written


def _cluster(case: Case, manifests: list[Json]) -> Cluster:
    cluster = Cluster(case.release)
    cluster.apply([_with_status(written) for written in manifests])
    return cluster


def _name(case: Case, kind: str) -> str:
    """`kind/name` of the case's first object of a kind."""
    first = next(written for written in case.manifests if written["kind"] == kind)
    return f"{kind.lower()}/{first['metadata']['name']}"


def _rollout(case: Case) -> Json:
    """Pods turn ready one at a time, and the sizes are noted after each."""
    cluster = _cluster(case, case.manifests)
    while _unready_pods(cluster):
        _make_one_ready(cluster)

    cluster.set_image(_name(case, "Deployment"), case.action["setImage"])
    steps = [_sizes(cluster.components.api)]
    while _unready_pods(cluster):
        _make_one_ready(cluster)
        steps.append(_sizes(cluster.components.api))
    return {"steps": steps}


def _unready_pods(cluster: Cluster) -> list[Pod]:
    return [pod for pod in cluster.pods if active(pod) and not pod.ready]


def _make_one_ready(cluster: Cluster) -> None:
    api = cluster.components.api
    pod = _unready_pods(cluster)[0]
    api.put_pod(replace(pod, phase="Running", ready_since=api.time))
    cluster.run(1)


def _sizes(api: Api) -> Json:
    new, old = deployment.replica_sets(api, api.objects.all(Deployment)[0])
    old_replicas = sum(replica_set.replicas for replica_set in old)
    if new is None:
        return {"old": old_replicas, "new": 0, "newReady": 0}
    return {"old": old_replicas, "new": new.replicas, "newReady": deployment.ready(api, new)}


def _scale_down(case: Case) -> Json:
    cluster = _cluster(case, case.manifests)
    cluster.components.api.epoch = datetime.fromisoformat(case.action["now"]).timestamp()  # the pods' ages count
    removed = []
    for size in case.action["scaleTo"]:
        before = _active_names(cluster)
        cluster.scale(_name(case, "ReplicaSet"), size)
        removed.append(sorted(before - _active_names(cluster)))
    return {"removed": removed}


def _active_names(cluster: Cluster) -> set[str]:
    return {pod.name for pod in cluster.pods if active(pod)}


def _endpoints(case: Case) -> Json:
    cluster = _cluster(case, case.manifests)
    endpoints = {}
    for endpoint in cluster.endpoints(_name(case, "Service")).items:
        endpoints[endpoint.pod] = {
            "ready": endpoint.ready,
            "serving": endpoint.serving,
            "terminating": endpoint.terminating,
            "ports": endpoint.ports,
        }
    return {"endpoints": endpoints}


def _condition(case: Case) -> Json:
    """A node reports a condition, some pods are applied, and the node recovers."""
    pods = [written for written in case.manifests if written["kind"] == "Pod"]
    others = [written for written in case.manifests if written["kind"] != "Pod"]
    cluster = _cluster(case, others)
    (view,) = cluster.nodes.values()
    cluster.apply(replace(build.node("elsewhere"), unschedulable=True))  # the recorder's cluster had other nodes
    condition = case.action["condition"]
    healthy = view.node.conditions

    def taints_after_reporting(status: str) -> list[str]:
        cluster.components.api.put(replace(view.node, conditions={**healthy, condition: status}))
        cluster.run(0)
        return sorted(str(taint) for taint in view.node.taints)

    taints = taints_after_reporting(case.action["status"])
    cluster.apply(pods)
    scheduled = sorted(pod.name for pod in cluster.pods if pod.node_name)
    after_recovery = taints_after_reporting(healthy.get(condition, "False"))
    return {"taints": taints, "scheduled": scheduled, "taintsAfterRecovery": after_recovery}


def _election(case: Case) -> Json:
    cluster = Cluster(case.release)
    cluster.kill_leader()
    (elected,) = cluster.run("1m").only("LeaderElection")
    return {
        "leaseDurationSeconds": election.LEASE_SECONDS,
        "renewEverySeconds": election.RENEW_SECONDS,
        "takeoverSeconds": elected.time,
    }


def _node_loss(case: Case) -> Json:
    """A node falls silent, and the second at which each consequence first shows is noted."""
    lost = case.action["stopRenewing"]
    nodes = [written for written in case.manifests if written["kind"] == "Node"]
    spares = [node for node in nodes if node["metadata"]["name"] != lost]
    # The spare nodes join last, so that every pod starts on the one that is lost.
    cluster = _cluster(case, [written for written in case.manifests if written not in spares])
    cluster.apply([_with_status(node) for node in spares])
    original_uids = {pod.uid for pod in cluster.pods}
    default_tolerations = _default_tolerations(cluster)

    cluster.fail(lost)
    first_seen: dict[str, float] = {}
    for _ in range(case.action["watchSeconds"]):
        cluster.run(1)
        for sign in _signs_of_loss(cluster, lost, original_uids):
            first_seen.setdefault(sign, cluster.now)
    return {"defaultTolerations": default_tolerations, "seconds": first_seen}


def _default_tolerations(cluster: Cluster) -> object:
    """The tolerations of the first pod whose template states none."""
    for pod in cluster.pods:
        owner = owner_of(cluster.components.api, pod)
        if owner is not None and not owner.template.tolerations:
            return manifest(pod)["spec"]["tolerations"]
    return None


def _signs_of_loss(cluster: Cluster, lost: str, original_uids: set[str]) -> list[str]:
    """What can be seen at this moment, in the recorder's words."""
    api = cluster.components.api
    node = cluster.nodes[lost].node
    signs = [f"node taint {taint}" for taint in node.taints]
    if node.conditions["Ready"] == "Unknown":
        signs.append("node Ready=Unknown")

    for pod in cluster.pods:
        if pod.terminating:
            signs.append(f"pod {_workload_name(api, pod)} terminating")
        if pod.uid not in original_uids:
            signs.append(f"replacement {_workload_name(api, pod)} node={pod.node_name}")

    for service in api.objects.all(Service):
        for endpoint in cluster.endpoints(service.key).items:
            if not endpoint.ready:
                pod = api.pods[f"{service.namespace}/{endpoint.pod}"]
                signs.append(f"endpoint {_workload_name(api, pod)} ready=False")
    return signs


def _workload_name(api: Api, pod: Pod) -> str:
    """A generated name differs from run to run, so the recorder names a pod after its topmost owner."""
    owner = owner_of(api, pod)
    if owner is None:
        return pod.name
    owners_owner = owner_of(api, owner)
    if owners_owner is None:
        return owner.name
    return owners_owner.name
