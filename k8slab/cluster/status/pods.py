"""A pod's status: what its kubelet reports of each container."""

from __future__ import annotations

from k8slab.cluster.components import Components
from k8slab.cluster.kubelets.runtime import PodRun
from k8slab.core.qos.classes import qos
from k8slab.manifests.write import Json, stated
from k8slab.manifests.write_objects import timestamp
from k8slab.objects.pod import Container, Pod


def pod_status(components: Components, pod: Pod) -> Json:
    kubelet = components.kubelets.of(pod)
    run = kubelet.runs.get(pod.key) if kubelet is not None else None
    status = stated(
        phase=pod.phase,
        qosClass=qos(pod),
        conditions=_conditions(pod),
        podIP=pod.ip,
        nominatedNodeName=pod.nominated_node,
        startTime=None if pod.started is None else timestamp(pod.started),
    )
    if pod.finished:
        status |= stated(reason=pod.reason, message=pod.message)
    if pod.node_name:
        status["containerStatuses"] = [_container_status(pod, container, run) for container in pod.containers]
    return status


def _conditions(pod: Pod) -> list[Json]:
    if not pod.node_name:
        reason = "SchedulingGated" if pod.gates else "Unschedulable"
        return [stated(type="PodScheduled", status="False", reason=reason, message=pod.message)]
    holds = {"Initialized": True, "Ready": pod.ready, "ContainersReady": pod.ready, "PodScheduled": True}
    return [{"type": name, "status": str(status)} for name, status in holds.items()]


def _container_status(pod: Pod, container: Container, run: PodRun | None) -> Json:
    state: Json = {"running": {}} if pod.phase == "Running" else {}
    return {
        "name": container.name,
        "image": container.image,
        "ready": pod.ready,
        "restartCount": pod.restarts,
        "state": state,
    }
