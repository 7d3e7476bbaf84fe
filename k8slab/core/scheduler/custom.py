"""A learner's own plugin. It is written for one node, and is run on each in turn."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from numbers import Real

import numpy as np

from k8slab.core.scheduler.plugin import Filter, Refusal, Score
from k8slab.core.scheduler.snapshot import Column, Snapshot
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import Amounts
from k8slab.objects.selectors import Labels
from k8slab.support.errors import Fault, InputError


@dataclass(frozen=True)
class NodeInfo:
    """One node, as a plugin sees it. Amounts are in millicores and bytes."""

    name: str
    labels: Labels
    allocatable: Amounts
    requested: Amounts  # by the pods that are there, without the new one
    pods: tuple[Pod, ...]


def _info(nodes: Snapshot, index: int) -> NodeInfo:
    node = nodes.nodes[index]
    allocatable = node.allocatable or node.capacity
    requested = {resource: int(nodes.requested[resource][index]) for resource in allocatable}
    return NodeInfo(node.name, node.labels, allocatable, requested, tuple(nodes.pods[index].values()))


def own_filter(name: str, rule: Callable[[Pod, NodeInfo], object]) -> Filter:
    """`rule(pod, node)` gives True to accept the node; False, or a reason in words, to refuse it."""

    def run(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
        reasons = []
        for index in range(len(nodes)):
            verdict = rule(pod, _info(nodes, index))
            if not isinstance(verdict, bool | np.bool_ | str) or verdict == "":
                cause = f"the filter {name} gave {verdict!r} for {nodes.names[index]}"
                raise InputError(Fault(cause, "Return True, False, or a reason in words."))
            reasons.append(verdict if isinstance(verdict, str) else "" if verdict else f"node(s) failed {name}")
        for reason in dict.fromkeys(filter(None, reasons)):
            yield Refusal(np.array([each == reason for each in reasons]), reason)

    return Filter(name, run)


def own_score(name: str, rule: Callable[[Pod, NodeInfo], object]) -> Score:
    """`rule(pod, node)` gives a number from 0 to the release's top score. It is rounded down."""

    def run(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
        scores, top = [], nodes.release.max_score
        for index in fits.tolist():
            score = rule(pod, _info(nodes, index))
            if not isinstance(score, Real) or not 0 <= float(score) <= top:
                cause = f"the score {name} gave {score!r} for {nodes.names[index]}"
                raise InputError(Fault(cause, f"Return a number from 0 to {top}."))
            scores.append(int(float(score)))
        return np.array(scores, dtype=np.int64)

    return Score(name, run)
