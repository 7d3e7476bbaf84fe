"""What a *fix* exercise measures. Keys store these names, so none may be removed or change its meaning."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from k8slab.classroom.problem import Fix, Goal
from k8slab.cluster.api import active
from k8slab.cluster.cluster import Cluster
from k8slab.cluster.loading import load
from k8slab.cluster.names import POD_OR_WORKLOAD, find, pods_of
from k8slab.core.cgroups.throttling import throttling
from k8slab.core.namespaces.sandbox import Sandbox
from k8slab.core.qos.classes import qos
from k8slab.core.qos.requests import effective_requests, pod_limits
from k8slab.objects.pod import Container, Pod
from k8slab.objects.quantity import amounts
from k8slab.support.errors import InputError

RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
}
_STEPS = ("run", "set_image", "fail", "scale", "apply", "use")  # the methods of a cluster that a script may call


def play(problem: Fix, answer: str) -> Cluster:
    """Load the answer beside the problem's own objects, and take the cluster through the problem's script."""
    # The newlines make sure that neither text is taken for a path.
    cluster = load(problem.context + "\n", answer + "\n")
    for step, *arguments in problem.script:
        if step not in _STEPS:
            raise InputError(f"a script cannot {step!r}")
        keywords = {}
        if arguments and isinstance(arguments[-1], dict):
            keywords = arguments.pop()
        method = getattr(cluster, step)
        method(*arguments, **keywords)
    return cluster


def holds(goal: Goal, cluster: Cluster) -> bool:
    """Whether the cluster reaches the goal. A measure's arguments follow its name: `request:cpu`."""
    name, *arguments = goal.measure.split(":")
    if name not in MEASURES or goal.relation not in RELATIONS:
        raise InputError(f"this k8slab cannot measure {goal.measure!r}")
    try:
        measured = MEASURES[name](cluster, goal.subject, *arguments)
    except (InputError, KeyError):  # there is nothing to measure, as with a pod that found no node
        return False
    return RELATIONS[goal.relation](measured, goal.value)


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


def _exclusive_cpus(cluster: Cluster, name: str) -> int:
    pod = cluster.pod(name)
    exclusive = cluster.nodes[pod.node_name].cpusets().exclusive
    return sum(len(exclusive.get((pod.title, container.name), ())) for container in pod.containers)


def _listening_containers(cluster: Cluster, pod: str) -> int:
    attempts = Sandbox(cluster.pod(pod)).network.attempts
    return len({attempt.who for attempt in attempts if attempt.succeeded})


# Measures of a container, whose subject is `pod/container`


def _container(cluster: Cluster, subject: str) -> Container:
    """A container that the pod lacks counts as one that asks for nothing."""
    pod, _, name = subject.partition("/")
    for container in cluster.pod(pod).all_containers:
        if container.name == name:
            return container
    return Container(name)


def _container_request(cluster: Cluster, subject: str, resource: str) -> int:
    return amounts(_container(cluster, subject).requests).get(resource, 0)


def _container_limit(cluster: Cluster, subject: str, resource: str) -> int:
    return amounts(_container(cluster, subject).limits).get(resource, 0)


def _latency(cluster: Cluster, subject: str, threads: str, work: str) -> float:
    millicores = _container_limit(cluster, subject, "cpu")
    return throttling(f"{millicores}m", threads=int(threads), work=work).latency


def _cpu_got(cluster: Cluster, subject: str, node: str) -> float:
    return cluster.nodes[node].cpu()[subject].gets


def _cgroup_file(cluster: Cluster, subject: str, node: str, file: str) -> str:
    return cluster.nodes[node].cgroups()[subject].files[file]


def _namespace_holder(cluster: Cluster, subject: str, kind: str) -> str:
    pod, _, container = subject.partition("/")
    return Sandbox(cluster.pod(pod)).holder(container, kind)


def _path_seen(cluster: Cluster, subject: str, writer: str, path: str) -> str:
    """Where the container finds the file that another has written, or nothing if it cannot."""
    pod, _, container = subject.partition("/")
    paths = Sandbox(cluster.pod(pod)).seen_as(writer, path)
    return paths.get(container, "")


# Measures of a workload or a Service


def _active_pods(cluster: Cluster, workload: str) -> list[Pod]:
    api = cluster.components.api
    target = find(api, workload, POD_OR_WORKLOAD, "pod or workload")
    return [pod for pod in pods_of(api, target) if active(pod)]


def _ready_pods(cluster: Cluster, workload: str) -> int:
    return len([pod for pod in _active_pods(cluster, workload) if pod.ready])


def _ready_with_image(cluster: Cluster, workload: str, *image_parts: str) -> int:
    image = ":".join(image_parts)  # the colon before its tag was taken for the start of another argument
    ready = [pod for pod in _active_pods(cluster, workload) if pod.ready]
    return len([pod for pod in ready if pod.containers[0].image == image])


def _nodes_used(cluster: Cluster, workload: str) -> int:
    return len({pod.node_name for pod in _active_pods(cluster, workload) if pod.node_name})


def _event_count(cluster: Cluster, name: str, reason: str) -> int:
    return len(cluster.events.only(reason).about(name))


def _ready_endpoints(cluster: Cluster, service: str) -> int:
    return len([endpoint for endpoint in cluster.endpoints(service).items if endpoint.ready])


# Measures of a node


def _first_evicted(cluster: Cluster, node: str) -> str:
    first = cluster.nodes[node].eviction().first
    if first is None:
        return ""
    return first.pod.name


def _oom_victim(cluster: Cluster, node: str) -> str:
    return cluster.nodes[node].oom().victim.name


def _allocatable(cluster: Cluster, node: str, resource: str) -> int:
    return cluster.nodes[node].allocatable()[resource]


# Each gets the cluster, the goal's subject, and the arguments that follow its name.
MEASURES: dict[str, Callable[..., Any]] = {
    "class": _qos_class,
    "node": _node_name,
    "request": _request,
    "limit": _limit,
    "exclusive cpus": _exclusive_cpus,
    "listening": _listening_containers,
    "container request": _container_request,
    "container limit": _container_limit,
    "latency": _latency,
    "gets cpu": _cpu_got,
    "cgroup file": _cgroup_file,
    "namespace": _namespace_holder,
    "sees file": _path_seen,
    "ready": _ready_pods,
    "ready with image": _ready_with_image,
    "nodes": _nodes_used,
    "events": _event_count,
    "endpoints": _ready_endpoints,
    "first evicted": _first_evicted,
    "oom victim": _oom_victim,
    "allocatable": _allocatable,
}
