"""Some disks cannot be used by two pods at once."""

from collections.abc import Iterator

from k8slab.core.scheduler.claims import claim_keys, claims_of
from k8slab.core.scheduler.plugin import Filter, Refusal
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.pod import Disk, Pod

_IN_USE = (
    "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod"
)


def disks(pod: Pod) -> Iterator[tuple[tuple[str, str], Disk]]:
    return (((volume.disk.kind, volume.disk.id), volume.disk) for volume in pod.volumes if volume.disk)


def clash(mine: Disk, theirs: Disk) -> bool:
    """Two mounts of one disk clash unless both only read. An EBS disk cannot be shared even then."""
    if mine.kind == "azureDisk" or (mine.kind == "rbd" and not set(mine.monitors) & set(theirs.monitors)):
        return False
    return mine.kind == "awsElasticBlockStore" or not (mine.read_only and theirs.read_only)


def no_disk_conflict(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """Refuse a node where another pod has mounted one of this pod's disks. Upstream: isVolumeConflict."""
    for key, mine in disks(pod):
        for theirs, places in nodes.filed(disks, key).items():
            if clash(mine, theirs):
                yield Refusal(nodes.column(places) > 0, "node(s) had no available disk")


def volume_restrictions(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """The same; and a ReadWriteOncePod claim in use refuses every node. Upstream: VolumeRestrictions.Filter."""
    if not pod.volumes:
        return
    left = nodes.everywhere()
    for refusal in no_disk_conflict(pod, nodes):
        left = left & ~refusal.nodes
        yield refusal
    for claim in claims_of(pod, nodes.others):
        if "ReadWriteOncePod" in claim.access_modes and nodes.filed(claim_keys, claim.key):
            yield Refusal(left, _IN_USE)


PLUGINS = [
    Filter("VolumeRestrictions", volume_restrictions, "NoDiskConflict"),
    Filter("NoDiskConflict", no_disk_conflict, "VolumeRestrictions"),
]
