"""Letting time pass on a trial until its rollouts have ended or stalled, and noting the trouble on the way."""

from __future__ import annotations

from enum import StrEnum

from k8slab.cluster.components import Components
from k8slab.cluster.taking_over import Identity, topmost_owner
from k8slab.manifests.behaviour import delay
from k8slab.objects.meta import Object
from k8slab.objects.pod import Pod, active
from k8slab.support.frozen import frozen

_PATIENCE = 24 * 3600  # seconds of the virtual clock in which none of the first pods has left
_PREEMPTIONS = ("Preempted", "Preempting")  # the reasons of the scheduler's event, and of a kubelet's


class Plight(StrEnum):
    PENDING = "Pending"
    REFUSED = "refused"
    PREEMPTED = "preempted"
    CANNOT_START = "cannot start"


@frozen
class Trouble:
    """What is wrong with one pod.

    Attributes:
        pod: The pod. Where the API server refuses a whole manifest, the object that it describes.
        plight: Pending, refused, preempted or cannot start.
        message: Why, in the words of the component that decided.
        owner: The kind and the key of its workload, or its own if it has none.
    """

    pod: Object
    plight: Plight
    message: str
    owner: Identity

    @property
    def workload(self) -> str:
        """Such as `Deployment shop/web`."""
        kind, key = self.owner
        return f"{kind} {key.removeprefix('default/')}"


class Play:
    """Watches one trial, from before a change is applied."""

    def __init__(self, trial: Components) -> None:
        self.trial = trial
        self.passing: dict[Identity, Trouble] = {}  # the first trouble of each workload, though it may be over
        api = trial.api
        self._events_before = len(api.events)
        self._first_pods = {pod.uid for pod in api.pods.values()}
        self._deadline = api.clock.now + _PATIENCE
        self._changing = {key: pod for key, pod in api.pods.items() if self._is_changing(pod)}
        self._ended: dict[str, Pod] = {}  # by title, as it was before
        self._turned_away: dict[Identity, Trouble] = {}  # by a kubelet
        trial.job_tracker.backs_off = False
        api.pod_watchers.append(self._pod_changed)

    def to_the_end(self) -> None:
        """Time passes only while a pod is stopping or starting, since no controller waits for anything else."""
        clock = self.trial.api.clock
        self.trial.settle()
        while self._is_under_way() and clock.now < self._deadline:
            for trouble in self._waiting():
                self.passing.setdefault(trouble.owner, trouble)
            self.trial.run_until(min(clock.next_time(), self._deadline))

    def troubles(self) -> list[Trouble]:
        """What is wrong now, and what has happened that cannot be undone."""
        preempted = {}
        for event in self.trial.api.events[self._events_before :]:
            if event.reason in _PREEMPTIONS and event.name in self._ended:
                preempted[event.name] = self._trouble(self._ended[event.name], Plight.PREEMPTED, event.message)
        return [*self._waiting(), *self._turned_away.values(), *preempted.values()]

    def _waiting(self) -> list[Trouble]:
        api = self.trial.api
        troubles = [self._trouble(pod, Plight.PENDING, _why_pending(pod)) for pod in api.on_node("") if active(pod)]
        for refused in api.refused.values():
            troubles.append(self._trouble(refused.pod, Plight.REFUSED, refused.message))
        for key, obstacle in self.trial.attachments.obstacles.items():
            troubles.append(
                self._trouble(api.pods[key], Plight.CANNOT_START, obstacle.removeprefix("cannot start, as "))
            )
        for pod in self._changing.values():
            kubelet = self.trial.kubelets.of(pod)
            if not pod.terminating and (kubelet is None or not kubelet.alive):
                troubles.append(self._trouble(pod, Plight.CANNOT_START, f"no kubelet answers on {pod.node_name}"))
        return troubles

    def _trouble(self, pod: Pod, plight: Plight, message: str) -> Trouble:
        return Trouble(pod, plight, message, topmost_owner(self.trial.api, pod))

    def _is_under_way(self) -> bool:
        clock = self.trial.api.clock
        for pod in self._changing.values():
            is_stopping = clock.due(("stop", pod.uid)) is not None
            is_warming_up = pod.phase == "Running" and not pod.restarts and bool(delay(pod, "startup"))
            if is_stopping or (is_warming_up and not pod.terminating):
                return True
        return False

    @staticmethod
    def _is_changing(pod: Pod) -> bool:
        """A pod that a dump shows as not ready is taken to stay so."""
        is_starting = bool(pod.node_name) and not (pod.ready or pod.finished or pod.dumped)
        return pod.terminating or is_starting

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        if old is not None:
            self._changing.pop(old.key, None)
        if new is not None and self._is_changing(new):
            self._changing[new.key] = new
        if old is None:
            return

        if active(old) and (new is None or not active(new)):
            self._ended[old.title] = old
        if new is None and old.uid in self._first_pods:
            self._deadline = self.trial.api.clock.now + _PATIENCE
        if new is not None and new.phase == "Failed" and old.phase == "Pending" and not old.dumped:
            trouble = self._trouble(new, Plight.REFUSED, f"The kubelet of {new.node_name} says: {new.message}")
            self._turned_away[trouble.owner] = trouble


def _why_pending(pod: Pod) -> str:
    """The model's scheduler may not have tried a pod that the real one could not place."""
    if pod.message or pod.failed_attempt is None:
        return pod.message
    return pod.failed_attempt.message
