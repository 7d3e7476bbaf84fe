"""Who shares what in a pod."""

from __future__ import annotations

from collections.abc import Sequence

import networkx as nx
from matplotlib.figure import Figure

from k8slab.core.namespaces.joining import StartOrder
from k8slab.core.namespaces.sandbox import HOST, PAUSE, Sandbox
from k8slab.views import theme
from k8slab.views.figures.boxes import Point, box, box_style, lines
from k8slab.views.graphs import namespace_graph, start_graph
from k8slab.views.theme import (
    BLUE,
    GREY,
    ORANGE,
    PURPLE,
    SKY,
    plots,
    short,
)

_MEANING = {"net": "network", "ipc": "IPC", "uts": "hostname", "pid": "processes", "mnt": "mounts"}

# The three rows of a sandbox's diagram, in inches from the top.
_SHARED_ROW = 0.4
_CONTAINER_ROW = 1.45
_OWN_ROW = 2.25


@plots.of(Sandbox)
def namespaces(sandbox: Sandbox) -> Figure:
    """Shared namespaces above the containers, and each one's own below it."""
    graph = namespace_graph(sandbox)
    members = sandbox.members
    spaces = [name for name in graph if name not in members]
    shared = [name for name in spaces if graph.in_degree(name) > 1 or graph.nodes[name]["holder"] == HOST]
    width = max(6.6, 1.9 * len(members))
    places = _places(graph, members, shared, width)

    figure, ax = theme.canvas(f"The namespaces of {short(sandbox.pod.title)}", width, 2.95, sandbox)
    lines(ax, graph.edges, places)
    for name in spaces:
        kind = graph.nodes[name]["kind"]
        if name not in shared:
            box(ax, places[name], f"{kind}\n{_MEANING[kind]}", GREY, size=8)
        elif graph.nodes[name]["holder"] == HOST:
            box(ax, places[name], f"{kind}: {_MEANING[kind]}\nof the host", ORANGE)
        else:
            box(ax, places[name], f"{kind}: {_MEANING[kind]}\nheld by pause", SKY)
    for member in members:
        colour = PURPLE if member == PAUSE else BLUE
        box(ax, places[member], short(member, 18), colour, strong=True, size=10.5)

    key = {"shared in the pod": box_style(SKY), "shared with the host": box_style(ORANGE), "its own": box_style(GREY)}
    theme.key(figure, key)
    return figure


def _places(graph: nx.DiGraph[str], members: Sequence[str], shared: list[str], width: float) -> dict[str, Point]:
    places = {}
    for name, x in _spread(shared, width).items():
        places[name] = (x, _SHARED_ROW)
    for member, x in _spread(members, width).items():
        places[member] = (x, _CONTAINER_ROW)
        own = [name for name in graph[member] if name not in shared]
        middle = (len(own) - 1) / 2
        for index, name in enumerate(own):
            places[name] = (x + 0.86 * (index - middle), _OWN_ROW)
    return places


def _spread(names: Sequence[str], length: float) -> dict[str, float]:
    """Each name is in the middle of an equal part of the length."""
    return {name: length * (index + 0.5) / len(names) for index, name in enumerate(names)}


@plots.of(StartOrder)
def start_order(order: StartOrder) -> Figure:
    """A column for each wave. With a cycle there are no waves, so each container has a column."""
    columns = order.waves
    if not columns:
        columns = tuple((name,) for name in order.joins)
    tallest = max((len(column) for column in columns), default=1)
    width = max(6.6, 2.2 * len(columns))
    height = 0.75 * tallest + 0.6
    places = {}
    for index, column in enumerate(columns):
        x = width * (index + 0.5) / len(columns)
        for name, y in _spread(column, height).items():
            places[name] = (x, y)

    figure, ax = theme.canvas(str(order), width, height)
    graph = start_graph(order)
    bend = "arc3,rad=0.25" if order.cycle else "arc3,rad=0"  # arrows in both directions must not cover each other
    joins = nx.get_edge_attributes(graph, "joins")
    nx.draw_networkx_edges(graph, places, node_size=2200, edge_color=GREY, connectionstyle=bend, ax=ax)
    nx.draw_networkx_edge_labels(graph, places, joins, font_size=8, rotate=False, connectionstyle=bend, ax=ax)
    for name, place in places.items():
        colour = ORANGE if name in order.cycle else BLUE
        box(ax, place, short(name, 9), colour, strong=True)
    ax.set(xlim=(0, width), ylim=(height, 0))  # networkx widens them
    return figure
