"""What is requested on each node, and where traffic goes."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from k8slab.cluster.cluster import Cluster
from k8slab.cluster.controllers.endpoints import Traffic
from k8slab.cluster.placements import Placements
from k8slab.cluster.questions.compare import Comparison
from k8slab.core.qos.classes import qos
from k8slab.core.qos.requests import effective_requests
from k8slab.objects.pod import Pod
from k8slab.support.results import counted
from k8slab.views import theme
from k8slab.views.figures.bars import bars
from k8slab.views.theme import (
    CLASS_COLOURS,
    PALE,
    PALETTE,
    plots,
    short,
    tint,
)

_MOST_ROWS = 24


@plots.of(Cluster)
def cluster(found: Cluster) -> Figure:
    return placements(found.placements())


@plots.of(Placements)
def placements(found: Placements) -> Figure:
    by_node: dict[str, list[Pod]] = {node.name: [] for node in found.nodes}
    for pod in found.pods:
        by_node.get(pod.node_name, []).append(pod)
    asked = {pod.key: effective_requests(pod).total for pods in by_node.values() for pod in pods}
    title = (
        f"What is requested on {counted(len(by_node), 'node')}"
        + f"; {counted(len(found.pending), 'pod')} Pending" * bool(found.pending)
    )
    fill = {
        r: [
            100 * sum(asked[p.key].get(r, 0) for p in by_node[n.name]) / max(n.allocatable.get(r, 0), 1)
            for n in found.nodes
        ]
        for r in ("cpu", "memory")
    }
    if len(by_node) > _MOST_ROWS:
        return _fill_curves(title, {"": fill}, title)
    figure = theme.picture(title, 0.36 * len(by_node) + 0.85, found)
    for ax, resource in zip(figure.subplots(1, 2, sharey=True), fill, strict=True):
        widest = max([1, *(node.allocatable.get(resource, 0) for node in found.nodes)])
        ax.barh(range(len(by_node)), [node.allocatable.get(resource, 0) for node in found.nodes], 0.78, color=PALE)
        for row, pods in enumerate(by_node.values()):
            sizes = [asked[pod.key].get(resource, 0) for pod in pods]
            lefts = np.cumsum([0, *sizes])[:-1]
            ax.barh(
                [row] * len(pods),
                sizes,
                0.78,
                lefts,
                color=[tint(CLASS_COLOURS[qos(pod)], 0.7) for pod in pods],
                edgecolor="white",
            )
            for pod, size, left in zip(pods, sizes, lefts, strict=True):
                family = short(pod.name).rpartition("-")[0] if pod.owner else pod.name
                if label := theme.fitting(3.1 * size / widest, short(family or pod.name), size=7.5):
                    ax.text(left + size / 2, row, label, ha="center", va="center", fontsize=7.5, clip_on=True)
            end = min(max(found.nodes[row].allocatable.get(resource, 0), sum(sizes)), widest)
            ax.annotate(f"{fill[resource][row]:.0f}%", (end, row), (4, 0), textcoords="offset points", va="center")
        theme.rows_of(ax, list(by_node))
        ax.set(title=resource, xticks=[], xlim=(0, widest))
        ax.spines["bottom"].set_visible(False)
    theme.key(
        figure, {name: tint(CLASS_COLOURS[name], 0.7) for name in ("Guaranteed", "Burstable")} | {"not requested": PALE}
    )
    return figure


def _fill_curves(title: str, fills: Mapping[str, Mapping[str, list[float]]], alt: object) -> Figure:
    figure = theme.picture(title, 2.7, alt)
    entries: dict[str, object] = {}
    for ax, resource in zip(figure.subplots(1, 2, sharey=True), ("cpu", "memory"), strict=True):
        for n, (name, fill) in enumerate(fills.items()):
            values = sorted(fill[resource], reverse=True) or [0]
            style = ("-", "--", ":", "-.")[n % 4]
            (entries[short(name)],) = ax.step(
                range(len(values) + 1),
                [*values, values[-1]],
                where="post",
                color=PALETTE[n % 7],
                linestyle=style,
                linewidth=2,
            )
        ax.set(title=resource, xlabel="nodes, fullest first", ylim=(-2, 104))
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        ax.grid(color=PALE)
    figure.axes[0].set_ylabel("requested (% of allocatable)")
    theme.key(figure, {name: line for name, line in entries.items() if name})
    return figure


@plots.of(Comparison)
def comparison(found: Comparison) -> Figure:
    return _fill_curves(
        "One workload, placed afresh", {name: each.fill for name, each in found.outcomes.items()}, found
    )


@plots.of(Traffic)
def traffic(found: Traffic) -> Figure:
    return bars(f"Requests to {short(found.service)}, with {found.mode}", found.counts, "requests", found)
