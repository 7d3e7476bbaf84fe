"""A learner's own plugin. It is written for one node, and is run on each in turn."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from numbers import Real
from typing import Annotated

import numpy as np

from k8slab.core.scheduler.plugin import Filter, Refusal, Score, truncated
from k8slab.core.scheduler.snapshot import Column, Snapshot, offered_by
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import Amounts
from k8slab.objects.selectors import Labels
from k8slab.support.errors import Fault, InputError, warn
from k8slab.support.frozen import frozen
from k8slab.support.results import counted
from k8slab.support.shapes import Wanted


@frozen
class NodeInfo:
    """One node, as a learner's plugin sees it. Amounts are in millicores and bytes.

    Attributes:
        name: The node's name.
        labels: Its labels.
        allocatable: How much of each resource it offers to pods.
        requested: How much of each the pods that are there have requested, without the new one.
        pods: The pods that are there.
    """

    name: str
    labels: Labels
    allocatable: Amounts
    requested: Amounts
    pods: tuple[Pod, ...]

    def __repr__(self) -> str:
        return f"<NodeInfo {self.name}, with {counted(len(self.pods), 'pod')}>"


Rule = Annotated[Callable[[Pod, NodeInfo], object], Wanted("a function of two arguments, (pod, node)")]


def node_info(nodes: Snapshot, index: int) -> NodeInfo:
    node = nodes.nodes[index]
    allocatable = offered_by(node)
    requested = {resource: int(nodes.requested[resource][index]) for resource in allocatable}
    pods = tuple(nodes.pods[index].values())
    return NodeInfo(node.name, node.labels, allocatable, requested, pods)


def own_filter(name: str, rule: Rule) -> Filter:
    """`rule(pod, node)` gives True to accept the node; False, or a reason in words, to refuse it."""

    def run(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
        refused_for: dict[str, list[int]] = {}
        for index in range(len(nodes)):
            node = node_info(nodes, index)
            reason = _as_reason(rule(pod, node), name, node)
            if reason is not None:
                refused_for.setdefault(reason, []).append(index)
        for reason, indexes in refused_for.items():
            yield Refusal(nodes.only(indexes), reason)

    return Filter(name, run, own_rule=rule)


def _as_reason(verdict: object, filter_name: str, node: NodeInfo) -> str | None:
    """Why the node is refused, or None if it is accepted."""
    if isinstance(verdict, bool | np.bool_):
        return None if verdict else f"node(s) failed {filter_name}"
    if isinstance(verdict, str) and verdict != "":
        return verdict
    cause = f"the filter {filter_name} gave {verdict!r} for {node.name}"
    raise InputError(Fault(cause, "Return True, False, or a reason in words."))


def own_score(name: str, rule: Rule) -> Score:
    """`rule(pod, node)` gives a number from 0 to the release's top score. It is rounded down."""

    def run(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
        top = nodes.release.max_score
        scores = []
        for index in fits.tolist():
            node = node_info(nodes, index)
            score = rule(pod, node)
            if not isinstance(score, Real) or not 0 <= float(score) <= top:
                cause = f"the score {name} gave {score!r} for {node.name}"
                raise InputError(Fault(cause, f"Return a number from 0 to {top}."))
            scores.append(float(score))
        if 0 < max(scores, default=0) < 1:
            hint = f"Scores go from 0 to {top}. If it gives a share, multiply that by {top}."
            warn(f"the score {name} gave less than 1 for every node, which is rounded down to 0", hint, left_out=False)
        return truncated(scores)

    return Score(name, run, own_rule=rule)
