"""A cluster as one self-contained HTML page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape

from k8slab.cluster.api import belongs_to_node
from k8slab.cluster.cluster import Cluster
from k8slab.cluster.questions.drain import zone_of
from k8slab.cluster.questions.without_cluster import profile
from k8slab.core.qos.classes import qos
from k8slab.core.qos.requests import described, effective_requests
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import about
from k8slab.objects.release import RELEASES
from k8slab.support.progress_bar import tracked
from k8slab.support.results import counted
from k8slab.views.html import document, table
from k8slab.views.rows import Rows, rows
from k8slab.views.theme import as_img, png
from k8slab.views.verbs import plot

_MOST_ROWS, _MOST_PENDING, _MOST_SHAPES, _MOST_ZONES = 2000, 8, 4, 6
_PACKING = """
kind: KubeSchedulerConfiguration
profiles:
- pluginConfig: [{name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}]
"""


def report(cluster: Cluster, warnings: Sequence[str]) -> str:
    """`warnings` is read last, so it may still grow while the questions are asked."""
    sections = {
        "Overview": _overview,
        "Pending pods": _pending,
        "Room for more": _room,
        "If a node or a zone is lost": _losses,
        "Under memory pressure": _pressure,
        "Other schedulers": _profiles,
        "Possible slips": _slips,
    }
    bodies = {title: "".join(write(cluster)) for title, write in tracked(list(sections.items()), "Writing the report")}
    notes = "".join(f"<li>{escape(note)}</li>" for note in list(dict.fromkeys(warnings))[:100])
    bodies["What was assumed"] = f"<ul>{notes}</ul>" if notes else _say("Nothing in the input was left out.")
    menu = " · ".join(f'<a href="#s{n}">{title}</a>' for n, title in enumerate(bodies))
    parts = "".join(f'<h2 id="s{n}">{title}</h2>{body}' for n, (title, body) in enumerate(bodies.items()))
    return document(f"Your cluster, as Kubernetes {cluster.release} would treat it", f"<nav>{menu}</nav>{parts}")


def _say(text: object) -> str:
    return f"<p>{escape(str(text))}</p>"


def _picture(result: object) -> str:
    figure = plot(result)
    return as_img(figure, png(figure))


def _table(lines: Rows, folded: str = "") -> str:
    more = _say(f"{len(lines) - _MOST_ROWS:,} more rows are left out.") * (len(lines) > _MOST_ROWS)
    inner = f'<div class="scroll">{table(lines[:_MOST_ROWS])}</div>{more}'
    return f"<details><summary>{escape(folded)}</summary>{inner}</details>" if folded else inner


def _family(pod: Pod) -> tuple[str, str]:
    return pod.namespace, pod.owner.name if pod.owner else pod.name


def _overview(cluster: Cluster) -> Iterator[str]:
    found = cluster.placements()
    classes = ", ".join(f"{count:,} {name}" for name, count in Counter(map(qos, found.pods)).most_common())
    yield _say(f"{counted(len(found.nodes), 'node')} and {counted(len(found.pods), 'pod')}: {classes or 'none'}.")
    yield _picture(found)


def _pending(cluster: Cluster) -> Iterator[str]:
    pending = cluster.placements().pending
    families = list({_family(pod): pod for pod in reversed(pending)}.values())[::-1]
    yield _say(f"{counted(len(pending), 'pod')} cannot be placed." if pending else "Every pod has a node.")
    for pod in families[:_MOST_PENDING]:
        why = cluster.why(pod.key)
        yield f"<h3>{escape(pod.title)}</h3><pre>{escape(str(why))}</pre>" + _table(
            rows(why)[:100], "Node by node (the first 100)"
        )
    if len(pending) > len(families[:_MOST_PENDING]):
        yield _table([{"pod": pod.title, "message": pod.message} for pod in pending], "All Pending pods")


def _room(cluster: Cluster) -> Iterator[str]:
    pods = [pod for pod in cluster.placements().pods if not belongs_to_node(pod)]
    samples = {_family(pod): pod for pod in pods}
    largest = [samples[name] for name, _ in Counter(map(_family, pods)).most_common(_MOST_SHAPES)]
    yield _say("For the workloads with the most pods, each on its own:")
    yield _table(
        [
            {
                "pod": pod.title,
                "requests": described(effective_requests(pod).total),
                "more copies": fit.copies,
                "then": fit.stopped_by,
            }
            for pod in largest
            for fit in [cluster.fit(pod)]
        ]
    )


def _losses(cluster: Cluster) -> Iterator[str]:
    nodes = list(cluster.nodes.values())
    zones = sorted({zone_of(node.node) for node in nodes} - {""})
    busiest = max(nodes, key=lambda node: len(node.pods)).name
    for place, lost in [
        (busiest, False),
        (busiest, True),
        *((zone, True) for zone in zones[:_MOST_ZONES] if len(zones) > 1),
    ]:
        found = cluster.drain(place, lost)
        trouble = [row for row in rows(found) if row["outcome"] not in ("moved", "stays")]
        yield _say(found.summary) + _table(trouble[:200], "The pods that do not come back (the first 200)") * bool(
            trouble
        )


def _pressure(cluster: Cluster) -> Iterator[str]:
    found = {name: node.eviction() for name, node in cluster.nodes.items()}
    order = sorted(
        found, key=lambda name: (not found[name].crossed, found[name].available / max(found[name].capacity, 1))
    )
    if assumed := sum(len(each.load.assumed) for each in found.values()):
        yield _say(f"No usage is known for {counted(assumed, 'pod')}, so the request stands in for it. Add --usage.")
    yield _picture(found[order[0]])
    nodes = cluster.nodes
    yield _table(
        [
            {
                "node": name,
                "available": about("memory", each.available),
                "crossed": "yes" if each.crossed else "no",
                "evicted first": each.first.pod.title if each.first else "",
                "because": each.first.reason if each.first else "",
                "the kernel would kill": nodes[name].oom().victim.name if each.places else "",
            }
            for name in order
            for each in [found[name]]
        ]
    )


def _profiles(cluster: Cluster) -> Iterator[str]:
    others = {f"the defaults of {version}": version for version in RELEASES if version != cluster.release}
    ours = {"this scheduler": cluster.profile, "MostAllocated": profile(_PACKING)}
    found = cluster.compare(**ours, **others)
    yield _say("Every pod that can move, placed afresh.")
    yield _picture(found) + _table(rows(found))


def _slips(cluster: Cluster) -> Iterator[str]:
    found = cluster.slips()
    yield _table(rows(found)) if found.items else _say(found)
