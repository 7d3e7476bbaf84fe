"""How many more of its pods a PodDisruptionBudget lets go."""

from __future__ import annotations

from collections.abc import Iterable

from k8slab.core.scheduler.groups import controller_of
from k8slab.objects.pod import Pod
from k8slab.objects.policy import PodDisruptionBudget
from k8slab.objects.store import ObjectStore
from k8slab.objects.workload import share_of


def covers(budget: PodDisruptionBudget, pod: Pod) -> bool:
    return budget.namespace == pod.namespace and budget.selector.matches(pod.labels)


def disruptions_allowed(budget: PodDisruptionBudget, pods: Iterable[Pod], others: ObjectStore) -> int:
    """The stated status; or else the healthy pods beyond those that must stay. Upstream: updatePdbStatus."""
    if budget.allowed is not None:
        return budget.allowed
    covered = [pod for pod in pods if covers(budget, pod)]
    healthy = [pod for pod in covered if pod.ready and not pod.terminating]
    must_stay = pods_that_must_stay(budget, expected_pods(covered, others))
    return max(len(healthy) - must_stay, 0)


def expected_pods(covered: list[Pod], others: ObjectStore) -> int:
    """How many pods their controllers want; or, failing that, how many there are. Upstream: getExpectedPodCount."""
    replicas_by_owner = {}
    for pod in covered:
        controller = controller_of(pod, others)
        if controller is not None:
            replicas_by_owner[pod.owner] = controller.replicas
    wanted = sum(replicas_by_owner.values())
    if wanted == 0:
        return len(covered)
    return wanted


def pods_that_must_stay(budget: PodDisruptionBudget, expected: int) -> int:
    """A budget says how many may be missing, or how many must stay. A percentage is rounded up in both."""
    if budget.max_unavailable is not None:
        may_be_missing = share_of(expected, budget.max_unavailable, round_up=True)
        return max(expected - may_be_missing, 0)
    if budget.min_available is not None:
        return share_of(expected, budget.min_available, round_up=True)
    return 0
