"""Drawing a networkx graph as labelled boxes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import networkx as nx
from matplotlib.axes import Axes

from k8slab.views.theme import GREY, INK, tint

Point = tuple[float, float]


def box(
    ax: Axes, place: Point, text: str, colour: str, strong: bool = False, align: str = "center", size: float = 9
) -> None:
    style = {
        "boxstyle": "round,pad=0.35",
        "facecolor": tint(colour, 0.55 if strong else 0.25),
        "edgecolor": INK if strong else colour,
    }
    labels = nx.draw_networkx_labels(
        nx.Graph(), {0: place}, {0: text}, font_size=size, font_color=INK, horizontalalignment=align,  # type: ignore[arg-type]
        bbox={**style, "linewidth": 2 if strong else 1}, ax=ax, clip_on=False,
    )  # fmt: skip
    labels[0].set_multialignment("left" if align == "left" else "center")


def lines(
    ax: Axes, edges: Iterable[tuple[Any, Any]], places: Mapping[Any, Point], colour: str = GREY, width: float = 1
) -> None:
    limits = ax.get_xlim(), ax.get_ylim()
    nx.draw_networkx_edges(
        nx.Graph([(a, b) for a, b in edges if a != b]), places, edge_color=colour, width=width, ax=ax
    )
    ax.set(xlim=limits[0], ylim=limits[1])  # networkx widens them
