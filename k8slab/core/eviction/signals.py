"""What the kubelet measures, and the thresholds that it holds the measurements against."""

from __future__ import annotations

from dataclasses import dataclass

from k8slab.core.eviction.thresholds import hard_thresholds
from k8slab.objects.kubelet_config import Threshold
from k8slab.objects.node_usage import NodeUsage
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import about

# Each eviction signal, and the node condition that it raises.
CONDITION_OF = {
    "memory.available": "MemoryPressure",
    "allocatableMemory.available": "MemoryPressure",
    "nodefs.available": "DiskPressure",
    "nodefs.inodesFree": "DiskPressure",
    "imagefs.available": "DiskPressure",
    "imagefs.inodesFree": "DiskPressure",
    "pid.available": "PIDPressure",
}


def resource_of(signal: str) -> str:
    """What runs short, in the kubelet's word."""
    if signal.endswith("inodesFree"):
        return "inodes"
    return "pids" if signal.startswith("pid") else "ephemeral-storage" if "fs." in signal else "memory"


def used_by(pod: Pod, load: NodeUsage, signal: str) -> int:
    """One pod's part in a signal. With a separate imagefs, the writable layers are there and all else on nodefs."""
    metrics, resource = load.metrics[pod.key], resource_of(signal)
    containers = metrics.containers.values()
    in_memory = {volume.name for volume in pod.volumes if volume.settings.get("medium") == "Memory"}
    if resource == "memory":
        return metrics.working_set + sum(metrics.volumes.get(name, 0) for name in in_memory)
    if resource == "pids":
        return sum(usage.pids for usage in containers)
    layers = sum(usage.inodes if resource == "inodes" else usage.disk for usage in containers)
    rest = sum(usage.logs for usage in containers) + sum(n for v, n in metrics.volumes.items() if v not in in_memory)
    rest *= resource != "inodes"
    if not load.host.node.machine.imagefs:
        return layers + rest
    return layers if signal.startswith("imagefs") else rest


def capacity_of(load: NodeUsage, signal: str) -> int:
    host = load.host
    machine, resource = host.node.machine, resource_of(signal)
    if resource == "ephemeral-storage":
        return (signal.startswith("imagefs") and machine.imagefs) or host.node.capacity.get(resource, 0)
    if signal == "allocatableMemory.available":
        return load.pods_memory_limit
    return {"memory": host.memory, "inodes": machine.inodes, "pids": host.max_pids}[resource]


def used_by_host(load: NodeUsage, signal: str) -> int:
    system, machine = load.system, load.host.node.machine
    on_nodefs = not machine.imagefs or signal.startswith("nodefs")
    on_imagefs = not machine.imagefs or signal.startswith("imagefs")
    return {
        "memory": system.working_set * (signal == "memory.available"),
        "ephemeral-storage": (system.disk + system.logs) * on_nodefs + (machine.images + load.garbage) * on_imagefs,
        "inodes": system.inodes * on_nodefs,
        "pids": system.pids,
    }[resource_of(signal)]


def available(load: NodeUsage, signal: str) -> int:
    """Capacity less what is in use. For memory that is the working set. Upstream: makeSignalObservations."""
    used = used_by_host(load, signal) + sum(used_by(pod, load, signal) for pod in load.pods)
    return max(capacity_of(load, signal) - used, 0)


@dataclass(frozen=True)
class Reading:
    """One threshold, and how the node stands against it."""

    signal: str
    hard: bool
    level: Threshold
    grace: float  # how long it must stay crossed
    capacity: int
    available: int
    reclaim: int  # once crossed, how far beyond the threshold the node must recover

    @property
    def threshold(self) -> int:
        return self.level.of(self.capacity)

    @property
    def crossed(self) -> bool:
        return self.available < self.threshold

    @property
    def recovered(self) -> bool:
        return self.available >= self.threshold + self.reclaim

    @property
    def key(self) -> tuple[str, bool]:
        return self.signal, self.hard

    def __str__(self) -> str:
        left, level = (about(resource_of(self.signal), number) for number in (self.available, self.threshold))
        side = "below" if self.crossed else "above" if self.available > self.threshold else "at"
        return f"{self.signal} is {left}, {side} the {'hard' if self.hard else 'soft'} threshold of {level}"


def readings(load: NodeUsage) -> list[Reading]:
    """Memory comes first. The hard memory threshold is also held against the pods' total."""
    host, config = load.host, load.host.config
    hard, reclaim = hard_thresholds(host), dict(config.minimum_reclaim)
    if "memory.available" in hard and "pods" in config.enforce:
        hard.setdefault("allocatableMemory.available", hard["memory.available"])
        reclaim["allocatableMemory.available"] = reclaim.get("memory.available", Threshold())
    levels = [(signal, True, level, 0.0) for signal, level in hard.items()]
    levels += [(s, False, level, config.soft_grace[s]) for s, level in config.soft.items() if not level.off]
    found = [
        Reading(signal, is_hard, level, grace, size, available(load, signal), reclaim.get(signal, Threshold()).of(size))
        for signal, is_hard, level, grace in levels
        if (size := capacity_of(load, signal))
    ]
    return sorted(found, key=lambda reading: resource_of(reading.signal) != "memory")
