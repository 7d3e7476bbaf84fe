"""The kernel's choice."""

from __future__ import annotations

from matplotlib.figure import Figure

from k8slab.core.cgroups.oom import OomRanking
from k8slab.core.qos.classes import qos
from k8slab.objects.quantity import about
from k8slab.views import theme
from k8slab.views.theme import (
    CLASS_COLOURS,
    GREY,
    INK,
    PALE,
    plots,
    short,
)

_MOST = 14


@plots.of(OomRanking)
def oom(found: OomRanking) -> Figure:
    shown = [p for p in found.processes if p.memory or p.container != "pause"][:_MOST] or list(found.processes[:1])
    verb = "kills" if found.exhausted else "would kill"
    title = f"If {short(found.scope)} runs out of memory, the kernel {verb} {short(found.victim.name, 40)}"
    figure = theme.picture(
        title.replace("If ", "").replace(" runs out of memory, the", " is out of memory. The")
        if found.exhausted
        else title,
        0.32 * len(shown) + 0.95,
        found,
    )
    ax = figure.subplots()
    colours = [CLASS_COLOURS[qos(p.pod)] if p.pod else GREY for p in shown]
    starts = [p.adjust for p in shown]
    ax.barh(range(len(shown)), [p.score(found.limit) - p.adjust for p in shown], 0.66, starts, color=colours)
    mark = ax.scatter(starts, range(len(shown)), marker="|", s=190, color=INK, zorder=3)
    for row, p in enumerate(shown):
        score = round(p.score(found.limit))
        theme.beside(ax, row, f"{p.adjust} + {score - p.adjust} = {score}", fontweight="normal" if row else "bold")
    theme.rows_of(ax, [p.name for p in shown])
    ax.set(
        xlim=(-1060, max(1100, shown[0].score(found.limit) + 40)),
        xlabel=f"score: oom_score_adj + thousandths of {about('memory', found.limit)} in use",
    )
    ax.grid(axis="x", color=PALE)
    ax.set_axisbelow(True)
    theme.key(
        figure,
        {"oom_score_adj": mark, **{n: c for n, c in {**CLASS_COLOURS, "the host": GREY}.items() if c in colours}},
    )
    return figure
