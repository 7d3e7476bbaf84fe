"""The kubelet's ranking, and a signal over time."""

from __future__ import annotations

import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from k8slab.cluster.node_view import SignalHistory
from k8slab.core.eviction.ranking import Eviction
from k8slab.core.eviction.signals import CONDITION_OF, resource_of
from k8slab.core.qos.classes import qos
from k8slab.objects.quantity import Gi, Mi, about
from k8slab.support.errors import InputError
from k8slab.views import theme
from k8slab.views.theme import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PALE,
    RED,
    SKY,
    plots,
    short,
    tint,
)

_MOST = 14
_OVER = {"facecolor": RED, "hatch": "//", "hatchcolor": tint(RED, 0.6)}


def _unit(resource: str, largest: float) -> tuple[int, str]:
    if resource in ("pids", "inodes"):
        return 1, resource
    return (Gi, "GiB") if largest > 20 * Gi else (Mi, "MiB")


@plots.of(Eviction)
def ranking(found: Eviction) -> Figure:
    places, resource = found.places[:_MOST], resource_of(found.signal)
    first = found.first
    outcome = (
        f"{short(first.pod.title)} {'is evicted first' if found.crossed else 'would go first'}"
        if first
        else "no pod can be evicted"
    )
    title = f"{short(found.load.host.node.name)}: {'a' if found.crossed else 'no'} threshold is crossed, and {outcome}"
    figure = theme.picture(title, 0.34 * len(places) + 1.95, found)
    gauge, ax = figure.subplots(2, 1, height_ratios=[1, max(len(places), 1)])
    reading = next((r for r in found.thresholds if r.crossed), None) or min(
        found.thresholds, key=lambda r: r.available - r.threshold, default=None
    )
    capacity, left = (reading.capacity, reading.available) if reading else (found.capacity, found.available)
    gauge.barh([0, 0], [capacity, capacity - left], 0.8, color=[PALE, RED if found.crossed else tint(GREY, 0.7)])
    if reading:
        gauge.axvline(capacity - reading.threshold, color=INK, linewidth=1.5)
    theme.rows_of(gauge, ["all pods" if reading and reading.signal.startswith("allocatable") else "the node"])
    theme.beside(
        gauge,
        0,
        f"{about(resource, left)} available" + (f"; threshold {about(resource, reading.threshold)}" if reading else ""),
        fontweight="bold" if found.crossed else "normal",
    )
    gauge.set(xlim=(0, max(capacity, 1) * 1.005), xticks=[])
    gauge.set_title(f"all {about(resource, capacity)}; the line is the threshold", color=GREY, fontsize=8, pad=2)
    gauge.spines["bottom"].set_visible(False)
    ax.set_title("in order of eviction", color=GREY, fontsize=8, pad=2)

    unit, name = _unit(resource, largest := max([1, *(max(p.usage, p.request) for p in places)]))
    rows, used, asked = (
        range(len(places)),
        np.array([p.usage / unit for p in places]),
        np.array([p.request / unit for p in places]),
    )
    ax.barh(rows, asked, 0.7, color="white", edgecolor=GREY)
    ax.barh(rows, np.minimum(used, asked), 0.7, color=SKY)
    ax.barh(rows, np.maximum(used - asked, 0), 0.7, asked, **_OVER)
    for row, place in enumerate(places):
        theme.beside(
            ax,
            row,
            place.reason.replace("; critical, so never evicted", "\ncritical, so never evicted"),
            fontsize=8.5,
            fontweight="bold" if place is first else "normal",
        )
    theme.rows_of(ax, [f"{n}. {short(p.pod.title, 20)} ({qos(p.pod)})" for n, p in enumerate(places, start=1)])
    ax.set(xlabel=f"{resource} in use ({name})" if unit > 1 else name, xlim=(0, 1.02 * largest / unit))
    theme.key(
        figure,
        {
            "request": {"facecolor": "white", "edgecolor": GREY},
            "used, within the request": SKY,
            "used, above it": _OVER,
        },
    )
    return figure


_MARKS = {
    "Evicted": ("v", RED, "pod evicted"),
    "OOMKilled": ("X", INK, "OOM kill"),
    "GarbageCollected": ("D", GREEN, "clean-up"),
    "Starved": ("s", INK, "node hangs"),
}


@plots.of(SignalHistory)
def history(found: SignalHistory) -> Figure:
    points = [(s.time, r) for s in found.samples for r in s.readings if r.signal == found.signal]
    if not points:
        raise InputError(f"{found.signal} has no threshold on {found.node}, so the kubelet does not follow it")
    levels = {r.hard: r.threshold for _, r in points}
    unit, name = _unit(resource_of(found.signal), max(r.available for _, r in points))
    times, values = [time for time, _ in points], [r.available / unit for _, r in points]
    figure = theme.picture(f"{found.signal} on {short(found.node)}", 3.1, found)
    ax, end = figure.subplots(), max(times[-1], *(event.time for event in found.events), 1)
    entries: dict[str, object] = {"on the node": ax.plot(times, values, color=BLUE, linewidth=2)[0]}
    pods = [
        (s.time, r.available / unit) for s in found.samples for r in s.readings if r.signal.startswith("allocatable")
    ]
    if found.signal == "memory.available" and any(
        mine < whole for (_, mine), whole in zip(pods, values[:: len(levels)], strict=False)
    ):
        entries["for pods"] = ax.plot(*zip(*pods, strict=True), color=SKY, linewidth=1.3)[0]
    for hard, level in levels.items():
        entries[f"{'hard' if hard else 'soft'} threshold"] = ax.axhline(
            level / unit, color=RED if hard else ORANGE, linestyle="--" if hard else ":"
        )
    changes = [
        e.time for e in found.events.only("ConditionChanged") if e.message.startswith(CONDITION_OF[found.signal])
    ]
    for start, stop in zip(changes[::2], [*changes[1::2], end], strict=False):
        ax.axvspan(start, stop, color=tint(ORANGE, 0.16), zorder=0)
        entries[CONDITION_OF[found.signal]] = tint(ORANGE, 0.16)
    top, taken = max(*values, *(level / unit for level in levels.values()), 1), [-end] * 3
    for event in found.events.only(*_MARKS):
        sign, colour, words = _MARKS[event.reason]
        entries[words] = Line2D([], [], marker=sign, color=colour, linestyle="")
        lane = min(range(3), key=lambda n: (taken[n] > event.time, n))
        height = top * (1.3 - 0.1 * lane)
        ax.plot([event.time] * 2, [0, height], color=colour, linewidth=0.6, marker=sign, markevery=[1])
        if event.kind == "Pod" and taken[lane] <= event.time and event.time < end * 0.88:
            ax.annotate(
                label := short(event.name, 14),
                (event.time, height),
                (6, 0),
                textcoords="offset points",
                va="center",
                fontsize=8,
            )
            taken[lane] = event.time + end * (len(label) + 4) / 115
    ax.set(
        xlabel="seconds",
        ylabel=f"available ({name})",
        xlim=(0, end * 1.01),
        ylim=(0, top * (1.38 if found.events.only(*_MARKS) else 1.08)),
    )
    theme.key(figure, entries, columns=6)
    return figure
