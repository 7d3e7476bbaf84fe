"""Who acted."""

from __future__ import annotations

import textwrap
from itertools import pairwise

from matplotlib.figure import Figure

from k8slab.cluster.events import Events
from k8slab.views import theme
from k8slab.views.figures.boxes import box, lines
from k8slab.views.graphs import API, component_graph, route
from k8slab.views.theme import (
    BLUE,
    GREY,
    ORANGE,
    PALE,
    RED,
    plots,
)

_PLACES = {
    "kubectl": (0.7, 1.55), API: (2.9, 1.55), "etcd": (2.9, 2.55), "controller manager": (2.25, 0.62),
    "scheduler": (3.85, 0.62), "kubelet": (5.6, 1.2), "kube-proxy": (5.6, 2.55),
    "CRI": (7.4, 0.62), "CNI": (7.4, 1.2), "CSI": (7.4, 1.78),
}  # fmt: skip
_CAPTIONS = {"CRI": "CRI: runtime", "CNI": "CNI: network", "CSI": "CSI: storage"}


@plots.of(Events)
def components(found: Events) -> Figure:
    """The last event is lit. A line that has carried any event is dark."""
    graph, lit = component_graph(found), route(found[-1]) if found else []
    last = found[-1] if found else None
    title = f"Step {len(found)}: {last.component}, {last.reason}" if last else "The components"
    figure, ax = theme.canvas(title, 8.4, 3.55, last or "")
    for left, width, name in ((1.4, 3.1, "control plane"), (4.8, 3.45, "every node")):
        ax.bar(left, 2.8, width, 0.1, align="edge", color="#F6F6F6", edgecolor=PALE, zorder=0)
        ax.text(left + 0.08, 0.27, name, color=GREY, fontsize=8)
    for used, colour in ((False, "#CFCFCF"), (True, GREY)):
        lines(ax, [edge for edge in graph.edges if bool(graph.edges[edge]["events"]) == used], _PLACES, colour, 1.3)
    lines(ax, pairwise(lit), _PLACES, RED, 3.5)
    for name, place in _PLACES.items():
        box(ax, place, _CAPTIONS.get(name, name), ORANGE if name in lit[:1] else BLUE, strong=name in lit[:1])
    if last:
        ax.text(
            0.1, 3.05, "\n".join(textwrap.wrap(f"{last.kind} {last.name}: {last.message}", 112, max_lines=2)), va="top"
        )
    return figure
