"""The kernel's choice."""

from __future__ import annotations

from matplotlib.figure import Figure

from k8slab.core.cgroups.oom import OomRanking, Process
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

_MOST_PROCESSES = 14


@plots.of(OomRanking)
def oom_scores(ranking: OomRanking) -> Figure:
    """Each bar starts at a process's oom_score_adj, and its share of the memory takes it to its score."""
    shown = _worth_showing(ranking)
    adjustments = [process.adjust for process in shown]
    scores = [process.score(ranking.limit) for process in shown]
    shares = [score - adjustment for score, adjustment in zip(scores, adjustments, strict=True)]
    colours = [CLASS_COLOURS[qos(process.pod)] if process.pod else GREY for process in shown]

    figure = theme.picture(_title(ranking), 0.32 * len(shown) + 0.95, ranking)
    ax = figure.subplots()
    ax.barh(range(len(shown)), shares, height=0.66, left=adjustments, color=colours)
    start_mark = ax.scatter(adjustments, range(len(shown)), marker="|", s=190, color=INK, zorder=3)
    for row, adjustment in enumerate(adjustments):
        score = round(scores[row])
        theme.beside(ax, row, f"{adjustment} + {score - adjustment} = {score}", fontweight=theme.bold_if(row == 0))

    theme.rows_of(ax, [process.name for process in shown])
    ax.set_xlim(-1060, max(1100, scores[0] + 40))
    ax.set_xlabel(f"score: oom_score_adj + thousandths of {about('memory', ranking.limit)} in use")
    ax.grid(axis="x", color=PALE)
    ax.set_axisbelow(True)
    theme.key(figure, {"oom_score_adj": start_mark, **theme.classes_in(colours)})
    return figure


def _worth_showing(ranking: OomRanking) -> list[Process]:
    """Pause containers that use nothing are left out, unless there is nothing else."""
    processes = [process for process in ranking.processes if process.memory or process.container != "pause"]
    if not processes:
        return [ranking.victim]
    return processes[:_MOST_PROCESSES]


def _title(ranking: OomRanking) -> str:
    scope = short(ranking.scope)
    victim = short(ranking.victim.name, 40)
    if ranking.exhausted:
        return f"{scope} is out of memory. The kernel kills {victim}"
    return f"If {scope} runs out of memory, the kernel would kill {victim}"
