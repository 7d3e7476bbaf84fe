"""A workload's status."""

from __future__ import annotations

from k8slab.cluster.api import Api
from k8slab.cluster.controllers import daemon_set as daemons
from k8slab.cluster.controllers import deployment_progress as progress
from k8slab.cluster.controllers.daemon_survey import target
from k8slab.cluster.controllers.deployment import margins
from k8slab.cluster.controllers.deployment_sets import replica_sets
from k8slab.cluster.controllers.notes import RolloutProgress, recall
from k8slab.cluster.controllers.pod_maker import refusal_key
from k8slab.cluster.controllers.revisions import digest_in, history_of, is_up_to_date
from k8slab.cluster.status.jobs import job_status
from k8slab.manifests.write import Json
from k8slab.manifests.write_objects import timestamp
from k8slab.objects.pod import active
from k8slab.objects.workload import CronJob, DaemonSet, Deployment, Job, StatefulSet, Workload

# For each reason of the condition Progressing: its status, and its message.
_PROGRESSING = {
    progress.UPDATED: ("True", "{subject} is progressing."),
    progress.COMPLETE: ("True", "{subject} has successfully progressed."),
    progress.TIMED_OUT: ("False", "{subject} has timed out progressing."),
    progress.PAUSED: ("Unknown", "Deployment is paused"),
    progress.RESUMED: ("Unknown", "Deployment is resumed"),
}


def workload_status(api: Api, workload: Workload) -> Json:
    match workload:
        case Job() | CronJob():
            return job_status(api, workload)
        case Deployment():
            return _deployment_status(api, workload)
        case StatefulSet():
            return _stateful_set_status(api, workload)
        case DaemonSet():
            return _daemon_set_status(api, workload)
    return _replica_set_status(api, workload)


def _unless_zero(**counts: int) -> Json:
    return {field: count for field, count in counts.items() if count > 0}


def _condition(kind: str, status: str, reason: str, message: str) -> Json:
    return {"type": kind, "status": status, "reason": reason, "message": message}


def _replica_set_status(api: Api, replica_set: Workload) -> Json:
    """Upstream: calculateStatus."""
    pods = [pod for pod in api.owned_by(replica_set) if active(pod)]
    ready = sum(pod.ready for pod in pods)
    labelled = sum(replica_set.template.labels.items() <= pod.labels.items() for pod in pods)
    status = _unless_zero(fullyLabeledReplicas=labelled, readyReplicas=ready, availableReplicas=ready)
    failures = _replica_failures(api, replica_set)
    if failures:
        status["conditions"] = failures
    return {"replicas": len(pods), **status}


def _replica_failures(api: Api, replica_set: Workload) -> list[Json]:
    refused = api.refused.get(refusal_key(replica_set))
    if refused is None:
        return []
    message = f'pods "{refused.pod.name}" is forbidden: {refused.message}'
    return [_condition("ReplicaFailure", "True", "FailedCreate", message)]


def _deployment_status(api: Api, deployment: Deployment) -> Json:
    """Upstream: calculateStatus."""
    new, old = replica_sets(api, deployment)
    owned = old if new is None else [new, *old]
    pods = progress.headcount(api, new, old)
    counts = _unless_zero(
        replicas=pods.updated + pods.old,
        updatedReplicas=pods.updated,
        readyReplicas=pods.ready,
        availableReplicas=pods.ready,
        unavailableReplicas=sum(replica_set.replicas for replica_set in owned) - pods.ready,
    )
    failures = [failure for replica_set in owned for failure in _replica_failures(api, replica_set)]
    conditions = [_availability(deployment, pods.ready), *failures[:1], *_progressing(api, deployment)]
    return {**counts, "conditions": conditions}


def _availability(deployment: Deployment, ready: int) -> Json:
    may_be_missing = margins(deployment)[1] if deployment.strategy == "RollingUpdate" else 0
    if ready >= deployment.replicas - may_be_missing:
        return _condition("Available", "True", "MinimumReplicasAvailable", "Deployment has minimum availability.")
    message = "Deployment does not have minimum availability."
    return _condition("Available", "False", "MinimumReplicasUnavailable", message)


def _progressing(api: Api, deployment: Deployment) -> list[Json]:
    noted = recall(api, RolloutProgress, deployment)
    if noted is None:
        return []
    status, wording = _PROGRESSING[noted.reason]
    subject = f'ReplicaSet "{noted.replica_set}"' if noted.replica_set else f'Deployment "{deployment.name}"'
    condition = _condition("Progressing", status, noted.reason, wording.format(subject=subject))
    return [condition | {"lastUpdateTime": timestamp(noted.since)}]


def _stateful_set_status(api: Api, stateful_set: StatefulSet) -> Json:
    """A pod that is stopping still holds its name, and so counts as a replica. Upstream: computeReplicaStatus."""
    history = history_of(api, stateful_set)
    pods = api.owned_by(stateful_set)
    staying = [pod for pod in pods if not pod.terminating]
    ready = sum(pod.ready for pod in staying)
    counts = _unless_zero(
        readyReplicas=ready,
        currentReplicas=sum(digest_in(pod, history) == history.settled.digest for pod in staying),
        updatedReplicas=sum(is_up_to_date(pod, history) for pod in staying),
    )
    return {
        "replicas": len(pods),
        "availableReplicas": ready,
        **counts,
        "currentRevision": f"{stateful_set.name}-{history.settled.digest}",
        "updateRevision": f"{stateful_set.name}-{history.revisions[-1].digest}",
        "collisionCount": 0,
    }


def _daemon_set_status(api: Api, daemon_set: DaemonSet) -> Json:
    """It counts nodes. A pod that is only tied to its node counts as scheduled. Upstream: updateDaemonSetStatus."""
    history = history_of(api, daemon_set)
    wanted = {node.name for node in daemons.suitable_nodes(api, daemon_set)}
    pod_on = {target(pod): pod for pod in api.owned_by(daemon_set)}
    placed = [pod for name, pod in pod_on.items() if name in wanted]
    ready = sum(pod.ready and active(pod) for pod in placed)
    counts = _unless_zero(
        updatedNumberScheduled=sum(is_up_to_date(pod, history) for pod in placed),
        numberAvailable=ready,
        numberUnavailable=len(wanted) - ready,
    )
    return {
        "desiredNumberScheduled": len(wanted),
        "currentNumberScheduled": len(placed),
        "numberMisscheduled": len(pod_on) - len(placed),
        "numberReady": ready,
        **counts,
    }
