"""The state of each node and pod over time."""

from __future__ import annotations

from dataclasses import replace

from k8slab.cluster.api import Api, node_name_of
from k8slab.cluster.controllers.deployment_sets import revision_of
from k8slab.cluster.events import Events
from k8slab.cluster.listing import status
from k8slab.objects.duration import clock
from k8slab.objects.meta import Object, last_known
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.workload import ReplicaSet
from k8slab.support.frozen import frozen
from k8slab.support.results import Result

# The reasons of the events that explain a change of state, and are none themselves.
_MARKED = ("PowerOff", "PowerOn", "Starved", "OOMKilled", "LeaderKilled", "LeaderElection")


@frozen
class Span:
    """A stretch of time in which a node or a pod kept one state and one place."""

    kind: str
    name: str
    node: str
    state: str
    start: float
    end: float
    revision: int = 0  # for a Deployment's pod, the revision in which it was made

    def __deepcopy__(self, _memo: object) -> Span:
        return self  # it never changes


@frozen
class Timeline(Result):
    """Spans as the API server saw them, and the events that it could not see.

    Attributes:
        spans: Each state that a node or a pod has been in, with its `start` and `end`.
        marks: Events such as a power cut or a kill by the kernel.
        now: Where the timeline ends, in seconds.
    """

    spans: tuple[Span, ...]
    marks: Events
    now: float

    def __str__(self) -> str:
        states_by_name: dict[str, list[str]] = {}
        for span in self.spans:
            state = span.state
            if span.start:
                state += f" at {clock(span.start)}"
            states_by_name.setdefault(span.name, []).append(state)
        return "\n".join(f"{name}: {', '.join(states)}" for name, states in states_by_name.items())


def _pod_state(pod: Pod) -> str:
    state = status(pod)
    if state == "Running" and not pod.ready:
        return "Not ready"
    return state


def _node_state(node: Node) -> str:
    if node.conditions.get("Ready") != "True":
        return "NotReady"
    for condition, holds in node.conditions.items():
        if "Pressure" in condition and holds == "True":
            return condition
    return "Ready"


class Recorder:
    """Watches the API server, and starts a new span whenever a state or a place changes."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self._closed: list[Span] = []
        self._open: dict[tuple[str, str], Span] = {}  # by the object's kind and key
        api.watchers.append(self._changed)
        api.pod_watchers.append(self._changed)

    def timeline(self) -> Timeline:
        now = self.api.clock.now
        spans = self._closed + [replace(span, end=now) for span in self._open.values()]
        spans.sort(key=lambda span: (span.kind, span.start, span.name))
        marks = Events(tuple(self.api.events)).only(*_MARKED)
        return Timeline(tuple(spans), marks, now)

    def _changed(self, old: Object | None, new: Object | None) -> None:
        if isinstance(new, Pod):
            self._enter(new, _pod_state(new))
        elif isinstance(new, Node):
            self._enter(new, _node_state(new))
        elif new is None:
            gone = last_known(old, new)
            self._close(self._open.pop((gone.kind, gone.key), None))

    def _enter(self, subject: Object, state: str) -> None:
        identity = (subject.kind, subject.key)
        node = node_name_of(subject)
        last = self._open.get(identity)
        if last is not None and last.node == node and last.state == state:
            return
        self._close(last)
        now = self.api.clock.now
        revision = last.revision if last else self._revision_of(subject)
        self._open[identity] = Span(subject.kind, subject.title, node, state, start=now, end=now, revision=revision)

    def _revision_of(self, subject: Object) -> int:
        owner = subject.owner
        if owner is None or owner.kind != "ReplicaSet":
            return 0
        replica_set = self.api.objects.get(ReplicaSet, f"{subject.namespace}/{owner.name}")
        return revision_of(replica_set) if replica_set else 0

    def _close(self, span: Span | None) -> None:
        """A state that lasted no time is left out."""
        now = self.api.clock.now
        if span is not None and span.start < now:
            self._closed.append(replace(span, end=now))
