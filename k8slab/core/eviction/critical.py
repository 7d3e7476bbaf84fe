"""The kubelet makes room for a critical pod. Unlike the scheduler, it goes by QoS class."""

from __future__ import annotations

from collections.abc import Sequence

from k8slab.core.qos.classes import BEST_EFFORT, BURSTABLE, GUARANTEED, qos
from k8slab.core.qos.requests import pod_requests
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import Amounts, amounts

MESSAGE = "Preempted in order to admit critical pod"


def make_room(critical: Pod, pods: Sequence[Pod], short: Amounts) -> list[Pod] | None:
    """Take from a class only what all the classes below it cannot give. Upstream: getPodsToPreempt."""
    candidates = [pod for pod in pods if not pod.critical or pod.priority < critical.priority]
    if still_short(short, candidates):
        return None
    victims: list[Pod] = []
    for name in (GUARANTEED, BURSTABLE, BEST_EFFORT):
        this_class = [pod for pod in candidates if qos(pod) == name]
        candidates = [pod for pod in candidates if qos(pod) != name]
        victims = closest_fits(this_class, still_short(short, candidates + victims)) + victims
    return victims


def closest_fits(pods: list[Pod], short: Amounts) -> list[Pod]:
    """Again and again, the pod that leaves the least; of equals, the smallest. Upstream: getPodsToPreemptByDistance."""
    chosen: list[Pod] = []
    while left := still_short(short, chosen):

        def distance(pod: Pod, left: Amounts = left) -> tuple[float, int, int]:
            rest, freed = still_short(left, [pod]), _frees(pod)
            return sum((rest[r] / left[r]) ** 2 for r in rest), freed.get("memory", 0), freed.get("cpu", 0)

        chosen.append(min((pod for pod in pods if pod not in chosen), key=distance))
    return chosen


def still_short(short: Amounts, removed: Sequence[Pod]) -> Amounts:
    left = {r: needed - sum(_frees(pod).get(r, 0) for pod in removed) for r, needed in short.items()}
    return {resource: number for resource, number in left.items() if number > 0}


def _frees(pod: Pod) -> Amounts:
    return {**amounts(pod_requests(pod)), "pods": 1}
