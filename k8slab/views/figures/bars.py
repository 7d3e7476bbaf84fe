"""Results that are a number for each name."""

from __future__ import annotations

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from k8slab.views import theme
from k8slab.views.theme import (
    BLUE,
)

_MOST_ROWS = 24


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
    panels = {unit: counts for unit, counts in panels.items() if counts} or panels
    heights = [0.28 * min(len(counts), _MOST_ROWS) + 0.6 for counts in panels.values()]
    figure = theme.picture(title, sum(heights) + 0.4)
    for ax, (unit, counts) in zip(
        figure.subplots(len(panels), height_ratios=heights, squeeze=False)[:, 0], panels.items(), strict=True
    ):
        _bars_on(ax, counts, unit)
    return figure
