"""A volume that is labelled with a zone can be used only there."""

from collections.abc import Iterator
from functools import partial

from k8slab.core.scheduler.claims import claims_of
from k8slab.core.scheduler.plugin import Filter, Refusal
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.storage import PersistentVolume


def volume_zone(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """Refuse a node in another zone or region. One with no such labels passes. Upstream: VolumeZone.Filter."""
    spellings = nodes.release.zone_labels

    def elsewhere(keys: tuple[str, ...], allowed: str, node: Node) -> bool:
        value = next((node.labels[key] for key in keys if key in node.labels), None)
        return any(key in node.labels for names in spellings for key in names) and value not in allowed.split("__")

    for claim in claims_of(pod, nodes.others) if pod.volumes else ():
        volume = nodes.others.get(PersistentVolume, claim.volume)
        for names in spellings:
            for index, key in enumerate(names):  # a volume's old label also matches a node's new one
                if volume and (allowed := volume.labels.get(key)):
                    mask = nodes.where(("zone", key, allowed), partial(elsewhere, names[index:], allowed))
                    yield Refusal(mask, "node(s) had no available volume zone", hopeless=True)


PLUGINS = [
    Filter("VolumeZone", volume_zone, "NoVolumeZoneConflict"),
    Filter("NoVolumeZoneConflict", volume_zone, "VolumeZone"),
]
