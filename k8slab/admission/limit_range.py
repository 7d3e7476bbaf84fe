"""A namespace's defaults and bounds for resources. Upstream: the LimitRanger admission plugin."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from k8slab.admission.defaults import each_container
from k8slab.admission.policies import FORBIDDEN, Policies, Refused
from k8slab.core.qos.requests import Side, peak
from k8slab.objects.pod import Container, Pod
from k8slab.objects.policy import Limit, LimitRange
from k8slab.objects.quantity import Quantities


def with_defaults(container: Container, entry: Limit) -> Container:
    """`max` stands in for a missing `default`; that, or `min`, for a missing `defaultRequest`."""
    limits = {**entry.max, **entry.default}
    requests = {**entry.min, **limits, **entry.default_request}
    return replace(container, requests={**requests, **container.requests}, limits={**limits, **container.limits})


def limit_range_defaults(pod: Pod, policies: Policies) -> Pod:
    for _, entry in _entries(pod, policies):
        if entry.type == "Container":
            pod = each_container(pod, lambda container: with_defaults(container, entry))  # noqa: B023
    return pod


def breaches(entry: Limit, requests: Quantities, limits: Quantities) -> Iterator[str]:
    for resource, least in entry.min.items():
        if resource not in requests:
            yield f"needs a {resource} request of at least {least}"
        elif (low := min(requests[resource], limits.get(resource, least))) < least:
            yield f"has {resource} {low}, below the minimum of {least}"
    for resource, most in entry.max.items():
        if resource not in limits:
            yield f"needs a {resource} limit of at most {most}"
        elif (high := max(limits[resource], requests.get(resource, most))) > most:
            yield f"has {resource} {high}, above the maximum of {most}"
    for resource, ratio in entry.max_ratio.items():
        if not requests.get(resource) or not limits.get(resource):
            yield f"needs a {resource} request and limit, at most {ratio} times apart"
        elif limits[resource].milli * 1000 > requests[resource].milli * ratio.milli:
            yield f"has a {resource} limit of more than {ratio} times its request"


def limit_range_bounds(pod: Pod, policies: Policies) -> Pod:
    problems = []
    for limit_range, entry in _entries(pod, policies):
        subjects = []
        if entry.type == "Container":
            for key, group in (("initContainers", pod.init_containers), ("containers", pod.containers)):
                for index, c in enumerate(group):
                    subjects.append((f"spec.{key}[{index}].resources", f"container {c.name}", c.requests, c.limits))
        elif entry.type == "Pod":
            own = pod.resources
            requests = {**_total(pod, lambda c: c.requests, policies), **(own.requests if own else {})}
            limits = {**_total(pod, lambda c: c.limits, policies), **(own.limits if own else {})}
            subjects.append(("spec", "the pod", requests, limits))
        for field, who, asked, allowed in subjects:
            hint = f"The LimitRange {limit_range.name!r} sets this bound."
            problems += [pod.source.problem(field, f"{who} {b}", hint) for b in breaches(entry, asked, allowed)]
    if problems:
        raise Refused(FORBIDDEN, *problems)
    return pod


def _total(pod: Pod, side: Side, policies: Policies) -> Quantities:
    if not policies.release.pod_range_needs_every_container:
        return peak(pod, side)
    everywhere = set.intersection(*(set(side(container)) for container in pod.containers))
    return peak(pod, lambda c: {r: q for r, q in side(c).items() if r in everywhere or c not in pod.containers})


def _entries(pod: Pod, policies: Policies) -> list[tuple[LimitRange, Limit]]:
    return [(r, entry) for r in policies.limit_ranges if r.namespace == pod.namespace for entry in r.limits]
