"""The settings of the kubelet."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from k8slab.objects.meta import Object
from k8slab.objects.quantity import Amounts, Quantity
from k8slab.support.errors import InputError

# What a threshold can be set on.
SIGNALS = (
    "memory.available",
    "allocatableMemory.available",
    "nodefs.available",
    "nodefs.inodesFree",
    "imagefs.available",
    "imagefs.inodesFree",
    "pid.available",
)


@dataclass(frozen=True)
class Threshold:
    """`100Mi`, or `10%` of whatever the signal measures."""

    quantity: Quantity | None = None
    percent: float = 0

    @staticmethod
    def parse(value: str | float) -> Threshold:
        text = str(value).strip()
        if not text.endswith("%"):
            quantity = Quantity.parse(text)
            if quantity.nanos < 0:
                raise InputError(f"{text} is negative")
            return Threshold(quantity)
        if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{0,9})?%|\.[0-9]{1,9}%", text) or float(text[:-1]) > 100:
            raise InputError(f"{text[:40]!r} is not a percentage from 0% to 100%")
        return Threshold(percent=float(text[:-1]))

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
