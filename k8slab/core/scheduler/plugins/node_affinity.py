"""A pod chooses nodes by their labels."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from k8slab.core.scheduler.plugin import Filter, Refusal, Score, share_of_best
from k8slab.core.scheduler.snapshot import Column, Mask, Snapshot
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.selectors import Selector


def chooses(pod: Pod, node: Node) -> bool:
    """Every label of `nodeSelector` must match, and so must one of the required terms."""
    terms = pod.affinity.node_required
    if terms is not None and not any(term.matches(node) for term in terms):
        return False
    return Selector.of(pod.node_selector).matches(node.labels)


def chosen(pod: Pod, nodes: Snapshot) -> Mask:
    if (names := _named(pod)) is not None:  # a DaemonSet's pod: only its own node need be asked
        mask = nodes.everywhere(False)
        for index in (nodes.position[name] for name in names if name in nodes.position):
            mask[index] = chooses(pod, nodes.nodes[index])
        return mask
    wish = ("chosen", tuple(pod.node_selector.items()), pod.affinity.node_required)
    return nodes.where(wish, lambda node: chooses(pod, node))


def node_affinity(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """Refuse the nodes that the pod did not choose. Upstream: NodeAffinity.Filter."""
    if pod.node_selector or pod.affinity.node_required is not None:
        yield Refusal(~chosen(pod, nodes), nodes.release.wording["selector"], hopeless=True)


def named_nodes(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """If every term names nodes, no other node is even looked at. Upstream: NodeAffinity.PreFilter."""
    if (names := _named(pod)) is None:
        return
    others = nodes.everywhere()
    others[[nodes.position[name] for name in names if name in nodes.position]] = False
    if names:
        yield Refusal(others, "node(s) didn't satisfy plugin(s) [NodeAffinity]", hopeless=True)
    else:
        yield Refusal(others, "pod affinity terms conflict", hopeless=True, whole_pod=True)


def _named(pod: Pod) -> set[str] | None:
    if not (terms := pod.affinity.node_required):
        return None
    tests = [[set(test.values) for test in term.fields if test.operator == "In"] for term in terms]
    return {name for sets in tests for name in set.intersection(*sets)} if all(tests) else None


def preferred_weight(pod: Pod, nodes: Snapshot, fits: Column) -> Column | None:
    """Add up the weights of the preferred terms that a node matches. Upstream: NodeAffinity.Score."""
    if not (terms := pod.affinity.node_preferred):
        return None
    if not nodes.release.preferred_match_fields:
        terms = tuple(replace(term, fields=()) for term in terms)
    return nodes.each(("prefers", terms), lambda node: sum(t.weight for t in terms if t.matches(node)))[fits]


def node_affinity_priority(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
    """The same, but 0 for a pod with no preference. Upstream: CalculateNodeAffinityPriorityMap."""
    weights = preferred_weight(pod, nodes, fits)
    return 0 * fits if weights is None else weights


LOCAL = True
PLUGINS = [
    Filter("NodeAffinity (names)", named_nodes, "MatchNodeSelector"),
    Filter("NodeAffinity", node_affinity, "MatchNodeSelector"),
    Filter("MatchNodeSelector", node_affinity, "NodeAffinity"),
    Score("NodeAffinity", preferred_weight, share_of_best, "NodeAffinityPriority"),
    Score("NodeAffinityPriority", node_affinity_priority, share_of_best, "NodeAffinity"),
]
