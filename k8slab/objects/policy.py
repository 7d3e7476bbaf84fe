"""Objects with which an operator sets the rules for pods."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from k8slab.objects.meta import Object
from k8slab.objects.placement import Toleration
from k8slab.objects.pod import Volume
from k8slab.objects.quantity import Quantities
from k8slab.objects.selectors import NOTHING, Labels, Requirement, Selector


class Namespace(Object):
    namespaced = False


@dataclass(frozen=True, kw_only=True)
class PriorityClass(Object):
    namespaced = False

    value: int = 0
    global_default: bool = False
    preemption_policy: str = "PreemptLowerPriority"


@dataclass(frozen=True, kw_only=True)
class PodDisruptionBudget(Object):
    selector: Selector = NOTHING
    min_available: int | str | None = None
    max_unavailable: int | str | None = None
    allowed: int | None = None  # status.disruptionsAllowed, where it is stated


@dataclass(frozen=True, kw_only=True)
class RuntimeClass(Object):
    namespaced = False

    overhead: Quantities = field(default_factory=dict)
    node_selector: Labels = field(default_factory=dict)
    tolerations: tuple[Toleration, ...] = ()


@dataclass(frozen=True)
class Limit:
    """One entry of a LimitRange."""

    type: str
    min: Quantities
    max: Quantities
    default: Quantities
    default_request: Quantities
    max_ratio: Quantities


@dataclass(frozen=True, kw_only=True)
class LimitRange(Object):
    limits: tuple[Limit, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ResourceQuota(Object):
    hard: Quantities = field(default_factory=dict)
    scopes: tuple[Requirement, ...] = ()


@dataclass(frozen=True, kw_only=True)
class PodPreset(Object):
    selector: Selector = field(default=Selector())
    version: str = ""
    env: tuple[Mapping[str, Any], ...] = field(default=(), repr=False)
    mounts: tuple[Mapping[str, Any], ...] = ()
    volumes: tuple[Volume, ...] = ()
