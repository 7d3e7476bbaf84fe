"""No cgroup enforces a storage limit. The kubelet measures, and evicts the pod that is over."""

from __future__ import annotations

from k8slab.core.eviction.signals import used_by
from k8slab.core.qos.requests import pod_limits
from k8slab.objects.node_usage import NodeUsage
from k8slab.objects.pod import Pod


def over_storage_limit(pod: Pod, load: NodeUsage) -> str:
    """The kubelet's message, or nothing. Upstream: localStorageEviction."""
    metrics, separate = load.metrics[pod.key], bool(load.host.node.machine.imagefs)
    for volume in pod.volumes:
        if volume.size_limit and metrics.volumes.get(volume.name, 0) > volume.size_limit.value:
            return f'Usage of EmptyDir volume "{volume.name}" exceeds the limit "{volume.size_limit}". '
    total = used_by(pod, load, "nodefs.available") + separate * used_by(pod, load, "imagefs.available")
    if (limit := pod_limits(pod).get("ephemeral-storage")) is not None and total > limit.value:
        return f"Pod ephemeral local storage usage exceeds the total limit of containers {limit}. "
    for container in pod.containers:
        usage, limit = metrics.containers.get(container.name), container.limits.get("ephemeral-storage")
        if usage and limit and usage.logs + usage.disk * (not separate) > limit.value:
            return f'Container {container.name} exceeded its local ephemeral storage limit "{limit}". '
    return ""
