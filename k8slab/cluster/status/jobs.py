"""The status of a Job or a CronJob."""

from __future__ import annotations

from k8slab.cluster.api import Api, active
from k8slab.manifests.write import Json
from k8slab.objects.workload import CronJob, Job


def job_status(api: Api, job: Job | CronJob) -> Json:
    pods = [pod for pod in api.owned_by(job) if active(pod)]
    return {"active": len(pods)}
