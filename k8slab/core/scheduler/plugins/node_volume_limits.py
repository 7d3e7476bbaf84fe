"""A machine can attach only so many disks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from k8slab.core.scheduler.claims import claims_of, class_of
from k8slab.core.scheduler.plugin import Filter, Refusal
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.storage import CSINode, PersistentVolume
from k8slab.objects.store import ObjectStore

# kind -> its old provisioner's short name, the CSI driver that replaced it, and its usual limit
IN_TREE = {
    "awsElasticBlockStore": ("aws-ebs", "ebs.csi.aws.com", 39),
    "gcePersistentDisk": ("gce-pd", "pd.csi.storage.gke.io", 16),
    "azureDisk": ("azure-disk", "disk.csi.azure.com", 16),
}
_KINDS = {f"kubernetes.io/{short}": kind for kind, (short, _, _) in IN_TREE.items()}
_REASON = "node(s) exceed max volume count"


def attachments(pod: Pod, others: ObjectStore) -> Iterator[tuple[str, str]]:
    """The kind (or CSI driver) and identity of each disk. A claim with no volume yet counts as one to come."""
    yield from ((volume.disk.kind, volume.disk.id) for volume in pod.volumes if volume.disk)
    for claim in claims_of(pod, others):
        if volume := others.get(PersistentVolume, claim.volume):
            yield from [(volume.disk.kind, volume.disk.id)] if volume.disk else []
        elif found := class_of(claim, others):
            yield _KINDS.get(found.provisioner, found.provisioner), f"for {claim.key}"


def _too_many(
    pod: Pod, nodes: Snapshot, driver_of: Callable[[str], str | None], limit: Callable[[Node, str], int | None],
    only_new: bool = True,
) -> Iterator[Refusal]:  # fmt: skip
    def disks(*pods: Pod) -> set[tuple[str, str]]:
        found = (disk for p in pods if p.volumes for disk in attachments(p, nodes.others))
        return {(driver, name) for kind, name in found if (driver := driver_of(kind))}

    def full(node: Node, pods: dict[str, Pod]) -> bool:
        limits = {driver: most for driver, _ in wanted if (most := limit(node, driver)) is not None}
        attached = disks(*pods.values()) if limits else set()
        drivers = {driver for driver, _ in (wanted - attached if only_new else wanted)} & limits.keys()
        return any(sum(d == driver for d, _ in attached | wanted) > limits[driver] for driver in drivers)

    if wanted := disks(pod):
        yield Refusal(np.array(list(map(full, nodes.nodes, nodes.pods)), dtype=np.bool_), _REASON)


def _csi_limit(nodes: Snapshot, node: Node, driver: str) -> int | None:
    stated = nodes.others.get(CSINode, node.name)
    return stated.limits.get(driver) if stated else None


def node_volume_limits(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """Refuse a node where the pod's new disks would pass a driver's limit. Upstream: CSILimits.Filter."""
    if pod.volumes:
        yield from _too_many(pod, nodes, lambda k: IN_TREE[k][1] if k in IN_TREE else k, partial(_csi_limit, nodes))


def max_csi_volume_count(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """In 1.16 the limit may also be among a node's resources, and built-in disks have predicates of their own."""

    def limit(node: Node, driver: str) -> int | None:
        stated = _csi_limit(nodes, node, driver)
        return node.allocatable.get(f"attachable-volumes-csi-{driver}") if stated is None else stated

    return _too_many(pod, nodes, lambda kind: None if kind in IN_TREE else kind, limit)


def max_volume_count(pod: Pod, nodes: Snapshot, kind: str) -> Iterator[Refusal]:
    """The count of one built-in kind of disk. Upstream: MaxPDVolumeCountChecker.predicate."""
    short, _, usual = IN_TREE[kind]

    def limit(node: Node, driver: str) -> int:
        machine = node.labels.get("beta.kubernetes.io/instance-type", "")
        nitro = short == "aws-ebs" and re.search("^[cmr]5|t3|z1d", machine)
        return node.allocatable.get(f"attachable-volumes-{short}", 25 if nitro else usual)

    return _too_many(pod, nodes, lambda other: kind if other == kind else None, limit, only_new=False)


PLUGINS = [
    Filter("NodeVolumeLimits", node_volume_limits, "MaxCSIVolumeCountPred"),
    Filter("MaxCSIVolumeCountPred", max_csi_volume_count, "NodeVolumeLimits"),
    Filter("MaxEBSVolumeCount", partial(max_volume_count, kind="awsElasticBlockStore"), "NodeVolumeLimits"),
    Filter("MaxGCEPDVolumeCount", partial(max_volume_count, kind="gcePersistentDisk"), "NodeVolumeLimits"),
    Filter("MaxAzureDiskVolumeCount", partial(max_volume_count, kind="azureDisk"), "NodeVolumeLimits"),
]
