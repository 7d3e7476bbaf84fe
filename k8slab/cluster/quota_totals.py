"""Running totals for the quotas, so that admitting a pod need not add up all the others in its namespace."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from k8slab.admission.quota import added_up, charge, in_scope
from k8slab.core.qos.requests import added
from k8slab.objects.meta import last_known
from k8slab.objects.pod import Pod
from k8slab.objects.policy import ResourceQuota
from k8slab.objects.quantity import Quantities
from k8slab.objects.release import Release


@dataclass
class _Total:
    quota: ResourceQuota  # as it was when the pods were added up
    used: Quantities


class QuotaTotals:
    """A total is added up when it is first asked for. A new pod adds to it, and any other change in cost voids it."""

    def __init__(self, release: Release, pods_in: Callable[[str], Iterable[Pod]]) -> None:
        self._release = release
        self._pods_in = pods_in
        self._totals: dict[str, dict[str, _Total]] = {}  # by namespace, and then by the quota's name

    def used_of(self, quota: ResourceQuota) -> Quantities:
        totals = self._totals.setdefault(quota.namespace, {})
        if quota.name not in totals or totals[quota.name].quota is not quota:
            used = added_up(quota, self._pods_in(quota.namespace), self._release)
            totals[quota.name] = _Total(quota, used)
        return totals[quota.name].used

    def pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        if not self._totals:
            return
        totals = self._totals.get(last_known(old, new).namespace, {})
        for name, total in list(totals.items()):
            cost = self._cost(new, total.quota)
            if old is None:
                total.used = added(total.used, cost)
            elif cost != self._cost(old, total.quota):
                del totals[name]  # subtracting could leave the sum spelt like a pod that has gone

    def _cost(self, pod: Pod | None, quota: ResourceQuota) -> Quantities:
        if pod is None or not in_scope(quota, pod):
            return {}
        return charge(pod, self._release)
