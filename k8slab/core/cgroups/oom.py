"""Whom the kernel kills when memory runs out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from k8slab.core.cgroups.allocatable import pods_share
from k8slab.core.cgroups.settings import for_container, for_pod
from k8slab.core.qos.classes import BEST_EFFORT, GUARANTEED, qos
from k8slab.core.qos.requests import peak
from k8slab.objects.host import Host
from k8slab.objects.node_usage import NodeUsage
from k8slab.objects.pod import Container, Pod
from k8slab.objects.quantity import ZERO, about
from k8slab.support.results import Result

PAUSE_ADJ, KUBELET_ADJ, RUNTIME_ADJ = -998, -999, -999
KILLED = 137  # the exit code: 128 + SIGKILL


def oom_score_adj(pod: Pod, container: Container, host: Host) -> int:
    """The smaller a container's request, the sooner it is killed. Upstream: GetContainerOOMScoreAdjust."""
    protected = host.release.guaranteed_oom_adj
    if qos(pod) == GUARANTEED or pod.priority_class in host.release.protected_classes:
        return protected
    if qos(pod) == BEST_EFFORT:
        return 1000
    adjust = 1000 - 1000 * _credited_request(pod, container) // max(host.memory, 1)
    return min(max(adjust, 1000 + protected), 999)


def _credited_request(pod: Pod, container: Container) -> int:
    def request(of: Container) -> int:
        return of.requests.get("memory", ZERO).value

    own = max(request(container), min(map(request, pod.containers))) if container.sidecar else request(container)
    whole = pod.resources.requests.get("memory", ZERO).value if pod.resources else 0
    unclaimed = whole - peak(pod, lambda c: c.requests).get("memory", ZERO).value if whole else 0
    return own + unclaimed // len(pod.all_containers)


@dataclass(frozen=True)
class Process:
    pod: Pod | None  # None on the host
    container: str
    memory: int
    adjust: int
    leak: int = 0  # bytes each second
    child: bool = False  # not the container's main process

    @property
    def name(self) -> str:
        return f"{self.pod.title}/{self.container}{' (child)' * self.child}" if self.pod else self.container

    def score(self, total: int) -> float:
        """Its thousandths of the memory at stake, plus its adjustment. In Linux: oom_badness."""
        return 1000 * self.memory / max(total, 1) + self.adjust


@dataclass(frozen=True)
class OomRanking(Result):
    """The processes under one memory limit, with the kernel's first choice first."""

    scope: str
    limit: int
    processes: tuple[Process, ...]

    @property
    def victim(self) -> Process:
        return self.processes[0]

    @property
    def room(self) -> int:
        """Page cache does not count: the kernel takes that back before it kills."""
        return self.limit - sum(process.memory for process in self.processes)

    @property
    def exhausted(self) -> bool:
        return self.room < 0

    def __str__(self) -> str:
        verb = (
            "is out of memory, and the kernel kills"
            if self.exhausted
            else "has room. If it ran out, the kernel would kill"
        )
        first = self.victim
        return (
            f"{self.scope} ({about('memory', self.limit)}) {verb} {first.name}: "
            f"it uses {about('memory', first.memory)} and has oom_score_adj {first.adjust}, "
            f"which scores {first.score(self.limit):.0f}."
        )


def _ranked(scope: str, limit: int, processes: Sequence[Process]) -> OomRanking:
    return OomRanking(scope, limit, tuple(sorted(processes, key=lambda process: -process.score(limit))))


def processes_of(pod: Pod, load: NodeUsage) -> list[Process]:
    found = []
    for container in pod.running_containers:
        if usage := load.metrics[pod.key].containers.get(container.name):
            adjust = oom_score_adj(pod, container, load.host)
            found.append(Process(pod, container.name, usage.memory, adjust, usage.leak))
            found += [Process(pod, container.name, usage.child, adjust, child=True)] * bool(usage.child)
    return [*found, Process(pod, "pause", 0, PAUSE_ADJ)]


def oom_scopes(load: NodeUsage) -> Iterator[OomRanking]:
    """Every memory limit on a node, innermost first. The last is the machine's."""
    host, system, everyone = load.host, load.system, list[Process]()
    for pod in load.pods:
        own = processes_of(pod, load)
        for container in pod.running_containers:
            inside = [process for process in own[:-1] if process.container == container.name]
            if inside and (limit := for_container(pod, container, host).memory_limit):
                yield _ranked(f"{pod.title}/{container.name}", limit, inside)
        if limit := for_pod(pod, host).memory_limit:
            yield _ranked(pod.title, limit, own)
        everyone += own
    if everyone and pods_share(host, "memory") < host.memory:
        yield _ranked("kubepods", pods_share(host, "memory"), everyone)
    services = [Process(None, "kubelet", 0, KUBELET_ADJ), Process(None, "containerd", 0, RUNTIME_ADJ)]
    services += [Process(None, "the host's programs", system.pinned, 0, system.leak)] * bool(
        system.pinned or system.leak
    )
    yield _ranked(host.node.name, host.memory, everyone + services)


def ends_container(victim: Process, host: Host) -> bool:
    """In v2 the whole container goes with any of its processes. In v1 it survives the loss of a child."""
    return not victim.child or (host.cgroup == "v2" and not host.config.single_process_oom_kill)
