"""A machine can attach only so many disks."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from k8slab.core.scheduler.claims import claims_of, class_of
from k8slab.core.scheduler.plugin import Filter, Refusal
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.storage import CSINode, PersistentVolume
from k8slab.objects.store import ObjectStore


class BuiltInDisk(NamedTuple):
    """A kind of disk that Kubernetes itself used to attach."""

    short_name: str  # in the names of its provisioner and of a node's limit
    csi_driver: str  # which has taken over
    usual_limit: int


BUILT_IN = {
    "awsElasticBlockStore": BuiltInDisk("aws-ebs", "ebs.csi.aws.com", 39),
    "gcePersistentDisk": BuiltInDisk("gce-pd", "pd.csi.storage.gke.io", 16),
    "azureDisk": BuiltInDisk("azure-disk", "disk.csi.azure.com", 16),
}
_KIND_BY_PROVISIONER = {f"kubernetes.io/{disk.short_name}": kind for kind, disk in BUILT_IN.items()}
_NITRO_MACHINE = re.compile("^[cmr]5|t3|z1d")  # AWS instance types that attach fewer disks
_NITRO_LIMIT = 25

DriverOf = Callable[[str], str | None]  # a kind of disk -> the driver that it counts against, or None if it does not
LimitOf = Callable[[Node, str], int | None]  # a node and a driver -> how many disks, or None for no limit


def attachments(pod: Pod, others: ObjectStore) -> Iterator[tuple[str, str]]:
    """The kind (or CSI driver) and identity of each disk. A claim with no volume yet counts as one to come."""
    for own_volume in pod.volumes:
        if own_volume.disk is not None:
            yield own_volume.disk.kind, own_volume.disk.id
    for claim in claims_of(pod, others):
        volume = others.get(PersistentVolume, claim.volume)
        if volume is None:
            storage_class = class_of(claim, others)
            if storage_class is not None:
                provisioner = storage_class.provisioner
                yield _KIND_BY_PROVISIONER.get(provisioner, provisioner), f"for {claim.key}"
        elif volume.disk is not None:
            yield volume.disk.kind, volume.disk.id


def disks_by_driver(pods: Iterable[Pod], others: ObjectStore, driver_of: DriverOf) -> dict[str, set[str]]:
    """A disk that several pods share is attached once."""
    disks: dict[str, set[str]] = {}
    for pod in pods:
        if not pod.volumes:
            continue
        for kind, identity in attachments(pod, others):
            driver = driver_of(kind)
            if driver:
                disks.setdefault(driver, set()).add(identity)
    return disks


def too_many_disks(
    pod: Pod, nodes: Snapshot, driver_of: DriverOf, limit_of: LimitOf, only_if_new: bool = True
) -> Iterator[Refusal]:
    """Refuse a node where some driver would have more disks than its limit.

    With `only_if_new`, a driver is not checked if all of the pod's disks are attached there already.
    """
    wanted_by_driver = disks_by_driver([pod], nodes.others, driver_of)
    if not wanted_by_driver:
        return
    over_limit = nodes.everywhere(False)
    for index, node in enumerate(nodes.nodes):
        for driver, wanted in wanted_by_driver.items():
            limit = limit_of(node, driver)
            if limit is None:
                continue
            attached_by_driver = disks_by_driver(nodes.pods[index].values(), nodes.others, driver_of)
            attached = attached_by_driver.get(driver, set())
            if only_if_new and wanted <= attached:
                continue
            if len(attached | wanted) > limit:
                over_limit[index] = True
    yield Refusal(over_limit, "node(s) exceed max volume count")


def csi_limit(others: ObjectStore, node: Node, driver: str) -> int | None:
    """What the node's CSINode object states."""
    csi_node = others.get(CSINode, node.name)
    if csi_node is None:
        return None
    return csi_node.limits.get(driver)


def node_volume_limits(pod: Pod, nodes: Snapshot) -> Iterable[Refusal]:
    """Refuse a node where the pod's new disks would pass a driver's limit. Upstream: CSILimits.Filter."""
    if not pod.volumes:
        return ()

    def driver_of(kind: str) -> str:
        return BUILT_IN[kind].csi_driver if kind in BUILT_IN else kind

    return too_many_disks(pod, nodes, driver_of, partial(csi_limit, nodes.others))


def max_csi_volume_count(pod: Pod, nodes: Snapshot) -> Iterable[Refusal]:
    """In 1.16, built-in disks have predicates of their own, and a limit may also be among a node's resources.

    Upstream: CSIMaxVolumeLimitChecker.attachableLimitPredicate.
    """

    def driver_of(kind: str) -> str | None:
        return None if kind in BUILT_IN else kind

    def limit_of(node: Node, driver: str) -> int | None:
        stated = csi_limit(nodes.others, node, driver)
        if stated is not None:
            return stated
        return node.allocatable.get(f"attachable-volumes-csi-{driver}")

    return too_many_disks(pod, nodes, driver_of, limit_of)


def max_volume_count(pod: Pod, nodes: Snapshot, kind: str) -> Iterable[Refusal]:
    """The count of one built-in kind of disk. Upstream: MaxPDVolumeCountChecker.predicate."""
    disk = BUILT_IN[kind]

    def driver_of(other_kind: str) -> str | None:
        return kind if other_kind == kind else None

    def limit_of(node: Node, driver: str) -> int:
        stated = node.allocatable.get(f"attachable-volumes-{disk.short_name}")
        if stated is not None:
            return stated
        instance_type = node.labels.get("beta.kubernetes.io/instance-type", "")
        if kind == "awsElasticBlockStore" and _NITRO_MACHINE.search(instance_type):
            return _NITRO_LIMIT
        return disk.usual_limit

    return too_many_disks(pod, nodes, driver_of, limit_of, only_if_new=False)


def _built_in_limit(name: str, kind: str) -> Filter:
    return Filter(name, partial(max_volume_count, kind=kind), counterparts=("NodeVolumeLimits",))


PLUGINS = [
    Filter("NodeVolumeLimits", node_volume_limits, counterparts=("MaxCSIVolumeCountPred",)),
    Filter("MaxCSIVolumeCountPred", max_csi_volume_count, counterparts=("NodeVolumeLimits",)),
    _built_in_limit("MaxEBSVolumeCount", "awsElasticBlockStore"),
    _built_in_limit("MaxGCEPDVolumeCount", "gcePersistentDisk"),
    _built_in_limit("MaxAzureDiskVolumeCount", "azureDisk"),
]
