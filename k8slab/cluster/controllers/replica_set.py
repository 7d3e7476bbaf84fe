"""Keeping a number of pods. Upstream: the ReplicaSet controller."""

from __future__ import annotations

import math
from collections import Counter

from k8slab.cluster.api import Api, active
from k8slab.cluster.controllers.pod_maker import make_pods, remove_pod
from k8slab.objects.meta import Owner, changed
from k8slab.objects.pod import Pod
from k8slab.objects.release import Feature
from k8slab.objects.workload import ReplicaSet, Workload

COST = "controller.kubernetes.io/pod-deletion-cost"


def reconcile(api: Api, controller: Workload) -> None:
    """Count the pods; make what is missing, or delete what is spare. Upstream: manageReplicas."""
    adopt_orphans(api, controller)
    pods = [pod for pod in api.owned_by(controller) if active(pod)]
    missing = controller.replicas - len(pods)
    make_pods(api, controller, [{}] * missing)
    if missing < 0:
        for pod in least_needed_first(api, controller, pods)[:-missing]:
            remove_pod(api, controller, pod)


def adopt_orphans(api: Api, controller: Workload) -> None:
    for pod in api.orphans(controller.namespace):
        if active(pod) and controller.selector.matches(pod.labels):
            api.put_pod(changed(pod, owner=Owner(controller.kind, controller.name, controller.uid)))


def least_needed_first(api: Api, controller: Workload, pods: list[Pod]) -> list[Pod]:
    """Upstream: ActivePodsWithRanks. Deletion cost, crowding and rough ages came after 1.16."""
    ranked = api.release.has(Feature.RANKED_SCALE_DOWN)
    family = [s for s in api.objects.all(ReplicaSet, controller.namespace) if s.owner and s.owner == controller.owner]
    crowd = Counter(pod.node_name for each in family for pod in api.owned_by(each) if active(pod))

    def age(since: float | None) -> float:
        seconds = 0 if since is None else max(api.time - since, 0)
        return math.floor(math.log2(seconds * 1e9)) if ranked and seconds else seconds

    def order(pod: Pod) -> tuple[object, ...]:
        progress = {"Pending": 0, "Unknown": 1}.get(pod.phase, 2)
        preference = (_cost(pod), -crowd[pod.node_name]) if ranked else ()
        return (
            bool(pod.node_name),
            progress,
            pod.ready,
            preference,
            age(pod.ready_since),
            -pod.restarts,
            age(pod.created),
            pod.uid,
        )

    return sorted(pods, key=order)


def _cost(pod: Pod) -> int:
    text = pod.annotations.get(COST, "0")
    return int(text) if text.removeprefix("-").isdecimal() and len(text) < 12 else 0
