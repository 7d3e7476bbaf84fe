"""Binding claims to volumes. Upstream: the PersistentVolume controller, and a provisioner."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from k8slab.cluster.api import Api
from k8slab.cluster.clock import Lane
from k8slab.core.scheduler import claims
from k8slab.objects.node import ZONE, Node
from k8slab.objects.placement import NodeTerm
from k8slab.objects.pod import Disk, Pod, active
from k8slab.objects.selectors import Requirement
from k8slab.objects.storage import PROVISIONED_BY, PersistentVolume, PersistentVolumeClaim, StorageClass
from k8slab.support.errors import warn

ASSUMED_PROVISIONER = "k8slab/assumed"


def bind_claims_soon(api: Api) -> None:
    """Before anything else happens, but after the rest of the input is stored: that may hold the volumes."""
    api.clock.soon(Lane.KUBELET, "bind claims", partial(bind_claims, api))


def bind_claims(api: Api) -> None:
    """Those that name their volumes go first, or another claim might take one."""
    for claim in sorted(api.objects.all(PersistentVolumeClaim), key=lambda claim: not claim.volume):
        bind_claim(api, claim)


def bind_claim(api: Api, claim: PersistentVolumeClaim) -> None:
    """Unless it waits for a pod, bind it to a free volume, or else to a new one. Upstream: syncUnboundClaim."""
    if claim.volume:
        _take_named_volume(api, claim)
        return
    if claims.waits_for_pod(claim, api.objects):
        return
    free_volumes = claims.suitable(claim, api.objects)
    if claim.dumped:
        # Its own cluster has had the chance to bind it, so only a volume that is added here can help.
        free_volumes = [volume for volume in free_volumes if not volume.dumped]
    if free_volumes:
        _bind(api, claim, free_volumes[0])
    elif claim.dumped:
        return
    elif _has_provisioner(api, claim):
        _bind(api, claim, _provision(api, claim, node=None))
    elif _may_assume_a_provisioner(api, claim):
        claim.source.warn("", "the input has no StorageClass, so each claim gets a volume that any node can use")
        _bind(api, claim, _provision(api, claim, node=None))


def _take_named_volume(api: Api, claim: PersistentVolumeClaim) -> None:
    """A claim may be written with its volume's name. No other claim can have that volume then."""
    volume = api.objects.get(PersistentVolume, claim.volume)
    if volume is not None and volume.phase == "Available" and volume.claim in ("", claim.key):
        api.put(replace(volume, claim=claim.key, phase="Bound"))


def _may_assume_a_provisioner(api: Api, claim: PersistentVolumeClaim) -> bool:
    """Not if the input says how the claim's class gets its volumes: by a StorageClass, or by making them by hand."""
    if claim.storage_class == "" or api.objects.all(StorageClass):  # an empty name asks for a volume that exists
        return False
    return all(volume.storage_class != (claim.storage_class or "") for volume in api.objects.volumes_made_by_hand())


def release_volume(api: Api, claim: PersistentVolumeClaim) -> None:
    """A deleted claim's volume goes too, or is kept with its data and given to nobody. Upstream: reclaimVolume."""
    users = [pod for pod in api.in_namespace(claim.namespace) if claim.name in claims.claim_names(pod)]
    if any(pod.node_name and active(pod) for pod in users):
        warn(f"a real cluster would keep the claim {claim.title} until no pod uses it. Here it goes at once")
    volume = api.objects.get(PersistentVolume, claim.volume)
    if volume is None or volume.claim != claim.key:
        return
    usual_policy = "Delete" if PROVISIONED_BY in volume.annotations else "Retain"
    if (volume.body.get("spec") or {}).get("persistentVolumeReclaimPolicy", usual_policy) == "Delete":
        api.drop(volume)
    else:
        api.put(replace(volume, phase="Released"))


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
    return PersistentVolume(
        name=name,
        annotations={PROVISIONED_BY: ASSUMED_PROVISIONER if storage_class is None else storage_class.provisioner},
        created=api.time,
        size=claim.size,
        storage_class=(claim.storage_class or "") if storage_class is None else storage_class.name,
        access_modes=claim.access_modes,
        mode=claim.mode,
        node_terms=_reach(storage_class, node),
        disk=disk,
    )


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
