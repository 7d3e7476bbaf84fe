"""Which requests and limits are valid. Upstream: ValidateResourceRequirements."""

from __future__ import annotations

from collections.abc import Iterator

from k8slab.admission.valid_names import Fault
from k8slab.core.qos.requests import peak
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import NANO, ZERO, Quantities, Quantity
from k8slab.support.errors import closest

STANDARD = ("cpu", "memory", "ephemeral-storage")


def _extended(resource: str) -> bool:
    return "/" in resource and "kubernetes.io/" not in resource


def _huge(resource: str) -> bool:
    return resource.startswith("hugepages-")


def resources(at: str, requests: Quantities, limits: Quantities) -> Iterator[Fault]:
    for side, values in (("limits", limits), ("requests", requests)):
        for resource, quantity in values.items():
            if side == "limits" or limits.get(resource) != quantity:
                yield from _amount(f"{at}.{side}[{resource}]", resource, quantity)
    for resource, request in requests.items():
        limit, exact = limits.get(resource), _extended(resource) or _huge(resource)
        if limit is None and exact:
            yield f"{at}.limits", f"{resource} cannot be overcommitted, so it needs a limit", f"Set it to {request}."
        elif limit is not None and exact and request != limit:
            yield f"{at}.requests", f"the {resource} request, {request}, must equal its limit, {limit}", ""
        elif limit is not None and request > limit:
            cause = f"the {resource} request, {request}, is above its limit, {limit}"
            yield f"{at}.requests", cause, "Lower the request, or raise the limit."
    named = {*requests, *limits}
    if any(map(_huge, named)) and not named & {"cpu", "memory"}:
        yield at, "huge pages need a CPU or memory request beside them", ""


def _amount(at: str, resource: str, quantity: Quantity) -> Iterator[Fault]:
    if resource not in STANDARD and "/" not in resource and not _huge(resource):
        like = closest(resource, STANDARD, 0.55)
        hint = f"Did you mean {like!r}?" if like else "An extended resource has a domain, like nvidia.com/gpu."
        yield at, f"there is no resource {resource!r}", hint
    if quantity < ZERO:
        yield at, f"{quantity} is negative", ""
    if _extended(resource) and quantity.nanos % NANO:
        yield at, f"{resource} comes only in whole numbers", ""


def pod_level(pod: Pod) -> Iterator[Fault]:
    if (own := pod.resources) is None:
        return
    at = "spec.resources"
    yield from resources(at, own.requests, own.limits)
    for side, values in (("requests", own.requests), ("limits", own.limits)):
        for resource in values:
            if resource not in ("cpu", "memory") and not _huge(resource):
                yield f"{at}.{side}[{resource}]", "only cpu, memory and huge pages can be set for a whole pod", ""
    for resource, needed in peak(pod, lambda container: container.requests).items():
        if own.requests.get(resource, needed) < needed:
            cause = f"the pod requests {own.requests[resource]}, and its containers request {needed}"
            yield f"{at}.requests[{resource}]", cause, "The pod's request must cover theirs."
    for index, container in enumerate(pod.containers):
        for resource, limit in container.limits.items():
            if own.limits.get(resource, limit) < limit:
                cause = f"container {container.name} is limited to {limit}, above the pod's {own.limits[resource]}"
                yield f"{at}.containers[{index}][{resource}].limits", cause, ""
