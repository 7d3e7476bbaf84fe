"""The kinds that make pods."""

from __future__ import annotations

from collections import Counter

from k8slab.cluster import resources
from k8slab.cluster.api import Api
from k8slab.kubectl.descriptions import layout
from k8slab.kubectl.descriptions.layout import Lines, date, fields, indented, section
from k8slab.kubectl.descriptions.pods import template
from k8slab.kubectl.printing import NONE, duration, moment, pairs, selector
from k8slab.manifests.write import Json
from k8slab.manifests.write_objects import template_of
from k8slab.objects.meta import Owner
from k8slab.objects.pod import active
from k8slab.objects.workload import ReplicaSet

_UNSET = "<unset>"
_DAEMON_COUNTS = {
    "Desired Number of Nodes Scheduled": "desiredNumberScheduled",
    "Current Number of Nodes Scheduled": "currentNumberScheduled",
    "Number of Nodes Scheduled with Up-to-date Pods": "updatedNumberScheduled",
    "Number of Nodes Scheduled with Available Pods": "numberAvailable",
    "Number of Nodes Misscheduled": "numberMisscheduled",
}


def deployment(api: Api, document: Json) -> Lines:
    """Upstream: describeDeployment."""
    spec, status = document["spec"], document["status"]
    counts = {
        "desired": spec["replicas"],
        "updated": status.get("updatedReplicas", 0),
        "total": status.get("replicas", 0),
        "available": status.get("availableReplicas", 0),
        "unavailable": status.get("unavailableReplicas", 0),
    }
    lines = layout.identity(document) + _created(document) + layout.labels_and_annotations(document)
    lines += _selector(document) + fields({"Replicas": _counted(counts, " | ")})
    lines += fields({"StrategyType": spec["strategy"]["type"], "MinReadySeconds": spec.get("minReadySeconds", 0)})
    if spec["strategy"]["type"] == "RollingUpdate":
        bounds = spec["strategy"]["rollingUpdate"]
        counts = {"max unavailable": bounds.get("maxUnavailable"), "max surge": bounds.get("maxSurge")}
        lines += fields({"RollingUpdateStrategy": _counted(counts, ", ")})
    lines += template(spec["template"]) + layout.conditions(document, "Type", "Status", "Reason")
    return lines + _replica_sets(api, document)


def _replica_sets(api: Api, document: Json) -> Lines:
    """The new one has the Deployment's own template."""
    metadata = document["metadata"]
    wanted = _without_hash(document["spec"]["template"])
    old, new = [], []
    for replica_set in api.objects.all(ReplicaSet):
        owner = replica_set.owner or Owner("", "")
        if (replica_set.namespace, owner.kind, owner.name) != (metadata["namespace"], "Deployment", metadata["name"]):
            continue
        created = sum(map(active, api.owned_by(replica_set)))
        text = f"{replica_set.name} ({created}/{replica_set.replicas} replicas created)"
        if _without_hash(template_of(replica_set.template)) == wanted:
            new.append(text)
        else:
            old.append(text)
    return fields({"OldReplicaSets": ", ".join(old) or NONE, "NewReplicaSet": ", ".join(new) or NONE})


def _without_hash(written: Json) -> Json:
    labels = written["metadata"].get("labels", {}) | {"pod-template-hash": ""}
    return written | {"metadata": written["metadata"] | {"labels": labels}}


def replica_set(api: Api, document: Json) -> Lines:
    """Also a ReplicationController. Upstream: describeReplicaSet."""
    counts = {"current": document["status"].get("replicas", 0), "desired": document["spec"]["replicas"]}
    lines = layout.identity(document) + _selector(document) + layout.labels_and_annotations(document)
    lines += layout.controlled_by(document) + fields({"Replicas": _counted(counts, " / ")}) + _phases(api, document)
    return lines + template(document["spec"]["template"]) + layout.conditions(document, "Type", "Status", "Reason")


def stateful_set(api: Api, document: Json) -> Lines:
    """Upstream: describeStatefulSet."""
    spec = document["spec"]
    counts = {"desired": spec["replicas"], "total": document["status"].get("replicas", 0)}
    lines = layout.identity(document) + _created(document) + _selector(document)
    lines += layout.labels_and_annotations(document)
    lines += fields({"Replicas": _counted(counts, " | "), "Update Strategy": spec["updateStrategy"]["type"]})
    if spec["updateStrategy"]["type"] == "RollingUpdate":
        lines += indented(fields({"Partition": spec["updateStrategy"]["rollingUpdate"].get("partition")}))
    claims = [line for claim in spec.get("volumeClaimTemplates") or [] for line in _claim_template(claim)]
    return lines + _phases(api, document) + template(spec["template"]) + section("Volume Claims", claims)


def _claim_template(claim: Json) -> Lines:
    metadata, spec = claim.get("metadata") or {}, claim.get("spec") or {}
    requests = (spec.get("resources") or {}).get("requests") or {}
    modes = " ".join(spec.get("accessModes") or [])
    lines = fields({"Name": metadata.get("name", ""), "StorageClass": spec.get("storageClassName", "")})
    lines += layout.labels_and_annotations({"metadata": metadata})
    return lines + fields({"Capacity": requests.get("storage", "<default>"), "Access Modes": f"[{modes}]"})


def daemon_set(api: Api, document: Json) -> Lines:
    """Upstream: describeDaemonSet."""
    written = document["spec"]["template"]
    lines = layout.identity(document) + _selector(document)
    lines += fields({"Node-Selector": pairs(written["spec"].get("nodeSelector"))})
    lines += layout.labels_and_annotations(document)
    lines += [f"{title}: {document['status'].get(field, 0)}" for title, field in _DAEMON_COUNTS.items()]
    return lines + _phases(api, document) + template(written)


def job(api: Api, document: Json) -> Lines:
    """Upstream: describeJob."""
    spec, status = document["spec"], document["status"]
    lines = layout.identity(document) + _selector(document) + layout.labels_and_annotations(document)
    lines += layout.controlled_by(document)
    settings = {
        "Parallelism": spec.get("parallelism"),
        "Completions": spec.get("completions", _UNSET),
        "Completion Mode": spec.get("completionMode", "NonIndexed"),
        "Suspend": spec.get("suspend"),
        "Backoff Limit": spec.get("backoffLimit"),
        "Start Time": date(status.get("startTime")),
        "Completed At": date(status.get("completionTime")),
    }
    if "startTime" in status and "completionTime" in status:
        settings["Duration"] = duration(moment(status["completionTime"]) - moment(status["startTime"]))
    counts = {
        f"Active ({status.get('ready', 0)} Ready)": status.get("active", 0),
        "Succeeded": status.get("succeeded", 0),
        "Failed": status.get("failed", 0),
    }
    return lines + fields(settings | {"Pods Statuses": _counted(counts, " / ")}) + template(spec["template"])


def cron_job(api: Api, document: Json) -> Lines:
    """Upstream: describeCronJob."""
    spec = document["spec"]
    job_spec = spec["jobTemplate"]["spec"]
    settings = {
        "Schedule": spec.get("schedule", ""),
        "Concurrency Policy": spec.get("concurrencyPolicy", "Allow"),
        "Suspend": str(spec.get("suspend", False)),
        "Parallelism": job_spec.get("parallelism", _UNSET),
        "Completions": job_spec.get("completions", _UNSET),
    }
    lines = layout.identity(document) + layout.labels_and_annotations(document)
    return lines + fields(settings) + template(job_spec["template"])


def _created(document: Json) -> Lines:
    return fields({"CreationTimestamp": date(document["metadata"]["creationTimestamp"])})


def _selector(document: Json) -> Lines:
    written = document["spec"].get("selector")
    return [] if written is None else fields({"Selector": selector(written)})


def _counted(counts: Json, separator: str) -> str:
    """`2 desired | 1 total`."""
    return separator.join(f"{count} {what}" for what, count in counts.items())


def _phases(api: Api, document: Json) -> Lines:
    metadata = document["metadata"]
    workload = resources.stored(api, document["kind"], metadata["namespace"], metadata["name"])
    phases = Counter("Waiting" if pod.phase == "Pending" else pod.phase for pod in api.owned_by(workload))
    counts = {phase: phases[phase] for phase in ("Running", "Waiting", "Succeeded", "Failed")}
    return fields({"Pods Status": _counted(counts, " / ")})
