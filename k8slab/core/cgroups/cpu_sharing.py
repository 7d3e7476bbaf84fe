"""How the kernel divides CPU time: by weight among siblings, level by level down the tree."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from k8slab.core.cgroups.cpu_manager import CpuMap
from k8slab.core.cgroups.tree import Cgroup, CgroupTree
from k8slab.objects.parameters import Title
from k8slab.support.arguments import checked
from k8slab.support.errors import Fault, UnknownKey, entry
from k8slab.support.frozen import frozen
from k8slab.support.results import Result

Millicores = Mapping[str, float]  # by a cgroup's short name
_NEGLIGIBLE = 1e-6  # millicores; less than this is only an error of rounding


def divide(total: float, weights: Sequence[int], wants: Sequence[float]) -> list[float]:
    """Each sibling gets its weight's part. What a modest one leaves is handed on to the others.

    Upstream: none. Linux's fair scheduler never does this sum, but comes to the same answer, one time slice at a time.
    """
    siblings = range(len(wants))
    most_modest_first = sorted(siblings, key=lambda sibling: wants[sibling] / weights[sibling])

    gets = [0.0 for _ in siblings]
    cpu_left = total
    weight_left = sum(weights)
    for sibling in most_modest_first:
        fair_part = cpu_left * weights[sibling] / weight_left
        gets[sibling] = min(wants[sibling], fair_part)
        cpu_left -= gets[sibling]
        weight_left -= weights[sibling]
    return gets


def share_cpu(tree: CgroupTree, demand: Millicores, capacity: int, cpus: CpuMap | None = None) -> CpuShares:
    """What each busy container gets, given the `demand` of each.

    A container with exclusive CPUs competes with nobody. The others divide the shared pool.
    """
    exclusive = {}
    pool = capacity
    if cpus is not None:
        for (pod, container), its_cpus in cpus.exclusive.items():
            exclusive[f"{pod}/{container}"] = 1000 * len(its_cpus)
        if cpus.static:
            pool = min(capacity, 1000 * len(cpus.shared))

    shares = hand_down(tree.root, pool, demand, exclusive, at_a_limit=False)
    if pool < capacity:
        shares = (_held_by_the_pool(share, pool) for share in shares)
    return CpuShares(capacity, {share.cgroup.name: share for share in shares})


def _held_by_the_pool(share: Share, pool: float) -> Share:
    """A container that has the whole shared pool would get no more with a higher weight."""
    if share.held_by == "weight" and share.gets >= pool - _NEGLIGIBLE:
        return replace(share, held_by="cpuset")
    return share


def hand_down(
    cgroup: Cgroup, given: float, demand: Millicores, exclusive: Millicores, at_a_limit: bool
) -> Iterator[Share]:
    """Divide what a cgroup is `given` among its children, and so on down to each container.

    `at_a_limit` says that a cgroup above this one already gets all that its limit allows.
    """
    asked = demand.get(cgroup.name, 0)
    most = ceiling(cgroup)
    if cgroup.name in exclusive:
        given = min(asked, exclusive[cgroup.name])
        most = min(most, exclusive[cgroup.name])
    if given >= most - _NEGLIGIBLE:
        at_a_limit = True

    weights = [child.controls.weight for child in cgroup.children]
    wants = [wanted_from_pool(child, demand, exclusive) for child in cgroup.children]
    parts = divide(given, weights, wants)
    for child, part in zip(cgroup.children, parts, strict=True):
        yield from hand_down(child, part, demand, exclusive, at_a_limit)

    runs_programs = cgroup.level in ("container", "host")
    if runs_programs and asked:
        yield Share(cgroup, asked, given, _held_by(asked, given, at_a_limit))


def wanted_from_pool(cgroup: Cgroup, demand: Millicores, exclusive: Millicores) -> float:
    """What a cgroup would take if nobody competed: the demand of all that is in it, up to its limit."""
    if cgroup.children:
        wanted = sum(wanted_from_pool(child, demand, exclusive) for child in cgroup.children)
    elif cgroup.name in exclusive or cgroup.level == "class":
        wanted = 0  # it has CPUs of its own, or is a class with no pods
    else:
        wanted = demand.get(cgroup.name, 0)
    return min(wanted, ceiling(cgroup))


def ceiling(cgroup: Cgroup) -> float:
    """A cgroup's quota, in millicores."""
    controls = cgroup.controls
    if not controls.quota:
        return math.inf
    return 1000 * controls.quota / controls.period


def _held_by(asked: float, given: float, at_a_limit: bool) -> str:
    if given >= asked - _NEGLIGIBLE:
        return ""
    if at_a_limit:
        return "limit"
    return "weight"


@frozen
class Share:
    """The millicores that one container `wants`, and those that it `gets`."""

    cgroup: Cgroup
    wants: float
    gets: float
    held_by: str  # "limit", "weight", "cpuset", or "" if it gets all that it wants

    def __repr__(self) -> str:
        return f"<Share: {self.cgroup.name} wants {self.wants:.0f}m and gets {self.gets:.0f}m>"


@frozen
class CpuShares(Result):
    """What each busy container gets of a node's CPU. `shares["web/app"]` is one of them.

    Attributes:
        idle: The millicores that nobody uses.
    """

    capacity: int
    shares: dict[str, Share]
    assumed: frozenset[str] = frozenset()  # the containers for which nobody measured or stated what they want

    @checked
    def __getitem__(self, name: Title) -> Share:
        """The share of one container that wants some CPU.

        Args:
            name: `pod/container`.

        Returns:
            What it `wants` and what it `gets`, in millicores, and whether it is `held_by` its limit, weight or cpuset.

        Example:
            >>> web = k8slab.pod("web", limits={"cpu": "500m"}, usage={"cpu": 2})
            >>> k8slab.load(k8slab.node("a"), web).nodes["a"].cpu()["web/web"].gets
            500.0
        """
        if not self.shares:
            raise UnknownKey(Fault("no container here wants any CPU", 'Say that one does: cluster.use(POD, cpu="1").'))
        return entry("container here that wants CPU and is named", name, self.shares)

    def __iter__(self) -> Iterator[str]:
        return iter(self.shares)

    @property
    def idle(self) -> float:
        used = sum(share.gets for share in self.shares.values())
        return max(self.capacity - used, 0)

    def __str__(self) -> str:
        lines = []
        for name, share in self.shares.items():
            wants = "is assumed to want" if name in self.assumed else "wants"
            line = f"{name} {wants} {share.wants:.0f}m and gets {share.gets:.0f}m"
            if share.held_by:
                line += f", held by its {share.held_by}"
            lines.append(f"{line}.")
        lines.append(f"{self.idle:.0f}m of {self.capacity}m is idle.")
        return "\n".join(lines)
