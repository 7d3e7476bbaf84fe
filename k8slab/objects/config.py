"""The settings of the kubelet and of the scheduler."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from k8slab.objects.meta import Object
from k8slab.objects.placement import Spread
from k8slab.objects.quantity import Amounts, Quantity

# Each eviction signal, and the node condition that it raises.
SIGNALS = {
    "memory.available": "MemoryPressure",
    "allocatableMemory.available": "MemoryPressure",
    "nodefs.available": "DiskPressure",
    "nodefs.inodesFree": "DiskPressure",
    "imagefs.available": "DiskPressure",
    "imagefs.inodesFree": "DiskPressure",
    "pid.available": "PIDPressure",
}


@dataclass(frozen=True)
class Threshold:
    """`100Mi`, or `10%` of whatever the signal measures."""

    quantity: Quantity | None = None
    percent: float = 0

    @property
    def off(self) -> bool:
        return self.quantity is None and self.percent in (0, 100)

    def of(self, capacity: int) -> int:
        if self.quantity is not None:
            return self.quantity.value
        return int(capacity * float(np.float32(self.percent) / np.float32(100)))  # upstream's float32

    def __str__(self) -> str:
        return f"{self.percent:g}%" if self.quantity is None else str(self.quantity)


@dataclass(frozen=True, kw_only=True)
class KubeletConfig(Object):
    """A KubeletConfiguration."""

    namespaced = False

    written: Mapping[str, Any] = field(default_factory=dict, repr=False)  # for drop-ins and flags to change

    system_reserved: Amounts = field(default_factory=dict)
    kube_reserved: Amounts = field(default_factory=dict)
    reserved_cpus: frozenset[int] = frozenset()
    enforce: tuple[str, ...] = ("pods",)
    system_cgroup: str = ""
    kube_cgroup: str = ""
    max_pods: int | None = None
    pods_per_core: int = 0

    driver: str = "cgroupfs"
    pod_pids_limit: int = -1
    cfs_quota: bool = True
    cfs_period: int = 100_000  # microseconds
    single_process_oom_kill: bool = False
    cpu_policy: str = "none"
    full_cores_only: bool = False
    strict_cpu_reservation: bool = False

    hard: Mapping[str, Threshold] | None = None  # None leaves the defaults
    merge_defaults: bool = False
    soft: Mapping[str, Threshold] = field(default_factory=dict)
    soft_grace: Mapping[str, float] = field(default_factory=dict)
    max_pod_grace: int = 0
    minimum_reclaim: Mapping[str, Threshold] = field(default_factory=dict)
    transition_period: float = 300


@dataclass(frozen=True)
class Strategy:
    """How NodeResourcesFit scores."""

    type: str = "LeastAllocated"
    weights: tuple[tuple[str, int], ...] = (("cpu", 1), ("memory", 1))
    shape: tuple[tuple[int, int], ...] = ()  # (percent used, score from 0 to 10)


@dataclass(frozen=True)
class PluginSet:
    enabled: Mapping[str, int] = field(default_factory=dict)  # name -> weight
    disabled: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ProfileConfig(Object):
    """One of a KubeSchedulerConfiguration's `profiles`. Its `name` is the `schedulerName`."""

    namespaced = False

    everywhere: PluginSet = field(default_factory=PluginSet)  # multiPoint
    filter: PluginSet = field(default_factory=PluginSet)
    score: PluginSet = field(default_factory=PluginSet)
    post_filter: PluginSet = field(default_factory=PluginSet)
    percentage: int = 0
    strategy: Strategy = field(default=Strategy())
    balanced: tuple[str, ...] = ("cpu", "memory")
    hard_affinity_weight: int = 1
    default_spread: tuple[Spread, ...] | None = None  # None leaves the system's defaults
