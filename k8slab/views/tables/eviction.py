"""The kubelet's ranking and its signals."""

from __future__ import annotations

from k8slab.core.eviction.ranking import Eviction
from k8slab.core.eviction.signals import resource_of
from k8slab.core.qos.classes import qos
from k8slab.objects.duration import clock
from k8slab.objects.quantity import about
from k8slab.views.rows import Rows, rows


@rows.of(Eviction, "ranking")
def _ranking(found: Eviction) -> Rows:
    return [
        {
            "place": number,
            "pod": p.pod.title,
            "class": qos(p.pod),
            "uses": about(p.resource, p.usage),
            "requests": about(p.resource, p.request),
            "reason": p.reason,
        }
        for number, p in enumerate(found.places, start=1)
    ]


@rows.of(Eviction, "signals")
def _signals(found: Eviction) -> Rows:
    return [
        {
            "signal": r.signal,
            "kind": "hard" if r.hard else f"soft, for {clock(r.grace)}",
            "threshold": str(r.level),
            "which is": about(resource_of(r.signal), r.threshold),
            "available": about(resource_of(r.signal), r.available),
            "crossed": "yes" if r.crossed else "no",
        }
        for r in found.readings
    ]
