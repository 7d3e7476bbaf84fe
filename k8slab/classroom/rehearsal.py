"""Playing a reader's answer on a cluster, and seeing which goals it reaches."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from k8slab.classroom.measures import MEASURES, active_pods
from k8slab.classroom.problem import Goal, Script
from k8slab.cluster.cluster import Cluster
from k8slab.cluster.controllers.kinds import WORKLOAD_KINDS
from k8slab.cluster.events import Event
from k8slab.cluster.loading import load, with_nodes
from k8slab.cluster.names import find
from k8slab.manifests.read import read
from k8slab.objects.meta import Object, last_known
from k8slab.objects.pod import Pod, active
from k8slab.support.errors import InputError, collected

RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
}
# The methods of a cluster that a script may call.
_STEPS = ("run", "set_image", "fail", "recover", "scale", "apply", "delete", "use", "kubectl", "kill_leader")
_MARK = "mark"
_LATER = "later"  # in a history: after so many seconds, take the step that follows
_EVERY = "every:"  # before the name of a measure of a pod or a container: it must hold in each pod of the workload
# A teacher's computer plays whatever students hand in, so a rehearsal is stopped at these limits.
MOST_PODS = 300
_MOST_SECONDS = 3 * 3600


class Runaway(Exception):
    """The answer has made the rehearsal too big. It is no InputError, which kubectl would print and survive."""


class Position(NamedTuple):
    """A moment, as the number of events and of changes in readiness that came before it."""

    events: int
    changes: int


class Rehearsal:
    """A cluster that is watched from the moment at which an answer is given."""

    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self._api = cluster.components.api
        self._deadline = cluster.now + _MOST_SECONDS
        self._changes: list[tuple[Pod, int]] = []  # 1 for a pod that began to serve, and -1 for one that stopped
        self._marks: dict[str, Position] = {}
        self.mark("")
        self._api.pod_watchers.append(self._pod_changed)
        self._api.observers.append(self)

    def mark(self, name: str) -> None:
        self._marks[name] = Position(len(self._api.events), len(self._changes))

    def missed(self, script: Script, goals: Sequence[Goal]) -> list[Goal]:
        """Play the script, and measure each goal at its moment."""
        failed = []
        for step, *arguments in script:
            if step == _MARK:
                self.mark(arguments[0])
                failed += [goal for goal in goals if goal.at == arguments[0] and not self._holds(goal)]
            else:
                _take_step(self.cluster, step, arguments)
        unknown = {name for goal in goals for name in (goal.at, goal.since)} - self._marks.keys()
        assert not unknown, f"the script marks no moment {unknown}"
        failed += [goal for goal in goals if not goal.at and not self._holds(goal)]
        return [goal for goal in goals if goal in failed]

    def _holds(self, goal: Goal) -> bool:
        """A measure's arguments follow its name: `request:cpu`."""
        name, *arguments = goal.measure.removeprefix(_EVERY).split(":")
        over_time = {"new events": self._new_events, "fewest ready": self._fewest_ready}
        if name not in MEASURES | over_time or goal.relation not in RELATIONS:
            raise InputError(f"this k8slab cannot measure {goal.measure!r}")
        try:
            if name in over_time:
                measured = [over_time[name](self._marks[goal.since], goal.subject, *arguments)]
            else:
                measured = [MEASURES[name](self.cluster, subject, *arguments) for subject in self._subjects(goal)]
        except (InputError, KeyError):  # there is nothing to measure, as with a pod that found no node
            return False
        return bool(measured) and all(RELATIONS[goal.relation](value, goal.value) for value in measured)

    def _subjects(self, goal: Goal) -> list[str]:
        if not goal.measure.startswith(_EVERY):
            return [goal.subject]
        workload, slash, container = goal.subject.partition("/")
        return [f"{pod.title}{slash}{container}" for pod in active_pods(self.cluster, workload)]

    # Measures over time

    def _new_events(self, since: Position, name: str, *reasons: str) -> int:
        return sum(event.name.startswith(name) for event in self.cluster.events[since.events :].only(*reasons))

    def _fewest_ready(self, since: Position, name: str, *_: str) -> int:
        workload = find(self._api, name, list(WORKLOAD_KINDS), "workload")

        def is_its(pod: Pod) -> bool:
            return pod.namespace == workload.namespace and workload.selector.matches(pod.labels)

        changes = [change for pod, change in self._changes[since.changes :] if is_its(pod)]
        now = len([pod for pod in self.cluster.pods if is_its(pod) and _serves(pod)])
        return min(accumulate(changes, initial=now - sum(changes)))

    # Watching the cluster

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        if len(self._api.pods) > MOST_PODS:
            raise Runaway(f"That makes more than {MOST_PODS} pods, which is far more than anyone needs here.")
        change = _serves(new) - _serves(old)
        if change:
            self._changes.append((last_known(old, new), change))

    def ticks(self) -> None:
        if self.cluster.now > self._deadline:
            raise Runaway(f"That is still waiting after {_MOST_SECONDS // 3600} hours.")

    def hears(self, event: Event, subject: Object) -> None:
        pass

    def rests(self) -> None:
        pass

    def starts_afresh(self) -> None:
        pass


def _serves(pod: Pod | None) -> bool:
    return pod is not None and active(pod) and pod.ready


def _take_step(cluster: Cluster, step: str, arguments: list[Any]) -> None:
    """A map at the end of the arguments holds the keywords."""
    if step not in _STEPS:
        raise InputError(f"a script cannot {step!r}")
    keywords = {}
    if arguments and isinstance(arguments[-1], dict):
        keywords = arguments.pop()
    method = getattr(cluster, step)
    method(*arguments, **keywords)


def rehearsal_of(context: str, answer: str) -> Rehearsal:
    """The answer is loaded beside the problem's own objects, as if all had been running for some time."""
    rehearsal = Rehearsal(Cluster())
    objects = read(context + "\n", answer + "\n")  # the newlines make sure that neither text is taken for a path
    rehearsal.cluster.components.apply(with_nodes(objects, None), preexisting=True)
    rehearsal.mark("")
    return rehearsal


def paged_cluster(context: str, history: Script) -> Cluster:
    """An incident's cluster at the moment of the page."""
    with collected():  # a warning would name the cause
        cluster = load(context + "\n")
        for number, (step, *arguments) in enumerate(history):
            if step == _LATER:
                delay, *later = arguments
                clock = cluster.components.api.clock
                clock.at(clock.now + delay, (_LATER, number), partial(_take_step_if_possible, cluster, later))
            else:
                _take_step(cluster, step, arguments)
    return cluster


def _take_step_if_possible(cluster: Cluster, step: list[Any]) -> None:
    """By then the reader may have removed what it is about."""
    with suppress(InputError):
        _take_step(cluster, step[0], step[1:])
