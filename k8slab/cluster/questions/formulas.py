"""A formula as a curve or a surface. Every value comes from calling the rule itself."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from k8slab.core.cgroups import formulas
from k8slab.core.cgroups.oom import oom_score_adj
from k8slab.core.namespaces.restarts import back_off
from k8slab.core.scheduler import cycle
from k8slab.core.scheduler.plugin import Score
from k8slab.core.scheduler.plugins import balanced_allocation, image_locality, selector_spread
from k8slab.core.scheduler.profile import Profile, default_profile
from k8slab.core.scheduler.registry import SCORES
from k8slab.core.scheduler.snapshot import Column, Snapshot
from k8slab.manifests import build
from k8slab.objects.host import Host
from k8slab.objects.meta import Owner
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import Gi, Mi
from k8slab.objects.release import RELEASES, Release
from k8slab.objects.selectors import Selector
from k8slab.objects.store import ObjectStore
from k8slab.objects.workload import Service
from k8slab.support.errors import look_up
from k8slab.support.results import Result

Marks = dict[str, tuple[float, float]]


@dataclass(frozen=True)
class Curve(Result):
    title: str
    x_label: str
    y_label: str
    x: list[float]
    series: dict[str, list[int]]
    marks: Marks = field(default_factory=dict)

    def __str__(self) -> str:
        ends = [f"{name} goes from {y[0]} to {y[-1]}" for name, y in self.series.items()]
        marks = "".join(f" {name} is at {x:g}, and gets {y:g}." for name, (x, y) in self.marks.items())
        return f"{self.title}. Over {self.x_label} from {self.x[0]:g} to {self.x[-1]:g}, {'; '.join(ends)}.{marks}"


@dataclass(frozen=True, eq=False)
class Surface(Result):
    """`grid[memory][cpu]` is the score when so many percent of each would be requested."""

    title: str
    grid: Column
    top: int
    marks: Marks = field(default_factory=dict)
    scores: dict[str, int] = field(default_factory=dict)

    def __str__(self) -> str:
        marks = "".join(
            f" {name} would be at {cpu:.0f}% CPU and {memory:.0f}% memory, and scores {self.scores[name]}."
            for name, (cpu, memory) in self.marks.items()
        )
        return f"{self.title}: from {self.grid.min()} to {self.grid.max()}, over CPU and memory requested.{marks}"


_VARIANCE = "BalancedResourceAllocation by variance"
_SURFACES = (
    "NodeResourcesFit", "LeastRequestedPriority", "MostRequestedPriority", "NodeResourcesBalancedAllocation",
    "BalancedResourceAllocation", _VARIANCE,
)  # fmt: skip
_RAW = {  # what the raw score means, and a range to show if no nodes are marked
    "NodeAffinity": ("weight of the preferred terms that the node matches", 0, 100),
    "TaintToleration": ("PreferNoSchedule taints that are not tolerated", 0, 4),
    "InterPodAffinity": ("sum of the terms' weights", 20, 100),
    "PodTopologySpread": ("cost of the similar pods nearby", 2, 10),
}


def formula(
    name: str, profile: Profile | None = None, nodes: Snapshot | None = None, pod: Pod | None = None
) -> Curve | Surface:
    """With `nodes` and `pod`, the feasible nodes are marked."""
    look_up("formula", name, dict.fromkeys([*SCORES, _VARIANCE, *_OTHERS]))
    if name in _OTHERS:
        return _OTHERS[name]()
    variance = Score(_VARIANCE, partial(balanced_allocation.balanced_by_variance, volumes=0.5))
    release = next((r for r in RELEASES.values() if name in r.scores), RELEASES["1.16"])
    own = {score.name: score for score in (profile or default_profile(release)).scores}
    plugin, title = own.get(name) or SCORES.get(name, variance), f"{name} ({release.version})"
    marked = _Marked(plugin, release, profile, nodes, pod)
    if name in _SURFACES:
        return _surface(title, plugin, release, marked)
    if family := next((key for key in _RAW if name.startswith(key)), None):
        meaning, low, high = _RAW[family]
        low, high = (min(marked.raw), max(marked.raw)) if len(set(marked.raw)) > 1 else (low, high)
        x = np.unique(np.linspace(low, high, 101).round().astype(np.int64))
        y = plugin.normalise(x, release.max_score)
        return Curve(
            title, f"raw score: {meaning}", "score", x.tolist(), {"the score": y.tolist()}, marked.at(marked.raw)
        )
    if name.startswith("ImageLocality"):
        return _images(title, plugin, release, marked)
    return (_siblings if name.startswith("SelectorSpread") else _avoidance)(title, plugin, release, marked)


class _Marked:
    """What the plugin says about the feasible nodes of a real question, if there is one."""

    def __init__(
        self, plugin: Score, release: Release, profile: Profile | None, nodes: Snapshot | None, pod: Pod | None
    ) -> None:
        self.pod, self.nodes = pod or Pod(), nodes or Snapshot([])
        self.fits = cycle.schedule(pod, nodes, profile).found if pod and nodes and profile else self.nodes.zeros()[:0]
        raw = plugin.run(self.pod, self.nodes, self.fits) if len(self.fits) else None
        self.raw: list[int] = [] if raw is None else raw.tolist()
        scores = [] if raw is None else plugin.normalise(raw, release.max_score).tolist()
        self.scores = {self.nodes.names[index]: score for index, score in zip(self.fits, scores, strict=False)}

    def at(self, x: list[int] | list[float]) -> Marks:
        return {name: (place, score) for (name, score), place in zip(self.scores.items(), x, strict=False)}


def _run(plugin: Score, pod: Pod, nodes: Snapshot) -> Column:
    raw = plugin.run(pod, nodes, np.arange(len(nodes)))
    assert raw is not None
    return plugin.normalise(raw, nodes.release.max_score)


def _surface(title: str, plugin: Score, release: Release, marked: _Marked) -> Surface:
    nodes = Snapshot([Node(name="grid")], release=release)
    nodes.nodes *= 101 * 101  # a node for each point of the grid; only the columns are read
    probe = build.pod("probe", requests={"cpu": "1m", "memory": 1})
    for resource, percent in zip(("cpu", "memory"), np.meshgrid(range(101), range(101)), strict=True):
        nodes.allocatable[resource] = nodes.zeros() + 1000
        nodes.requested[resource] = nodes.padded[resource] = percent.ravel().astype(np.int64) * 10 - 1
    real, demand = marked.nodes, marked.nodes.demand(marked.pod)
    plain = plugin.name == "NodeResourcesBalancedAllocation"
    used, asked = (real.requested, demand.asked) if plain else (real.padded, demand.asked_padded)
    cpu, memory = (100 * (used[r] + asked.get(r, 0)) / np.maximum(real.allocatable[r], 1) for r in ("cpu", "memory"))
    marks = {name: (float(cpu[real.position[name]]), float(memory[real.position[name]])) for name in marked.scores}
    return Surface(title, _run(plugin, probe, nodes).reshape(101, 101), release.max_score, marks, marked.scores)


def _images(title: str, plugin: Score, release: Release, marked: _Marked) -> Curve:
    sizes = list(range(1, 1302, 10))
    nodes = Snapshot([Node(name=f"{size:05}", images={"app:1": size * Mi}) for size in sizes], release=release)
    containers = marked.pod.all_containers if release.image_score_per_container else marked.pod.containers
    total = sum((image_locality.credit(c.image, marked.nodes)[marked.fits] for c in containers), 0 * marked.fits)
    credit = total / Mi / (max(len(containers), 1) if release.image_score_per_container else 1)
    scores = {"the score": _run(plugin, build.pod("probe"), nodes).tolist()}
    return Curve(
        title,
        "credit in MiB: image size × share of nodes with it",
        "score",
        [*sizes],
        scores,
        marked.at(credit.round().tolist()),
    )


def _siblings(title: str, plugin: Score, release: Release, marked: _Marked) -> Curve:
    counts = selector_spread.siblings(marked.pod, marked.nodes)[marked.fits].tolist()
    x = list(range(min(max(counts, default=0), 110) + 1 if any(counts) else 7))
    probe = build.pod("probe", labels={"app": "probe"})
    pods = [replace(probe, name=f"{n}-{copy}", node_name=f"{n:03}") for n in x for copy in range(n)]
    others = ObjectStore([Service(name="probe", selector=Selector.of(probe.labels))])
    scores = _run(plugin, probe, Snapshot([Node(name=f"{n:03}") for n in x], pods, others, release)).tolist()
    return Curve(
        title, "sibling pods on the node", "score", [*x], {"the score with no zones": scores}, marked.at(counts)
    )


def _avoidance(title: str, plugin: Score, release: Release, marked: _Marked) -> Curve:
    nodes = Snapshot([Node(name="a"), Node(name="b", avoided_owners=("uid",))], release=release)
    scores = _run(plugin, Pod(owner=Owner("ReplicaSet", "probe", "uid")), nodes).tolist()
    return Curve(title, "1 if the node avoids the pod's controller", "score", [0, 1], {"the score": scores})


def _oom_curve() -> Curve:
    percents = [0.01, *range(1, 101)]
    pods = [build.pod("probe", requests={"memory": 16 * Gi * percent // 100}) for percent in percents]
    hosts = [Host(build.node("probe"), release=release) for release in RELEASES.values()]
    series = {f"Burstable in {h.release.version}": [oom_score_adj(p, p.containers[0], h) for p in pods] for h in hosts}
    return Curve("oom_score_adj", "memory request, in % of the node", "oom_score_adj", percents, series)


def _curve(title: str, x_label: str, y_label: str, x: range, rule: Callable[[int], int]) -> Curve:
    return Curve(title, x_label, y_label, [*x], {y_label: [rule(each) for each in x]})


_OTHERS: dict[str, Callable[[], Curve]] = {
    "oom_score_adj": _oom_curve,
    "cpu.weight": lambda: _curve(
        "cpu.weight",
        "CPU request in millicores",
        "weight",
        range(0, 4001, 20),
        lambda m: formulas.weight(formulas.shares(m)),
    ),
    "back-off": lambda: _curve("Restart back-off", "crashes in a row", "seconds of waiting", range(1, 10), back_off),
    "percentageOfNodesToScore": lambda: _curve(
        "How many feasible nodes are enough",
        "nodes in the cluster",
        "nodes scored",
        range(0, 5001, 10),
        cycle.nodes_to_find,
    ),
}
