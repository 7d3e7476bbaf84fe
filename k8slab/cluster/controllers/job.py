"""The pods of a Job, or of one run of a CronJob. The model's programs never finish by themselves."""

from __future__ import annotations

from k8slab.cluster.api import Api
from k8slab.cluster.controllers.pod_maker import make_pods
from k8slab.objects.workload import CronJob, Job, Workload

BACKOFF_LIMIT = 6


def reconcile(api: Api, job: Workload) -> None:
    if isinstance(job, CronJob) and (job.dumped or api.objects.owned_by(job, Job)):
        return  # its runs are in the input, as Jobs
    pods = api.owned_by(job)
    if sum(pod.phase == "Failed" for pod in pods) <= BACKOFF_LIMIT:
        make_pods(api, job, [{}] * (job.replicas - sum(pod.phase != "Failed" and not pod.terminating for pod in pods)))
