"""Reading persistent volumes, their claims and their classes."""

from __future__ import annotations

from k8slab.manifests import placement, pods
from k8slab.manifests.fields import Fields
from k8slab.manifests.meta import metadata
from k8slab.objects import storage
from k8slab.objects.placement import NodeTerm
from k8slab.objects.pod import Disk
from k8slab.objects.selectors import Requirement, Selector


def volume(top: Fields) -> storage.PersistentVolume:
    spec = top.child("spec")
    csi, claim = spec.child("csi"), spec.child("claimRef")
    return storage.PersistentVolume(
        **metadata(top),
        size=spec.child("capacity").quantity("storage").value,
        storage_class=spec.text("storageClassName"),
        access_modes=spec.texts("accessModes"),
        mode=spec.text("volumeMode", "Filesystem"),
        node_terms=placement.node_terms(spec.child("nodeAffinity"), "required"),
        disk=Disk(csi.text("driver"), csi.text("volumeHandle")) if csi.data else pods.disk(spec),
        claim=f"{claim.text('namespace', 'default')}/{claim.text('name')}" if claim.data else "",
        phase=top.child("status").text("phase", "Available"),
    )


def claim(top: Fields) -> storage.PersistentVolumeClaim:
    spec = top.child("spec")
    return storage.PersistentVolumeClaim(
        **metadata(top),
        size=spec.child("resources").child("requests").quantity("storage").value,
        storage_class=spec.text("storageClassName") if "storageClassName" in spec else None,
        access_modes=spec.texts("accessModes"),
        mode=spec.text("volumeMode", "Filesystem"),
        selector=placement.selector(spec, "selector") if "selector" in spec else Selector(),
        volume=spec.text("volumeName"),
    )


def storage_class(top: Fields) -> storage.StorageClass:
    topologies = [term.children("matchLabelExpressions") for term in top.children("allowedTopologies")]
    mode = top.choice("volumeBindingMode", ("Immediate", "WaitForFirstConsumer"), "Immediate")
    return storage.StorageClass(
        **metadata(top),
        provisioner=top.text("provisioner"),
        waits_for_pod=mode != "Immediate",
        topologies=tuple(
            NodeTerm(tuple(Requirement(test.text("key"), "In", test.texts("values")) for test in tests))
            for tests in topologies
        ),
    )


def csi_node(top: Fields) -> storage.CSINode:
    drivers = [d for d in top.child("spec").children("drivers") if "count" in d.child("allocatable")]
    limits = {driver.text("name"): driver.child("allocatable").integer("count") for driver in drivers}
    return storage.CSINode(**metadata(top), limits=limits)
