"""A node must reach the pod's volumes, or be able to get some."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from k8slab.core.scheduler import claims
from k8slab.core.scheduler.plugin import Filter, Refusal
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.storage import PersistentVolume, PersistentVolumeClaim

UNBOUND = "pod has unbound immediate PersistentVolumeClaims"


def unusable_claims(pod: Pod, nodes: Snapshot) -> Iterator[str]:
    """Faults that no choice of node can mend."""
    others = nodes.others
    for key, _ in claims.claim_keys(pod):
        if not others.get(PersistentVolumeClaim, key):
            yield f'persistentvolumeclaim "{key.partition("/")[2]}" not found'
    for claim in claims.claims_of(pod, others):
        if not claim.volume and not claims.waits_for_pod(claim, others):
            yield UNBOUND
        elif claim.volume and not others.get(PersistentVolume, claim.volume):
            yield f'persistentvolume "{claim.volume}" not found'


def volume_binding(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """A bound volume has a node affinity. A waiting claim needs a free or a new volume. Upstream: FindPodVolumes."""
    if not pod.volumes:
        return
    if fault := next(unusable_claims(pod, nodes), None):
        yield Refusal(nodes.everywhere(), fault, hopeless=True, whole_pod=True)
        return
    others, own = nodes.others, claims.claims_of(pod, nodes.others)
    for volume in filter(None, (others.get(PersistentVolume, claim.volume) for claim in own)):
        far = nodes.where(("far", volume.node_terms), lambda node: not claims.reaches(node, volume))  # noqa: B023
        yield Refusal(far, nodes.release.wording["volume node"], hopeless=True)
    classes, wanted = {claim.key: claims.class_of(claim, others) for claim in own}, claims.wanted_by(pod, others)

    def lacking(node: Node) -> bool:
        found = claims.matches_on(node, wanted)
        return not all(found[key] or claims.can_provision(node, classes[key]) for key in wanted)

    if wanted:
        mask = np.array(list(map(lacking, nodes.nodes)), dtype=np.bool_)
        yield Refusal(mask, "node(s) didn't find available persistent volumes to bind", hopeless=True)


PLUGINS = [
    Filter("VolumeBinding", volume_binding, "CheckVolumeBinding"),
    Filter("CheckVolumeBinding", volume_binding, "VolumeBinding"),
]
