"""A volume that is labelled with a zone can be used only there."""

from collections.abc import Iterator

from k8slab.core.scheduler.claims import bound_volumes
from k8slab.core.scheduler.plugin import Filter, Refusal
from k8slab.core.scheduler.snapshot import Mask, Snapshot
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod


def volume_zone(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """Refuse a node in another region or zone than one of the pod's volumes. Upstream: VolumeZone.Filter."""
    if not pod.volumes:
        return
    for volume in bound_volumes(pod, nodes.others):
        for spellings in nodes.release.zone_labels:  # first the region's, then the zone's
            for age, key in enumerate(spellings):
                allowed = volume.labels.get(key)
                if allowed:
                    this_and_newer = spellings[age:]  # a volume's old label also matches a node's new one
                    refused = elsewhere(nodes, this_and_newer, allowed)
                    yield Refusal(refused, "node(s) had no available volume zone", hopeless=True)


def elsewhere(nodes: Snapshot, spellings: tuple[str, ...], allowed: str) -> Mask:
    """The nodes whose value for a label is not allowed. A node that has no region or zone at all is never elsewhere."""
    region_labels, zone_labels = nodes.release.zone_labels
    allowed_values = allowed.split("__")  # that is how one label lists several zones

    def is_elsewhere(node: Node) -> bool:
        for key in spellings:
            if key in node.labels:
                return node.labels[key] not in allowed_values
        return any(key in node.labels for key in region_labels + zone_labels)

    return nodes.where(("elsewhere", spellings, allowed), is_elsewhere)


PLUGINS = [
    Filter("VolumeZone", volume_zone, counterparts=("NoVolumeZoneConflict",)),
    Filter("NoVolumeZoneConflict", volume_zone, counterparts=("VolumeZone",)),
]
