"""What dies with a node besides its pods: a share of the control plane, and data."""

from __future__ import annotations

from collections.abc import Collection

from k8slab.cluster.api import Api, belongs_to_node
from k8slab.cluster.controllers.brake import is_down
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod, Volume, active
from k8slab.objects.storage import PersistentVolume, PersistentVolumeClaim
from k8slab.support.errors import warn
from k8slab.support.frozen import frozen

_ROLE = "node-role.kubernetes.io/"
_CONTROL_PLANE_ROLES = ("control-plane", "controlplane", "master")
_NODE_BOUND_SOURCES = ("local", "hostPath")  # of a PersistentVolume


def control_plane_outage(api: Api, lost: Collection[str]) -> str:
    """Why no control plane is left after the loss. It is empty if one is, or if the input shows none."""
    down = {node.name for node in api.objects.all(Node) if is_down(node)}.union(lost)
    with_api_server = _nodes_running(api, "kube-apiserver")
    servers = with_api_server | _nodes_with_role(api, _CONTROL_PLANE_ROLES)
    if servers <= down and not servers.isdisjoint(lost):
        return "it has no other node" if len(servers) == 1 else f"none of its {len(servers)} nodes is left"

    shown_members = _nodes_running(api, "etcd") | _nodes_with_role(api, ["etcd"])
    has_etcd_elsewhere = bool(with_api_server) and not shown_members
    members = set() if has_etcd_elsewhere else shown_members or servers
    left = len(members - down)
    quorum = len(members) // 2 + 1
    if left >= quorum or members.isdisjoint(lost):
        return ""
    if not shown_members:
        warn("the input does not show where etcd runs, so each control-plane node is taken to be a member")
    return f"etcd is left with {left} of {len(members)} members, and needs {quorum}"


def control_plane_nodes(api: Api) -> set[str]:
    """The names of the nodes that the input shows to have a part in it."""
    with_roles = _nodes_with_role(api, [*_CONTROL_PLANE_ROLES, "etcd"])
    return with_roles | _nodes_running(api, "kube-apiserver") | _nodes_running(api, "etcd")


def _nodes_running(api: Api, component: str) -> set[str]:
    """kubeadm and most other installers label their static pods so."""
    pods = [pod for pod in api.in_namespace("kube-system") if pod.node_name and active(pod)]
    return {pod.node_name for pod in pods if pod.labels.get("component") == component}


def _nodes_with_role(api: Api, roles: Collection[str]) -> set[str]:
    return {node.name for node in api.objects.all(Node) if any(_ROLE + role in node.labels for role in roles)}


@frozen
class LostData:
    """One volume whose contents are on the node itself. Its `kind` is `emptyDir`, `hostPath` or `local`."""

    pod: Pod
    volume: str
    kind: str


def data_on(api: Api, pods: Collection[Pod]) -> tuple[LostData, ...]:
    """What a node's own pods keep there is about that node, and is not missed."""
    lost = []
    for pod in pods:
        if belongs_to_node(pod):
            continue
        for volume in pod.volumes:
            if volume.kind in ("emptyDir", "hostPath"):
                lost.append(LostData(pod, volume.name, volume.kind))
            elif _is_local_claim(api, pod, volume):
                lost.append(LostData(pod, volume.name, "local"))
    return tuple(lost)


def _is_local_claim(api: Api, pod: Pod, volume: Volume) -> bool:
    claim = api.objects.get(PersistentVolumeClaim, f"{pod.namespace}/{volume.claim}")
    stored = None if claim is None else api.objects.get(PersistentVolume, claim.volume)
    if stored is None:
        return False
    spec = stored.body.get("spec") or {}
    return any(source in spec for source in _NODE_BOUND_SOURCES)
