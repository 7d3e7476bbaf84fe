"""One pod: its class, its requests and its namespaces."""

from __future__ import annotations

import networkx as nx
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from k8slab.core.namespaces.joining import StartOrder
from k8slab.core.namespaces.sandbox import HOST, PAUSE, Sandbox
from k8slab.core.qos.classes import QosClass, class_map
from k8slab.core.qos.requests import Requests, moments
from k8slab.objects.quantity import ZERO, Quantity, about, amounts
from k8slab.support.errors import look_up
from k8slab.views import theme
from k8slab.views.figures.boxes import Point, box, lines
from k8slab.views.graphs import namespace_graph, start_graph
from k8slab.views.theme import (
    BLUE,
    CLASS_COLOURS,
    GREY,
    INK,
    ORANGE,
    PALE,
    PALETTE,
    PURPLE,
    SKY,
    plots,
    short,
)

_STEPS = {"cpu": ("250m", "500m", "1"), "memory": ("256Mi", "512Mi", "1Gi")}
_MEANING = {"net": "network", "ipc": "IPC", "uts": "hostname", "pid": "processes", "mnt": "mounts"}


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


@plots.of(Sandbox)
def namespaces(found: Sandbox) -> Figure:
    """Shared namespaces above the containers, and each one's own below it."""
    graph, members = namespace_graph(found), found.members
    width = max(6.6, 1.9 * len(members))
    places: dict[str, Point] = {m: (width * (n + 0.5) / len(members), 1.45) for n, m in enumerate(members)}
    spaces = [name for name in graph if name not in members]
    shared = [name for name in spaces if graph.in_degree(name) > 1 or graph.nodes[name]["holder"] == HOST]
    places |= {name: (width * (n + 0.5) / len(shared), 0.4) for n, name in enumerate(shared)}
    for member in members:
        own = [name for name in graph[member] if name not in shared]
        places |= {name: (places[member][0] + 0.86 * (n - (len(own) - 1) / 2), 2.25) for n, name in enumerate(own)}
    figure, ax = theme.canvas(f"The namespaces of {short(found.pod.title)}", width, 2.95, found)
    lines(ax, graph.edges, places)
    for name in spaces:
        kind, holder = graph.nodes[name]["kind"], graph.nodes[name]["holder"]
        if name in shared:
            box(
                ax,
                places[name],
                f"{kind}: {_MEANING[kind]}\n{'of the host' if holder == HOST else 'held by pause'}",
                ORANGE if holder == HOST else SKY,
            )
        else:
            box(ax, places[name], f"{kind}\n{_MEANING[kind]}", GREY, size=8)
    for member in members:
        box(ax, places[member], short(member, 18), PURPLE if member == PAUSE else BLUE, strong=True, size=10.5)
    entries = {"shared in the pod": SKY, "shared with the host": ORANGE, "its own": GREY}
    theme.key(figure, {name: {"facecolor": theme.tint(c, 0.25), "edgecolor": c} for name, c in entries.items()})
    return figure


@plots.of(StartOrder)
def start_order(found: StartOrder) -> Figure:
    graph, waves = start_graph(found), found.waves or tuple((name,) for name in found.joins)
    width, height = max(6.6, 2.2 * len(waves)), 0.75 * max(map(len, waves), default=1) + 0.6
    places = {
        name: (width * (x + 0.5) / len(waves), height * (y + 0.5) / len(wave))
        for x, wave in enumerate(waves)
        for y, name in enumerate(wave)
    }
    figure, ax = theme.canvas(str(found), width, height)
    curve = f"arc3,rad={0.25 * bool(found.cycle)}"
    nx.draw_networkx_edges(graph, places, node_size=2200, edge_color=GREY, connectionstyle=curve, ax=ax)
    nx.draw_networkx_edge_labels(
        graph, places, nx.get_edge_attributes(graph, "joins"), font_size=8, rotate=False, connectionstyle=curve, ax=ax
    )
    for name, place in places.items():
        box(ax, place, short(name, 9), ORANGE if name in found.cycle else BLUE, strong=True)
    ax.set(xlim=(0, width), ylim=(height, 0))
    return figure
