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
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import amounts
from k8slab.support.errors import InputError

RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
}
_STEPS = ("run", "set_image", "fail", "scale", "apply", "use")


def _pods(cluster: Cluster, name: str) -> list[Pod]:
    return [pod for pod in pods_of(cluster._api, find(cluster._api, name, POD_OR_WORKLOAD)) if active(pod)]


def _own(cluster: Cluster, subject: str, side: str, resource: str) -> int:
    pod, _, name = subject.partition("/")
    return next(
        (amounts(getattr(c, side)).get(resource, 0) for c in cluster.pod(pod).all_containers if c.name == name), 0
    )


def _latency(cluster: Cluster, subject: str, threads: str, work: str) -> float:
    return throttling(f"{_own(cluster, subject, 'limits', 'cpu')}m", threads=int(threads), work=work).latency


def _first_evicted(cluster: Cluster, node: str) -> str:
    first = cluster.nodes[node].eviction().first
    return first.pod.name if first else ""


def _exclusive(cluster: Cluster, name: str) -> int:
    pod = cluster.pod(name)
    taken = cluster.nodes[pod.node_name].cpusets().exclusive
    return sum(len(taken.get((pod.title, container.name), ())) for container in pod.containers)


# A measure's arguments follow its name: "request:cpu".
MEASURES: dict[str, Callable[..., Any]] = {
    "class": lambda c, name: qos(c.pod(name)),
    "node": lambda c, name: c.pod(name).node_name,
    "ready": lambda c, name: sum(pod.ready for pod in _pods(c, name)),
    "ready with image": lambda c, name, *image: sum(
        p.ready and p.containers[0].image == ":".join(image) for p in _pods(c, name)
    ),
    "nodes": lambda c, name: len({pod.node_name for pod in _pods(c, name) if pod.node_name}),
    "request": lambda c, name, resource: effective_requests(c.pod(name))[resource],
    "limit": lambda c, name, resource: amounts(pod_limits(c.pod(name))).get(resource, 0),
    "container request": lambda c, subject, resource: _own(c, subject, "requests", resource),
    "container limit": lambda c, subject, resource: _own(c, subject, "limits", resource),
    "events": lambda c, name, reason: len(c.events.only(reason).about(name)),
    "first evicted": _first_evicted,
    "oom victim": lambda c, node: c.nodes[node].oom().victim.name,
    "allocatable": lambda c, node, resource: c.nodes[node].allocatable()[resource],
    "exclusive cpus": _exclusive,
    "gets cpu": lambda c, subject, node: c.nodes[node].cpu()[subject].gets,
    "latency": _latency,
    "cgroup file": lambda c, subject, node, file: c.nodes[node].cgroups()[subject].files[file],
    "listening": lambda c, name: len({a.who for a in Sandbox(c.pod(name)).network.attempts if a.succeeded}),
    "namespace": lambda c, subject, kind: Sandbox(c.pod(subject.partition("/")[0])).holder(
        subject.partition("/")[2], kind
    ),
    "sees file": lambda c, subject, writer, path: (
        Sandbox(c.pod(subject.partition("/")[0])).seen_as(writer, path).get(subject.partition("/")[2], "")
    ),
    "endpoints": lambda c, service: sum(each.ready for each in c.endpoints(service).items),
}


def play(problem: Fix, answer: str) -> Cluster:
    """The newlines make sure that neither text is taken for a path."""
    cluster = load(problem.context + "\n", answer + "\n")
    for step, *arguments in problem.script:
        if step not in _STEPS:
            raise InputError(f"a script cannot {step!r}")
        keywords = arguments.pop() if arguments and isinstance(arguments[-1], dict) else {}
        getattr(cluster, step)(*arguments, **keywords)
    return cluster


def holds(goal: Goal, cluster: Cluster) -> bool:
    name, *arguments = goal.measure.split(":")
    try:
        return RELATIONS[goal.relation](MEASURES[name](cluster, goal.subject, *arguments), goal.value)
    except (InputError, KeyError) as error:  # there is nothing to measure, as with a pod that found no node
        if name not in MEASURES or goal.relation not in RELATIONS:
            raise InputError(f"this k8slab cannot measure {goal.measure!r}") from error
        return False
