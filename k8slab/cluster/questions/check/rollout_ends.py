"""Where each workload of a change stands, once its rollout has been played."""

from __future__ import annotations

from enum import StrEnum

from k8slab.cluster.api import Api
from k8slab.cluster.controllers.daemon_set import suitable_nodes
from k8slab.cluster.controllers.deployment_sets import replica_sets
from k8slab.cluster.controllers.revisions import history_of, is_up_to_date
from k8slab.cluster.questions.check.playing import Plight, Trouble
from k8slab.objects.pod import Pod, active
from k8slab.objects.workload import CronJob, DaemonSet, Deployment, Job, StatefulSet, Workload
from k8slab.support.frozen import frozen
from k8slab.support.results import counted


class Ending(StrEnum):
    UNCHANGED = "unchanged"
    FINISHES = "finishes"
    HELD = "held"  # on purpose: it is paused, has a partition, or updates only on deletion
    STALLS = "stalls"
    REFUSED = "refused"  # the manifest itself


@frozen
class Rollout:
    """What a change does to one workload.

    Attributes:
        workload: The workload.
        ending: unchanged, finishes, held, stalls or refused.
        wanted: How many pods it should have.
        ready: How many pods of the new template are ready at the end.
        waiting: How many of the new template are not.
        old: How many of an earlier template are left.
        cause: What stalls it or holds it, or else nothing.
    """

    workload: Workload
    ending: Ending
    wanted: int = 0
    ready: int = 0
    waiting: int = 0
    old: int = 0
    cause: str = ""

    @property
    def name(self) -> str:
        return f"{self.workload.kind} {self.workload.title}"

    @property
    def detail(self) -> str:
        """Where it stands at the end, in words."""
        if self.ending is Ending.REFUSED:
            return "the cluster keeps what it has"
        standing = f"{self.ready} of {counted(self.wanted, 'pod')} up to date and ready"
        if self.old:
            standing += f", {counted(self.old, 'old pod')} left"
        return f"{standing}; {self.cause}" if self.cause else standing


def outdated(api: Api, workload: Workload, pods: list[Pod]) -> list[Pod]:
    """Those that a rollout has to replace. The other kinds of workload replace none."""
    if isinstance(workload, Deployment):
        new, _old = replica_sets(api, workload)
        return [pod for pod in pods if new is None or pod.owner is None or pod.owner.name != new.name]
    if isinstance(workload, StatefulSet | DaemonSet):
        history = history_of(api, workload)
        return [pod for pod in pods if not is_up_to_date(pod, history)]
    return []


def wanted_by(api: Api, workload: Workload, pods: list[Pod]) -> int:
    if isinstance(workload, DaemonSet):
        return len(suitable_nodes(api, workload))
    if isinstance(workload, Job | CronJob):
        return len(pods)  # it starts all that it wants at once, unless one is refused
    return workload.replicas


def rollout_of(api: Api, workload: Workload, all_pods: list[Pod], troubles: list[Trouble], changed: bool) -> Rollout:
    """`troubles` are those of this workload for which the change is to blame."""
    pods = [pod for pod in all_pods if active(pod)]
    old = outdated(api, workload, pods)
    old_keys = {pod.key for pod in old}
    new = [pod for pod in pods if pod.key not in old_keys]
    ready = sum(pod.ready for pod in new)
    wanted = wanted_by(api, workload, pods)
    obstacles = [trouble for trouble in troubles if trouble.plight is not Plight.PREEMPTED]
    if obstacles and isinstance(workload, Job | CronJob):
        wanted = max(wanted, workload.replicas)

    hold = _hold_on(workload) if old or len(pods) < wanted else ""
    if not changed:
        ending, cause = Ending.UNCHANGED, ""
    elif obstacles:
        ending, cause = Ending.STALLS, _in_brief(obstacles)
    elif hold and (len(pods) >= wanted or isinstance(workload, Deployment)):
        ending, cause = Ending.HELD, hold
    elif old or len(new) != wanted or any(not pod.ready and not pod.dumped for pod in new):
        ending, cause = Ending.STALLS, _awaited(all_pods)
    else:
        ending, cause = Ending.FINISHES, ""
    return Rollout(workload, ending, wanted, ready, len(new) - ready, len(old), cause)


def _hold_on(workload: Workload) -> str:
    if isinstance(workload, Deployment) and workload.paused:
        return "it is paused, so its new template is not tried"
    if isinstance(workload, StatefulSet | DaemonSet) and workload.strategy == "OnDelete":
        return "with OnDelete, a pod gets the new template only when it is deleted"
    if isinstance(workload, StatefulSet) and workload.partition:
        return f"its partition keeps the first {counted(workload.partition, 'pod')} back"
    return ""


def _in_brief(obstacles: list[Trouble]) -> str:
    plight = obstacles[0].plight
    if plight is Plight.REFUSED:
        return "its next pod is refused"
    number = sum(trouble.plight is plight for trouble in obstacles)
    return f"{counted(number, 'pod')} {plight}"


def _awaited(pods: list[Pod]) -> str:
    """With no pod Pending or refused, a controller can only be waiting for one to stop or to become ready."""
    for pod in pods:
        if pod.terminating:
            return f"it waits for {pod.name} to stop, on {pod.node_name}"
    for pod in pods:
        if active(pod) and not pod.ready:
            return f"it waits for {pod.name}, which is not ready"
    return "its controller can take no further step"
