"""The static CPU manager: whole CPUs for the containers of Guaranteed pods."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from k8slab.core.cgroups.allocatable import budget, reserved_cpus
from k8slab.core.qos.classes import GUARANTEED, qos
from k8slab.objects.cpuset import spell_cpus
from k8slab.objects.host import Host
from k8slab.objects.machine import Cpu, Topology
from k8slab.objects.pod import Container, Pod
from k8slab.objects.quantity import ZERO
from k8slab.objects.release import Feature
from k8slab.support.results import Result

Cpus = frozenset[int]


class NoCpus(Exception):
    """The kubelet refuses the pod. The arguments are the reason and the message."""


def exclusive_count(pod: Pod, container: Container) -> int:
    """Only a whole number of CPUs, in a Guaranteed pod, earns them. Upstream: guaranteedCPUs."""
    millicores = container.requests.get("cpu", ZERO).milli
    if qos(pod) != GUARANTEED or pod.resources is not None or millicores % 1000:
        return 0
    return millicores // 1000


def take(count: int, free: Cpus, topology: Topology) -> Cpus:
    """Whole sockets, then whole cores, then single threads. Upstream: takeByTopologyNUMAPacked."""
    taken: Cpus = frozenset()
    levels: list[Callable[[Cpu], int]] = [lambda cpu: cpu.socket, lambda cpu: cpu.core, lambda cpu: cpu.id]
    for level in levels:
        for unit in dict.fromkeys(map(level, _fullest_first(free - taken, topology))):
            threads = {cpu.id for cpu in topology.cpus if level(cpu) == unit}
            if threads <= free - taken and len(threads) <= count - len(taken):
                taken |= threads
    return taken


def _fullest_first(free: Cpus, topology: Topology) -> list[Cpu]:
    """Sockets and cores that are partly used come first, so that empty ones stay whole."""
    cpus = [cpu for cpu in topology.cpus if cpu.id in free]
    in_socket, in_core = Counter(cpu.socket for cpu in cpus), Counter(cpu.core for cpu in cpus)
    return sorted(cpus, key=lambda cpu: (in_socket[cpu.socket], cpu.socket, in_core[cpu.core], cpu.core, cpu.id))


@dataclass(frozen=True)
class CpuMap(Result):
    """Which CPUs are reserved, exclusive or shared."""

    host: Host
    reserved: Cpus = frozenset()
    exclusive: Mapping[tuple[str, str], Cpus] = field(default_factory=dict)  # by pod and container

    @staticmethod
    def at_start(host: Host) -> CpuMap:
        if host.config.cpu_policy != "static":
            return CpuMap(host)
        cpu, topology = budget(host, "cpu"), host.topology
        count = -(-(cpu.kube_reserved + cpu.system_reserved) // 1000)
        return CpuMap(host, reserved_cpus(host) or take(count, topology.ids, topology))

    @property
    def static(self) -> bool:
        return self.host.config.cpu_policy == "static"

    @property
    def shared(self) -> Cpus:
        """The pool for every other container. Reserved CPUs stay in it, unless the reservation is strict."""
        strict = self.host.config.strict_cpu_reservation and self._has_options
        return self.host.topology.ids.difference(self.reserved if strict else (), *self.exclusive.values())

    @property
    def _has_options(self) -> bool:
        return self.host.release.has(Feature.CPU_MANAGER_OPTIONS)

    def of(self, pod: str, container: str) -> Cpus:
        return self.exclusive.get((pod, container)) or self.shared

    def refusal_of(self, pod: Pod) -> tuple[str, str] | None:
        """The reason and the message, if this pod cannot have the CPUs that it needs."""
        try:
            self.with_pod(pod)
        except NoCpus as refusal:
            reason, message = refusal.args
            return reason, message
        return None

    def with_pod(self, pod: Pod) -> CpuMap:
        """What an init container had can be used again by the containers after it. Upstream: Allocate."""
        result, reusable = self, frozenset[int]()
        for container in pod.all_containers if self.static else ():
            if count := exclusive_count(pod, container):
                result._check(count, reusable)
                cpus = take(count, (result.shared - self.reserved) | reusable, self.host.topology)
                result = replace(result, exclusive={**result.exclusive, (pod.title, container.name): cpus})
                finishes = container in pod.init_containers and not container.sidecar
                reusable = reusable | cpus if finishes else reusable - cpus
        return result

    def without(self, pod: Pod) -> CpuMap:
        if not self.exclusive:
            return self
        return replace(self, exclusive={key: cpus for key, cpus in self.exclusive.items() if key[0] != pod.title})

    def _check(self, count: int, reusable: Cpus) -> None:
        topology, free = self.host.topology, self.shared - self.reserved
        if self.host.config.full_cores_only and self._has_options:
            kept = {cpu.core for cpu in topology.cpus if cpu.id in self.reserved}
            whole = sum(cpu.id in free and cpu.core not in kept for cpu in topology.cpus)
            if count % (threads := topology.threads_per_core):
                message = f"SMT Alignment Error: requested {count} cpus not multiple cpus per core = {threads}"
                raise NoCpus("SMTAlignmentError", message)
            if count > whole:
                message = (
                    f"SMT Alignment Error: not enough free physical CPUs: available physical CPUs = {whole}, "
                    f"requested CPUs = {count}, CPUs per core = {threads}"
                )
                raise NoCpus("SMTAlignmentError", message)
        if count > len(free | reusable):
            lack = f"not enough cpus available to satisfy request: requested={count}, available={len(free | reusable)}"
            raise NoCpus("UnexpectedAdmissionError", f"Allocate failed due to {lack}, which is unexpected")

    def __str__(self) -> str:
        if not self.static:
            return f"The CPU manager's policy is none, so every container may use CPUs {spell_cpus(self.shared)}."
        lines = [f"Shared pool: {spell_cpus(self.shared)}. Reserved: {spell_cpus(self.reserved)}."]
        return "\n".join(lines + [f"{p}/{c} has {spell_cpus(cpus)}." for (p, c), cpus in self.exclusive.items()])
