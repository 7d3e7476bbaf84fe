"""For contrast: containers with no pod, which join one another with `docker run` flags."""

from __future__ import annotations

import re
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from k8slab.support.errors import look_up
from k8slab.support.results import Result, listed

_JOIN = re.compile(r"--(net|network|ipc|pid)[= ]container:(\S+)|--(volumes-from)[= ]([^\s:]+)")


@dataclass(frozen=True)
class StartOrder(Result):
    """`waves` start one after another. If the containers wait for each other, `cycle` names them instead."""

    joins: dict[str, list[tuple[str, str]]]  # container -> what it joins, and whose
    waves: tuple[tuple[str, ...], ...]
    cycle: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.cycle:
            return f"{listed(self.cycle)} wait for each other, so none can start."
        return "Start " + ", then ".join(map(listed, self.waves)) + "."


def start_order(**flags: str) -> StartOrder:
    """A container can join only one that exists: `start_order(app="", logs="--volumes-from app")`."""
    joins = {name: [(m[1] or m[3], m[2] or m[4]) for m in _JOIN.finditer(text)] for name, text in flags.items()}
    for _, other in (join for each in joins.values() for join in each):
        look_up("container", other, flags)
    sorter = TopologicalSorter({name: [other for _, other in each] for name, each in joins.items()})
    try:
        sorter.prepare()
    except CycleError as error:
        return StartOrder(joins, (), tuple(sorted(set(error.args[1]))))
    waves = []
    while wave := tuple(sorted(sorter.get_ready())):
        waves.append(wave)
        sorter.done(*wave)
    return StartOrder(joins, tuple(waves))
