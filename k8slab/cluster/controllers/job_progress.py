"""How far a Job has got. Each pod is counted as it ends, so deleting a finished pod does not undo its work."""

from __future__ import annotations

from k8slab.cluster.api import Api
from k8slab.objects.meta import Object, changed
from k8slab.objects.pod import Pod, active
from k8slab.objects.workload import CronJob, Job
from k8slab.support.frozen import frozen_with_keywords

# In seconds.
FIRST_DELAY = 10
LONGEST_DELAY = 600


@frozen_with_keywords
class JobProgress(Object):
    """A Job's status. It is stored beside the Job, so that it outlasts any change to the manifest."""

    active: int = 0
    terminating: int = 0
    restarts: int = 0  # of the containers in its active pods
    succeeded: int = 0
    failed: int = 0
    failures_in_a_row: int = 0
    last_failure: float = 0  # by the clock
    started: float | None = None
    suspended: bool | None = None  # None if it never has been
    verdict: str = ""  # Complete or Failed, as soon as that is certain
    ended: float | None = None  # when its last pod had stopped, too

    @property
    def delay(self) -> int:
        """The wait after the last failure: 10 seconds, doubled for each one before it. Upstream: getRemainingTime."""
        if not self.failures_in_a_row:
            return 0
        doublings = min(self.failures_in_a_row - 1, 10)  # ten are more than enough to reach the longest
        return min(FIRST_DELAY << doublings, LONGEST_DELAY)


def stored_progress(api: Api, job: Job | CronJob) -> JobProgress | None:
    """None until the controller has seen the Job."""
    return api.objects.get(JobProgress, f"{job.namespace}/{_name_for(job)}")


def progress_of(api: Api, job: Job | CronJob) -> JobProgress:
    return stored_progress(api, job) or _at_first_sight(api, job)


def _name_for(job: Job | CronJob) -> str:
    return f"{job.kind}.{job.name}"


def _at_first_sight(api: Api, job: Job | CronJob) -> JobProgress:
    """A Job from a dump has pods already, and its status also counts those that have been deleted."""
    progress = JobProgress(name=_name_for(job), namespace=job.namespace)
    pods = api.owned_by(job)
    for pod in pods:
        progress = with_pod(progress, pod, sign=+1)
    succeeded = sum(pod.phase == "Succeeded" for pod in pods)
    failed = sum(pod.phase == "Failed" for pod in pods)
    if isinstance(job, CronJob):
        return changed(progress, succeeded=succeeded, failed=failed)

    progress = changed(progress, succeeded=max(succeeded, job.succeeded), failed=max(failed, job.failed))
    if job.dumped and not job.suspended:
        progress = changed(progress, started=job.created)
    if job.outcome:
        progress = changed(progress, verdict=job.outcome, ended=_last_exit(pods) or api.time)
    return progress


def _last_exit(pods: list[Pod]) -> float:
    """0 if none of the pods says when it ended."""
    endings = [status.ended for pod in pods for status in pod.container_statuses if status.ended is not None]
    return max((ending.finished or 0 for ending in endings), default=0)


def with_pod(progress: JobProgress, pod: Pod, sign: int) -> JobProgress:
    """Add a pod to the counts of those that have not finished, or with a sign of -1 take it out."""
    if pod.finished:
        return progress
    if not active(pod):
        return changed(progress, terminating=progress.terminating + sign)
    return changed(progress, active=progress.active + sign, restarts=progress.restarts + sign * pod.restarts)


def with_ending(progress: JobProgress, succeeded: bool, now: float) -> JobProgress:
    """An active pod has ended. One that is evicted or deleted has failed. Upstream: isPodFailed."""
    if succeeded:
        return changed(progress, succeeded=progress.succeeded + 1, failures_in_a_row=0)
    in_a_row = progress.failures_in_a_row + 1
    return changed(progress, failed=progress.failed + 1, failures_in_a_row=in_a_row, last_failure=now)
