"""The reader's scheduler at work in a cluster."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any

from k8slab.classroom.authoring import Json
from k8slab.classroom.projects.scheduler.plain import plain_newcomer, plain_nodes
from k8slab.cluster.api import Api
from k8slab.cluster.cluster import Cluster
from k8slab.cluster.filming.narration import BY_HAND, BY_PROGRAM
from k8slab.cluster.scheduling import bind
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.support.errors import Fault, InputError, look_up
from k8slab.support.shapes import Wanted

OwnScheduler = Annotated[
    Callable[[Json, list[Json]], Any], Wanted("a function of two arguments, (pod, nodes), by its name alone")
]
_SHAPE = 'Return a dict such as {"best": ["node-1"]}, with an empty list to leave the pod Pending.'


def drive(schedule: OwnScheduler, cluster: Cluster) -> None:
    """One turn for each pod that waits now. A pod that a controller makes meanwhile waits for the next call."""
    api = cluster.components.api
    waiting = [pod for pod in api.pods.values() if pod.scheduler_name == BY_HAND and not pod.node_name]
    for pod in sorted(waiting, key=lambda pod: -pod.priority):
        nodes = plain_nodes(api.objects.all(Node), api.pods.values())
        answer = schedule(plain_newcomer(pod), nodes)
        if answer is not Ellipsis:  # which an exercise's cell returns until it is solved
            _carry_out(cluster, api.pods[pod.key], answer)


def _carry_out(cluster: Cluster, pod: Pod, answer: object) -> None:
    """Like the API server, it does not ask whether the choice is a good one."""
    api = cluster.components.api
    best = _names_under("best", answer, pod)
    if not best:
        return
    node = look_up("node", best[0], {node.name: node for node in api.objects.all(Node)})
    residents = {other.title: other for other in api.on_node(node.name)}
    victims = [look_up(f"pod on {node.name}", name, residents) for name in _names_under("victims", answer, pod)]
    for victim in victims:
        _preempt(api, victim, pod)
    bind(api, pod, node, by=BY_PROGRAM)
    api.clock.settle()
    api.rest()


def _preempt(api: Api, victim: Pod, pod: Pod) -> None:
    """At once. A real victim gets its grace period."""
    api.say(BY_PROGRAM, "Preempted", victim, f"Preempted by pod {pod.title} on node {victim.node_name}")
    api.drop_pod(victim)
    api.clock.settle()


def _names_under(key: str, answer: object, pod: Pod) -> list[str]:
    if isinstance(answer, dict) and "best" in answer:
        names = answer.get(key, [])
        if isinstance(names, list | tuple) and all(isinstance(name, str) for name in names):
            return list(names)
    raise InputError(Fault(f"for {pod.title}, the scheduler gave {repr(answer)[:80]}", _SHAPE))
