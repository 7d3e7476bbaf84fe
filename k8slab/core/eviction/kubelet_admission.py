"""The kubelet's own check on a pod that has been bound to its node."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from k8slab.core.eviction.critical import make_room
from k8slab.core.qos.classes import BEST_EFFORT, qos
from k8slab.core.scheduler.plugins.node_affinity import node_affinity
from k8slab.core.scheduler.plugins.node_ports import node_ports
from k8slab.core.scheduler.plugins.node_resources_fit import checked_requests
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.node import Taint
from k8slab.objects.pod import Pod
from k8slab.support.results import Result, listed

MEMORY_PRESSURE = Taint("node.kubernetes.io/memory-pressure", "NoSchedule")


@dataclass(frozen=True)
class KubeletAdmission(Result):
    """`reason` is empty if the pod is admitted. `victims` are preempted to make room for it."""

    pod: Pod
    reason: str = ""
    message: str = ""
    victims: tuple[Pod, ...] = ()

    @property
    def admitted(self) -> bool:
        return not self.reason

    def __str__(self) -> str:
        if self.reason:
            return f"The kubelet refuses {self.pod.title} ({self.reason}): {self.message.strip()}"
        victims = listed(f"{pod.title} ({qos(pod)}, priority {pod.priority})" for pod in self.victims)
        return f"The kubelet admits {self.pod.title}" + f", and preempts {victims}" * bool(self.victims) + "."


def bears_pressure(pod: Pod, conditions: Collection[str]) -> bool:
    """Memory pressure turns away only BestEffort pods. Any other turns away all. Upstream: managerImpl.Admit."""
    if not conditions or pod.critical:
        return True
    return set(conditions) == {"MemoryPressure"} and (qos(pod) != BEST_EFFORT or pod.tolerates(MEMORY_PRESSURE))


def arrive(
    pod: Pod, nodes: Snapshot, conditions: Collection[str], cpu_refusal: tuple[str, str] | None
) -> KubeletAdmission:
    """Pressure is asked about first, then the CPU manager, and then whether the pod fits. `nodes` holds one node."""
    if not bears_pressure(pod, conditions):
        return KubeletAdmission(pod, "Evicted", f"The node had condition: [{' '.join(sorted(conditions))}]. ")
    if cpu_refusal:
        return KubeletAdmission(pod, *cpu_refusal)
    short, message = {}, ""
    for resource, wanted in {"pods": 1, **checked_requests(pod, nodes)}.items():
        used, size = int(nodes.requested[resource][0]), int(nodes.allocatable[resource][0])
        if used + wanted > size:
            short[resource] = used + wanted - size
            lack = f"{resource}, requested: {wanted}, used: {used}, capacity: {size}"
            message = message or f"Node didn't have enough resource: {lack}"
    misfits = [
        KubeletAdmission(pod, name, f"Predicate {name} failed: {refusal.reason}")
        for name, check in (("NodeAffinity", node_affinity), ("NodePorts", node_ports))
        for refusal in check(pod, nodes)
        if refusal.nodes[0]
    ]
    if short and not pod.critical:
        return KubeletAdmission(pod, f"OutOf{next(iter(short))}", message)
    if misfits or not short:
        return misfits[0] if misfits else KubeletAdmission(pod)
    if (victims := make_room(pod, list(nodes.pods[0].values()), short)) is None:
        return KubeletAdmission(
            pod, "UnexpectedAdmissionError", "preemption: no set of running pods found to reclaim resources"
        )
    return KubeletAdmission(pod, victims=tuple(victims))
