"""What changed over time."""

from __future__ import annotations

from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from k8slab.cluster.timeline import Span, Timeline
from k8slab.views import theme
from k8slab.views.theme import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    RED,
    SKY,
    plots,
    short,
    tint,
)

_MOST_ROWS = 24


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
