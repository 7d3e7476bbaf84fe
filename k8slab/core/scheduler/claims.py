"""From a pod's claims to volumes. The four volume filters share this."""

from __future__ import annotations

from collections.abc import Iterator

from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.storage import PersistentVolume, PersistentVolumeClaim, StorageClass
from k8slab.objects.store import ObjectStore

NO_PROVISIONER = "kubernetes.io/no-provisioner"
_DEFAULT = "storageclass.kubernetes.io/is-default-class"


def claim_keys(pod: Pod) -> Iterator[tuple[str, None]]:
    return ((f"{pod.namespace}/{volume.claim}", None) for volume in pod.volumes if volume.claim)


def claims_of(pod: Pod, others: ObjectStore) -> list[PersistentVolumeClaim]:
    return [claim for key, _ in claim_keys(pod) if (claim := others.get(PersistentVolumeClaim, key))]


def class_of(claim: PersistentVolumeClaim, others: ObjectStore) -> StorageClass | None:
    if claim.storage_class is not None:
        return others.get(StorageClass, claim.storage_class)
    return next((c for c in others.all(StorageClass) if c.annotations.get(_DEFAULT) == "true"), None)


def waits_for_pod(claim: PersistentVolumeClaim, others: ObjectStore) -> bool:
    found = class_of(claim, others)
    return not claim.volume and found is not None and found.waits_for_pod


def reaches(node: Node, volume: PersistentVolume) -> bool:
    return volume.node_terms is None or any(term.matches(node) for term in volume.node_terms)


def suitable(claim: PersistentVolumeClaim, others: ObjectStore) -> list[PersistentVolume]:
    """The free volumes that would do, smallest first; or the one kept for this claim. Upstream: FindMatchingVolume."""
    found = class_of(claim, others)
    name = found.name if found else claim.storage_class or ""
    big = [v for v in others.all(PersistentVolume) if v.size >= claim.size and v.mode == claim.mode]
    free = [v for v in big if not v.claim and v.phase == "Available" and v.storage_class == name]
    fit = [v for v in free if claim.selector.matches(v.labels) and set(claim.access_modes) <= set(v.access_modes)]
    return [v for v in big if v.claim == claim.key] or sorted(fit, key=lambda volume: (volume.size, volume.name))


def can_provision(node: Node, found: StorageClass | None) -> bool:
    if found is None or found.provisioner in ("", NO_PROVISIONER):
        return False
    return not found.topologies or any(term.matches(node) for term in found.topologies)


def matches_on(node: Node, wanted: dict[str, list[PersistentVolume]]) -> dict[str, PersistentVolume | None]:
    """For each claim in turn, the first of its suitable volumes that this node reaches and no other claim took."""
    taken: dict[str, PersistentVolume | None] = {}
    for key, volumes in wanted.items():
        taken[key] = next((v for v in volumes if v not in taken.values() and reaches(node, v)), None)
    return taken


def wanted_by(pod: Pod, others: ObjectStore) -> dict[str, list[PersistentVolume]]:
    """The suitable volumes for each claim that waits for this pod, smallest claim first."""
    waiting = [claim for claim in claims_of(pod, others) if waits_for_pod(claim, others)]
    return {claim.key: suitable(claim, others) for claim in sorted(waiting, key=lambda claim: claim.size)}
