"""The way from capacity to allocatable."""

from __future__ import annotations

from matplotlib.figure import Figure

from k8slab.core.cgroups.allocatable import Allocatable, steps
from k8slab.objects.quantity import about
from k8slab.views import theme
from k8slab.views.theme import BLUE, GREY, ORANGE, PURPLE, RED, plots


@plots.of(Allocatable)
def waterfall(found: Allocatable) -> Figure:
    budgets = {resource: budget for resource, budget in found.budgets.items() if resource != "pid"}
    names = [name for name in steps(found.budgets["pid"]) if name != "other" or any(b.other for b in budgets.values())]
    figure = theme.picture(f"{found.host.node.name}: from capacity to allocatable", 2.3, found)
    for ax, (resource, budget) in zip(
        figure.subplots(1, len(budgets), sharey=True, squeeze=False)[0], budgets.items(), strict=True
    ):
        level = budget.capacity
        for row, (name, colour) in enumerate(zip(names, (PURPLE, ORANGE, RED, GREY), strict=False), start=1):
            level -= (taken := steps(budget)[name])
            ax.barh(row, taken, 0.7, level, color=colour, edgecolor=colour, linewidth=0.8 * bool(taken))
            ax.annotate(
                f"−{about(resource, taken)}" * bool(taken),
                (max(level, budget.capacity * 0.45), row),
                (-4, 0),
                textcoords="offset points",
                ha="right",
                va="center",
            )
        for row, number, colour in ((0, budget.capacity, GREY), (len(names) + 1, budget.allocatable, BLUE)):
            ax.barh(row, number, 0.7, color=colour)
            inside = number > budget.capacity * 0.45
            ax.annotate(
                about(resource, number),
                (0 if inside else number, row),
                (5, 0),
                textcoords="offset points",
                va="center",
                color="white" if inside else theme.INK,
            )
        theme.rows_of(ax, ["capacity", *names, "allocatable"])
        ax.set(title=resource, xticks=[], xlim=(0, max(budget.capacity, 1) * 1.04))
        ax.spines["bottom"].set_visible(False)
    return figure
