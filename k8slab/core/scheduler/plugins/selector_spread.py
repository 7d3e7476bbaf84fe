"""1.16 spreads the pods of one Service or controller over nodes and zones."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from k8slab.core.scheduler.charts import ChartRequest, Curve
from k8slab.core.scheduler.groups import CONTROLLERS, Group, members
from k8slab.core.scheduler.plugin import Score, truncated
from k8slab.core.scheduler.snapshot import Column, Snapshot
from k8slab.core.scheduler.topology import NO_DOMAIN, per_domain, zones_of
from k8slab.objects.meta import changed
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.selectors import Selector
from k8slab.objects.store import ObjectStore
from k8slab.objects.workload import Service

ZONE_WEIGHT = 2 / 3


def siblings(pod: Pod, nodes: Snapshot) -> Column:
    """On each node, the pods that are selected by every Service and controller that selects this one."""
    selectors = [service.selector for service in nodes.others.all(Service, pod.namespace)]
    if pod.labels:
        for kind in CONTROLLERS.values():
            selectors += [controller.selector for controller in nodes.others.all(kind, pod.namespace)]

    groups = []
    for selector in selectors:
        if not selector.empty and selector.matches(pod.labels):
            groups.append(Group(selector, (pod.namespace,)))
    if not groups:
        return nodes.zeros()
    return members(nodes, *groups, count_terminating=False)


def emptiness(counts: Column) -> NDArray[np.float64]:
    """10 where there is no sibling, and 0 where there are the most."""
    most = int(counts.max())
    if most == 0:
        return np.full(len(counts), 10.0)
    return 10 * ((most - counts) / most)


def selector_spread(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
    """One third for an empty node, two thirds for an empty zone. Upstream: CalculateSpreadPriorityReduce.

    A node that is in no zone has only its own emptiness.
    """
    on_node = siblings(pod, nodes)[fits]
    zones = zones_of(nodes)[fits]
    in_a_zone = zones != NO_DOMAIN
    in_zone = np.where(in_a_zone, per_domain(on_node, zones), 0)

    by_node = emptiness(on_node)
    by_both = by_node * (1 - ZONE_WEIGHT) + ZONE_WEIGHT * emptiness(in_zone)
    return truncated(np.where(in_a_zone, by_both, by_node))


def chart(request: ChartRequest) -> Curve:
    """The score by siblings, up to the most that a marked node has. Example node n holds n of them."""
    on_marked = siblings(request.pod, request.nodes)[request.fits].tolist()
    most = min(max(on_marked), 110) if any(on_marked) else 6
    counts = range(most + 1)

    example_pod = Pod(name="example", labels={"app": "example"})
    service = Service(name="example", selector=Selector.of(example_pod.labels))
    example_nodes = []
    bound_pods = []
    for count in counts:
        node = Node(name=f"{count:03}")
        example_nodes.append(node)
        for number in range(count):
            bound_pods.append(changed(example_pod, name=f"{node.name}-{number}", node_name=node.name))
    example_cluster = Snapshot(example_nodes, bound_pods, ObjectStore([service]), request.release)

    return Curve(
        request.title,
        x_label="sibling pods on the node",
        y_label="score",
        x=list(counts),
        series={"the score with no zones": request.scores_on(example_cluster, example_pod)},
        marks=request.marks_at(on_marked),
    )


PLUGINS = [Score("SelectorSpreadPriority", selector_spread, chart=chart, counterparts=("PodTopologySpread",))]
