"""A pod's class and its requests."""

from __future__ import annotations

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from k8slab.core.qos.classes import QosClass, class_map
from k8slab.core.qos.requests import Requests, moments
from k8slab.objects.quantity import ZERO, Quantity, about, amounts
from k8slab.support.errors import look_up
from k8slab.views import theme
from k8slab.views.theme import (
    CLASS_COLOURS,
    GREY,
    INK,
    PALE,
    PALETTE,
    plots,
    short,
)

_STEPS = {"cpu": ("250m", "500m", "1"), "memory": ("256Mi", "512Mi", "1Gi")}


@plots.of(QosClass)
def classes(found: QosClass, resource: str = "memory") -> Figure:
    first = found.pod.containers[0]
    own = first.requests.get(resource, ZERO), first.limits.get(resource, ZERO)
    values = sorted({ZERO, *own, *map(Quantity.parse, look_up("resource", resource, _STEPS))})
    figure = theme.picture(
        f"The class of {short(found.pod.title)}, over its {resource} request and limit", 2.9, found, 6.6
    )
    ax = figure.subplots()
    for y, row in enumerate(class_map(found.pod, resource, values)):
        for x, name in enumerate(row):
            ax.add_patch(
                Rectangle((x - 0.48, y - 0.46), 0.96, 0.92, facecolor=theme.tint(CLASS_COLOURS.get(name, PALE), 0.55))
            )
            ax.text(x, y, name, ha="center", va="center", fontsize=8.5, color=INK if name in CLASS_COLOURS else GREY)
    ax.add_patch(
        Rectangle(
            (values.index(own[0]) - 0.48, values.index(own[1]) - 0.46),
            0.96,
            0.92,
            fill=False,
            linewidth=2.2,
            edgecolor=INK,
        )
    )
    ticks, edge = [str(value or "not set") for value in values], (-0.55, len(values) - 0.45)
    ax.set(
        xlim=edge,
        ylim=edge,
        xlabel=f"request of container {short(first.name)} (the frame marks this pod)",
        ylabel="limit",
    )
    ax.set_xticks(range(len(values)), ticks, color=INK)
    ax.set_yticks(range(len(values)), ticks)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return figure


@plots.of(Requests)
def requests(found: Requests) -> Figure:
    steps = moments(found.pod, lambda container: container.requests)
    colours = {c.name: PALETTE[n % len(PALETTE)] for n, c in enumerate(found.pod.all_containers)}
    figure = theme.picture(
        f"What {short(found.pod.title)} needs at each moment, and what it holds", 0.36 * len(steps) + 1.1, found
    )
    for ax, resource in zip(figure.subplots(1, 2, sharey=True), ("cpu", "memory"), strict=True):
        for row, (_, containers, total) in enumerate(steps):
            left = 0
            for container in containers:
                size = amounts(container.requests).get(resource, 0)
                ax.barh(row, size, 0.7, left, color=colours[container.name], edgecolor="white")
                left += size
            theme.beside(ax, row, about(resource, amounts(total).get(resource, 0)))
        ax.barh(len(steps), found[resource], 0.7, color=INK)
        theme.beside(ax, len(steps), about(resource, found[resource]), fontweight="bold")
        theme.rows_of(ax, [*(name for name, _, _ in steps), "the pod holds"])
        ax.set(title=resource, xticks=[], xlim=(0, max(found[resource], 1)))
        ax.spines["bottom"].set_visible(False)
    theme.key(figure, {short(name): colour for name, colour in colours.items()})
    return figure
