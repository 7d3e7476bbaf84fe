"""Which requests and limits are valid."""

from __future__ import annotations

from collections.abc import Iterator

from k8slab.admission.valid_names import Violation
from k8slab.core.qos.requests import peak
from k8slab.objects.pod import Pod, Resources
from k8slab.objects.quantity import NANO, ZERO, Quantities, Quantity
from k8slab.support.errors import closest

STANDARD = ("cpu", "memory", "ephemeral-storage")


def resources(at: str, requests: Quantities, limits: Quantities) -> Iterator[Violation]:
    """Each amount by itself; each request against its limit; and huge pages, which cannot stand alone.

    Upstream: ValidateResourceRequirements.
    """
    for resource, limit in limits.items():
        yield from _amount(f"{at}.limits[{resource}]", resource, limit)
    for resource, request in requests.items():
        if request != limits.get(resource):  # a request that is a copy of its limit would repeat the complaint
            yield from _amount(f"{at}.requests[{resource}]", resource, request)

    for resource, request in requests.items():
        yield from _request_against_limit(at, resource, request, limits.get(resource))

    named = {*requests, *limits}
    has_huge_pages = any(_is_huge_pages(resource) for resource in named)
    if has_huge_pages and "cpu" not in named and "memory" not in named:
        yield Violation(at, "huge pages need a CPU or memory request beside them")


def _amount(at: str, resource: str, quantity: Quantity) -> Iterator[Violation]:
    is_known = resource in STANDARD or "/" in resource or _is_huge_pages(resource)
    if not is_known:
        meant = closest(resource, STANDARD, cutoff=0.55)
        hint = f"Did you mean {meant!r}?" if meant else "An extended resource has a domain, like nvidia.com/gpu."
        yield Violation(at, f"there is no resource {resource!r}", hint)
    if quantity < ZERO:
        yield Violation(at, f"{quantity} is negative")
    if _is_extended(resource) and quantity.nanos % NANO != 0:
        yield Violation(at, f"{resource} comes only in whole numbers")


def _request_against_limit(at: str, resource: str, request: Quantity, limit: Quantity | None) -> Iterator[Violation]:
    """A request may not be above its limit. For what cannot be overcommitted, the two must be equal."""
    if _is_extended(resource) or _is_huge_pages(resource):
        if limit is None:
            cause = f"{resource} cannot be overcommitted, so it needs a limit"
            yield Violation(f"{at}.limits", cause, f"Set it to {request}.")
        elif request != limit:
            yield Violation(f"{at}.requests", f"the {resource} request, {request}, must equal its limit, {limit}")
    elif limit is not None and request > limit:
        cause = f"the {resource} request, {request}, is above its limit, {limit}"
        yield Violation(f"{at}.requests", cause, "Lower the request, or raise the limit.")


def pod_level(pod: Pod) -> Iterator[Violation]:
    """A pod's own resources follow a container's rules, are of few kinds, and must cover its containers'."""
    own = pod.resources
    if own is None:
        return
    at = "spec.resources"
    yield from resources(at, own.requests, own.limits)
    yield from _pod_level_kinds(f"{at}.requests", own.requests)
    yield from _pod_level_kinds(f"{at}.limits", own.limits)
    yield from _covers_containers(at, own, pod)


def _pod_level_kinds(at: str, quantities: Quantities) -> Iterator[Violation]:
    for resource in quantities:
        if resource not in ("cpu", "memory") and not _is_huge_pages(resource):
            yield Violation(f"{at}[{resource}]", "only cpu, memory and huge pages can be set for a whole pod")


def _covers_containers(at: str, own: Resources, pod: Pod) -> Iterator[Violation]:
    """The pod's request must cover its containers' together, and its limit that of each one."""
    containers_need = peak(pod, lambda container: container.requests)
    for resource, need in containers_need.items():
        if resource in own.requests and own.requests[resource] < need:
            cause = f"the pod requests {own.requests[resource]}, and its containers request {need}"
            yield Violation(f"{at}.requests[{resource}]", cause, "The pod's request must cover theirs.")
    for index, container in enumerate(pod.containers):
        for resource, limit in container.limits.items():
            if resource in own.limits and own.limits[resource] < limit:
                cause = f"container {container.name} is limited to {limit}, above the pod's {own.limits[resource]}"
                yield Violation(f"{at}.containers[{index}][{resource}].limits", cause)


def _is_extended(resource: str) -> bool:
    """A resource from outside Kubernetes, such as `nvidia.com/gpu`."""
    return "/" in resource and "kubernetes.io/" not in resource


def _is_huge_pages(resource: str) -> bool:
    return resource.startswith("hugepages-")
