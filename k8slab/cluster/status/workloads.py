"""A workload's status."""

from __future__ import annotations

from k8slab.cluster.api import Api, active
from k8slab.cluster.controllers.deployment import replica_sets
from k8slab.cluster.names import pods_of
from k8slab.cluster.status.jobs import job_status
from k8slab.manifests.write import Json
from k8slab.objects.workload import CronJob, Deployment, Job, Workload


def workload_status(api: Api, workload: Workload) -> Json:
    if isinstance(workload, Job | CronJob):
        return job_status(api, workload)
    pods = [pod for pod in pods_of(api, workload) if active(pod)]
    ready = sum(pod.ready for pod in pods)
    status = {"replicas": len(pods), "readyReplicas": ready, "availableReplicas": ready}
    if isinstance(workload, Deployment):
        new, _ = replica_sets(api, workload)
        status["updatedReplicas"] = len([pod for pod in api.owned_by(new) if active(pod)]) if new else 0
    return status
