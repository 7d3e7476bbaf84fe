"""What a goal can measure in a cluster. Keys store these names, so none may be removed or change its meaning."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

from k8slab.cluster.api import belongs_to_node
from k8slab.cluster.cluster import Cluster
from k8slab.cluster.names import POD_OR_WORKLOAD, find, pods_of
from k8slab.core.cgroups.settings import container_limit
from k8slab.core.cgroups.throttling import throttling
from k8slab.core.namespaces.sandbox import Sandbox
from k8slab.core.qos.classes import qos
from k8slab.core.qos.requests import effective_requests, pod_limits
from k8slab.objects.pod import Container, Pod, active
from k8slab.objects.quantity import amounts
from k8slab.support.errors import InputError

# Measures of a pod


def _qos_class(cluster: Cluster, pod: str) -> str:
    return qos(cluster.pod(pod))


def _node_name(cluster: Cluster, pod: str) -> str:
    return cluster.pod(pod).node_name


def _request(cluster: Cluster, pod: str, resource: str) -> int:
    return effective_requests(cluster.pod(pod))[resource]


def _limit(cluster: Cluster, pod: str, resource: str) -> int:
    limits = pod_limits(cluster.pod(pod))
    return amounts(limits).get(resource, 0)


def _priority(cluster: Cluster, pod: str) -> int:
    return cluster.pod(pod).priority


def _node_label(cluster: Cluster, pod: str, key: str) -> str:
    return cluster.nodes[cluster.pod(pod).node_name].node.labels.get(key, "")


def _exclusive_cpus(cluster: Cluster, name: str) -> int:
    pod = cluster.pod(name)
    exclusive = cluster.nodes[pod.node_name].cpusets().exclusive
    return sum(len(exclusive.get((pod.title, container.name), ())) for container in pod.containers)


def _listening_containers(cluster: Cluster, pod: str) -> int:
    attempts = Sandbox(cluster.pod(pod)).network.attempts
    return len({attempt.who for attempt in attempts if attempt.succeeded})


def _ports_refused(cluster: Cluster, pod: str) -> int:
    attempts = Sandbox(cluster.pod(pod)).network.attempts
    return len([attempt for attempt in attempts if not attempt.succeeded])


# Measures of a container, whose subject is `pod/container`


def _container(cluster: Cluster, subject: str) -> Container:
    """A container that the pod lacks counts as one that asks for nothing."""
    pod, _, name = subject.rpartition("/")
    for container in cluster.pod(pod).all_containers:
        if container.name == name:
            return container
    return Container(name)


def _container_request(cluster: Cluster, subject: str, resource: str) -> int:
    return amounts(_container(cluster, subject).requests).get(resource, 0)


def _container_limit(cluster: Cluster, subject: str, resource: str) -> int:
    return amounts(_container(cluster, subject).limits).get(resource, 0)


def _may_use(cluster: Cluster, subject: str, resource: str) -> float:
    """Its own limit, or else the pod-level one. With neither, there is no bound."""
    pod = cluster.pod(subject.rpartition("/")[0])
    return container_limit(pod, _container(cluster, subject), resource) or math.inf


def _latency(cluster: Cluster, subject: str, threads: str, work: str) -> float:
    millicores = _container_limit(cluster, subject, "cpu")
    return throttling(f"{millicores}m", threads=int(threads), work=work).latency


def _cpu_got(cluster: Cluster, subject: str, node: str = "") -> float:
    pod = subject.rpartition("/")[0]
    return cluster.nodes[node or cluster.pod(pod).node_name].cpu()[subject].gets


def _cgroup_file(cluster: Cluster, subject: str, node: str, file: str) -> str:
    return cluster.nodes[node].cgroups()[subject].files[file]


def _namespace_holder(cluster: Cluster, subject: str, kind: str) -> str:
    pod, _, container = subject.rpartition("/")
    return Sandbox(cluster.pod(pod)).holder(container, kind)


def _path_seen(cluster: Cluster, subject: str, writer: str, path: str) -> str:
    """Where the container finds the file that another has written, or nothing if it cannot."""
    pod, _, container = subject.rpartition("/")
    paths = Sandbox(cluster.pod(pod)).seen_as(writer, path)
    return paths.get(container, "")


# Measures of a workload or a Service


def active_pods(cluster: Cluster, workload: str) -> list[Pod]:
    api = cluster.components.api
    target = find(api, workload, POD_OR_WORKLOAD, "pod or workload")
    return [pod for pod in pods_of(api, target) if active(pod)]


def _ready_pods(cluster: Cluster, workload: str) -> int:
    return len([pod for pod in active_pods(cluster, workload) if pod.ready])


def _unready_pods(cluster: Cluster, workload: str) -> int:
    return len([pod for pod in active_pods(cluster, workload) if not pod.ready])


def _total_request(cluster: Cluster, workload: str, resource: str) -> int:
    """Of the pods that are ready, so that one which never runs counts for nothing."""
    return sum(effective_requests(pod)[resource] for pod in active_pods(cluster, workload) if pod.ready)


def _total_cpu_got(cluster: Cluster, workload: str) -> float:
    """The millicores that the containers of its ready pods get, as the kernels share them out."""
    total = 0.0
    for pod in active_pods(cluster, workload):
        if pod.ready:
            shares = cluster.nodes[pod.node_name].cpu().shares
            total += sum(share.gets for name, share in shares.items() if name.startswith(f"{pod.title}/"))
    return total


def _ready_per_domain(cluster: Cluster, workload: str, key: str) -> Counter[str]:
    """For each value that nodes have for this label, such as each zone."""
    ready = [pod for pod in active_pods(cluster, workload) if pod.ready]
    return Counter(cluster.nodes[pod.node_name].node.labels.get(key, "") for pod in ready)


def _domains_used(cluster: Cluster, workload: str, key: str) -> int:
    return len(_ready_per_domain(cluster, workload, key))


def _most_in_a_domain(cluster: Cluster, workload: str, key: str) -> int:
    return max(_ready_per_domain(cluster, workload, key).values(), default=0)


def _ready_with_image(cluster: Cluster, workload: str, *image_parts: str) -> int:
    image = ":".join(image_parts)  # the colon before its tag was taken for the start of another argument
    ready = [pod for pod in active_pods(cluster, workload) if pod.ready]
    return len([pod for pod in ready if pod.containers[0].image == image])


def _nodes_used(cluster: Cluster, workload: str) -> int:
    return len({pod.node_name for pod in active_pods(cluster, workload) if pod.node_name})


def _event_count(cluster: Cluster, name: str, reason: str) -> int:
    return sum(event.name.startswith(name) for event in cluster.events.only(reason))


def _ready_endpoints(cluster: Cluster, service: str) -> int:
    return len([endpoint for endpoint in cluster.endpoints(service).items if endpoint.ready])


# Measures of a node


def _first_evicted(cluster: Cluster, node: str) -> str:
    first = cluster.nodes[node].eviction("memory.available").first
    if first is None:
        return ""
    return first.pod.name


def _oom_victim(cluster: Cluster, node: str) -> str:
    return cluster.nodes[node].oom().victim.name


def _allocatable(cluster: Cluster, node: str, resource: str) -> int:
    return cluster.nodes[node].allocatable()[resource]


def _available(cluster: Cluster, node: str, signal: str) -> int:
    return cluster.nodes[node].eviction(signal).available


def _hard_threshold(cluster: Cluster, node: str, signal: str) -> int:
    readings = cluster.nodes[node].eviction(signal).thresholds
    return max((reading.threshold for reading in readings if reading.hard), default=0)


def _unknown_cgroups(cluster: Cluster, node: str, *existing: str) -> int:
    """The cgroups, other than these, on which a reservation is enforced.

    The model takes it on trust that they exist. A real kubelet does not start if one is missing.
    Upstream: enforceExistingCgroup.
    """
    at_the_root = cluster.nodes[node].cgroups().root.children
    enforced = [cgroup.path for cgroup in at_the_root if cgroup.level == "host" and cgroup.managed]
    return len([path for path in enforced if path not in existing])


def _movable_pods(cluster: Cluster, node: str) -> int:
    """Those that a drain has yet to remove."""
    return len([pod for pod in cluster.nodes[node].pods if not pod.finished and not belongs_to_node(pod)])


# Any field of any object


def _field(cluster: Cluster, arguments: str) -> str | int:
    """The subject is what follows `kubectl get`, such as `pdb/web -o jsonpath={.status.disruptionsAllowed}`."""
    result = cluster.kubectl(f"get {arguments}")
    if result.exit:
        raise InputError(result.output)
    value = result.output.strip()
    return int(value) if value.isdecimal() else value


# Each gets the cluster, the goal's subject, and the arguments that follow its name.
MEASURES: dict[str, Callable[..., Any]] = {
    "class": _qos_class,
    "node": _node_name,
    "request": _request,
    "limit": _limit,
    "priority": _priority,
    "node label": _node_label,
    "exclusive cpus": _exclusive_cpus,
    "listening": _listening_containers,
    "ports refused": _ports_refused,
    "container request": _container_request,
    "container limit": _container_limit,
    "may use": _may_use,
    "latency": _latency,
    "gets cpu": _cpu_got,
    "cgroup file": _cgroup_file,
    "namespace": _namespace_holder,
    "sees file": _path_seen,
    "ready": _ready_pods,
    "not ready": _unready_pods,
    "total request": _total_request,
    "all cpu got": _total_cpu_got,
    "domains": _domains_used,
    "most in a domain": _most_in_a_domain,
    "ready with image": _ready_with_image,
    "nodes": _nodes_used,
    "events": _event_count,
    "endpoints": _ready_endpoints,
    "first evicted": _first_evicted,
    "oom victim": _oom_victim,
    "allocatable": _allocatable,
    "available": _available,
    "hard threshold": _hard_threshold,
    "unknown cgroups": _unknown_cgroups,
    "movable pods": _movable_pods,
    "field": _field,
}
