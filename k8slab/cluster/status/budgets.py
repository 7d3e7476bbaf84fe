"""A PodDisruptionBudget's status."""

from __future__ import annotations

from k8slab.cluster.api import Api
from k8slab.core.scheduler.budgets import disruptions_allowed
from k8slab.manifests.write import Json
from k8slab.objects.policy import PodDisruptionBudget


def budget_status(api: Api, budget: PodDisruptionBudget) -> Json:
    return {"disruptionsAllowed": disruptions_allowed(budget, api.in_namespace(budget.namespace), api.objects)}
