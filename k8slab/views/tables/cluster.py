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


@rows.of(Cluster)
def pods_of(cluster: Cluster) -> Rows:
    return pods(cluster.placements())


@rows.of(Placements)
def pods(placements: Placements) -> Rows:
    table: Rows = []
    for pod in placements.pods:
        requests = effective_requests(pod)
        table.append(
            {
                "pod": pod.title,
                "node": pod.node_name if pod.node_name else "Pending",
                "class": qos(pod),
                "priority": pod.priority,
                "cpu": about("cpu", requests["cpu"]),
                "memory": about("memory", requests["memory"]),
            }
        )
    return table


@rows.of(Listing)
def objects(listing: Listing) -> Rows:
    return list(listing.rows)


@rows.of(Events)
def log(events: Events) -> Rows:
    return [
        {
            "time": clock(event.time),
            "component": f"{event.component} ({event.via})" if event.via else event.component,
            "reason": event.reason,
            "object": event.name,
            "message": event.message,
        }
        for event in events
    ]


@rows.of(Timeline)
def spans(timeline: Timeline) -> Rows:
    return [
        {"object": span.name, "node": span.node, "state": span.state, "from": clock(span.start), "to": clock(span.end)}
        for span in timeline.spans
    ]


@rows.of(Endpoints)
def addresses(endpoints: Endpoints) -> Rows:
    return [
        {
            "pod": endpoint.pod,
            "address": endpoint.address,
            "ports": ",".join(str(port) for port in endpoint.ports),
            "ready": endpoint.ready,
            "serving": endpoint.serving,
            "terminating": endpoint.terminating,
        }
        for endpoint in endpoints.items
    ]


@rows.of(Traffic)
def requests_served(traffic: Traffic) -> Rows:
    return [{"pod": pod, "requests": count} for pod, count in traffic.counts.items()]
