"""A formula's curve or surface, with nodes marked on it."""

from __future__ import annotations

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from k8slab.cluster.questions.formulas import Curve, Marks, Surface
from k8slab.views import theme
from k8slab.views.theme import INK, PALETTE, RED, plots, short

_MOST_MARKS = 10


def _mark(ax: Axes, marks: Marks, labels: dict[str, str]) -> None:
    """The labels stand in a column at the right, in order of height, so that none can cover another."""
    if marks:
        x, y = zip(*marks.values(), strict=True)
        ax.scatter(x, y, s=46, color=RED, edgecolor="white", zorder=3, clip_on=False)
    order = sorted(list(marks)[:_MOST_MARKS], key=lambda name: (-marks[name][1], marks[name][0]))
    low, high = ax.get_ylim()
    wanted = [(marks[name][1] - low) / (high - low) for name in order]
    for n in range(len(wanted)):
        wanted[n] = max(min(wanted[n], wanted[n - 1] - 0.075 if n else 0.97), 0.03 + 0.075 * (len(wanted) - 1 - n))
    for name, height in zip(order, wanted, strict=True):
        leader = {"arrowstyle": "-", "color": INK, "linewidth": 0.6, "relpos": (0, 0.5), "shrinkB": 4}
        ax.annotate(
            labels[name], marks[name], (1.04, height), textcoords="axes fraction", va="center", arrowprops=leader
        )


@plots.of(Curve)
def curve(found: Curve) -> Figure:
    figure = theme.picture(found.title, 2.7, found, 6.8)
    ax = figure.subplots()
    for n, (name, values) in enumerate(found.series.items()):
        few = len(found.x) <= 12
        ax.plot(
            found.x,
            values,
            label=name,
            color=PALETTE[n],
            linewidth=2,
            linestyle="--" if n else "-",
            marker="o" if few else "",
            markersize=4,
        )
    ax.set(xlabel=found.x_label, ylabel=found.y_label)
    ax.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    ax.grid(color=theme.PALE)
    ax.set_ylim(min(ax.get_ylim()[0], 0), None)
    if len(found.series) > 1:
        ax.legend()
    _mark(ax, found.marks, {name: f"{short(name)}: {y:g}" for name, (_, y) in found.marks.items()})
    return figure


@plots.of(Surface)
def surface(found: Surface) -> Figure:
    figure = theme.picture(found.title, 3.5, found, 6.8)
    ax = figure.subplots()
    low = min(int(found.grid.min()), found.top - 1)
    image = ax.imshow(
        found.grid, origin="lower", extent=(-0.5, 100.5, -0.5, 100.5), cmap="cividis", vmin=low, vmax=found.top
    )
    if found.top > 10 and np.ptp(found.grid):
        levels = [level - 0.5 for level in range(10, 100, 10) if low < level <= found.grid.max()]
        ax.contour(found.grid, levels, colors="white", linewidths=0.5, alpha=0.6)
    ax.set(xlabel="CPU requested, with the pod (% of allocatable)", ylabel="memory requested (%)")
    figure.colorbar(image, ax=ax, label="score", location="left", shrink=0.9, pad=0.04)
    marks = {name: (min(x, 100), min(y, 100)) for name, (x, y) in found.marks.items()}
    _mark(ax, marks, {name: f"{short(name)}: {found.scores[name]}" for name in marks})
    return figure
