"""The pods of a Job, or of one run of a CronJob. A pod ends by itself only if it has a `k8slab/runtime`."""

from __future__ import annotations

from functools import partial

from k8slab.cluster.api import Api
from k8slab.cluster.clock import Lane
from k8slab.cluster.controllers.job_progress import JobProgress, progress_of, stored_progress, with_ending, with_pod
from k8slab.cluster.controllers.pod_maker import component, make_pods, refusal_key, remove_pod
from k8slab.objects.meta import Object, changed, last_known
from k8slab.objects.pod import Pod, active
from k8slab.objects.workload import CronJob, Job

GAVE_UP = "Job has reached the specified backoff limit"

_UID_LABEL = "batch.kubernetes.io/controller-uid"
_KINDS: dict[str, type[Job | CronJob]] = {"Job": Job, "CronJob": CronJob}


def reconcile(api: Api, workload: Job | CronJob) -> None:
    """Decide whether the Job is over, and if it is not, run the right number of pods. Upstream: syncJob.

    The steps read the progress afresh, since it changes with each pod that they make or delete.
    """
    if isinstance(workload, CronJob) and (workload.dumped or api.objects.owned_by(workload, Job)):
        return  # its runs are in the input, as Jobs
    if isinstance(workload, CronJob) and not workload.replicas:
        return  # suspending it does not stop a run that has begun
    api.objects.put(progress_of(api, workload))

    job = workload if isinstance(workload, Job) else _one_run_of(workload)
    if not progress_of(api, workload).verdict:
        _judge(api, workload, job)
    if progress_of(api, workload).verdict:
        _wind_up(api, workload)
    else:
        _manage_pods(api, workload, job)
        _note_suspension(api, workload, job.suspended)


def _one_run_of(cron_job: CronJob) -> Job:
    """The model takes a run to be over when each of the pods that it starts with has succeeded."""
    return Job(template=cron_job.template, parallelism=cron_job.replicas, completions=cron_job.replicas)


def _judge(api: Api, workload: Job | CronJob, job: Job) -> None:
    progress = progress_of(api, workload)
    needed = 1 if job.completions is None else job.completions
    if progress.failed > job.backoff_limit or _restarts_too_often(job, progress):
        api.objects.put(changed(progress, verdict="Failed"))
        for pod in _active_pods(api, workload):
            remove_pod(api, workload, pod)
    elif progress.succeeded >= needed and not progress.active:
        api.objects.put(changed(progress, verdict="Complete"))


def _restarts_too_often(job: Job, progress: JobProgress) -> bool:
    """With OnFailure the kubelet retries, and no pod ever fails. Upstream: pastBackoffLimitOnFailure."""
    return job.template.restart_policy == "OnFailure" and progress.restarts >= max(job.backoff_limit, 1)


def _wind_up(api: Api, workload: Job | CronJob) -> None:
    """A Job is over only once all of its pods have stopped. Upstream: enactJobFinished."""
    api.refused.pop(refusal_key(workload), None)
    api.clock.cancel(_retry_key(workload))
    progress = progress_of(api, workload)
    if progress.ended is not None or progress.terminating:
        return
    api.objects.put(changed(progress, ended=api.time))
    if progress.verdict == "Complete":
        api.say(component(workload), "Completed", workload, "Job completed")
    else:
        api.say(component(workload), "BackoffLimitExceeded", workload, GAVE_UP)


def _wanted(job: Job, progress: JobProgress) -> int:
    """How many pods should be active."""
    if job.suspended:
        return 0
    if job.completions is not None:
        return max(min(job.parallelism, job.completions - progress.succeeded), 0)
    if progress.succeeded:
        return progress.active  # the queue is empty: the others may finish, and none is added
    return job.parallelism


def _manage_pods(api: Api, workload: Job | CronJob, job: Job) -> None:
    """Upstream: manageJob."""
    progress = progress_of(api, workload)
    missing = _wanted(job, progress) - progress.active
    if missing < 0:
        _remove_spare_pods(api, workload, -missing)

    retry_time = progress.last_failure + progress.delay
    if missing > 0 and api.clock.now < retry_time:
        api.clock.at(retry_time, _retry_key(workload), partial(_look_again, api, workload), Lane.CONTROLLER)
    else:
        make_pods(api, workload, [{} for _ in range(missing)])


def _remove_spare_pods(api: Api, workload: Job | CronJob, count: int) -> None:
    """Those that have got least far go first. They are no failures, since the Job itself removes them."""
    before = progress_of(api, workload)
    newest_first = reversed(_active_pods(api, workload))
    pods = sorted(newest_first, key=lambda pod: (bool(pod.node_name), pod.phase == "Running", pod.ready))
    for pod in pods[:count]:
        remove_pod(api, workload, pod)
    after = progress_of(api, workload)
    api.objects.put(changed(before, active=after.active, terminating=after.terminating, restarts=after.restarts))


def _active_pods(api: Api, workload: Job | CronJob) -> list[Pod]:
    return [pod for pod in api.owned_by(workload) if active(pod)]


def with_generated_labels(job: Job) -> Job:
    """The API server adds these, each under an older name and a newer one. Upstream: generateSelector."""
    labels = dict(job.template.labels)
    for prefix in ("batch.kubernetes.io/", ""):
        labels.setdefault(f"{prefix}controller-uid", job.uid)
        labels.setdefault(f"{prefix}job-name", job.name)
    spec = {"selector": {"matchLabels": {_UID_LABEL: labels[_UID_LABEL]}}, **job.body.get("spec", {})}
    template = changed(job.template, labels=labels)
    return changed(job, template=template, labels=job.labels or labels, body={**job.body, "spec": spec})


def _note_suspension(api: Api, workload: Job | CronJob, suspended: bool) -> None:
    """A Job's start time is set when it first runs, and again whenever it is resumed."""
    progress = progress_of(api, workload)
    if suspended and not progress.suspended:
        api.objects.put(changed(progress, suspended=True))
        api.say(component(workload), "Suspended", workload, "Job suspended")
    elif progress.suspended and not suspended:
        api.objects.put(changed(progress, suspended=False, started=api.time))
        api.say(component(workload), "Resumed", workload, "Job resumed")
    elif progress.started is None and not suspended:
        api.objects.put(changed(progress, started=api.time))


def _retry_key(workload: Job | CronJob) -> tuple[str, str, str]:
    return "retry", workload.kind, workload.key


def _look_again(api: Api, workload: Job | CronJob) -> None:
    current = api.objects.get(type(workload), workload.key)
    if current is not None:
        reconcile(api, current)


class JobTracker:
    """Keeps each Job's progress up to date as its pods change. Upstream: trackJobStatusAndRemoveFinalizers."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self.backs_off = True  # False for a question about where pods end up, in which no time passes
        api.pod_watchers.append(self._pod_changed)
        api.watchers.append(self._changed)

    def _changed(self, old: Object | None, new: Object | None) -> None:
        if new is None and isinstance(old, Job | CronJob):
            self.api.clock.cancel(_retry_key(old))
            progress = stored_progress(self.api, old)
            if progress is not None:
                self.api.objects.drop(progress)

    def _job_of(self, pod: Pod | None) -> Job | CronJob | None:
        if pod is None or pod.owner is None or pod.owner.kind not in _KINDS:
            return None
        job: Job | CronJob | None = self.api.objects.get(_KINDS[pod.owner.kind], f"{pod.namespace}/{pod.owner.name}")
        return job

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        old_job, new_job = self._job_of(old), self._job_of(new)
        job = old_job or new_job
        progress = None if job is None else stored_progress(self.api, job)
        if job is None or progress is None:
            return
        restarts_before = progress.restarts
        if old is not None and old_job is job:
            progress = with_pod(progress, old, sign=-1)
            if active(old) and (new is None or not active(new)):
                progress = with_ending(progress, last_known(old, new).phase == "Succeeded", self.api.clock.now)
        if new is not None and new_job is job:
            progress = with_pod(progress, new, sign=+1)
        if not self.backs_off:
            progress = changed(progress, failures_in_a_row=0)
        self.api.objects.put(progress)

        if progress.restarts > restarts_before:  # no other controller is woken by a restart
            self.api.clock.soon(Lane.CONTROLLER, _retry_key(job), partial(_look_again, self.api, job))
