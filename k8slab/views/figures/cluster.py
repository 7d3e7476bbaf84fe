"""The whole cluster: where pods are, who acted, and what changed over time."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from k8slab.cluster.cluster import Cluster
from k8slab.cluster.controllers.endpoints import Traffic
from k8slab.cluster.events import Events
from k8slab.cluster.placements import Placements
from k8slab.cluster.questions.compare import Comparison
from k8slab.cluster.questions.drain import Drain
from k8slab.cluster.questions.fit import Fit
from k8slab.cluster.timeline import Span, Timeline
from k8slab.objects.pod import Pod
from k8slab.objects.result import counted
from k8slab.qos import qos
from k8slab.resources import effective_requests
from k8slab.views import theme
from k8slab.views.figures.boxes import box, lines
from k8slab.views.graphs import API, component_graph, route
from k8slab.views.theme import (
    BLUE,
    CLASS_COLOURS,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PALE,
    PALETTE,
    PURPLE,
    RED,
    SKY,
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


def _bars_on(ax: Axes, counts: Mapping[str, float], unit: str) -> None:
    shown = dict(list(counts.items())[:_MOST_ROWS])
    ax.bar_label(ax.barh(range(len(shown)), list(shown.values()), 0.7, color=BLUE), padding=4, fmt="{:g}")
    theme.rows_of(ax, list(shown), letters=44)
    more = f" ({len(counts) - len(shown)} more rows not shown)" * (len(counts) > len(shown))
    ax.set(xlabel=unit + more, xlim=(0, 1.1 * max([1, *shown.values()])))
    ax.xaxis.set_major_locator(MaxNLocator(8, integer=True))


def bars(title: str, counts: Mapping[str, float], unit: str, alt: object) -> Figure:
    figure = theme.picture(title, 0.28 * min(len(counts), _MOST_ROWS) + 0.6, alt, 6.8)
    _bars_on(figure.subplots(), counts, unit)
    return figure


def two_bars(title: str, panels: Mapping[str, Mapping[str, float]]) -> Figure:
    """One panel above another, each under its unit."""
    heights = [0.28 * min(len(counts), _MOST_ROWS) + 0.6 for counts in panels.values()]
    figure = theme.picture(title, sum(heights) + 0.4)
    for ax, (unit, counts) in zip(figure.subplots(len(panels), height_ratios=heights), panels.items(), strict=True):
        _bars_on(ax, counts, unit)
    return figure


@plots.of(Traffic)
def traffic(found: Traffic) -> Figure:
    return bars(f"Requests to {short(found.service)}, with {found.mode}", found.counts, "requests", found)


@plots.of(Fit)
def fit(found: Fit) -> Figure:
    room = dict(sorted(found.room.items(), key=lambda item: -item[1]))
    return bars(f"Room for {found.copies} more of {short(found.pod.title)}", room, "copies", found)


@plots.of(Drain)
def drain(found: Drain) -> Figure:
    return bars(found.summary, found.counts, "pods", "")


_PLACES = {
    "kubectl": (0.7, 1.55), API: (2.9, 1.55), "etcd": (2.9, 2.55), "controller manager": (2.25, 0.62),
    "scheduler": (3.85, 0.62), "kubelet": (5.6, 1.2), "kube-proxy": (5.6, 2.55),
    "CRI": (7.4, 0.62), "CNI": (7.4, 1.2), "CSI": (7.4, 1.78),
}  # fmt: skip
_CAPTIONS = {"CRI": "CRI: runtime", "CNI": "CNI: network", "CSI": "CSI: storage"}


@plots.of(Events)
def components(found: Events) -> Figure:
    """The last event is lit. A line that has carried any event is dark."""
    graph, lit = component_graph(found), route(found[-1]) if found else []
    last = found[-1] if found else None
    title = f"Step {len(found)}: {last.component}, {last.reason}" if last else "The components"
    figure, ax = theme.canvas(title, 8.4, 3.55, last or "")
    for left, width, name in ((1.4, 3.1, "control plane"), (4.8, 3.45, "every node")):
        ax.bar(left, 2.8, width, 0.1, align="edge", color="#F6F6F6", edgecolor=PALE, zorder=0)
        ax.text(left + 0.08, 0.27, name, color=GREY, fontsize=8)
    for used, colour in ((False, "#CFCFCF"), (True, GREY)):
        lines(ax, [edge for edge in graph.edges if bool(graph.edges[edge]["events"]) == used], _PLACES, colour, 1.3)
    lines(ax, pairwise(lit), _PLACES, RED, 3.5)
    for name, place in _PLACES.items():
        box(ax, place, _CAPTIONS.get(name, name), ORANGE if name in lit[:1] else BLUE, strong=name in lit[:1])
    if last:
        ax.text(
            0.1, 3.05, "\n".join(textwrap.wrap(f"{last.kind} {last.name}: {last.message}", 112, max_lines=2)), va="top"
        )
    return figure


_STATES: dict[str, dict[str, Any]] = {
    "Ready": {"facecolor": tint(GREEN, 0.45)},
    "Running": {"facecolor": SKY},
    "Pending": {"facecolor": "white", "edgecolor": GREY, "linestyle": "--"},
    "Not ready": {"facecolor": tint(SKY, 0.25), "hatch": "....", "hatchcolor": BLUE},
    "Terminating": {"facecolor": tint(PURPLE, 0.4), "hatch": "\\\\\\", "hatchcolor": PURPLE},
    "NotReady": {"facecolor": RED},
    "Under pressure": {"facecolor": ORANGE, "hatch": "//", "hatchcolor": "white"},
    "CrashLoopBackOff": {"facecolor": tint(RED, 0.2), "hatch": "xxx", "hatchcolor": RED},
}
_SIGNS = {
    "PowerOff": ("s", "machine stops"),
    "Starved": ("s", "node hangs"),
    "PowerOn": ("^", "machine starts"),
    "OOMKilled": ("X", "OOM kill"),
}


@plots.of(Timeline)
def timeline(found: Timeline) -> Figure:
    tracks: dict[tuple[str, str], list[Span]] = {}
    for span in found.spans:
        tracks.setdefault((span.kind, span.name), []).append(span)
    busy = sorted(tracks, key=lambda key: (key[0] != "Node", len(tracks[key]) == 1))[:_MOST_ROWS]
    keys, end = [key for key in tracks if key in busy], max(found.now, 1)
    figure = theme.picture("Nodes and pods over time", 0.25 * len(keys) + 1.15, found)
    ax, entries = figure.subplots(), dict[str, object]()
    for row, key in enumerate(keys):
        for span in tracks[key]:
            if (state := "Under pressure" if "Pressure" in span.state else span.state) in _STATES:
                ax.broken_barh(
                    [(span.start, max(span.end - span.start, end / 200))], (row - 0.36, 0.72), **_STATES[state]
                )
                entries[state] = _STATES[state]
            else:
                ax.plot(span.start, row, marker="v", color=RED)
                entries[state] = Line2D([], [], marker="v", color=RED, linestyle="")
        theme.beside(ax, row, short(tracks[key][-1].node) * (key[0] == "Pod"), color=GREY, fontsize=8)
    for event in found.marks:
        if event.reason.startswith("Leader"):
            words, style = ("leader killed", "--") if event.reason == "LeaderKilled" else ("new leader", ":")
            entries[words] = ax.axvline(event.time, color=INK, linestyle=style, linewidth=1)
        elif (event.kind, event.name) in keys:
            sign, words = _SIGNS[event.reason]
            (entries[words],) = ax.plot(
                event.time,
                keys.index((event.kind, event.name)),
                marker=sign,
                color=INK,
                linestyle="",
                markersize=5,
                clip_on=False,
            )
    theme.rows_of(ax, [name for _, name in keys])
    ax.set(
        xlim=(0, end * 1.01),
        xlabel="seconds" + f" ({len(tracks) - len(keys)} more rows not shown)" * (len(tracks) > len(keys)),
    )
    theme.key(figure, entries, columns=6)
    return figure
