"""The cgroup tree."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from matplotlib.figure import Figure

from k8slab.core.cgroups.files import Controls
from k8slab.core.cgroups.tree import Cgroup, CgroupTree
from k8slab.objects.quantity import about
from k8slab.support.errors import look_up
from k8slab.views import theme
from k8slab.views.figures.boxes import Point, box, lines
from k8slab.views.graphs import cgroup_graph
from k8slab.views.theme import BLUE, CLASS_COLOURS, GREY, plots, short

_COLUMN = {"root": 0, "host": 1, "node": 1, "class": 2, "pod": 3, "pause": 4, "container": 4}
_OPEN_UP_TO, _PODS_PER_CLASS = 18, 6  # rows of containers; and pods under one parent, once the tree is folded


def _values(cgroup: Cgroup, subsystem: str) -> str:
    found, files = cgroup.controls, cgroup.files
    if not files:
        return ""
    weight = f"{'weight' if 'cpu.weight' in files else 'shares'} {found.weight}"
    memory = f"max {about('memory', found.memory)}" if found.memory else "no limit"
    return {
        "all": weight + f" · {memory}" * bool(found.memory),
        "cpu": weight + f" · quota {found.quota}" * bool(found.quota),
        "memory": memory,
        "pids": f"pids {files['pids.max']}" if "pids.max" in files else "",
    }[subsystem]


def _label(cgroup: Cgroup, subsystem: str) -> str:
    folder = cgroup.path.rpartition("/")[2] or "/"
    name = short(cgroup.name, 28) if cgroup.level == "pod" else short(re.sub("^cri-containerd", "…", folder), 26)
    return f"{name}\n{_values(cgroup, subsystem)}".strip()


def _folded(tree: CgroupTree, keep: str) -> Cgroup:
    """In a big tree, a pod hides its containers and a class hides its later pods; but never the one to `keep`."""
    crowded = sum(not cgroup.children for cgroup in tree) > _OPEN_UP_TO
    many = sum(cgroup.level == "pod" for cgroup in tree) > 3 * _PODS_PER_CLASS

    def fold(cgroup: Cgroup) -> Cgroup:
        if cgroup.level == "pod":
            return replace(cgroup, children=()) if crowded and not keep.startswith(cgroup.path) else cgroup
        pods = [child for child in cgroup.children if child.level == "pod"]
        hidden = [pod for pod in pods[_PODS_PER_CLASS - 1 :] if many and not keep.startswith(pod.path)]
        hidden *= len(hidden) > 1
        shown = [fold(pod) for pod in pods if pod not in hidden]
        if hidden:
            shown.append(
                Cgroup(f"{len(hidden)} more pods", "pod", f"{cgroup.path}/…", Controls(0, 0, 0, 0, {}), qos=pods[0].qos)
            )
        return replace(cgroup, children=(*shown, *(fold(child) for child in cgroup.children if child.level != "pod")))

    return fold(tree.root)


@plots.of(CgroupTree)
def tree(found: CgroupTree, subsystem: str = "all", highlight: str = "") -> Figure:
    """Each leaf gets a row, and a parent sits level with the middle of its children."""
    look_up("subsystem", subsystem, dict.fromkeys(("all", "cpu", "memory", "pids")))
    keep = found[highlight].path if highlight else ""
    shown = replace(found, root=_folded(found, keep))
    labels = {cgroup.path: _label(cgroup, subsystem) for cgroup in shown}
    widths = [0.0] * 5
    for cgroup in shown:
        letters = max(map(len, labels[cgroup.path].split("\n")))
        widths[_COLUMN[cgroup.level]] = max(widths[_COLUMN[cgroup.level]], letters * 0.061 + 0.45)
    places: dict[str, Point] = {}
    rows = iter(range(len(labels)))

    def place(cgroup: Cgroup) -> float:
        heights = [place(child) for child in cgroup.children] or [0.26 + 0.4 * next(rows)]
        places[cgroup.path] = 0.15 + sum(widths[: _COLUMN[cgroup.level]]), (heights[0] + heights[-1]) / 2
        return places[cgroup.path][1]

    place(shown.root)
    host, mount = found.host, f", {subsystem} subsystem" * (subsystem != "all")
    title = f"{host.node.name}: cgroup {host.cgroup}, {host.config.driver} driver{mount}"
    alt = "; ".join(f"{c.name}: {_values(c, subsystem)}" for c in shown if c.level in ("node", "class", "pod"))
    figure, ax = theme.canvas(title, max(sum(widths) + 0.1, 6.5), max(y for _, y in places.values()) + 0.65, alt)
    bends: list[tuple[Point, Point]] = []
    for parent, child in cgroup_graph(shown).edges:
        (x0, y0), (x1, y1) = places[parent], places[child]
        bend = x0 + widths[_COLUMN[shown[parent].level]] - 0.2
        bends += pairwise([(x0, y0), (bend, y0), (bend, y1), (x1, y1)])
    lines(ax, bends, {point: point for edge in bends for point in edge})
    for cgroup in shown:
        colour = CLASS_COLOURS.get(cgroup.qos, BLUE if cgroup.level == "node" else GREY)
        box(ax, places[cgroup.path], labels[cgroup.path], colour, cgroup.path == keep, "left", size=8)
    theme.key(figure, {name: {"facecolor": theme.tint(c, 0.25), "edgecolor": c} for name, c in CLASS_COLOURS.items()})
    return figure
