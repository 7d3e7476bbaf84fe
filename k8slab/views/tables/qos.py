"""A pod's class and its requests."""

from __future__ import annotations

from k8slab.core.qos.classes import QosClass
from k8slab.core.qos.requests import Requests, moments
from k8slab.objects.quantity import about, amounts
from k8slab.views.rows import Rows, rows


@rows.of(QosClass)
def _qos(found: QosClass) -> Rows:
    return [
        {
            "owner": p.owner,
            "resource": p.resource,
            "request": str(p.request or "not set"),
            "limit": str(p.limit or "not set"),
            "set and equal": "yes" if p.pinned else "no",
        }
        for p in found.pairs
    ]


@rows.of(Requests)
def _requests(found: Requests) -> Rows:
    lines = [(name, amounts(total)) for name, _, total in moments(found.pod, lambda c: c.requests)]
    lines += [("overhead", amounts(found.pod.overhead))] * bool(found.pod.overhead)
    return [
        {"moment": name, **{r: about(r, some.get(r, 0)) for r in found.total}}
        for name, some in [*lines, ("the pod", found.total)]
    ]
