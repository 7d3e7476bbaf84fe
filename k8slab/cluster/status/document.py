"""An object as `kubectl get -o json` gives it."""

from __future__ import annotations

from k8slab.admission.quota import used_of
from k8slab.cluster.api import Api
from k8slab.cluster.components import Components
from k8slab.cluster.status.budgets import budget_status
from k8slab.cluster.status.pods import pod_status
from k8slab.cluster.status.workloads import workload_status
from k8slab.manifests.write import Json, stated
from k8slab.manifests.write_objects import manifest_of, node_amounts, timestamp
from k8slab.objects.meta import Object
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.policy import Namespace, PodDisruptionBudget, ResourceQuota
from k8slab.objects.quantity import spell
from k8slab.objects.storage import PersistentVolume, PersistentVolumeClaim
from k8slab.objects.workload import Workload


def document_of(components: Components, item: Object) -> Json:
    """The caller may change it as it likes."""
    api = components.api
    document = manifest_of(item)
    document["metadata"]["creationTimestamp"] = timestamp(item.created or api.epoch)
    if isinstance(item, Pod) and item.terminating:
        exit_time = api.clock.due(("stop", item.uid))
        document["metadata"]["deletionTimestamp"] = timestamp(api.time if exit_time is None else api.epoch + exit_time)
    status = _status(components, item)
    if status is not None:
        document["status"] = status
    return document


def _status(components: Components, item: Object) -> Json | None:
    api = components.api
    match item:
        case Pod():
            return pod_status(components, item)
        case Workload():
            return workload_status(api, item)
        case Node():
            return _node_status(api, item)
        case PodDisruptionBudget():
            return budget_status(api, item)
        case ResourceQuota():
            used = used_of(item, api.policies())
            hard = {name: str(quantity) for name, quantity in item.hard.items()}
            return {"hard": hard, "used": {name: str(used.get(name, 0)) for name in hard}}
        case PersistentVolumeClaim():
            return _claim_status(api, item)
        case PersistentVolume():
            return {"phase": item.phase}
        case Namespace():
            return {"phase": "Active"}
    return None


def _node_status(api: Api, node: Node) -> Json:
    """A pressure that the node has never had is false."""
    conditions = dict.fromkeys(("MemoryPressure", "DiskPressure", "PIDPressure"), "False") | dict(node.conditions)
    return stated(
        **node_amounts(node),
        conditions=[{"type": name, "status": status} for name, status in conditions.items()],
        nodeInfo={"kubeletVersion": node.version or f"v{api.release.version}"},
        images=[{"names": [name], "sizeBytes": size} for name, size in node.images.items()],
    )


def _claim_status(api: Api, claim: PersistentVolumeClaim) -> Json:
    if not claim.volume:
        return {"phase": "Pending"}
    volume = api.objects.get(PersistentVolume, claim.volume)
    size = claim.size if volume is None else volume.size
    modes = volume.access_modes if volume is not None and volume.access_modes else claim.access_modes
    return {"phase": "Bound", "capacity": {"storage": spell("memory", size)}, "accessModes": list(modes)}
