"""A namespace's budget. Upstream: the ResourceQuota admission plugin and its pod evaluator."""

from __future__ import annotations

import math
from collections.abc import Iterator

from k8slab.admission.policies import Policies, forbidden
from k8slab.core.qos.classes import BEST_EFFORT, qos
from k8slab.core.qos.requests import added, pod_limits, pod_requests
from k8slab.objects.pod import Pod
from k8slab.objects.policy import ResourceQuota
from k8slab.objects.quantity import NANO, ZERO, Quantities, Quantity
from k8slab.objects.release import Release
from k8slab.support.results import listed

_ONE = Quantity(NANO)


def charge(pod: Pod, release: Release) -> Quantities:
    """What a pod costs, under each name that a quota may use."""
    if pod.finished:
        return {"count/pods": _ONE}
    if not release.quota_counts_overhead:
        pod = Pod(containers=pod.containers, init_containers=pod.init_containers)
    cost = {"count/pods": _ONE, "pods": _ONE}
    for resource, quantity in pod_requests(pod).items():
        cost[f"requests.{resource}"] = quantity
        if "/" not in resource:
            cost[resource] = quantity
    for resource, quantity in pod_limits(pod).items():
        if resource in ("cpu", "memory", "ephemeral-storage"):
            cost[f"limits.{resource}"] = quantity
    return cost


def in_scope(quota: ResourceQuota, pod: Pod) -> bool:
    affinity = pod.affinity
    terms = affinity.pod_required + affinity.pod_preferred + affinity.anti_required + affinity.anti_preferred
    facts = {"PriorityClass": pod.priority_class} if pod.priority_class else {}
    facts["BestEffort" if qos(pod) == BEST_EFFORT else "NotBestEffort"] = ""
    facts["NotTerminating" if pod.deadline_seconds is None else "Terminating"] = ""
    if any(term.namespaces or term.namespace_selector for term in terms):
        facts["CrossNamespacePodAffinity"] = ""
    return all(scope.matches(facts) for scope in quota.scopes)


def _budgets(pod: Pod, policies: Policies) -> Iterator[tuple[ResourceQuota, str, Quantity, Quantity]]:
    """Each line of each quota that counts this pod, with the pod's cost and what is used already."""
    release = policies.release
    for quota in policies.quotas:
        if quota.namespace == pod.namespace and in_scope(quota, pod):
            cost = charge(pod, release)
            used = added(*(charge(p, release) for p in policies.pods_in(pod.namespace) if in_scope(quota, p)))
            for name in quota.hard:
                if cost.get(name) if release.quota_ignores_zero else name in cost:
                    yield quota, name, cost[name], used.get(name, ZERO)


def resource_quota(pod: Pod, policies: Policies) -> Pod:
    """The namespace's total, with this pod, must stay within every line."""
    for quota in policies.quotas:
        if quota.namespace == pod.namespace and in_scope(quota, pod):
            _must_be_stated(pod, quota)
    for quota, name, cost, used in _budgets(pod, policies):
        if used + cost > quota.hard[name]:
            cause = f"the pod needs {cost} of {name}, and {used} of {quota.hard[name]} is used"
            raise forbidden(pod, "spec", cause, f"The ResourceQuota {quota.name!r} sets this budget.")
    return pod


def copies_allowed(pod: Pod, policies: Policies) -> tuple[float, str]:
    """How many copies the tightest quota admits, and its name."""
    lines = [line for line in _budgets(pod, policies) if line[2]]
    counts = [(max((q.hard[name].nanos - used.nanos) // cost.nanos, 0), q.name) for q, name, cost, used in lines]
    return min(counts, default=(math.inf, ""))


def _must_be_stated(pod: Pod, quota: ResourceQuota) -> None:
    if pod.resources and (pod.resources.requests or pod.resources.limits):
        return
    for name in quota.hard:
        side, _, resource = name.rpartition(".")
        stated = [(c.name, c.limits if side == "limits" else c.requests) for c in pod.all_containers]
        silent = [container for container, values in stated if resource not in values]
        if silent and resource in ("cpu", "memory") and side in ("", "requests", "limits"):
            cause = f"the ResourceQuota {quota.name!r} counts {name}, which {listed(silent)} must state"
            raise forbidden(pod, "spec.containers", cause, "State it, or add a LimitRange with a default.")
