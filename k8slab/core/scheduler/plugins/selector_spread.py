"""1.16 spreads the pods of one Service or controller over nodes and zones."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from k8slab.core.scheduler.groups import Group, members
from k8slab.core.scheduler.plugin import Score, truncated
from k8slab.core.scheduler.plugins.pod_topology_spread import CONTROLLERS
from k8slab.core.scheduler.snapshot import Column, Snapshot, per_domain
from k8slab.objects.pod import Pod
from k8slab.objects.workload import Service

ZONE_WEIGHT = 2 / 3


def siblings(pod: Pod, nodes: Snapshot) -> Column:
    """On each node, the pods that are selected by every Service and controller that selects this one."""
    selectors = [service.selector for service in nodes.others.all(Service, pod.namespace)]
    for kind in CONTROLLERS.values() if pod.labels else ():
        selectors += [controller.selector for controller in nodes.others.all(kind, pod.namespace)]
    groups = [Group(s, (pod.namespace,)) for s in selectors if not s.empty and s.matches(pod.labels)]
    return members(nodes, *groups, terminating=False) if groups else nodes.zeros()


def emptiness(counts: Column) -> NDArray[np.float64]:
    most = int(counts.max())
    return 10 * ((most - counts) / most) if most else np.full(len(counts), 10.0)


def selector_spread(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
    """One third for an empty node, two thirds for an empty zone. Upstream: CalculateSpreadPriorityReduce."""
    counts, zones = siblings(pod, nodes)[fits], nodes.zones()[fits]
    by_node, by_zone = emptiness(counts), emptiness(per_domain(counts, zones) * (zones > 0))
    return truncated(np.where(zones > 0, by_node * (1 - ZONE_WEIGHT) + ZONE_WEIGHT * by_zone, by_node))


PLUGINS = [Score("SelectorSpreadPriority", selector_spread, counterpart="PodTopologySpread")]
