"""`cgroups` and `evict`."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable

from k8slab.cli.common import answer, objects_of, plain
from k8slab.cluster.cluster import Cluster
from k8slab.cluster.loading import load, with_nodes
from k8slab.cluster.node_view import NodeView
from k8slab.core.cgroups.tree import CgroupTree
from k8slab.core.eviction.ranking import Eviction
from k8slab.core.namespaces.sandbox import Sandbox
from k8slab.manifests.read import one_pod
from k8slab.objects.release import as_release
from k8slab.support.errors import warn
from k8slab.support.results import counted
from k8slab.views.rows import Rows, rows


def _chosen_node(options: Namespace) -> tuple[Cluster, NodeView]:
    """The cluster, and in it the node that `--node` names, or else the one with the most pods."""
    objects = with_nodes(objects_of(options), options.nodes, options.usual_nodes)
    cluster = load(objects, release=options.release, seed=options.seed)
    pending = cluster.placements().pending
    if pending:
        warn(f"{counted(len(pending), 'pod')} found no node, such as {pending[0].title}", "See `k8slab why`.")
    if options.node:
        return cluster, cluster.nodes[options.node]
    busiest = max(cluster.nodes.values(), key=lambda node: len(node.pods))
    if len(cluster.nodes) > 1:
        warn(f"this is {busiest.name}, which has the most pods", "Choose another with --node.")
    return cluster, busiest


def cgroups(options: Namespace) -> None:
    _, node = _chosen_node(options)
    tree = node.cgroups(options.driver, options.cgroup)
    if tree.trouble:
        warn(tree.trouble.rstrip("."))  # a warning adds its own full stop
    if options.cat:
        _answer_with_lines(options, [tree.cat(options.cat)])
    elif options.ls:
        _answer_with_lines(options, tree.ls(options.ls))
    else:
        _answer_with_part(options, node, tree)


def _answer_with_lines(options: Namespace, lines: list[str]) -> None:
    table = [{"line": line} for line in lines]
    answer(options, {"lines": lines}, table, "\n".join(lines))


def _answer_with_part(options: Namespace, node: NodeView, tree: CgroupTree) -> None:
    table, text = _PARTS[options.show](node, tree)
    data: dict[str, object] = {"node": node.name, "cgroups": tree.files, "allocatable": node.allocatable().amounts}
    if options.show not in ("tree", "allocatable"):  # the JSON always holds those two
        data[options.show] = table
    answer(options, data, table, text)


def _tree(node: NodeView, tree: CgroupTree) -> tuple[Rows, str]:
    return rows(tree), f"{node.allocatable()}\n\n{tree}"


def _files(node: NodeView, tree: CgroupTree) -> tuple[Rows, str]:
    table: Rows = []
    for cgroup in tree:
        if cgroup.managed:
            table += [{"cgroup": cgroup.name, **row} for row in rows(cgroup)]
    return table, plain(table)


def _allocatable(node: NodeView, tree: CgroupTree) -> tuple[Rows, str]:
    allocatable = node.allocatable()
    return rows(allocatable), str(allocatable)


def _cpu(node: NodeView, tree: CgroupTree) -> tuple[Rows, str]:
    sharing = node.cpu(tree.host.cgroup)
    return rows(sharing), str(sharing)


def _cpusets(node: NodeView, tree: CgroupTree) -> tuple[Rows, str]:
    cpusets = node.cpusets()
    return rows(cpusets), str(cpusets)


def _oom(node: NodeView, tree: CgroupTree) -> tuple[Rows, str]:
    ranking = node.oom()
    table = rows(ranking)
    return table, f"{ranking}\n\n{plain(table)}"


def _namespaces(node: NodeView, tree: CgroupTree) -> tuple[Rows, str]:
    table: Rows = []
    for pod in node.pods:
        table += [{"pod": pod.title, **row} for row in rows(Sandbox(pod))]
    return table, plain(table)


def _mounts(node: NodeView, tree: CgroupTree) -> tuple[Rows, str]:
    table: Rows = [{"mount": line} for line in tree.filesystem.mounts]
    return table, plain(table)


# What `--show` can name. Each gives its rows, and its text for the terminal.
_PARTS: dict[str, Callable[[NodeView, CgroupTree], tuple[Rows, str]]] = {
    "tree": _tree,
    "files": _files,
    "allocatable": _allocatable,
    "cpu": _cpu,
    "cpusets": _cpusets,
    "oom": _oom,
    "namespaces": _namespaces,
    "mounts": _mounts,
}


def evict(options: Namespace) -> None:
    cluster, node = _chosen_node(options)
    eviction = node.eviction(options.signal)
    data, paragraphs = _as_things_stand(node, eviction)
    assumed = eviction.node_usage.assumed
    if assumed:
        warn(f"no usage is known for {counted(len(assumed), 'pod')}, so the request stands in for it", "Add --usage.")

    if options.run:
        events = rows(cluster.run(options.run))
        data["events"] = events
        paragraphs.append(plain(events) if events else f"Nothing happens in {options.run}.")
    if options.admit:
        newcomer = one_pod(options.admit, as_release(options.release))
        admission = node.admit(newcomer)
        preempted = [victim.key for victim in admission.victims]
        data["admission"] = {"admitted": admission.admitted, "reason": admission.reason, "preempted": preempted}
        paragraphs.append(str(admission))
    answer(options, data, rows(eviction), "\n\n".join(paragraphs))


def _as_things_stand(node: NodeView, eviction: Eviction) -> tuple[dict[str, object], list[str]]:
    """The thresholds, and whom the kubelet and the kernel would choose: as JSON, and as paragraphs."""
    thresholds = rows(eviction, "signals")
    ranked_pods = [place.pod for place in eviction.places]
    kernel = node.oom()
    data: dict[str, object] = {
        "node": node.name,
        "signal": eviction.signal,
        "crossed": eviction.crossed,
        "available": eviction.available,
        "ranking": [pod.key for pod in ranked_pods],
        "critical": [pod.key for pod in ranked_pods if pod.critical],
        "assumed": eviction.node_usage.assumed,
        "thresholds": thresholds,
        "oomVictim": kernel.victim.name if ranked_pods else None,
    }
    paragraphs = [f"{node.name}: {eviction.verdict}", plain(thresholds)]
    if ranked_pods:
        paragraphs.append(plain(rows(eviction)))
        paragraphs.append(str(kernel))
    return data, paragraphs
