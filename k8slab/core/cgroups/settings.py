"""What Kubernetes asks of each cgroup, in its own units, and why."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from k8slab.core.cgroups.allocatable import pods_share
from k8slab.core.qos.classes import BEST_EFFORT, BURSTABLE, qos
from k8slab.core.qos.requests import pod_limits, pod_requests
from k8slab.objects.host import Host
from k8slab.objects.pod import Container, Pod
from k8slab.objects.quantity import amounts


@dataclass(frozen=True)
class Settings:
    """Millicores and bytes. A limit of 0 is no limit. A request of None leaves the kernel's default weight."""

    whose: str  # where the numbers come from
    request: int | None = None
    cpu_limit: int = 0
    memory_limit: int = 0
    pids: int = 0


def for_container(pod: Pod, container: Container, host: Host) -> Settings:
    """The request gives the weight, and the limits the ceilings. Upstream: calculateLinuxResources."""
    own = {resource: limit for resource, limit in amounts(container.limits).items() if limit}
    limits = {**amounts(pod.resources.limits if pod.resources else {}), **own}
    request = amounts(container.requests).get("cpu")
    if request is None or (request == 0 and host.release.zero_request_takes_limit):
        request = limits.get("cpu", 0)
    return Settings("the container's", request, limits.get("cpu", 0), limits.get("memory", 0))


def for_pod(pod: Pod, host: Host) -> Settings:
    """The sums; but a pod has a limit only if every container has one. Upstream: ResourceConfigForPod."""
    pids = max(host.config.pod_pids_limit, 0)
    if qos(pod) == BEST_EFFORT:
        return Settings("the pod's", request=0, pids=pids)
    counted = pod.all_containers if host.release.init_limits_count else pod.containers
    limits = amounts(pod_limits(pod))

    def limit(resource: str) -> int:
        stated = pod.resources and pod.resources.limits.get(resource)
        return limits[resource] if stated or all(c.limits.get(resource) for c in counted) else 0

    return Settings("the pod's", amounts(pod_requests(pod)).get("cpu", 0), limit("cpu"), limit("memory"), pids)


def for_class(name: str, pods: Iterable[Pod]) -> Settings:
    """Burstable pods pool their requests. BestEffort gets the least weight. Upstream: setCPUCgroupConfig."""
    pooled = sum(amounts(pod_requests(pod)).get("cpu", 0) for pod in pods if qos(pod) == BURSTABLE == name)
    return Settings(f"the {name} pods'", pooled)


def for_kubepods(host: Host) -> Settings:
    """Capacity less the reservations. Upstream: enforceNodeAllocatableCgroups."""
    cpu, memory, pids = (pods_share(host, resource) for resource in ("cpu", "memory", "pid"))
    return Settings("the node's unreserved", cpu, memory_limit=memory, pids=pids)


def for_reserved(who: str, host: Host) -> Settings | None:
    """A reservation reaches a cgroup only if `enforceNodeAllocatable` names it."""
    config = host.config
    reserved = config.system_reserved if who == "system" else config.kube_reserved
    if f"{who}-reserved" in config.enforce:
        return Settings(f"{who}Reserved", reserved.get("cpu"), 0, reserved.get("memory", 0), reserved.get("pid", 0))
    return Settings(f"{who}Reserved", reserved.get("cpu")) if f"{who}-reserved-compressible" in config.enforce else None
