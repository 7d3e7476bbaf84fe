"""The pods of a Job, or of one run of a CronJob. The model's programs never finish by themselves."""

from __future__ import annotations

from k8slab.cluster.api import Api
from k8slab.cluster.controllers.pod_maker import make_copies
from k8slab.objects.workload import CronJob, Job, Workload

BACKOFF_LIMIT = 6  # a Job gives up after more failures than this


def reconcile(api: Api, job: Workload) -> None:
    """Unless too many pods have failed, make those that are missing. Upstream: manageJob."""
    if isinstance(job, CronJob) and (job.dumped or api.objects.owned_by(job, Job)):
        return  # its runs are in the input, as Jobs

    pods = api.owned_by(job)
    failed = [pod for pod in pods if pod.phase == "Failed"]
    if len(failed) > BACKOFF_LIMIT:
        return
    # A pod that has succeeded keeps its place, since its work is done.
    counted = [pod for pod in pods if pod.phase != "Failed" and not pod.terminating]
    missing = max(job.replicas - len(counted), 0)
    make_copies(api, job, missing)
