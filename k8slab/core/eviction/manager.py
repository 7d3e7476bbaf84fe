"""One round of the kubelet's eviction loop. Its timings follow upstream's source; no recording shows them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from k8slab.core.eviction.ranking import rank
from k8slab.core.eviction.signals import CONDITION_OF, Reading, readings, resource_of
from k8slab.core.eviction.storage_limits import over_storage_limit
from k8slab.objects.node_usage import NodeUsage
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import ZERO, spell

INTERVAL = 10  # seconds between rounds
Key = tuple[str, bool]


@dataclass(frozen=True)
class Pressure:
    """What the kubelet remembers from round to round."""

    since: Mapping[Key, float] = field(default_factory=dict)  # when each crossed threshold was first seen so
    due: frozenset[Key] = frozenset()  # crossed for longer than their grace period
    conditions: Mapping[str, float] = field(default_factory=dict)  # when each was last seen


def observe(before: Pressure, found: list[Reading], now: float, transition_period: float) -> Pressure:
    """A condition is raised at once, and outlasts its cause by the transition period. Upstream: synchronize."""
    crossed = [r for r in found if r.crossed or (r.key in before.due and not r.recovered)]
    since = {r.key: before.since.get(r.key, now) for r in crossed}
    due = frozenset(r.key for r in crossed if now - since[r.key] >= r.grace)
    seen = {**before.conditions, **{CONDITION_OF[r.signal]: now for r in crossed}}
    return Pressure(since, due, {name: last for name, last in seen.items() if now - last < transition_period})


@dataclass(frozen=True)
class Victim:
    pod: Pod
    grace: int  # seconds from SIGTERM to SIGKILL
    message: str


@dataclass(frozen=True)
class Action:
    cause: Reading | None = None
    collects_garbage: bool = False
    victims: tuple[Victim, ...] = ()


def act(load: NodeUsage, due: list[Reading]) -> Action:
    """Pods over their own storage limit go first. Then garbage is collected. Only then does one pod go."""
    release, evictable = load.host.release, [pod for pod in load.pods if not pod.critical]
    if over := [(pod, why) for pod in evictable if (why := over_storage_limit(pod, load))]:
        return Action(victims=tuple(Victim(pod, release.hard_eviction_grace, why) for pod, why in over))
    if not due:
        return Action()
    cause = due[0]
    collects = bool(load.garbage) and _frees_garbage(cause.signal, load)
    if collects and all(reading.recovered for reading in readings(replace(load, garbage=0))):
        return Action(cause, collects)
    first = [place.pod for place in rank(load, cause.signal) if not place.pod.critical][:1]
    return Action(cause, collects, tuple(Victim(p, grace(p, cause, load), _message(p, cause, load)) for p in first))


def grace(pod: Pod, cause: Reading, load: NodeUsage) -> int:
    """A hard threshold gives next to no time. After a soft one, evictionMaxPodGracePeriod decides."""
    release, most = load.host.release, load.host.config.max_pod_grace
    if cause.hard:
        return release.hard_eviction_grace
    if most < 0:
        return pod.grace_seconds
    return max(min(most, pod.grace_seconds) if release.soft_grace_is_a_cap else most, release.hard_eviction_grace)


def _frees_garbage(signal: str, load: NodeUsage) -> bool:
    return signal.startswith("imagefs") or (signal.startswith("nodefs") and not load.host.node.machine.imagefs)


def _message(pod: Pod, cause: Reading, load: NodeUsage) -> str:
    wording, resource = load.host.release.wording, resource_of(cause.signal)
    level = cause.level.quantity or cause.threshold
    text = wording["low"].format(resource=resource, threshold=level, left=spell(resource, cause.available))
    for container in pod.running_containers if resource in ("memory", "ephemeral-storage") else ():
        if usage := load.metrics[pod.key].containers.get(container.name):
            used = usage.working_set if resource == "memory" else usage.disk + usage.logs
            if used > (request := container.requests.get(resource, ZERO)).value:
                spelt = spell(resource, used)
                text += wording["over"].format(name=container.name, used=spelt, request=request, resource=resource)
    return text
