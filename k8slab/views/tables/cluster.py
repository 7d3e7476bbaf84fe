"""What a cluster holds, and what has happened in it."""

from __future__ import annotations

from k8slab.cluster.cluster import Cluster
from k8slab.cluster.controllers.endpoints import Endpoints, Traffic
from k8slab.cluster.events import Events
from k8slab.cluster.listing import Listing
from k8slab.cluster.placements import Placements
from k8slab.cluster.timeline import Timeline
from k8slab.core.qos.classes import qos
from k8slab.core.qos.requests import effective_requests
from k8slab.objects.duration import clock
from k8slab.objects.quantity import about
from k8slab.views.rows import Rows, rows


@rows.of(Events)
def _events(found: Events) -> Rows:
    return [
        {
            "time": clock(e.time),
            "component": e.component + f" ({e.via})" * bool(e.via),
            "reason": e.reason,
            "object": e.name,
            "message": e.message,
        }
        for e in found
    ]


@rows.of(Timeline)
def _timeline(found: Timeline) -> Rows:
    return [
        {"object": s.name, "node": s.node, "state": s.state, "from": clock(s.start), "to": clock(s.end)}
        for s in found.spans
    ]


@rows.of(Placements)
def _placements(found: Placements) -> Rows:
    return [
        {"pod": pod.title, "node": pod.node_name or "Pending", "class": qos(pod), "priority": pod.priority}
        | {resource: about(resource, effective_requests(pod)[resource]) for resource in ("cpu", "memory")}
        for pod in found.pods
    ]


@rows.of(Cluster)
def _cluster(found: Cluster) -> Rows:
    return _placements(found.placements())


@rows.of(Listing)
def _listing(found: Listing) -> Rows:
    return list(found.rows)


@rows.of(Endpoints)
def _endpoints(found: Endpoints) -> Rows:
    return [
        {
            "pod": e.pod,
            "address": e.address,
            "ports": ",".join(map(str, e.ports)),
            "ready": e.ready,
            "serving": e.serving,
            "terminating": e.terminating,
        }
        for e in found.items
    ]


@rows.of(Traffic)
def _traffic(found: Traffic) -> Rows:
    return [{"pod": pod, "requests": count} for pod, count in found.counts.items()]
