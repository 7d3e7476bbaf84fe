"""Binding claims to volumes. Upstream: the PersistentVolume controller, and a provisioner."""

from __future__ import annotations

from dataclasses import replace

from k8slab.cluster.api import Api
from k8slab.core.scheduler import claims
from k8slab.objects.node import ZONE, Node
from k8slab.objects.placement import NodeTerm
from k8slab.objects.pod import Disk, Pod
from k8slab.objects.selectors import Requirement
from k8slab.objects.storage import PersistentVolume, PersistentVolumeClaim, StorageClass


def bind_immediate_claims(api: Api) -> None:
    """A claim from a dump is left as it is: its own cluster has had the chance to bind it."""
    others = api.objects
    for claim in others.all(PersistentVolumeClaim):
        if claim.volume or claim.dumped or claims.waits_for_pod(claim, others):
            continue
        found, free = claims.class_of(claim, others), claims.suitable(claim, others)
        if free or (found and found.provisioner not in ("", claims.NO_PROVISIONER)):
            _bind(api, claim, free[0] if free else _provision(api, claim, None))
        elif claim.storage_class != "" and not others.all(StorageClass):
            claim.source.warn("", "the input has no StorageClass, so each claim gets a volume that any node can use")
            _bind(api, claim, _provision(api, claim, None))


def bind_waiting_claims(api: Api, pod: Pod, node: Node) -> None:
    for key, volume in claims.matches_on(node, claims.wanted_by(pod, api.objects)).items():
        if claim := api.objects.get(PersistentVolumeClaim, key):
            _bind(api, claim, volume or _provision(api, claim, node))


def _provision(api: Api, claim: PersistentVolumeClaim, node: Node | None) -> PersistentVolume:
    """A volume that is made for a pod is tied to that pod's zone, as a cloud's disk is."""
    name, found = f"pvc-{api.dice.uid()}", claims.class_of(claim, api.objects)
    zone = node and node.labels.get(ZONE)
    terms = (NodeTerm((Requirement(ZONE, "In", (zone,)),)),) if zone else (found and found.topologies) or None
    disk = Disk(found.provisioner, name) if found else None
    return PersistentVolume(name=name, size=claim.size, node_terms=terms, disk=disk)


def _bind(api: Api, claim: PersistentVolumeClaim, volume: PersistentVolume) -> None:
    api.say("persistentvolume-controller", "Bound", claim, f"Bound to the volume {volume.name}")
    api.put(replace(volume, claim=claim.key, phase="Bound"))
    api.put(replace(claim, volume=volume.name))
