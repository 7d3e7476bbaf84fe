"""How the kernel divides CPU time: by weight among siblings, level by level down the tree."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from k8slab.core.cgroups.cpu_manager import CpuMap
from k8slab.core.cgroups.tree import Cgroup, CgroupTree
from k8slab.support.results import Result


def divide(total: float, weights: Sequence[int], wants: Sequence[float]) -> list[float]:
    """Each sibling gets its weight's part. What a modest one leaves is handed on to the others."""
    given, weight_left = [0.0] * len(wants), sum(weights)
    for i in sorted(range(len(wants)), key=lambda i: wants[i] / weights[i]):
        given[i] = min(wants[i], total * weights[i] / weight_left)
        total, weight_left = total - given[i], weight_left - weights[i]
    return given


@dataclass(frozen=True)
class Share:
    """Millicores."""

    cgroup: Cgroup
    wants: float
    gets: float
    held_by: str  # "limit", "weight", or "" if it gets all that it wants


@dataclass(frozen=True)
class CpuShares(Result):
    """What each busy container gets. `shares["web/app"].gets` is in millicores."""

    capacity: int
    shares: dict[str, Share]

    def __getitem__(self, name: str) -> Share:
        return self.shares[name]

    @property
    def idle(self) -> float:
        return max(self.capacity - sum(share.gets for share in self.shares.values()), 0)

    def __str__(self) -> str:
        lines = [
            f"{name} wants {s.wants:.0f}m and gets {s.gets:.0f}m" + f", held by its {s.held_by}" * bool(s.held_by) + "."
            for name, s in self.shares.items()
        ]
        return "\n".join([*lines, f"{self.idle:.0f}m of {self.capacity}m is idle."])


def share_cpu(tree: CgroupTree, demand: Mapping[str, float], capacity: int, cpus: CpuMap | None = None) -> CpuShares:
    """`demand` is in millicores, by a cgroup's short name. A container with exclusive CPUs competes with nobody."""
    own = {"/".join(key): 1000 * len(taken) for key, taken in cpus.exclusive.items()} if cpus else {}
    pool = min(capacity, 1000 * len(cpus.shared)) if cpus and cpus.static else capacity
    shares: dict[str, Share] = {}

    def ceiling(cgroup: Cgroup) -> float:
        quota = cgroup.controls.quota
        return 1000 * quota / cgroup.controls.period if quota else float("inf")

    def wants(cgroup: Cgroup) -> float:
        if cgroup.children:
            return min(sum(map(wants, cgroup.children)), ceiling(cgroup))
        return 0 if cgroup.name in own or cgroup.level == "class" else min(demand.get(cgroup.name, 0), ceiling(cgroup))

    def hand_down(cgroup: Cgroup, given: float, capped: bool) -> None:
        given = min(demand.get(cgroup.name, 0), own[cgroup.name]) if cgroup.name in own else given
        capped = capped or given >= min(ceiling(cgroup), own.get(cgroup.name, float("inf"))) - 1e-6
        parts = divide(given, [c.controls.weight for c in cgroup.children], [wants(c) for c in cgroup.children])
        for child, part in zip(cgroup.children, parts, strict=True):
            hand_down(child, part, capped)
        if cgroup.level in ("container", "host") and (asked := demand.get(cgroup.name, 0)):
            held_by = "" if given >= asked - 1e-6 else "limit" if capped else "weight"
            shares[cgroup.name] = Share(cgroup, asked, given, held_by)

    hand_down(tree.root, pool, False)
    return CpuShares(capacity, shares)
