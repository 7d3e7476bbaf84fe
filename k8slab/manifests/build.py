"""Short ways to make a pod or a node. Each writes a manifest and reads it, as a file would be read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from k8slab.manifests import nodes, pods
from k8slab.manifests.fields import Fields
from k8slab.manifests.schema import CONTAINER, METADATA, POD_SPEC
from k8slab.manifests.units import check_node_memory
from k8slab.objects.meta import changed
from k8slab.objects.node import HOSTNAME, OLD_ZONE, ZONE, Node, Taint
from k8slab.objects.parameters import LabelsGiven, MachineFacts, Written
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import AmountText
from k8slab.support.arguments import checked
from k8slab.support.errors import BadCall, Fault, InputError, Source, closest, noting
from k8slab.support.shapes import Wanted, Word, suited

MAX_NODES = 20_000
_SHAPE = re.compile(r"(?P<count>[1-9][0-9]{0,8})[xX×](?P<cpu>[^:]+):(?P<memory>[^:]+)(:(?P<zones>[1-9][0-9]{0,8}))?")
_PLATFORM = {
    "kubernetes.io/os": "linux",
    "kubernetes.io/arch": "amd64",
    "beta.kubernetes.io/os": "linux",
    "beta.kubernetes.io/arch": "amd64",
}
_OWN_KEYWORDS = ("requests", "limits", "image", "labels", "namespace", "usage")


def _taints(value: object) -> list[str]:
    taints = suited(value, Iterable[Word | Taint])
    return [text.strip() for taint in taints for text in str(taint).split(",")]


Taints = Annotated[Iterable[str], Wanted('taints, such as ["gpu=true:NoSchedule"]', _taints)]


@checked
def pod(
    name: Word,
    *,
    requests: Written | None = None,
    limits: Written | None = None,
    image: Word = "app:1",
    labels: LabelsGiven | None = None,
    namespace: Word = "default",
    usage: Written | None = None,
    **spec: Any,
) -> Pod:
    """Make a pod with one container, which is named after it.

    Args:
        name: The pod's name.
        requests: What the container requests, such as `{"cpu": "500m", "memory": "1Gi"}`.
        limits: The container's limits, in the same form.
        image: The container's image.
        labels: The pod's labels.
        namespace: The pod's namespace.
        usage: What the container really uses, such as `{"memory": "3Gi"}`. Left out, it uses its requests.
        **spec: Any other field of the pod's spec, as a manifest spells it: `nodeName="node-1"`.

    Returns:
        The pod as it is written. Its defaults are filled in when a cluster admits it.

    Example:
        >>> web = k8slab.pod("web", requests={"cpu": "500m"}, namespace="shop", nodeName="node-1")
        >>> web
        <Pod shop/web>
        >>> web.node_name, k8slab.requests(web)["cpu"]
        ('node-1', 500)
    """
    _refuse_slips(spec)
    container = {
        "name": name.replace(".", "-")[:63],  # a container's name is shorter than a pod's, and has no dots
        "image": image,
        "resources": {"requests": _as_dict(requests), "limits": _as_dict(limits)},
    }
    metadata = {
        "name": name,
        "namespace": namespace,
        "labels": _as_dict(labels),
        "annotations": _annotations(usage=usage),
    }
    manifest = {"metadata": metadata, "spec": {"containers": [container], **spec}}
    title = name if namespace == "default" else f"{namespace}/{name}"
    with noting() as ledger:
        new_pod = pods.pod(Fields(manifest, Source(f"pod {name}").about("Pod", title)))
    return changed(new_pod, omissions=tuple(ledger))


@checked
def node(
    name: Word,
    *,
    cpu: AmountText = 4,
    memory: AmountText = "16Gi",
    zone: Word = "",
    labels: LabelsGiven | None = None,
    taints: Taints = (),
    capacity: Written | None = None,
    usage: Written | None = None,
    machine: MachineFacts | None = None,
) -> Node:
    """Make a Linux node with room for 110 pods and a 100Gi disk.

    Args:
        name: The node's name, which is also its hostname label.
        cpu: How many CPUs it has.
        memory: How much memory it has.
        zone: Its zone, if it is in one.
        labels: More labels.
        taints: Its taints, each written `key=value:NoSchedule` or `key:NoSchedule`.
        capacity: More resources, or other amounts, such as `{"nvidia.com/gpu": 2, "pods": 30}`.
        usage: What the node's own programs use, such as `{"memory": "1Gi"}`.
        machine: What only its kubelet knows, such as `{"cgroup": "v1", "topology": "2x4x2"}`.

    Returns:
        The Node object, for `k8slab.load` or `cluster.apply`.

    Example:
        >>> gpu = k8slab.node("gpu-1", cpu=8, zone="east", taints=["gpu=yes:NoSchedule"])
        >>> gpu
        <Node gpu-1>
        >>> gpu.labels["topology.kubernetes.io/zone"], str(gpu.taints[0])
        ('east', 'gpu=yes:NoSchedule')
    """
    all_labels = {HOSTNAME: name, **_PLATFORM}
    if zone:
        all_labels[ZONE] = zone
        all_labels[OLD_ZONE] = zone
    for key, value in _as_dict(labels).items():
        all_labels[key] = value
        if f"beta.{key}" in _PLATFORM:  # a kubelet keeps the two in step
            all_labels[f"beta.{key}"] = value

    check_node_memory(memory)
    all_capacity = {"cpu": cpu, "memory": memory, "pods": 110, "ephemeral-storage": "100Gi"}
    all_capacity.update(_as_dict(capacity))

    manifest = {
        "metadata": {"name": name, "labels": all_labels, "annotations": _annotations(usage=usage, machine=machine)},
        "spec": {"taints": [_taint(text) for text in taints]},
        "status": {"capacity": all_capacity},
    }
    return nodes.node(Fields(manifest, Source(f"node {name}").about("Node", name)))


def some_nodes(shapes: str) -> list[Node]:
    """`3x4:16Gi` is three nodes, each with 4 CPUs and 16Gi. Commas separate several shapes.

    `6x4:16Gi:3` deals six nodes out to `zone-1`, `zone-2` and `zone-3` in turn.
    """
    new_nodes: list[Node] = []
    for text in shapes.split(","):
        shape = _SHAPE.fullmatch(text.strip())
        if shape is None:
            hint = "Write COUNTxCPU:MEMORY, such as 3x4:16Gi. For zones add their number, as in 6x4:16Gi:3."
            raise InputError(Fault(f"cannot read the nodes {text!r}", hint))
        count = int(shape["count"])
        if len(new_nodes) + count > MAX_NODES:
            raise InputError(f"the count of nodes is past the limit of {MAX_NODES:,}")
        zones = int(shape["zones"] or 0)
        if zones > count:
            raise InputError(Fault(f"the nodes {text!r} are too few for {zones} zones", "Each zone needs a node."))
        for number in range(count):
            zone = f"zone-{number % zones + 1}" if zones else ""
            name = f"node-{len(new_nodes) + 1}"
            new_nodes.append(node(name, cpu=shape["cpu"], memory=shape["memory"], zone=zone))
    return new_nodes


def _refuse_slips(spec: Mapping[str, Any]) -> None:
    """`pod` takes any keyword as a field of the spec. These were plainly meant as something else."""
    for keyword in spec:
        if keyword in POD_SPEC.fields:
            continue
        cause = f"pod() has no keyword {keyword}="
        if re.search("cpu|gpu|mem|^ram$|^cores$", keyword, re.IGNORECASE):
            raise BadCall(Fault(cause, 'Write requests={"cpu": "500m", "memory": "1Gi"}, and limits= likewise.'))
        meant = closest(keyword, _OWN_KEYWORDS)
        if meant:
            raise BadCall(Fault(cause, f"Did you mean {meant}=?"))
        if keyword in CONTAINER.fields:
            raise BadCall(Fault(cause, "It is a field of a container, so give the whole of containers=[{...}]."))
        if keyword in METADATA.fields:
            raise BadCall(Fault(cause, "It is a field of the metadata, so write the pod as a manifest."))


def _as_dict(optional: Mapping[str, Any] | None) -> dict[str, Any]:
    return dict(optional) if optional else {}


def _taint(text: str) -> dict[str, str]:
    key_and_value, _, effect = text.partition(":")
    key, _, value = key_and_value.partition("=")
    return {"key": key, "value": value, "effect": effect}


def _annotations(**settings: Written | None) -> dict[str, str]:
    """`usage={"cpu": 2}` becomes the annotation `k8slab/usage: cpu=2`."""
    annotations = {}
    for topic, values in settings.items():
        if values:
            annotations[f"k8slab/{topic}"] = ",".join(f"{name}={value}" for name, value in values.items())
    return annotations
