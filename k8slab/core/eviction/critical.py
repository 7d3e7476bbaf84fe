"""The kubelet makes room for a critical pod. Unlike the scheduler, it goes by QoS class."""

from __future__ import annotations

from collections.abc import Sequence

from k8slab.core.qos.classes import BEST_EFFORT, BURSTABLE, GUARANTEED, qos
from k8slab.core.qos.requests import pod_requests
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import Amounts, amounts

MESSAGE = "Preempted in order to admit critical pod"


def make_room(critical: Pod, pods: Sequence[Pod], short: Amounts) -> list[Pod] | None:
    """The pods that must go to free what the node is `short` of. Upstream: getPodsToPreempt.

    If all that may go are not enough, the answer is None. Otherwise a class gives only what the classes below it
    cannot give, even if they go whole.
    """
    candidates = [pod for pod in pods if not pod.critical or pod.priority < critical.priority]
    if still_short(short, without=candidates):
        return None

    guaranteed = [pod for pod in candidates if qos(pod) == GUARANTEED]
    burstable = [pod for pod in candidates if qos(pod) == BURSTABLE]
    best_effort = [pod for pod in candidates if qos(pod) == BEST_EFFORT]

    from_guaranteed = closest_fits(guaranteed, still_short(short, without=best_effort + burstable))
    from_burstable = closest_fits(burstable, still_short(short, without=best_effort + from_guaranteed))
    from_best_effort = closest_fits(best_effort, still_short(short, without=from_burstable + from_guaranteed))
    return from_best_effort + from_burstable + from_guaranteed


def closest_fits(pods: list[Pod], short: Amounts) -> list[Pod]:
    """Take the closest pod, again and again, until nothing is short. Upstream: getPodsToPreemptByDistance."""
    chosen: list[Pod] = []
    while short:
        remaining = [pod for pod in pods if pod not in chosen]
        closest = min(remaining, key=lambda pod: distance(pod, short))
        chosen.append(closest)
        short = still_short(short, without=[closest])
    return chosen


def distance(pod: Pod, short: Amounts) -> tuple[float, int, int]:
    """The closest pod is the one that leaves the least short; of equals, the smallest in memory, and then in CPU."""
    left = still_short(short, without=[pod])
    parts_left = [left[resource] / short[resource] for resource in left]  # as fractions, so that resources compare
    gap = sum(part**2 for part in parts_left)
    freed = _freed_by(pod)
    return gap, freed.get("memory", 0), freed.get("cpu", 0)


def still_short(short: Amounts, without: Sequence[Pod]) -> Amounts:
    """What the node would still lack without these pods. It is empty if they free enough."""
    left = {}
    for resource, needed in short.items():
        freed = sum(_freed_by(pod).get(resource, 0) for pod in without)
        if freed < needed:
            left[resource] = needed - freed
    return left


def _freed_by(pod: Pod) -> Amounts:
    """A pod's requests, and its place among the node's pods."""
    freed = amounts(pod_requests(pod))
    freed["pods"] = 1
    return freed
