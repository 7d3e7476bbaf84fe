"""How many more of its pods a PodDisruptionBudget lets go."""

from __future__ import annotations

from collections.abc import Iterable

from k8slab.core.scheduler.plugins.pod_topology_spread import CONTROLLERS
from k8slab.objects.pod import Pod
from k8slab.objects.policy import PodDisruptionBudget
from k8slab.objects.store import ObjectStore
from k8slab.objects.workload import share_of


def covers(budget: PodDisruptionBudget, pod: Pod) -> bool:
    return budget.namespace == pod.namespace and budget.selector.matches(pod.labels)


def disruptions_allowed(budget: PodDisruptionBudget, pods: Iterable[Pod], others: ObjectStore) -> int:
    """The stated status; or else the healthy pods beyond those that must stay. Upstream: the disruption controller."""
    if budget.allowed is not None:
        return budget.allowed
    own = [pod for pod in pods if covers(budget, pod)]
    healthy = sum(pod.ready and not pod.terminating for pod in own)
    owners = {pod.owner for pod in own if pod.owner and pod.owner.kind in CONTROLLERS}
    sizes = [others.get(CONTROLLERS[owner.kind], f"{budget.namespace}/{owner.name}") for owner in owners]
    expected = sum(controller.replicas for controller in sizes if controller) or len(own)
    if budget.max_unavailable is not None:
        needed = max(expected - share_of(expected, budget.max_unavailable, round_up=True), 0)
    else:
        needed = share_of(expected, budget.min_available or 0, round_up=True)
    return max(healthy - needed, 0)
