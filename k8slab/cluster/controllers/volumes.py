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
    """Bind each claim that does not wait for a pod: to a free volume, or else to a new one. Upstream: syncUnboundClaim.

    A claim from a dump is left as it is: its own cluster has had the chance to bind it.
    """
    for claim in api.objects.all(PersistentVolumeClaim):
        if claim.volume or claim.dumped or claims.waits_for_pod(claim, api.objects):
            continue
        free_volumes = claims.suitable(claim, api.objects)
        wants_a_class = claim.storage_class != ""  # an empty name asks for a volume that exists already
        if free_volumes:
            _bind(api, claim, free_volumes[0])
        elif _has_provisioner(api, claim):
            _bind(api, claim, _provision(api, claim, node=None))
        elif wants_a_class and not api.objects.all(StorageClass):
            claim.source.warn("", "the input has no StorageClass, so each claim gets a volume that any node can use")
            _bind(api, claim, _provision(api, claim, node=None))


def bind_waiting_claims(api: Api, pod: Pod, node: Node) -> None:
    """The pod has a node, so its claims that waited can have volumes which that node reaches."""
    waiting = claims.wanted_by(pod, api.objects)
    for key, volume in claims.matches_on(node, waiting).items():
        claim = api.objects.get(PersistentVolumeClaim, key)
        if claim is None:
            continue
        if volume is None:
            volume = _provision(api, claim, node)
        _bind(api, claim, volume)


def _has_provisioner(api: Api, claim: PersistentVolumeClaim) -> bool:
    storage_class = claims.class_of(claim, api.objects)
    return storage_class is not None and storage_class.provisioner not in ("", claims.NO_PROVISIONER)


def _provision(api: Api, claim: PersistentVolumeClaim, node: Node | None) -> PersistentVolume:
    name = f"pvc-{api.dice.uid()}"
    storage_class = claims.class_of(claim, api.objects)
    disk = None if storage_class is None else Disk(storage_class.provisioner, name)
    return PersistentVolume(name=name, size=claim.size, node_terms=_reach(storage_class, node), disk=disk)


def _reach(storage_class: StorageClass | None, node: Node | None) -> tuple[NodeTerm, ...] | None:
    """Which nodes can use a new volume; None is all. One made for a pod is tied to its zone, as a cloud's disk is."""
    if node is not None and node.labels.get(ZONE):
        same_zone = Requirement(ZONE, "In", (node.labels[ZONE],))
        return (NodeTerm((same_zone,)),)
    if storage_class is not None and storage_class.topologies:
        return storage_class.topologies
    return None


def _bind(api: Api, claim: PersistentVolumeClaim, volume: PersistentVolume) -> None:
    api.say("persistentvolume-controller", "Bound", claim, f"Bound to the volume {volume.name}")
    api.put(replace(volume, claim=claim.key, phase="Bound"))
    api.put(replace(claim, volume=volume.name))
