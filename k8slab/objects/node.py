"""A machine, as the API server knows it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from k8slab.objects.machine import Machine
from k8slab.objects.meta import Object
from k8slab.objects.quantity import Amounts

HOSTNAME = "kubernetes.io/hostname"
ZONE, REGION = "topology.kubernetes.io/zone", "topology.kubernetes.io/region"
OLD_ZONE, OLD_REGION = "failure-domain.beta.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/region"


@dataclass(frozen=True)
class Taint:
    key: str
    effect: str
    value: str = ""

    def __str__(self) -> str:
        return f"{self.key}{'=' * bool(self.value)}{self.value}:{self.effect}"


@dataclass(frozen=True, kw_only=True)
class Node(Object):
    namespaced = False

    capacity: Amounts = field(default_factory=dict)
    allocatable: Amounts = field(default_factory=dict)  # empty until it is stated or derived
    taints: tuple[Taint, ...] = ()
    unschedulable: bool = False
    conditions: Mapping[str, str] = field(default_factory=dict)  # type -> "True", "False" or "Unknown"
    images: Mapping[str, int] = field(default_factory=dict, repr=False)  # name -> bytes
    avoided_owners: tuple[str, ...] = ()  # UIDs in the preferAvoidPods annotation
    version: str = ""  # the kubelet's, in a dump
    machine: Machine = field(default=Machine(), repr=False)
