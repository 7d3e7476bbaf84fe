"""The eviction API: a request to delete a pod, which the pod's budget may refuse."""

from __future__ import annotations

from dataclasses import dataclass, replace

from k8slab.cluster.api import Api, active
from k8slab.core.scheduler.budgets import BudgetCount, count_for, covers, is_healthy
from k8slab.objects.pod import Pod
from k8slab.objects.policy import PodDisruptionBudget


@dataclass(frozen=True)
class EvictionRefusal:
    budgets: tuple[PodDisruptionBudget, ...]  # all that cover the pod

    @property
    def is_final(self) -> bool:
        """One budget may recover. With two, asking again does not help."""
        return len(self.budgets) > 1

    @property
    def message(self) -> str:
        if self.is_final:
            return "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support."
        return "Cannot evict pod as it would violate the pod's disruption budget."


class EvictionRound:
    """Requests that arrive together. Each budget's pods are counted once, and it then counts down. No pod changes."""

    def __init__(self, api: Api) -> None:
        self.api = api
        self._counts: dict[str, BudgetCount] = {}  # by a budget's key

    def refusal_of(self, pod: Pod) -> EvictionRefusal | None:
        """None if the pod may go. Upstream: EvictionREST.Create."""
        if pod.phase == "Pending" or not active(pod):  # it serves nobody. Upstream: canIgnorePDB
            return None
        budgets = self._budgets_over(pod)
        if not budgets:
            return None
        if len(budgets) == 1 and self._lets_go(budgets[0], pod):
            return None
        return EvictionRefusal(budgets)

    def count_as_gone(self, pod: Pod) -> None:
        """Call this before the pod is deleted. Upstream: checkAndDecrement."""
        if not is_healthy(pod):
            return
        for budget in self._budgets_over(pod):
            count = self._count(budget)
            self._counts[budget.key] = replace(count, healthy=count.healthy - 1, allowed=count.allowed - 1)

    def _lets_go(self, budget: PodDisruptionBudget, pod: Pod) -> bool:
        """A pod that is not ready costs nothing, but by default it may go only if enough others are healthy."""
        count = self._count(budget)
        if not pod.ready:
            has_enough = count.must_stay > 0 and count.healthy >= count.must_stay
            if has_enough or budget.unhealthy_policy == "AlwaysAllow":
                return True
        return count.allowed > 0

    def _budgets_over(self, pod: Pod) -> tuple[PodDisruptionBudget, ...]:
        budgets = self.api.objects.all(PodDisruptionBudget, pod.namespace)
        return tuple(budget for budget in budgets if covers(budget, pod))

    def _count(self, budget: PodDisruptionBudget) -> BudgetCount:
        if budget.key not in self._counts:
            self._counts[budget.key] = count_for(budget, self.api.in_namespace(budget.namespace), self.api.objects)
        return self._counts[budget.key]
