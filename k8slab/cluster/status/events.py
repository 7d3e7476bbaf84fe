"""The model's events, as Event objects. The model tells more than a real cluster does, and that is left out here."""

from __future__ import annotations

from k8slab.cluster.api import Api
from k8slab.cluster.events import Event
from k8slab.manifests.write import stated
from k8slab.manifests.write_objects import timestamp
from k8slab.objects.meta import Object

_WARNINGS = {
    "BackOff", "BackoffLimitExceeded", "Evicted", "FailedAttachVolume", "FailedCreate", "FailedScheduling",
    "NodeAffinity", "NodePorts", "Preempting", "SMTAlignmentError", "UnexpectedAdmissionError",
}  # fmt: skip
_NORMAL = {
    "Completed", "Killing", "NodeNotReady", "NodeReady", "Preempted", "Pulled", "Resumed", "ScalingReplicaSet",
    "Scheduled", "Started", "SuccessfulCreate", "SuccessfulDelete", "Suspended", "TaintManagerEviction",
}  # fmt: skip
_REAL_REASONS = {"Restarted": "Started", "ThresholdCrossed": "EvictionThresholdMet"}
_REAL_COMPONENTS = {"scheduler": "default-scheduler"}


class StoredEvent(Object):
    """Its fields are all in its `body`."""

    @property
    def kind(self) -> str:
        return "Event"


def _type_of(reason: str) -> str:
    """Empty for an event that only the model has."""
    if reason in _WARNINGS or reason == "EvictionThresholdMet" or reason.startswith("OutOf"):
        return "Warning"
    return "Normal" if reason in _NORMAL else ""


def stored_events(api: Api, about: Object | None = None) -> list[StoredEvent]:
    """Oldest first. Like a real cluster, it counts the repeats of an event, and does not list each."""
    events = api.events
    if about is not None:
        born = (about.created or 0) - api.epoch  # an earlier object may have had its name
        events = [
            event for event in events if (event.kind, event.name) == (about.kind, about.title) and event.time >= born
        ]
    repeats: dict[tuple[str, ...], list[Event]] = {}
    for event in events:
        if _type_of(_REAL_REASONS.get(event.reason, event.reason)):
            repeats.setdefault((event.kind, event.name, event.reason, event.message), []).append(event)
    stored = [_stored(api, number, same) for number, same in enumerate(repeats.values())]
    return sorted(stored, key=lambda event: str(event.body["lastTimestamp"]))


def _stored(api: Api, number: int, repeats: list[Event]) -> StoredEvent:
    first, last = repeats[0], repeats[-1]
    namespace, _, name = first.name.rpartition("/")
    namespace = namespace or "default"
    reason = _REAL_REASONS.get(first.reason, first.reason)
    component = _REAL_COMPONENTS.get(first.component, first.component)
    body = {
        "involvedObject": stated(kind=first.kind, name=name, namespace="" if first.kind == "Node" else namespace),
        "type": _type_of(reason),
        "reason": reason,
        "message": first.message,
        "source": {"component": component},
        "reportingComponent": component,
        "count": len(repeats),
        "firstTimestamp": timestamp(api.epoch + first.time),
        "lastTimestamp": timestamp(api.epoch + last.time),
    }
    return StoredEvent(name=f"{name}.{number:x}", namespace=namespace, created=api.epoch + first.time, body=body)
