"""A namespace's defaults and bounds for resources. Upstream: the LimitRanger admission plugin."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from k8slab.admission.defaults import each_container
from k8slab.admission.policies import FORBIDDEN, Policies, Refused
from k8slab.core.qos.requests import Side, peak
from k8slab.objects.pod import Container, Pod
from k8slab.objects.policy import Limit, LimitRange
from k8slab.objects.quantity import Quantities
from k8slab.objects.release import Release


def limit_range_defaults(pod: Pod, policies: Policies) -> Pod:
    """Each entry for containers fills in what is still missing, so the first one with a value wins."""
    for _, entry in _entries(pod, policies):
        if entry.type == "Container":
            pod = each_container(pod, partial(with_defaults, entry=entry))
    return pod


def with_defaults(container: Container, entry: Limit) -> Container:
    """Fill in what a container leaves out, from one entry of a LimitRange.

    The default limit is `default`, or else `max`.
    The default request is `defaultRequest`, or else the default limit, or else `min`.
    What the container states itself is kept.
    Upstream: SetDefaults_LimitRangeItem and mergePodResourceRequirements.
    """
    # In {**a, **b}, b wins wherever both name a resource.
    default_limits = {**entry.max, **entry.default}
    default_requests = {**entry.min, **default_limits, **entry.default_request}

    limits = {**default_limits, **container.limits}
    requests = {**default_requests, **container.requests}
    return replace(container, requests=requests, limits=limits)


def limit_range_bounds(pod: Pod, policies: Policies) -> Pod:
    """Each container, and the pod as a whole, must keep within every entry. Upstream: PodValidateLimitFunc."""
    problems = []
    for limit_range, entry in _entries(pod, policies):
        hint = f"The LimitRange {limit_range.name!r} sets this bound."
        if entry.type == "Container":
            for field, container in _containers_by_field(pod):
                for breach in breaches(entry, container.requests, container.limits):
                    problems.append(pod.source.problem(field, f"container {container.name} {breach}", hint))
        elif entry.type == "Pod":
            requests, limits = _pod_totals(pod, policies.release)
            for breach in breaches(entry, requests, limits):
                problems.append(pod.source.problem("spec", f"the pod {breach}", hint))
    if problems:
        raise Refused(FORBIDDEN, *problems)
    return pod


def breaches(entry: Limit, requests: Quantities, limits: Quantities) -> Iterator[str]:
    """Each way in which these amounts break the entry, as the end of a sentence."""
    yield from _below_minimum(entry, requests, limits)
    yield from _above_maximum(entry, requests, limits)
    yield from _too_far_apart(entry, requests, limits)


def _below_minimum(entry: Limit, requests: Quantities, limits: Quantities) -> Iterator[str]:
    """A minimum needs a request, and holds for the limit too."""
    for resource, minimum in entry.min.items():
        if resource not in requests:
            yield f"needs a {resource} request of at least {minimum}"
            continue
        lowest = min(requests[resource], limits.get(resource, minimum))
        if lowest < minimum:
            yield f"has {resource} {lowest}, below the minimum of {minimum}"


def _above_maximum(entry: Limit, requests: Quantities, limits: Quantities) -> Iterator[str]:
    """A maximum needs a limit, and holds for the request too."""
    for resource, maximum in entry.max.items():
        if resource not in limits:
            yield f"needs a {resource} limit of at most {maximum}"
            continue
        highest = max(limits[resource], requests.get(resource, maximum))
        if highest > maximum:
            yield f"has {resource} {highest}, above the maximum of {maximum}"


def _too_far_apart(entry: Limit, requests: Quantities, limits: Quantities) -> Iterator[str]:
    """A ratio needs both a request and a limit, and neither may be zero."""
    for resource, ratio in entry.max_ratio.items():
        request = requests.get(resource)
        limit = limits.get(resource)
        if not request or not limit:
            yield f"needs a {resource} request and limit, at most {ratio} times apart"
        elif limit.milli * 1000 > request.milli * ratio.milli:  # limit / request > ratio, in whole numbers
            yield f"has a {resource} limit of more than {ratio} times its request"


def _entries(pod: Pod, policies: Policies) -> Iterator[tuple[LimitRange, Limit]]:
    """Each entry of each LimitRange in the pod's namespace."""
    for limit_range in policies.limit_ranges:
        if limit_range.namespace == pod.namespace:
            for entry in limit_range.limits:
                yield limit_range, entry


def _containers_by_field(pod: Pod) -> Iterator[tuple[str, Container]]:
    """Each container, after the field that holds its resources."""
    for index, container in enumerate(pod.init_containers):
        yield f"spec.initContainers[{index}].resources", container
    for index, container in enumerate(pod.containers):
        yield f"spec.containers[{index}].resources", container


def _pod_totals(pod: Pod, release: Release) -> tuple[Quantities, Quantities]:
    """The requests and the limits of the whole pod: its containers' total, unless it states its own."""
    requests = _containers_total(pod, lambda container: container.requests, release)
    limits = _containers_total(pod, lambda container: container.limits, release)
    if pod.resources is not None:
        requests = {**requests, **pod.resources.requests}
        limits = {**limits, **pod.resources.limits}
    return requests, limits


def _containers_total(pod: Pod, side: Side, release: Release) -> Quantities:
    """In some releases the app containers' sum counts only for a resource that every one of them states."""
    if not release.pod_range_needs_every_container:
        return peak(pod, side)

    stated_by_each = [set(side(container)) for container in pod.containers]
    stated_by_all = set.intersection(*stated_by_each)

    def counted(container: Container) -> Quantities:
        stated = side(container)
        if container not in pod.containers:  # an init container
            return stated
        return {resource: quantity for resource, quantity in stated.items() if resource in stated_by_all}

    return peak(pod, counted)
