"""Similar pods are kept evenly spread over nodes, zones or any other label."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from k8slab.core.scheduler.groups import Group, members
from k8slab.core.scheduler.plugin import Filter, Refusal, Score, rounded
from k8slab.core.scheduler.plugins.node_affinity import chosen
from k8slab.core.scheduler.plugins.taint_toleration import repelled
from k8slab.core.scheduler.snapshot import Column, Mask, Snapshot, per_domain
from k8slab.objects.node import HOSTNAME, ZONE
from k8slab.objects.placement import Spread, same_labels
from k8slab.objects.pod import Pod
from k8slab.objects.selectors import NOTHING, Selector
from k8slab.objects.workload import ReplicaSet, ReplicationController, Service, StatefulSet, Workload

SYSTEM_DEFAULTS = (Spread(HOSTNAME, 3, "ScheduleAnyway", NOTHING), Spread(ZONE, 5, "ScheduleAnyway", NOTHING))
CONTROLLERS: dict[str, type[Workload]] = {k.__name__: k for k in (ReplicaSet, ReplicationController, StatefulSet)}
IGNORED = -1  # the raw score of a node that lacks a label
_REASON = "node(s) didn't match pod topology spread constraints"


def constraints(pod: Pod, nodes: Snapshot, action: str, defaults: Sequence[Spread]) -> list[Spread]:
    """The pod's own; or else the defaults, aimed at the pods of its Services and its controller."""
    if pod.spread:
        own = [c for c in pod.spread if c.when_unsatisfiable == action]
        return [
            replace(c, selector=c.selector & same_labels(keys, pod.labels)) if (keys := c.match_label_keys) else c
            for c in own
        ]
    usual = [c for c in defaults if c.when_unsatisfiable == action]
    if not usual:
        return []
    peers = [s.selector for s in nodes.others.all(Service, pod.namespace) if s.selector.matches(pod.labels)]
    kind = pod.owner and CONTROLLERS.get(pod.owner.kind)
    if pod.owner and kind and (owner := nodes.others.get(kind, f"{pod.namespace}/{pod.owner.name}")):
        peers.insert(0, owner.selector)
    selector = Selector(sum((s.labels for s in peers), ()), sum((s.expressions for s in peers), ()))
    return [] if selector.empty else [replace(c, selector=selector) for c in usual]


def _labelled(found: Sequence[Spread], nodes: Snapshot) -> Mask:
    return np.logical_and.reduce([nodes.domains(c.topology_key) > 0 for c in found])


def _eligible(constraint: Spread, pod: Pod, nodes: Snapshot, labelled: Mask) -> Mask:
    if constraint.node_affinity_policy == "Honor":
        labelled = labelled & chosen(pod, nodes)
    return labelled & ~repelled(pod, nodes) if constraint.node_taints_policy == "Honor" else labelled


def _similar(constraint: Spread, pod: Pod, nodes: Snapshot) -> Column:
    if constraint.selector.empty:
        return nodes.zeros()
    return members(nodes, Group(constraint.selector, (pod.namespace,)), terminating=False)


def pod_topology_spread(pod: Pod, nodes: Snapshot, defaults: Sequence[Spread] | None = None) -> Iterator[Refusal]:
    """Refuse a node whose domain would get too far ahead of the emptiest. Upstream: PodTopologySpread.Filter."""
    if not (hard := constraints(pod, nodes, "DoNotSchedule", defaults or ())):
        return
    left = nodes.everywhere()
    for constraint in hard:
        domains = nodes.domains(constraint.topology_key)
        eligible = _eligible(constraint, pod, nodes, _labelled(hard, nodes))
        counts = per_domain(_similar(constraint, pod, nodes) * eligible, domains)
        enough = np.count_nonzero(np.bincount(domains[eligible])) >= (constraint.min_domains or 1)
        skew = counts + constraint.selector.matches(pod.labels) - (counts[eligible].min() if enough else 0)
        yield Refusal(left & (domains == 0), f"{_REASON} (missing required label)", hopeless=True)
        yield Refusal(left & (domains > 0) & (skew > constraint.max_skew), _REASON)
        left = left & (domains > 0) & (skew <= constraint.max_skew)


def crowding(pod: Pod, nodes: Snapshot, fits: Column, defaults: Sequence[Spread] | None = None) -> Column | None:
    """Each similar pod in a node's domain costs ln(domains + 2). Upstream: PodTopologySpread.Score."""
    if not (soft := constraints(pod, nodes, "ScheduleAnyway", SYSTEM_DEFAULTS if defaults is None else defaults)):
        return None
    labelled = _labelled(soft, nodes) if pod.spread or defaults is not None else nodes.everywhere()
    scored, cost = fits[labelled[fits]], np.zeros(len(fits))
    for constraint in soft:
        domains, counts, size = nodes.domains(constraint.topology_key), _similar(constraint, pod, nodes), len(scored)
        if constraint.topology_key != HOSTNAME:
            counts = per_domain(counts * _eligible(constraint, pod, nodes, labelled), domains)
            size = int(np.count_nonzero(np.bincount(domains[scored])))
        cost += (counts[fits] * math.log(size + 2) + (constraint.max_skew - 1)) * (domains[fits] > 0)
    return np.where(labelled[fits], rounded(cost), IGNORED)


def least_crowded(raw: Column, top: int) -> Column:
    """The lowest cost becomes `top`, and the others fall in proportion. Upstream: NormalizeScore."""
    counted = raw != IGNORED
    high = int(raw.max())
    low = int(raw.min(where=counted, initial=high))
    return counted * (top * (high + low - raw) // high if high > 0 else top)


PLUGINS = [
    Filter("PodTopologySpread", pod_topology_spread),
    Score("PodTopologySpread", crowding, least_crowded, "SelectorSpreadPriority"),
]
