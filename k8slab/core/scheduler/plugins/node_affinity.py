"""A pod chooses nodes by their labels."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from k8slab.core.scheduler.charts import normalising_chart
from k8slab.core.scheduler.plugin import Filter, Obstacle, Refusal, Score, share_of_best
from k8slab.core.scheduler.snapshot import Column, Mask, Snapshot
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod


def chooses(pod: Pod, node: Node) -> bool:
    """Every label of `nodeSelector` must match, and so must one required term. Upstream: RequiredNodeAffinity.Match."""
    for key, value in pod.node_selector.items():
        if node.labels.get(key) != value:
            return False
    terms = pod.affinity.node_required
    if terms is None:
        return True
    return any(term.matches(node) for term in terms)


def chosen(pod: Pod, nodes: Snapshot) -> Mask:
    """Which nodes the pod chooses."""
    names = names_required(pod)
    if names is not None:  # a DaemonSet's pod: only its own node need be asked
        named = _positions(names, nodes)
        return nodes.only([index for index in named if chooses(pod, nodes.nodes[index])])
    key = ("chosen", tuple(pod.node_selector.items()), pod.affinity.node_required)
    return nodes.where(key, lambda node: chooses(pod, node))


def node_affinity(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """Refuse the nodes that the pod did not choose. Upstream: NodeAffinity.Filter."""
    if pod.node_selector or pod.affinity.node_required is not None:
        yield Refusal(~chosen(pod, nodes), nodes.release.wording["selector"], Obstacle.NODE_CHOICE, hopeless=True)


def named_nodes(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """If every term names nodes, no other node is even looked at. Upstream: NodeAffinity.PreFilter."""
    names = names_required(pod)
    if names is None:
        return
    not_named = ~nodes.only(_positions(names, nodes))
    if names:
        yield Refusal(not_named, "node(s) didn't satisfy plugin(s) [NodeAffinity]", Obstacle.NODE_CHOICE, hopeless=True)
    else:
        yield Refusal(not_named, "pod affinity terms conflict", Obstacle.NODE_CHOICE, hopeless=True, whole_pod=True)


def names_required(pod: Pod) -> set[str] | None:
    """The only nodes that the required terms allow, by name; or None, if the terms do not all give names."""
    terms = pod.affinity.node_required
    if not terms:
        return None
    names: set[str] = set()
    for term in terms:
        name_lists = [set(test.values) for test in term.fields if test.operator == "In"]
        if not name_lists:
            return None
        names |= set.intersection(*name_lists)  # all tests of a term must hold, and any one term will do
    return names


def _positions(names: set[str], nodes: Snapshot) -> list[int]:
    return [nodes.position[name] for name in names if name in nodes.position]


def preferred_weight(pod: Pod, nodes: Snapshot, fits: Column) -> Column | None:
    """Add up the weights of the preferred terms that a node matches. Upstream: NodeAffinity.Score."""
    terms = pod.affinity.node_preferred
    if not terms:
        return None
    if not nodes.release.preferred_match_fields:
        terms = tuple(replace(term, fields=()) for term in terms)

    def weight_of(node: Node) -> int:
        return sum(term.weight for term in terms if term.matches(node))

    return nodes.per_node(("prefers", terms), weight_of)[fits]


def node_affinity_priority(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
    """The same, but 0 for a pod with no preference. Upstream: CalculateNodeAffinityPriorityMap."""
    weights = preferred_weight(pod, nodes, fits)
    if weights is None:
        return np.zeros_like(fits)
    return weights


CHART = normalising_chart("weight of the preferred terms that the node matches", low=0, high=100)
LOCAL = True
PLUGINS = [
    Filter("NodeAffinity (names)", named_nodes, part_of="NodeAffinity", counterparts=("MatchNodeSelector",)),
    Filter("NodeAffinity", node_affinity, counterparts=("MatchNodeSelector",)),
    Filter("MatchNodeSelector", node_affinity, counterparts=("NodeAffinity",)),
    Score("NodeAffinity", preferred_weight, share_of_best, chart=CHART, counterparts=("NodeAffinityPriority",)),
    Score("NodeAffinityPriority", node_affinity_priority, share_of_best, chart=CHART, counterparts=("NodeAffinity",)),
]
