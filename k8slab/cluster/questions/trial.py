"""A what-if question is answered by doing the thing, on a copy of the cluster."""

from __future__ import annotations

from k8slab.cluster.api import Api
from k8slab.cluster.components import Components
from k8slab.cluster.controllers.workloads import owner_of
from k8slab.cluster.copying import copy_of
from k8slab.cluster.questions.stand_ins import add_stand_ins
from k8slab.objects.pod import Pod, active
from k8slab.objects.workload import Deployment, Workload
from k8slab.support.errors import warning_once

# Work is counted in pods that are copied.
_PATIENCE = 24_000  # for the trials of one survey: some seconds
_PLACING = 10  # for placing and starting one pod


class Allowance:
    """Bounds the trials of a survey of the whole cluster. Each takes longer, the bigger the cluster is."""

    def __init__(self, components: Components, most_questions: int) -> None:
        self._size = len(components.api.pods) + len(components.kubelets.by_name)
        self._questions_left = most_questions
        self._work_left = _PATIENCE

    @property
    def is_left(self) -> bool:
        return self._questions_left > 0 and self._work_left >= self._size

    def spend(self, trials: int = 1, placing: int = 0) -> bool:
        """Whether a question may be asked that makes so many copies of the cluster, and places so many pods."""
        work = trials * self._size + placing * _PLACING
        if not self.is_left or work > self._work_left:
            return False
        self._questions_left -= 1
        self._work_left -= work
        return True


def trial_copy(components: Components) -> Components:
    """A copy in which every pod that has a controller is replaced when it goes."""
    trial = copy_of(components)
    with warning_once():
        add_stand_ins(trial.api)
        for pod in trial.api.pods.values():
            if pod.node_name and active(pod):
                stand_in_for_scheduler(trial, pod)
    trial.settle()
    return trial


def stand_in_for_scheduler(trial: Components, pod: Pod) -> None:
    """If the pod names a scheduler that is not modelled, the default one places the pods that name it."""
    trial.scheduler.profiles[pod.scheduler_name] = trial.scheduler.profile_for(pod)


def top_workload(api: Api, pod: Pod) -> Workload | None:
    """The pod's controller, or the Deployment that speaks for it."""
    controller = owner_of(api, pod)
    above = None if controller is None else owner_of(api, controller)
    return above if isinstance(above, Deployment) else controller
