"""The settings of the scheduler."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from k8slab.objects.meta import Object
from k8slab.objects.placement import Spread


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
