"""The scheduler's decisions: filters and scores."""

from __future__ import annotations

import textwrap

import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from k8slab.cluster.questions.why import Why
from k8slab.core.scheduler.decision import Decision
from k8slab.support.results import counted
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
    YELLOW,
    plots,
    short,
    tint,
)

_MOST_NODES = 14
# A word in a score's name, so that a score has one colour in both releases.
_COLOURS = {
    "ResourcesFit": BLUE, "LeastRequested": BLUE, "Balanced": ORANGE, "NodeAffinity": GREEN, "Taint": RED,
    "Spread": SKY, "InterPod": PURPLE, "Image": YELLOW,
}  # fmt: skip


def _headline(found: Decision) -> str:
    tie = f", tied with {counted(len(found.best) - 1, 'other')}" * (len(found.best) > 1)
    return (
        f"{short(found.pod.title)} goes to {short(found.node)}{tie}"
        if found.node
        else f"{short(found.pod.title)} stays Pending"
    )


@plots.of(Decision, "scores")
def scores(found: Decision) -> Figure:
    """A bar for each feasible node, and the reason for each other one."""
    totals, points, reasons = found.totals, found.scores, found.reasons
    fit = sorted(totals, key=lambda node: (-totals[node], node != found.node))[: _MOST_NODES - min(len(reasons), 4)]
    refused = list(reasons)[: _MOST_NODES - len(fit)]
    same = {each.name: int(each.weighted[0]) for each in found.scored if not np.ptp(each.weighted)}
    drawn = [each.name for each in found.scored if each.name not in same] or [
        name for name, n in same.items() if 0 < n < 10_000
    ]
    spare = iter([GREY, INK, tint(GREY), tint(BLUE), tint(RED)] * len(drawn))
    colours = {name: next((c for word, c in _COLOURS.items() if word in name), "") or next(spare) for name in drawn}
    figure = theme.picture(_headline(found), 0.32 * (len(fit) + len(refused)) + (1.05 if drawn else 0.3), found)
    ax = figure.subplots()
    widest = max((sum(points[node][name] for name in drawn) for node in fit), default=0) or 1
    for row, node in enumerate(fit):
        left = 0
        for name in filter(points[node].get, drawn):
            ax.barh(row, size := points[node][name], 0.72, left, color=colours[name], edgecolor="white")
            label = theme.fitting(6 * size / widest, str(size))
            ax.text(
                left + size / 2, row, label, ha="center", va="center", color=theme.ink_on(colours[name]), fontsize=8
            )
            left += size
        words = f"total {totals[node]}" if found.scored else "✓ the only feasible node, so it is not scored"
        weight = "bold" if node == found.node else "normal"
        ax.annotate(words, (left, row), (5, 0), textcoords="offset points", va="center", fontweight=weight)
    for row, node in enumerate(refused, start=len(fit)):
        ax.text(0, row, "✗ " + textwrap.shorten("; ".join(reasons[node]) or found.message, 92), va="center", color=RED)
    theme.rows_of(ax, fit + refused)
    notes = [f"{name} {number}" for name, number in same.items() if name not in drawn]
    hidden = len(found.names) - len(fit) - len(refused)
    caption = f"The same on every node, so not drawn: {', '.join(notes)}. " * bool(
        notes
    ) + f"{counted(hidden, 'more node')} not shown." * bool(hidden)
    ax.set(xlim=(0, widest * 1.17), xticks=[])
    ax.set_xlabel(textwrap.fill(caption, 112), loc="left", color=GREY, fontsize=8)
    ax.spines["bottom"].set_visible(False)
    theme.key(figure, colours, columns=3)
    return figure


def _verdicts(found: Decision) -> dict[str, np.typing.NDArray[np.int64]]:
    """For each filter and node: 0 passes, 1 would refuse but is never asked, 2 refuses."""
    grid = {name: np.zeros(len(found.names), np.int64) for name in found.filtering.refusals}
    for name, refusals in found.filtering.refusals.items():
        for refusal in refusals:
            grid[name][refusal.nodes] = 1
    for name, refusal in found.filtering.reported():
        grid[name][refusal.nodes] = 2
    return {name: column for name, column in grid.items() if "(" not in name or column.any()}


@plots.of(Decision, "filters")
def matrix(found: Decision) -> Figure:
    verdicts = _verdicts(found) or {"not tried": np.full(len(found.names), 1)}
    names = found.names[:_MOST_NODES]
    grid = np.array(list(verdicts.values())).T[: len(names)]
    title = f"{short(found.pod.title)}: {int(found.filtering.fits.sum())} of {len(found.names)} nodes pass every filter"
    figure = theme.picture(title, 0.3 * len(names) + 1.6, found)
    ax = figure.subplots()
    colours = [tint(GREEN, 0.2), tint(RED, 0.3), RED]
    if names:
        edges = np.arange(len(verdicts) + 1) - 0.5, np.arange(len(names) + 1) - 0.5
        ax.pcolormesh(*edges, grid, cmap=ListedColormap(colours), vmin=0, vmax=2, edgecolors="white", linewidth=1.5)
    for value, sign, colour in ((0, ".", GREEN), (1, "x", RED), (2, "X", "white")):
        y, x = np.nonzero(np.equal(grid, value))
        ax.scatter(x, y, marker=sign, color=colour, s=60 if value == 2 else 24, linewidths=1 * (value == 1))
    for row in range(len(names)):
        theme.beside(ax, row, "feasible" * bool(found.filtering.fits[row]), fontweight="bold")
    theme.rows_of(ax, names)
    ax.set_xticks(
        range(len(verdicts)),
        [short(name, 26) for name in verdicts],
        rotation=32,
        ha="right",
        rotation_mode="anchor",
        color=INK,
        fontsize=8.5,
    )
    ax.tick_params(length=0)
    ax.spines["bottom"].set_visible(False)
    theme.key(figure, dict(zip(("passes", "would also refuse", "refuses, and is reported"), colours, strict=True)))
    return figure


@plots.of(Decision, "funnel")
def funnel(found: Decision) -> Figure:
    left, levels = np.ones(len(found.names), np.bool_), {"all nodes": len(found.names)}
    for name, column in _verdicts(found).items():
        if (left & (column > 0)).any():
            left &= column == 0
            levels[f"after {name}"] = int(left.sum())
    if len(found.found) < left.sum():
        levels["found before the search stops"] = len(found.found)
    alt = ", ".join(f"{name}: {count}" for name, count in levels.items())
    figure = theme.picture(f"The nodes that are left for {short(found.pod.title)}", 0.32 * len(levels) + 0.5, alt, 6.8)
    ax = figure.subplots()
    ax.bar_label(ax.barh(range(len(levels)), list(levels.values()), 0.72, color=BLUE), padding=4)
    theme.rows_of(ax, list(levels))
    ax.set(xlabel="nodes", xlim=(0, max(len(found.names), 1) * 1.08))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


@plots.of(Why)
def why(found: Why) -> Figure:
    return matrix(found.decision) if len(found.decision.names) <= _MOST_NODES else funnel(found.decision)
