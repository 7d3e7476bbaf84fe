"""The answers to questions about a cluster."""

from __future__ import annotations

from matplotlib.figure import Figure

from k8slab.cluster.questions.drain import Drain
from k8slab.cluster.questions.fit import Fit
from k8slab.views.figures.bars import bars
from k8slab.views.theme import (
    plots,
    short,
)


@plots.of(Fit)
def fit(found: Fit) -> Figure:
    room = dict(sorted(found.room.items(), key=lambda item: -item[1]))
    return bars(f"Room for {found.copies} more of {short(found.pod.title)}", room, "copies", found)


@plots.of(Drain)
def drain(found: Drain) -> Figure:
    return bars(found.summary, found.counts, "pods", "")
