"""Who acted, and what changed over time."""

from __future__ import annotations

import textwrap
from itertools import pairwise
from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from k8slab.cluster.events import Events
from k8slab.cluster.timeline import Span, Timeline
from k8slab.views import theme
from k8slab.views.figures.boxes import box, lines
from k8slab.views.graphs import API, component_graph, route
from k8slab.views.theme import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PALE,
    PURPLE,
    RED,
    SKY,
    plots,
    short,
    tint,
)

_MOST_ROWS = 24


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
