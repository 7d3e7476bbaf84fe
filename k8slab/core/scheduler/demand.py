"""The integers that the scheduler takes from a pod's requests. Releases and plugins count differently."""

from __future__ import annotations

from dataclasses import dataclass, replace

from k8slab.core.qos.requests import pod_requests
from k8slab.objects.meta import changed
from k8slab.objects.pod import Container, Pod
from k8slab.objects.quantity import Amounts, Quantities, Quantity, amount, amounts, spell
from k8slab.objects.release import Release

# Scoring pretends that a container with no request asks for this, so that such pods spread out too.
STAND_IN = {"cpu": Quantity.parse("100m"), "memory": Quantity.parse("200Mi")}
_CAP = 2**55  # more than any node has, and safe to multiply by 100 in 64 bits


@dataclass(frozen=True)
class Demand:
    asked: Amounts  # what must be free on a node
    asked_padded: Amounts  # the same with stand-ins, for scoring
    held: Amounts  # what it takes from its node once it is there
    held_padded: Amounts


def demand(pod: Pod, release: Release) -> Demand:
    if release.rounds_each_container:
        pod = changed(pod, containers=tuple(map(_rounded, pod.containers)))
    settled = pod if release.counts_started_init else changed(pod, init_containers=())
    asked = _total(pod, {})
    held = asked if settled is pod else _total(settled, {})
    if pod.resources and pod.resources.requests:  # a pod-level request is scored only once the pod is bound
        missing = {resource: extra for resource, extra in STAND_IN.items() if resource not in held}
        return Demand(asked, _total(changed(pod, resources=None), STAND_IN), held, _total(pod, missing))
    padded = _total(settled, STAND_IN)
    return Demand(asked, padded, held, padded)


def _total(pod: Pod, stand_in: Quantities) -> Amounts:
    total = amounts(pod_requests(pod, lambda container: {**stand_in, **container.requests}))
    return {resource: min(number, _CAP + 1) for resource, number in total.items()}


def _rounded(container: Container) -> Container:
    whole = {r: Quantity.parse(spell(r, amount(r, quantity))) for r, quantity in container.requests.items()}
    return replace(container, requests=whole)
