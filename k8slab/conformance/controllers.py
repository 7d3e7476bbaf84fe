"""The `controllers` suite. Where the recorder wrote pods' statuses itself, so does this."""

from __future__ import annotations

from dataclasses import replace
from datetime import datetime

from k8slab.cluster.api import active
from k8slab.cluster.cluster import Cluster
from k8slab.cluster.controllers import deployment, election
from k8slab.cluster.controllers.workloads import owner_of
from k8slab.conformance.case import Case, Json
from k8slab.manifests import build
from k8slab.manifests.write import manifest
from k8slab.objects.pod import Pod
from k8slab.objects.workload import Deployment, Service
from k8slab.support.errors import look_up

_ROOMY = {"capacity": {"cpu": "8", "memory": "32Gi", "pods": "110"}}  # the status that the recorder gave its nodes


def _with_status(manifests: list[Json]) -> list[Json]:
    return [{"status": _ROOMY, **each} if each["kind"] == "Node" else each for each in manifests]


def _cluster(case: Case, manifests: list[Json]) -> Cluster:
    cluster = Cluster(case.release)
    cluster.apply(_with_status(manifests))
    return cluster


def _name(case: Case, kind: str) -> str:
    return next(f"{kind.lower()}/{m['metadata']['name']}" for m in case.manifests if m["kind"] == kind)


def _rollout(case: Case) -> Json:
    cluster = _cluster(case, case.manifests)
    api, steps = cluster._api, []

    def one_turns_ready() -> bool:
        if waiting := next((pod for pod in cluster.pods if active(pod) and not pod.ready), None):
            api.put_pod(replace(waiting, phase="Running", ready_since=api.time))
            cluster.run(1)
        return waiting is not None

    while one_turns_ready():
        pass
    cluster.set_image(_name(case, "Deployment"), case.action["setImage"])
    while True:
        new, old = deployment.replica_sets(api, api.objects.all(Deployment)[0])
        sizes = (new.replicas, deployment.ready(api, new)) if new else (0, 0)
        steps.append({"old": sum(each.replicas for each in old), "new": sizes[0], "newReady": sizes[1]})
        if not one_turns_ready():
            return {"steps": steps}


def _scale_down(case: Case) -> Json:
    cluster, removed = _cluster(case, case.manifests), []
    cluster._api.epoch = datetime.fromisoformat(case.action["now"]).timestamp()
    for size in case.action["scaleTo"]:
        before = {pod.name for pod in cluster.pods if active(pod)}
        cluster.scale(_name(case, "ReplicaSet"), size)
        removed.append(sorted(before - {pod.name for pod in cluster.pods if active(pod)}))
    return {"removed": removed}


def _endpoints(case: Case) -> Json:
    found = _cluster(case, case.manifests).endpoints(_name(case, "Service")).items
    fields = ("ready", "serving", "terminating", "ports")
    return {"endpoints": {each.pod: {field: getattr(each, field) for field in fields} for each in found}}


def _condition(case: Case) -> Json:
    cluster = _cluster(case, [each for each in case.manifests if each["kind"] != "Pod"])
    (node,) = cluster.nodes.values()
    cluster.apply(replace(build.node("elsewhere"), unschedulable=True))  # the recorder's cluster had other nodes
    healthy = node.node.conditions

    def report(status: str) -> list[str]:
        cluster._api.put(replace(node.node, conditions={**healthy, case.action["condition"]: status}))
        cluster.run(0)
        return sorted(map(str, node.node.taints))

    taints = report(case.action["status"])
    cluster.apply([each for each in case.manifests if each["kind"] == "Pod"])
    scheduled = sorted(pod.name for pod in cluster.pods if pod.node_name)
    after = report(healthy.get(case.action["condition"], "False"))
    return {"taints": taints, "scheduled": scheduled, "taintsAfterRecovery": after}


def _election(case: Case) -> Json:
    cluster = Cluster(case.release)
    cluster.kill_leader()
    (elected,) = cluster.run("1m").only("LeaderElection")
    lease = {"leaseDurationSeconds": election.LEASE_SECONDS, "renewEverySeconds": election.RENEW_SECONDS}
    return {**lease, "takeoverSeconds": elected.time}


def _node_loss(case: Case) -> Json:
    lost = case.action["stopRenewing"]
    spares = [m for m in case.manifests if m["kind"] == "Node" and m["metadata"]["name"] != lost]
    cluster = _cluster(case, [each for each in case.manifests if each not in spares])
    cluster.apply(_with_status(spares))
    api, originals, seconds = cluster._api, {pod.uid for pod in cluster.pods}, dict[str, float]()

    def name(pod: Pod) -> str:
        owner = owner_of(api, pod)
        return ((owner and owner_of(api, owner)) or owner or pod).name

    plain = next(pod for pod in cluster.pods if (owner := owner_of(api, pod)) and not owner.template.tolerations)
    cluster.fail(lost)
    for _ in range(case.action["watchSeconds"]):
        cluster.run(1)
        node = cluster.nodes[lost].node
        seen = [f"node taint {taint}" for taint in node.taints]
        seen += ["node Ready=Unknown"] * (node.conditions["Ready"] == "Unknown")
        seen += [f"pod {name(pod)} terminating" for pod in cluster.pods if pod.terminating]
        seen += [f"replacement {name(p)} node={p.node_name}" for p in cluster.pods if p.uid not in originals]
        for service in api.objects.all(Service):
            down = [each.pod for each in cluster.endpoints(service.key).items if not each.ready]
            seen += [f"endpoint {name(api.pods[f'{service.namespace}/{pod}'])} ready=False" for pod in down]
        seconds = dict.fromkeys(seen, cluster.now) | seconds
    return {"defaultTolerations": manifest(plain)["spec"]["tolerations"], "seconds": seconds}


def controllers(case: Case) -> Json:
    scenarios = {
        "rollout": _rollout,
        "scale-down": _scale_down,
        "endpoints": _endpoints,
        "condition": _condition,
        "election": _election,
        "node-loss": _node_loss,
    }
    return look_up("modelled scenario", case.action["scenario"], scenarios)(case)
