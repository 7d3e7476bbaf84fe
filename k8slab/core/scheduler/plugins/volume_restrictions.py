"""Some disks cannot be used by two pods at once."""

from collections.abc import Iterator

from k8slab.core.scheduler.claims import claim_names, claims_of
from k8slab.core.scheduler.plugin import Filter, Refusal
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.pod import Disk, Pod

_IN_USE = (
    "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod"
)


def disks(pod: Pod) -> Iterator[tuple[tuple[str, str], Disk]]:
    """Each disk that the pod names directly, under its kind and identity."""
    for volume in pod.volumes:
        if volume.disk is not None:
            yield (volume.disk.kind, volume.disk.id), volume.disk


def claims_in_use(pod: Pod) -> Iterator[tuple[tuple[str, str], None]]:
    """Each of the pod's claims, under its namespace and name. No further detail is needed."""
    for name in claim_names(pod):
        yield (pod.namespace, name), None


def clash(mine: Disk, theirs: Disk) -> bool:
    """Two mounts of one disk clash unless both only read, with three exceptions. Upstream: isVolumeConflict."""
    if mine.kind == "azureDisk":  # this filter does not look at them
        return False
    if mine.kind == "awsElasticBlockStore":  # it cannot be shared at all
        return True
    if mine.kind == "rbd" and set(mine.monitors).isdisjoint(theirs.monitors):  # one name, in two Ceph clusters
        return False
    both_only_read = mine.read_only and theirs.read_only
    return not both_only_read


def no_disk_conflict(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """Refuse a node where another pod's mount of a disk clashes with this pod's. Upstream: NoDiskConflict."""
    for key, mine in disks(pod):
        for theirs, places in nodes.pods_with(disks, key).items():
            if clash(mine, theirs):
                yield Refusal(nodes.pod_counts(places) > 0, "node(s) had no available disk")


def volume_restrictions(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """The same; and a ReadWriteOncePod claim in use refuses every other node. Upstream: VolumeRestrictions.Filter."""
    if not pod.volumes:
        return
    left = nodes.everywhere()
    for refusal in no_disk_conflict(pod, nodes):
        yield refusal
        left = left & ~refusal.nodes
    for claim in claims_of(pod, nodes.others):
        if "ReadWriteOncePod" not in claim.access_modes:
            continue
        users = nodes.pods_with(claims_in_use, (claim.namespace, claim.name))
        if users:
            yield Refusal(left, _IN_USE)


PLUGINS = [
    Filter("VolumeRestrictions", volume_restrictions, counterparts=("NoDiskConflict",)),
    Filter("NoDiskConflict", no_disk_conflict, counterparts=("VolumeRestrictions",)),
]
