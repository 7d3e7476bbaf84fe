"""Results as networkx graphs."""

from __future__ import annotations

from itertools import pairwise

import networkx as nx

from k8slab.cluster.events import Event, Events
from k8slab.core.cgroups.tree import CgroupTree
from k8slab.core.namespaces.joining import StartOrder
from k8slab.core.namespaces.sandbox import KINDS, Sandbox
from k8slab.views.dispatch import Views

graphs: Views[nx.DiGraph[str]] = Views("graph")
API = "API server"
# Who calls whom.
_CALLS = [
    ("kubectl", API),
    ("controller manager", API),
    ("scheduler", API),
    ("kubelet", API),
    ("kube-proxy", API),
    (API, "etcd"),
    ("kubelet", "CRI"),
    ("kubelet", "CNI"),
    ("kubelet", "CSI"),
]
# An event's component, and where it is in the graph. Any other is one of the controller manager's controllers.
_ACTORS = {
    "kubectl": "kubectl",
    "you": "kubectl",
    "api-server": API,
    "scheduler": "scheduler",
    "kubelet": "kubelet",
    "kernel": "kubelet",
    "kube-proxy": "kube-proxy",
}


@graphs.of(CgroupTree)
def cgroup_graph(tree: CgroupTree) -> nx.DiGraph[str]:
    """Nodes are paths. Each has its `name`, `level`, `qos` and `files`."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    for cgroup in tree:
        graph.add_node(cgroup.path, name=cgroup.name, level=cgroup.level, qos=cgroup.qos, files=cgroup.files)
        graph.add_edges_from((cgroup.path, child.path) for child in cgroup.children)
    return graph


@graphs.of(Sandbox)
def namespace_graph(sandbox: Sandbox) -> nx.DiGraph[str]:
    """An edge goes from a container to each namespace that it is in, such as `net:pause`."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(sandbox.members, kind="container")
    for kind in KINDS:
        for member in sandbox.members:
            holder = sandbox.holder(member, kind)
            namespace = f"{kind}:{holder}"
            graph.add_node(namespace, kind=kind, holder=holder)
            graph.add_edge(member, namespace)
    return graph


@graphs.of(StartOrder)
def start_graph(order: StartOrder) -> nx.DiGraph[str]:
    """An edge goes from a container to one that must exist first."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(order.joins)
    for name, joins in order.joins.items():
        for _, other in joins:
            shared = [what for what, whose in joins if whose == other]
            graph.add_edge(name, other, joins=", ".join(shared))
    return graph


def route(event: Event) -> list[str]:
    """Who called whom, for one event."""
    actor = _ACTORS.get(event.component, "controller manager")
    if event.component in ("you", "kernel"):  # these act on a machine, and call nobody
        return [actor]
    if event.via:
        return [actor, event.via]
    if actor == API:
        return [actor]
    return [actor, API]


@graphs.of(Events)
def component_graph(events: Events) -> nx.DiGraph[str]:
    """The components. Each edge counts the `events` that went along it."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_edges_from(_CALLS, events=0)
    for event in events:
        for edge in pairwise(route(event)):
            graph.edges[edge]["events"] += 1
    return graph
