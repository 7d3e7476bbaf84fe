"""The containers of one pod on one node: which of them run, and what they use."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from k8slab.core.qos.requests import pod_requests
from k8slab.manifests.usage import stated_usage
from k8slab.objects.pod import Container, ContainerExit, Pod
from k8slab.objects.quantity import ZERO, amounts
from k8slab.objects.usage import PodMetrics, Usage

_WHOLE_POD = ""  # in place of a container's name, where only the pod's total was measured


def grown(usage: Usage, seconds: float) -> Usage:
    """The usage after it has leaked for so long."""
    if not usage.leak:
        return usage
    return replace(usage, memory=usage.memory + int(usage.leak * seconds))


@dataclass
class ContainerRun:
    usage: Usage  # at `since`; a leak adds to it from then on
    since: float = 0
    started: float = 0
    running: bool = True
    finished: bool = False  # it will not run again
    restarts: int = 0
    crashes: int = 0  # in a row
    last_exit: ContainerExit | None = None  # of the last run that ended
    exit_before: ContainerExit | None = None  # of the one before that
    guess: Usage | None = None  # what its requests suggest; `usage` is this very object until anything better is known

    @property
    def exit_code(self) -> int | None:
        return None if self.last_exit is None else self.last_exit.code

    def usage_at(self, now: float) -> Usage:
        return grown(self.usage, now - self.since)

    def start(self, now: float) -> None:
        """A new process has leaked nothing yet."""
        self.running = True
        self.started = now
        self.since = now

    def end(self, ending: ContainerExit) -> None:
        self.running = False
        self.exit_before = self.last_exit
        self.last_exit = ending


class PodRun:
    """A container uses what was measured; or else what its pod's annotations say; or else what it requests."""

    def __init__(self, pod: Pod, measured: PodMetrics | None, now: float) -> None:
        self.pod = pod
        self.containers: dict[str, ContainerRun] = {}
        for container in pod.running_containers:
            guess = _as_requested(container, pod)
            self.containers[container.name] = ContainerRun(guess, since=now, started=now, guess=guess)
        for status in pod.container_statuses:  # a pod from a dump brings a past of its own
            if status.name in self.containers:
                self.containers[status.name].restarts = status.restarts
                self.containers[status.name].last_exit = status.previous
        self.volumes: dict[str, int] = {}  # bytes in each emptyDir
        self.unlisted: dict[str, Usage] = {}  # measured, but not among the pod's containers
        self.assumed = True  # nothing but the requests is known
        self.awaits_volume = False  # it holds its room, but no container has started
        self.stopping = False
        for metrics in (stated_usage(pod), measured):
            if metrics is not None:
                self.measure(metrics, now)

    @property
    def all_running(self) -> bool:
        return all(state.running for state in self.containers.values())

    @property
    def awaits_restart(self) -> bool:
        return any(not state.running and not state.finished for state in self.containers.values())

    @property
    def restarts(self) -> int:
        return sum(state.restarts for state in self.containers.values())

    @property
    def exit_codes(self) -> list[int | None]:
        """One for each app container, since sidecars do not decide the phase. None if it has not finished."""
        states = [self.containers[container.name] for container in self.pod.containers]
        return [state.exit_code if state.finished else None for state in states]

    def measure(self, metrics: PodMetrics, now: float) -> None:
        """Take these figures as what the pod uses from this moment."""
        self.assumed = False
        self.volumes.update(metrics.volumes)

        figures = metrics.containers
        if _WHOLE_POD in figures:
            figures = _split_as_requested(figures[_WHOLE_POD], self.pod)
        elif figures and figures.keys().isdisjoint(self.containers):
            # The figures go by other names. They stand for the whole pod, so the requests must not count as well.
            for state in self.containers.values():
                state.usage = Usage()

        for name, usage in figures.items():
            if name in self.containers:
                self.containers[name].usage = usage
                self.containers[name].since = now
            else:
                self.unlisted[name] = usage

    def follow(self, pod: Pod, now: float) -> None:
        """The pod has changed. A new annotation takes effect, and so does a new request where nothing else is known."""
        stated_before = stated_usage(self.pod) or PodMetrics()
        stated = stated_usage(pod) or PodMetrics()
        self.pod = pod
        for container in pod.running_containers:
            state = self.containers[container.name]
            was_guessed = state.usage is state.guess
            state.guess = _as_requested(container, pod)
            annotated = stated.containers.get(container.name)
            if was_guessed or annotated != stated_before.containers.get(container.name):
                state.usage = state.guess if annotated is None else annotated
                state.since = now

        for name, _size in stated_before.volumes.items() ^ stated.volumes.items():
            self.volumes[name] = stated.volumes.get(name, 0)
        if stated.containers or stated.volumes:
            self.assumed = False

    def metrics(self, now: float) -> PodMetrics:
        """What the kubelet would measure. A container that is not running has no entry."""
        figures = {}
        for container in self.pod.running_containers:
            state = self.containers[container.name]
            if state.running:
                figures[container.name] = _squeezed(state.usage_at(now), container, self.pod)
        figures.update(self.unlisted)
        return PodMetrics(containers=figures, volumes=dict(self.volumes), assumed=self.assumed)


def _split_as_requested(total: Usage, pod: Pod) -> Mapping[str, Usage]:
    """Share a figure for the whole pod among its containers, in proportion to their memory requests."""
    weights = {}
    for container in pod.running_containers:
        # One byte more, so that containers which request nothing share equally.
        weights[container.name] = container.requests.get("memory", ZERO).value + 1

    shares = {}
    for name, weight in weights.items():
        fraction = weight / sum(weights.values())
        shares[name] = Usage(cpu=round(total.cpu * fraction), memory=round(total.memory * fraction))
    return shares


def _squeezed(usage: Usage, container: Container, pod: Pod) -> Usage:
    """Under a limit, the page cache gets only the room that is left."""
    if not usage.cache:
        return usage
    limit = container.limits.get("memory")
    if not limit and pod.resources is not None:
        limit = pod.resources.limits.get("memory")
    if not limit:
        return usage
    room = max(limit.value - usage.pinned, 0)
    return replace(usage, cache=min(usage.cache, room))


def _as_requested(container: Container, pod: Pod) -> Usage:
    """Where nothing is measured, a container uses what it requests. The first gets a pod-level request's rest."""
    if pod.resources is not None and container is pod.containers[0]:
        asked = _left_for(container, pod)
    else:
        asked = amounts(container.requests)
    return Usage(cpu=asked.get("cpu", 0), memory=asked.get("memory", 0), disk=asked.get("ephemeral-storage", 0))


def _left_for(container: Container, pod: Pod) -> Mapping[str, int]:
    """The pod's requests, less those of its other containers."""
    others = [amounts(other.requests) for other in pod.running_containers if other is not container]
    left = {}
    for resource, whole in amounts(pod_requests(pod)).items():
        left[resource] = whole - sum(other.get(resource, 0) for other in others)
    return left
