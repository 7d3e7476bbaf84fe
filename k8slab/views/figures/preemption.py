"""A preemption, step by step."""

from __future__ import annotations

import textwrap

import numpy as np
from matplotlib.figure import Figure

from k8slab.core.qos.requests import effective_requests
from k8slab.core.scheduler import replay
from k8slab.core.scheduler.preemption import Preemption
from k8slab.objects.quantity import about
from k8slab.views import theme
from k8slab.views.theme import (
    BLUE,
    GREEN,
    GREY,
    PALE,
    RED,
    SKY,
    plots,
    short,
    tint,
)

_STATES = {
    "": {"facecolor": tint(SKY, 0.5), "edgecolor": "white"},
    "removed": {"facecolor": "white", "edgecolor": GREY, "linestyle": "--"},
    "reprieved": {"facecolor": tint(GREEN, 0.5), "edgecolor": "white"},
    "victim": {"facecolor": tint(RED, 0.4), "edgecolor": RED, "hatch": "//", "hatchcolor": tint(RED, 0.6)},
}


@plots.of(replay.Step)
def step(found: replay.Step) -> Figure:
    """The resource that is scarcest for the newcomer, pod by pod on each node."""
    pod, scene = found.preemption.pod, found.scene
    asked = effective_requests(pod)
    held = {p.key: effective_requests(p) for _, pods in scene.values() for p in pods}
    sizes = {
        r: max((node.allocatable.get(r, 0) for node, _ in scene.values()), default=0) or 1
        for r in (*asked.total, "cpu")
    }
    resource = max(
        sizes,
        key=lambda r: (asked[r] * len(scene) + sum(each[r] for each in held.values())) / sizes[r] * bool(asked[r]),
    )
    figure = theme.picture(textwrap.shorten(str(found), 180), 0.52 * len(scene) + 1.3, found)
    ax = figure.subplots()

    def block(row: int, left: int, size: int, name: str, priority: int, style: dict[str, str]) -> None:
        ax.barh(row, size, 0.8, left, **style)  # type: ignore[arg-type]
        choices = f"{short(name, 18)}\npriority {priority}", f"{short(name, 10)}\n{priority}", str(priority)
        colour = theme.ink_on(style["facecolor"])
        ax.text(
            left + size / 2,
            row,
            theme.fitting(6.4 * size / sizes[resource], *choices),
            ha="center",
            va="center",
            fontsize=8,
            color=colour,
        )

    newcomer = {"facecolor": BLUE, "edgecolor": "white"}
    for row, (name, (node, pods)) in enumerate(scene.items()):
        ax.barh(row, node.allocatable.get(resource, 0), 0.8, color=PALE)
        left = 0
        for other in sorted(pods, key=lambda p: -p.priority):
            if (state := found.states.get(other.key, "")) != "gone" and held[other.key][resource]:
                block(row, left, held[other.key][resource], other.title, other.priority, _STATES[state])
                left += held[other.key][resource]
        if found.name == "bind" and name in found.focus:
            block(row, left, asked[resource], pod.title, pod.priority, newcomer)
    if found.name != "bind":
        block(len(scene), 0, asked[resource], pod.title, pod.priority, newcomer)
    theme.rows_of(ax, [*("▶ " * (name in found.focus) + name for name in scene), "waiting"])
    ax.set(xlim=(0, max(sizes[resource], asked[resource]) * 1.01), xlabel=f"{resource} requested; grey is free")
    ax.set_xticks(ticks := np.linspace(0, sizes[resource], 5), [about(resource, tick) for tick in ticks])
    theme.key(figure, {name or "untouched": style for name, style in _STATES.items()})
    return figure


@plots.of(Preemption)
def preemption(found: Preemption) -> Figure:
    return step([each for each in replay.steps(found) if each.name != "bind"][-1])
