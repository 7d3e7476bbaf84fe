"""`cgroups` and `evict`."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable

from k8slab.cli.common import answer, objects_of, plain
from k8slab.cluster.cluster import Cluster
from k8slab.cluster.loading import load, with_nodes
from k8slab.cluster.node_view import NodeView
from k8slab.core.cgroups.tree import CgroupTree
from k8slab.core.namespaces.sandbox import Sandbox
from k8slab.manifests.read import one_pod
from k8slab.objects.release import as_release
from k8slab.support.errors import warn
from k8slab.support.results import counted
from k8slab.views.rows import Rows, rows


def _node(options: Namespace) -> tuple[Cluster, NodeView]:
    objects = with_nodes(objects_of(options), options.nodes, options.usual_nodes)
    cluster = load(objects, release=options.release, seed=options.seed)
    if pending := cluster.placements().pending:
        warn(f"{counted(len(pending), 'pod')} found no node, such as {pending[0].title}", "See `k8slab why`.")
    if options.node:
        return cluster, cluster.nodes[options.node]
    node = max(cluster.nodes.values(), key=lambda node: len(node.pods))
    if len(cluster.nodes) > 1:
        warn(f"this is {node.name}, which has the most pods", "Choose another with --node.")
    return cluster, node


def cgroups(options: Namespace) -> None:
    _, node = _node(options)
    tree = node.cgroups(options.driver, options.cgroup)
    if tree.trouble:
        warn(tree.trouble.rstrip("."))
    if options.cat or options.ls:
        lines = [tree.cat(options.cat)] if options.cat else tree.ls(options.ls)
        answer(options, {"lines": lines}, [{"line": line} for line in lines], "\n".join(lines))
        return
    table, text = _SHOWS[options.show](node, tree)
    data = {"node": node.name, "cgroups": tree.files, "allocatable": node.allocatable().amounts}
    answer(options, data | ({} if options.show in ("tree", "allocatable") else {options.show: table}), table, text)


def _files(tree: CgroupTree) -> Rows:
    return [{"cgroup": cgroup.name, **row} for cgroup in tree if cgroup.managed for row in rows(cgroup)]


def _told(result: object) -> tuple[Rows, str]:
    return rows(result), f"{result}"


_SHOWS: dict[str, Callable[[NodeView, CgroupTree], tuple[Rows, str | None]]] = {
    "tree": lambda node, tree: (rows(tree), f"{node.allocatable()}\n\n{tree}"),
    "files": lambda node, tree: (_files(tree), None),
    "allocatable": lambda node, tree: _told(node.allocatable()),
    "cpu": lambda node, tree: _told(node.cpu(tree.host.cgroup)),
    "cpusets": lambda node, tree: _told(node.cpusets()),
    "oom": lambda node, tree: (rows(node.oom()), f"{node.oom()}\n\n{plain(rows(node.oom()))}"),
    "namespaces": lambda node, tree: ([{"pod": p.title, **row} for p in node.pods for row in rows(Sandbox(p))], None),
    "mounts": lambda node, tree: ([{"mount": line} for line in tree.filesystem.mounts], None),
}


def evict(options: Namespace) -> None:
    cluster, node = _node(options)
    found, kernel = node.eviction(options.signal), node.oom()
    data: dict[str, object] = {
        "node": node.name,
        "signal": found.signal,
        "crossed": found.crossed,
        "available": found.available,
        "ranking": [place.pod.key for place in found.places],
        "critical": [place.pod.key for place in found.places if place.pod.critical],
        "assumed": found.load.assumed,
        "thresholds": rows(found, "signals"),
        "oomVictim": kernel.victim.name if found.places else None,
    }
    parts = [f"{node.name}: {found.verdict}", plain(rows(found, "signals"))]
    parts += [plain(rows(found)), str(kernel)] if found.places else []
    if assumed := found.load.assumed:
        warn(f"no usage is known for {counted(len(assumed), 'pod')}, so the request stands in for it", "Add --usage.")
    if options.run:
        data["events"] = events = rows(cluster.run(options.run))
        parts.append(plain(events) if events else f"Nothing happens in {options.run}.")
    if options.admit:
        arrival = node.admit(one_pod(options.admit, as_release(options.release)))
        preempted = [victim.key for victim in arrival.victims]
        data["admission"] = {"admitted": arrival.admitted, "reason": arrival.reason, "preempted": preempted}
        parts.append(str(arrival))
    answer(options, data, rows(found), "\n\n".join(parts))
