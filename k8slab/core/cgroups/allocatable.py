"""How much of a machine is left for pods."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from k8slab.core.eviction.thresholds import hard_thresholds
from k8slab.objects.cpuset import spell_cpus
from k8slab.objects.host import Host
from k8slab.objects.quantity import Amounts, about
from k8slab.objects.release import Feature
from k8slab.support.errors import InputError, suggest
from k8slab.support.results import Result

RESOURCES = ("cpu", "memory", "ephemeral-storage", "pid")
_SIGNAL_OF = {"memory": "memory.available", "ephemeral-storage": "nodefs.available"}
_ENFORCEABLE = ("pods", "none", "system-reserved", "kube-reserved")


@dataclass(frozen=True)
class Budget:
    """One resource, from capacity down to allocatable."""

    capacity: int
    kube_reserved: int = 0
    system_reserved: int = 0
    eviction: int = 0  # the hard threshold
    other: int = 0  # huge pages, or whatever a node's stated allocatable leaves unexplained

    @property
    def allocatable(self) -> int:
        """What the scheduler may hand out. Upstream: GetNodeAllocatableReservation."""
        return max(self.capacity - self.kube_reserved - self.system_reserved - self.eviction - self.other, 0)


@dataclass(frozen=True)
class Allocatable(Result):
    """`amounts` is what the node reports. `budgets` shows how each amount came about."""

    host: Host
    budgets: dict[str, Budget]
    amounts: Amounts
    note: str = ""

    def __getitem__(self, resource: str) -> int:
        return self.amounts[resource]

    def __str__(self) -> str:
        lines = [f"Allocatable on {self.host.node.name}:"]
        for resource, budget in self.budgets.items():
            parts = [f"{about(resource, budget.capacity)} capacity"]
            parts += [f"{about(resource, number)} {name}" for name, number in steps(budget).items() if number]
            if resource != "pid" or len(parts) > 1:
                lines.append(f"  {resource}: {' − '.join(parts)} = {about(resource, budget.allocatable)}")
        return "\n".join([*lines, self.note]).strip()


def steps(budget: Budget) -> dict[str, int]:
    return {
        "kubeReserved": budget.kube_reserved,
        "systemReserved": budget.system_reserved,
        "evictionHard": budget.eviction,
        "other": budget.other,
    }


def reserved_cpus(host: Host) -> frozenset[int]:
    return host.config.reserved_cpus if host.release.has(Feature.RESERVED_SYSTEM_CPUS) else frozenset()


def budget(host: Host, resource: str) -> Budget:
    config, node = host.config, host.node
    capacity = host.max_pids if resource == "pid" else node.capacity.get(resource, 0)
    kube, system = config.kube_reserved.get(resource, 0), config.system_reserved.get(resource, 0)
    if resource == "cpu" and reserved_cpus(host):  # a list of CPUs replaces both amounts
        kube, system = 0, 1000 * len(reserved_cpus(host))
    level = hard_thresholds(host).get(_SIGNAL_OF.get(resource, ""))
    eviction = level.of(capacity) if level else 0
    if resource in node.allocatable or not host.configured:
        gap = capacity - node.allocatable.get(resource, capacity)
        eviction = min(eviction, max(gap, 0))
        return Budget(capacity, kube, system, eviction, gap - kube - system - eviction)
    huge = sum(size for name, size in node.capacity.items() if name.startswith("hugepages-"))
    return Budget(capacity, kube, system, eviction, huge if resource == "memory" else 0)


def pods_share(host: Host, resource: str) -> int:
    """What the `kubepods` cgroup gets. The eviction threshold stays in, so that eviction comes before a kill."""
    found = budget(host, resource)
    if "pods" not in host.config.enforce:
        return found.capacity
    unexplained = found.other if resource in host.node.allocatable else 0
    return found.capacity - found.kube_reserved - found.system_reserved - unexplained


def allocatable(host: Host) -> Allocatable:
    """A node's own stated allocatable wins. A configuration that the kubelet would refuse is refused."""
    node, config = host.node, host.config
    if faults := list(_faults(host)):
        problems = (config.source.problem(at, f"the kubelet would not start: {why}", hint) for at, why, hint in faults)
        raise InputError(*problems)
    budgets = {resource: budget(host, resource) for resource in RESOURCES if resource in (*node.capacity, "pid")}
    amounts = {**node.capacity, **{r: b.allocatable for r, b in budgets.items() if r != "pid"}}
    amounts["pods"] = config.max_pods or node.capacity.get("pods", 110)
    if config.pods_per_core:
        amounts["pods"] = min(amounts["pods"], config.pods_per_core * len(host.topology.cpus))
    note = "" if host.configured else "With no KubeletConfiguration, nothing is set aside."
    if node.allocatable:
        note = "The node states its allocatable, and that is used."
    return Allocatable(host, budgets, {**amounts, **node.allocatable}, note)


def _faults(host: Host) -> Iterator[tuple[str, str, str]]:
    config, release = host.config, host.release
    for what in config.enforce:
        if what.removesuffix("-compressible") not in _ENFORCEABLE:
            yield "enforceNodeAllocatable", f"it cannot enforce {what!r}", suggest(what, _ENFORCEABLE)
    if "none" in config.enforce and len(config.enforce) > 1:
        yield "enforceNodeAllocatable", "'none' cannot go with anything else", ""
    for who, cgroup in (("system", config.system_cgroup), ("kube", config.kube_cgroup)):
        if not cgroup and any(what.startswith(who) for what in config.enforce):
            hint = f"Set {who}ReservedCgroup to a cgroup that exists, or stop enforcing it."
            yield "enforceNodeAllocatable", f"{who}-reserved is enforced, and has no cgroup", hint
    if cpus := reserved_cpus(host):
        if config.system_cgroup or config.kube_cgroup:
            yield "reservedSystemCPUs", "it cannot go with systemReservedCgroup or kubeReservedCgroup", ""
        if not cpus <= host.topology.ids:
            yield "reservedSystemCPUs", f"{host.node.name} has only the CPUs {spell_cpus(host.topology.ids)}", ""
    for signal, level in config.soft.items():
        if signal not in config.soft_grace and not level.off:
            yield "evictionSoft", f"{signal} has no grace period", "Add it to evictionSoftGracePeriod."
    for resource in RESOURCES:
        found = budget(host, resource)
        if found.capacity and (taken := found.kube_reserved + found.system_reserved + found.eviction) > found.capacity:
            sizes = f"{about(resource, taken)} of {resource} is set aside, and {host.node.name} has"
            yield (
                "kubeReserved" if found.kube_reserved else "systemReserved",
                f"{sizes} {about(resource, found.capacity)}",
                "",
            )
    cpu = budget(host, "cpu")
    if config.cpu_policy == "static" and not cpu.kube_reserved + cpu.system_reserved:
        yield "cpuManagerPolicy", "the static policy needs some reserved CPU", "Set kubeReserved or reservedSystemCPUs."
    if config.cpu_policy == "none" and config.written.get("cpuManagerPolicyOptions"):
        yield "cpuManagerPolicyOptions", "the policy 'none' takes no options", "Set cpuManagerPolicy to static."
    if not 1000 <= config.cfs_period <= 1_000_000:
        yield "cpuCFSQuotaPeriod", "the period must be from 1ms to 1s", ""
    if config.cfs_period != 100_000 and not (config.written.get("featureGates") or {}).get("CustomCPUCFSQuotaPeriod"):
        yield "cpuCFSQuotaPeriod", "it needs a feature gate", "Switch on CustomCPUCFSQuotaPeriod."
    if host.cgroup not in release.cgroup_versions:
        yield "", f"Kubernetes {release.version} does not run on cgroup {host.cgroup}", ""
    for feature in ("reservedSystemCPUs", "mergeDefaultEvictionSettings", "cpuManagerPolicyOptions"):
        if config.written.get(feature) and feature not in release.features:
            config.source.warn(feature, f"Kubernetes {release.version} has no {feature}, so that is left out")
