"""Short ways to make a pod or a node. Each writes a manifest and reads it, as a file would be read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from k8slab.manifests import nodes, pods
from k8slab.manifests.fields import Fields
from k8slab.objects.node import HOSTNAME, OLD_ZONE, ZONE, Node
from k8slab.objects.pod import Pod
from k8slab.support.errors import Fault, InputError, Source

Written = Mapping[str, str | float]
MAX_NODES = 20_000


def pod(
    name: str,
    *,
    requests: Written | None = None,
    limits: Written | None = None,
    image: str = "app:1",
    labels: Mapping[str, str] | None = None,
    namespace: str = "default",
    usage: Written | None = None,
    **spec: Any,
) -> Pod:
    """A pod with one container. Any other argument is a field of its spec: `nodeName="node-1"`."""
    resources = {"requests": dict(requests or {}), "limits": dict(limits or {})}
    container = {"name": name.replace(".", "-")[:63], "image": image, "resources": resources}
    meta = {"name": name, "namespace": namespace, "labels": dict(labels or {}), "annotations": _notes(usage=usage)}
    return pods.pod(Fields({"metadata": meta, "spec": {"containers": [container], **spec}}, Source(f"pod {name}")))


def node(
    name: str,
    *,
    cpu: str | float = 4,
    memory: str | float = "16Gi",
    zone: str = "",
    labels: Mapping[str, str] | None = None,
    taints: Iterable[str] = (),
    capacity: Written | None = None,
    usage: Written | None = None,
    machine: Written | None = None,
) -> Node:
    """A Linux node with room for 110 pods and a 100Gi disk. A taint is written `key=value:NoSchedule`."""
    usual = {HOSTNAME: name, "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"}
    usual |= {ZONE: zone, OLD_ZONE: zone} if zone else {}
    amounts = {"cpu": cpu, "memory": memory, "pods": 110, "ephemeral-storage": "100Gi", **(capacity or {})}
    meta = {"name": name, "labels": {**usual, **(labels or {})}, "annotations": _notes(usage=usage, machine=machine)}
    parts = [re.fullmatch(r"(?s)([^=:]*)=?([^:]*):?(.*)", taint) for taint in taints]
    spec = {"taints": [{"key": m[1], "value": m[2], "effect": m[3]} for m in parts if m]}
    return nodes.node(Fields({"metadata": meta, "spec": spec, "status": {"capacity": amounts}}, Source(f"node {name}")))


def _notes(**maps: Written | None) -> dict[str, str]:
    return {f"k8slab/{key}": ",".join(f"{k}={v}" for k, v in map_.items()) for key, map_ in maps.items() if map_}


def some_nodes(shapes: str) -> list[Node]:
    """`3x4:16Gi` is three nodes, each with 4 CPUs and 16Gi. Commas separate several shapes."""
    made: list[Node] = []
    for shape in shapes.split(","):
        if not (match := re.fullmatch(r"([1-9][0-9]{0,8})[xX×]([^:]+):(.+)", shape.strip())):
            hint = "Write COUNTxCPU:MEMORY, such as 3x4:16Gi."
            raise InputError(Fault(f"cannot read the nodes {shape!r}", hint))
        if len(made) + int(match[1]) > MAX_NODES:
            raise InputError(f"the count of nodes is past the limit of {MAX_NODES:,}")
        numbers = range(len(made) + 1, len(made) + int(match[1]) + 1)
        made += [node(f"node-{number}", cpu=match[2], memory=match[3]) for number in numbers]
    return made
