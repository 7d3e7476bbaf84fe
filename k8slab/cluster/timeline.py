"""The state of each node and pod over time."""

from __future__ import annotations

from dataclasses import dataclass, replace

from k8slab.cluster.api import Api
from k8slab.cluster.events import Events
from k8slab.cluster.listing import status
from k8slab.objects.duration import clock
from k8slab.objects.meta import Object
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.support.results import Result


@dataclass(frozen=True)
class Span:
    kind: str
    name: str
    node: str
    state: str
    start: float
    end: float


@dataclass(frozen=True)
class Timeline(Result):
    """Spans as the API server saw them, and the events that it could not see."""

    spans: tuple[Span, ...]
    marks: Events
    now: float

    def __str__(self) -> str:
        states: dict[str, list[str]] = {}
        for span in self.spans:
            states.setdefault(span.name, []).append(span.state + f" at {clock(span.start)}" * bool(span.start))
        return "\n".join(f"{name}: {', '.join(each)}" for name, each in states.items())


def _state(found: Object) -> str:
    if isinstance(found, Pod):
        return "Not ready" if status(found) == "Running" and not found.ready else status(found)
    assert isinstance(found, Node)
    if found.conditions.get("Ready") != "True":
        return "NotReady"
    return next((kind for kind, value in found.conditions.items() if value == "True" and "Pressure" in kind), "Ready")


class Recorder:
    def __init__(self, api: Api) -> None:
        self.api = api
        self._closed: list[Span] = []
        self._open: dict[tuple[str, str], Span] = {}
        api.watchers.append(self._changed)
        api.pod_watchers.append(self._changed)

    def _changed(self, old: Object | None, new: Object | None) -> None:
        if not isinstance(found := new or old, Pod | Node):
            return
        key, now = (found.kind, found.key), self.api.clock.now
        node, state = found.node_name if isinstance(found, Pod) else found.name, new and _state(new)
        if (last := self._open.get(key)) and (last.node, last.state) == (node, state):
            return
        if last and last.start < now:
            self._closed.append(replace(last, end=now))
        if state:
            self._open[key] = Span(found.kind, found.title, node, state, now, now)
        else:
            self._open.pop(key, None)

    def timeline(self) -> Timeline:
        now = self.api.clock.now
        spans = [*self._closed, *(replace(span, end=now) for span in self._open.values())]
        reasons = ("PowerOff", "PowerOn", "Starved", "OOMKilled", "LeaderKilled", "LeaderElection")
        marks = Events(tuple(self.api.events)).only(*reasons)
        return Timeline(tuple(sorted(spans, key=lambda span: (span.kind, span.start, span.name))), marks, now)
