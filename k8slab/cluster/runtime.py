"""The containers of one pod on one node: which of them run, and what they use."""

from __future__ import annotations

from dataclasses import dataclass, replace

from k8slab.core.qos.requests import pod_requests
from k8slab.manifests.usage import stated_usage
from k8slab.objects.pod import Container, Pod
from k8slab.objects.quantity import ZERO, amounts
from k8slab.objects.usage import PodMetrics, Usage


@dataclass
class ContainerRun:
    usage: Usage  # at `since`; a leak adds to it from then on
    since: float = 0
    started: float = 0
    running: bool = True
    finished: bool = False  # it will not run again
    restarts: int = 0
    crashes: int = 0  # in a row
    exit_code: int | None = None  # of the last run that ended

    def usage_at(self, now: float) -> Usage:
        return grown(self.usage, now - self.since)


def grown(usage: Usage, seconds: float) -> Usage:
    return replace(usage, memory=usage.memory + int(usage.leak * seconds)) if usage.leak else usage


class PodRun:
    def __init__(self, pod: Pod, measured: PodMetrics | None, now: float) -> None:
        self.pod = pod
        self.containers = {c.name: ContainerRun(_as_requested(c, pod), now, now) for c in pod.running_containers}
        self.volumes: dict[str, int] = {}
        self.assumed, self.stopping = True, False
        self.unlisted: dict[str, Usage] = {}  # measured, but not among the pod's containers
        for metrics in filter(None, (stated_usage(pod), measured)):
            self.measure(metrics, now)

    def measure(self, metrics: PodMetrics, now: float) -> None:
        self.assumed = False
        self.volumes |= metrics.volumes
        if whole := metrics.containers.get(""):  # a figure for the whole pod is split as the requests are
            sizes = {c.name: c.requests.get("memory", ZERO).value + 1 for c in self.pod.running_containers}
            parts = {name: size / sum(sizes.values()) for name, size in sizes.items()}
            split = {name: Usage(round(whole.cpu * part), round(whole.memory * part)) for name, part in parts.items()}
            metrics = replace(metrics, containers=split)
        elif metrics.containers and not metrics.containers.keys() & self.containers.keys():
            for run in self.containers.values():
                run.usage = Usage()
        for name, usage in metrics.containers.items():
            if name in self.containers:
                self.containers[name].usage, self.containers[name].since = usage, now
            else:
                self.unlisted[name] = usage

    def metrics(self, now: float) -> PodMetrics:
        states = ((container, self.containers[container.name]) for container in self.pod.running_containers)
        running = {c.name: _squeezed(state.usage_at(now), c, self.pod) for c, state in states if state.running}
        return PodMetrics(containers=running | self.unlisted, volumes=dict(self.volumes), assumed=self.assumed)


def _squeezed(usage: Usage, container: Container, pod: Pod) -> Usage:
    """Under a limit, the page cache gets only the room that is left."""
    limit = container.limits.get("memory") or (pod.resources and pod.resources.limits.get("memory"))
    if not limit or not usage.cache:
        return usage
    return replace(usage, cache=max(min(usage.cache, limit.value - usage.pinned), 0))


def _as_requested(container: Container, pod: Pod) -> Usage:
    """Where nothing is measured, a container uses what it requests. The first gets a pod-level request's rest."""
    asked = amounts(container.requests)
    if pod.resources and container is pod.containers[0]:
        others = [amounts(c.requests) for c in pod.running_containers if c is not container]
        asked = {r: n - sum(other.get(r, 0) for other in others) for r, n in amounts(pod_requests(pod)).items()}
    return Usage(cpu=asked.get("cpu", 0), memory=asked.get("memory", 0), disk=asked.get("ephemeral-storage", 0))
