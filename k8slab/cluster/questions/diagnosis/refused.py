"""Why the API server refuses a pod, and what would get it admitted."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from k8slab.admission.defaults import each_container
from k8slab.admission.quota import charge, in_scope, used_of
from k8slab.admission.stages import admit
from k8slab.cluster.api import Api
from k8slab.cluster.components import Components
from k8slab.cluster.controllers.daemon_set import suitable_nodes
from k8slab.cluster.controllers.workloads import owner_of
from k8slab.cluster.questions.diagnosis.findings import Findings, Suggestion
from k8slab.cluster.questions.diagnosis.trying import made_from, outcome_of, trying
from k8slab.cluster.questions.edits import scaled_down
from k8slab.manifests.patching import merge_patch
from k8slab.manifests.write_objects import manifest_of
from k8slab.objects.meta import Object, changed
from k8slab.objects.pod import Container, Pod, active
from k8slab.objects.policy import Limit, LimitRange, ResourceQuota
from k8slab.objects.quantity import ZERO, Mi, Quantity, about, amount
from k8slab.objects.workload import DaemonSet
from k8slab.support.results import listed

_MODEST = {"cpu": Quantity.parse("100m"), "memory": Quantity.parse("128Mi")}  # for a container that must state one


class Proposal(NamedTuple):
    change: str
    pod: Pod
    added: tuple[Object, ...] = ()


def refusal(components: Components, pod: Pod) -> Findings:
    api = components.api
    admission = admit(pod, api.policies())
    if admission.admitted:
        return Findings(("Nothing stands in its way any more, so it can be applied again.",))
    stage = admission.stages[-1]
    lines = ["A refused pod is never stored, so it is in no list of pods, and no scheduler sees it."]
    proposals: list[Proposal] = []
    if stage.name == "ResourceQuota":
        proposals += [*_stated(api, stage.before), *_smaller(api, stage.before), *_raised_quotas(api, stage.before)]
    elif stage.name == "LimitRange bounds":
        proposals += _within_ranges(api, stage.before)
    elif stage.name in ("PriorityClass", "RuntimeClass"):
        lines.append(f"If the cluster has that {stage.name}, only the input lacks it, and the pod is not refused.")

    suggestions = [suggestion for proposal in proposals for suggestion in _confirmed(components, pod, proposal)]
    if proposals and not suggestions:
        lines.append("No small change was found that gets it admitted.")
    return Findings(tuple(lines), tuple(suggestions))


def _confirmed(components: Components, refused: Pod, proposal: Proposal) -> Iterator[Suggestion]:
    with trying(components) as trial:
        stored = outcome_of(trial, refused, proposal.pod, proposal.added)
    if stored is not None:
        outcome = "" if stored.node_name else f"It is then admitted, but Pending: {stored.message}"
        yield Suggestion(proposal.change, stored.node_name, proposal.pod, proposal.added, outcome)


# Quotas


def _quotas_on(api: Api, pod: Pod) -> list[ResourceQuota]:
    return [quota for quota in api.objects.all(ResourceQuota, pod.namespace) if in_scope(quota, pod)]


def _stated(api: Api, pod: Pod) -> Iterator[Proposal]:
    """A modest amount for each request or limit that a quota counts, and that a container leaves out."""
    counted = {name for quota in _quotas_on(api, pod) for name in quota.hard}

    def completed(container: Container) -> Container:
        requests, limits = dict(container.requests), dict(container.limits)
        for resource, modest in _MODEST.items():
            if f"limits.{resource}" in counted:
                limits.setdefault(resource, requests.get(resource, modest))
            if counted & {resource, f"requests.{resource}", f"limits.{resource}"}:
                requests.setdefault(resource, modest)
        return replace(container, requests=requests, limits=limits)

    stating = each_container(pod, completed)
    if stating != pod:
        yield Proposal(f"state what the quota counts, such as {_changes_in_words(pod, stating)}", stating)


def _smaller(api: Api, pod: Pod) -> Iterator[Proposal]:
    """Lower each request to its share of what is left, among the pods that are still to be made."""
    smaller = pod
    cuts = []
    for quota in _quotas_on(api, pod):
        used = used_of(quota, api.policies())
        for name, hard in quota.hard.items():
            resource = name.removeprefix("requests.")
            if resource not in _MODEST:
                continue
            asked = amount(resource, charge(smaller, api.release).get(name, ZERO))
            share = (amount(resource, hard) - amount(resource, used.get(name, ZERO))) // _still_to_make(api, pod)
            if resource == "memory":
                share -= share % Mi  # a figure that someone would write
            if 0 < share < asked:
                smaller = scaled_down(smaller, resource, before=asked, after=share)
                cuts.append(f"its {resource} request from {about(resource, asked)} to {about(resource, share)}")
    if cuts:
        yield Proposal(f"lower {listed(cuts)}", smaller)


def _raised_quotas(api: Api, pod: Pod) -> Iterator[Proposal]:
    """By enough for every pod that its controller has yet to make."""
    cost = charge(pod, api.release)
    copies = _still_to_make(api, pod)
    raised = []
    texts = []
    for quota in _quotas_on(api, pod):
        used = used_of(quota, api.policies())
        too_low = {}
        for name, hard in quota.hard.items():
            needed = Quantity(used.get(name, ZERO).nanos + copies * cost.get(name, ZERO).nanos, hard.binary)
            if name in cost and needed > hard:
                too_low[name] = str(needed)
        if too_low:
            manifest = merge_patch(manifest_of(quota), {"spec": {"hard": too_low}})
            raised.append(changed(made_from(api, manifest), uid=quota.uid))
            lines = listed(f"{name} to {needed}" for name, needed in too_low.items())
            texts.append(f"{lines} in the ResourceQuota {quota.name}")
    if raised:
        yield Proposal(f"raise {listed(texts)}", pod, tuple(raised))


def _still_to_make(api: Api, pod: Pod) -> int:
    owner = owner_of(api, pod)
    if owner is None:
        return 1
    wanted = len(suitable_nodes(api, owner)) if isinstance(owner, DaemonSet) else owner.replicas
    return max(wanted - sum(map(active, api.owned_by(owner))), 1)


# LimitRanges


def _within_ranges(api: Api, pod: Pod) -> Iterator[Proposal]:
    """A bound on the whole pod is met in this way only if one container is what breaks it."""
    bounded = pod
    for limit_range in api.objects.all(LimitRange, pod.namespace):
        for entry in limit_range.limits:
            if entry.type in ("Container", "Pod"):
                bounded = each_container(bounded, partial(_within, entry=entry))
    if bounded != pod:
        yield Proposal(f"keep within the LimitRange, with {_changes_in_words(pod, bounded)}", bounded)


def _within(container: Container, entry: Limit) -> Container:
    requests, limits = dict(container.requests), dict(container.limits)
    for resource, maximum in entry.max.items():
        limits[resource] = min(limits.get(resource, maximum), maximum)
        requests[resource] = min(requests.get(resource, maximum), limits[resource])
    for resource, minimum in entry.min.items():
        requests[resource] = max(requests.get(resource, minimum), minimum)
        if resource in limits:
            limits[resource] = max(limits[resource], minimum)
    for resource, ratio in entry.max_ratio.items():
        if resource in requests:
            widest = Quantity(requests[resource].nanos * ratio.milli // 1000, requests[resource].binary)
            limits[resource] = min(limits.get(resource, widest), widest)
    return replace(container, requests=requests, limits=limits)


def _changes_in_words(before: Pod, after: Pod) -> str:
    """Such as `a cpu limit of 2 for app`."""
    texts = []
    for old, new in zip(before.all_containers, after.all_containers, strict=True):
        for side, was, now in (("request", old.requests, new.requests), ("limit", old.limits, new.limits)):
            differing = [resource for resource in now if now[resource] != was.get(resource)]
            texts += [f"a {resource} {side} of {now[resource]} for {new.name}" for resource in differing]
    return listed(texts)
