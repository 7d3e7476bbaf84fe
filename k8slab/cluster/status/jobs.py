"""The status of a Job or a CronJob."""

from __future__ import annotations

from k8slab.cluster.api import Api
from k8slab.cluster.controllers.job import GAVE_UP
from k8slab.cluster.controllers.job_progress import JobProgress, progress_of
from k8slab.manifests.write import Json
from k8slab.manifests.write_objects import timestamp
from k8slab.objects.pod import active
from k8slab.objects.workload import CronJob, Job

# By the verdict: the condition that comes before it, while pods may still be stopping, and what both of them say.
_VERDICTS = {
    "Complete": ("SuccessCriteriaMet", "CompletionsReached", "Reached expected number of succeeded pods"),
    "Failed": ("FailureTarget", "BackoffLimitExceeded", GAVE_UP),
}


def job_status(api: Api, job: Job | CronJob) -> Json:
    if isinstance(job, CronJob):
        return _cron_job_status(api, job)
    progress = progress_of(api, job)
    counts = {"active": progress.active, "succeeded": progress.succeeded, "failed": progress.failed}
    status: Json = {name: count for name, count in counts.items() if count}
    status["ready"] = sum(pod.ready for pod in api.owned_by(job) if active(pod))
    status["terminating"] = progress.terminating
    if progress.started is not None:
        status["startTime"] = timestamp(progress.started)
    if progress.verdict == "Complete" and progress.ended is not None:
        status["completionTime"] = timestamp(progress.ended)
    conditions = _conditions(progress)
    if conditions:
        status["conditions"] = conditions
    return status


def _conditions(progress: JobProgress) -> list[Json]:
    conditions = []
    if progress.suspended:
        conditions.append(_condition("Suspended", True, "JobSuspended", "Job suspended"))
    elif progress.suspended is not None:
        conditions.append(_condition("Suspended", False, "JobResumed", "Job resumed"))
    if progress.verdict:
        forerunner, reason, message = _VERDICTS[progress.verdict]
        conditions.append(_condition(forerunner, True, reason, message))
        if progress.ended is not None:
            conditions.append(_condition(progress.verdict, True, reason, message))
    return conditions


def _condition(name: str, holds: bool, reason: str, message: str) -> Json:
    return {"type": name, "status": str(holds), "reason": reason, "message": message}


def _cron_job_status(api: Api, cron_job: CronJob) -> Json:
    """Its runs that are under way: Jobs from a dump, or else the one run that it stands for."""
    runs: list[Job | CronJob] = [
        job for job in api.objects.owned_by(cron_job, Job) if not progress_of(api, job).verdict
    ]
    if progress_of(api, cron_job).active:
        runs.append(cron_job)
    if not runs:
        return {}
    return {"active": [{"kind": "Job", "namespace": run.namespace, "name": run.name} for run in runs]}
