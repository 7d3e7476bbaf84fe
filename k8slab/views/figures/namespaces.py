"""Who shares what in a pod."""

from __future__ import annotations

import networkx as nx
from matplotlib.figure import Figure

from k8slab.core.namespaces.joining import StartOrder
from k8slab.core.namespaces.sandbox import HOST, PAUSE, Sandbox
from k8slab.views import theme
from k8slab.views.figures.boxes import Point, box, lines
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
