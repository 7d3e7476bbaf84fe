"""Making a cluster from files, or from one of the workbook's scenarios."""

from __future__ import annotations

from functools import cache

from k8slab.cluster.cluster import Cluster
from k8slab.manifests.build import some_nodes
from k8slab.manifests.read import Input, read
from k8slab.objects.meta import Object
from k8slab.objects.node import Node
from k8slab.objects.release import DEFAULT_RELEASE, as_release
from k8slab.support import files
from k8slab.support.errors import look_up, warn, warning_once

USUAL_NODES = "3x4:16Gi"


def load(*inputs: Input, release: str = DEFAULT_RELEASE, nodes: str | None = None, seed: int = 0) -> Cluster:
    """A running cluster from paths, folders, YAML text or objects. With no Node among them, `nodes` makes some."""
    cluster = Cluster(release, seed)
    with warning_once():
        cluster._take_in((with_nodes(read(*inputs, release=as_release(release)), nodes),), preexisting=True)
    return cluster


def with_nodes(objects: list[Object], nodes: str | None, usual: str = USUAL_NODES) -> list[Object]:
    made = some_nodes(nodes or usual)
    if any(isinstance(found, Node) for found in objects):
        if nodes:
            warn(f"the input has Nodes of its own, so the nodes {nodes} are not made")
        return objects
    if not nodes:
        warn(f"the input has no Node, so these are assumed: {usual} (COUNTxCPU:MEMORY)")
    return [*made, *objects]


def scenario(name: str, *more: Input, release: str = DEFAULT_RELEASE, seed: int = 0) -> Cluster:
    """A fresh copy of one of the workbook's clusters, with `more` objects added or put in place of its own."""
    extra = read(*more, release=as_release(release))
    replaced = {(found.kind, found.key) for found in extra if found.name}
    own = [found for found in _scenario(name, as_release(release).version) if (found.kind, found.key) not in replaced]
    return load(own, extra, release=release, seed=seed)


@cache
def _scenario(name: str, version: str) -> list[Object]:
    known = {
        path.relative_to(files.SCENARIOS).with_suffix("").as_posix(): path
        for path in sorted(files.SCENARIOS.rglob("*.yaml"))
    }
    return read({f"{name}.yaml": look_up("scenario", name, known).read_bytes()}, release=as_release(version))
