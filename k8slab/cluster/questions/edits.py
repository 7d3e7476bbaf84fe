"""The change to a pod that answers each kind of refusal."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from k8slab.admission.defaults import each_container
from k8slab.core.scheduler.plugin import Refusal
from k8slab.core.scheduler.plugins.node_unschedulable import CORDON
from k8slab.core.scheduler.registry import FILTERS
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.meta import changed
from k8slab.objects.node import Taint
from k8slab.objects.placement import Toleration
from k8slab.objects.pod import Container, Pod
from k8slab.objects.quantity import Mi, Quantities, Quantity, about, amount, amounts, spell


@dataclass(frozen=True)
class Edit:
    kind: str
    text: str
    make: Callable[[Pod], Pod]
    size: float = 1.0  # a cut in a request counts as its fraction


def edits_for(pod: Pod, nodes: Snapshot, index: int, refusals: Mapping[str, list[Refusal]]) -> list[Edit]:
    """What it would take to fit one node. Empty if some refusal has no answer."""
    edits = [Edit("gates", "remove its scheduling gates", lambda p: replace(p, gates=()))] * bool(pod.gates)
    for name, found in refusals.items():
        today = name if name in _EDITORS or name not in FILTERS else FILTERS[name].counterpart
        for reason in dict.fromkeys(refusal.reason for refusal in found if refusal.nodes[index]):
            if reason != nodes.release.wording["any affinity"]:
                if today not in _EDITORS or not (more := list(_EDITORS[today](pod, nodes, index, reason))):
                    return []
                edits += more
    return list({edit.text: edit for edit in edits}.values())


def _smaller(pod: Pod, nodes: Snapshot, index: int, reason: str) -> Iterator[Edit]:
    resource = reason.removeprefix("Insufficient ")
    free = int(nodes.allocatable[resource][index] - nodes.requested[resource][index]) if resource != reason else 0
    free -= free % Mi if resource in ("memory", "ephemeral-storage") else 0
    asked, overhead = nodes.demand(pod).asked.get(resource, 0), amounts(pod.overhead).get(resource, 0)
    if not overhead < free < asked:
        return

    def cut(values: Quantities) -> Quantities:
        if resource not in values:
            return values
        number = amount(resource, values[resource]) * (free - overhead) // (asked - overhead)
        return {**values, resource: Quantity.parse(spell(resource, number))}

    def shrink(container: Container) -> Container:
        limits = cut(container.limits) if "/" in resource else container.limits  # those two must stay equal
        return replace(container, requests=cut(container.requests), limits=limits)

    def make(p: Pod) -> Pod:
        own = p.resources and replace(p.resources, requests=cut(p.resources.requests))
        return replace(each_container(p, shrink), resources=own)

    text = f"lower its {resource} request from {about(resource, asked)} to {about(resource, free)}"
    yield Edit(resource, text, make, 1 - free / asked)


def _tolerate(taint: Taint, pod: Pod) -> Pod:
    return changed(pod, tolerations=(*pod.tolerations, Toleration(taint.key, "Equal", taint.value, taint.effect)))


def _tolerations(pod: Pod, nodes: Snapshot, index: int, reason: str) -> Iterator[Edit]:
    taints = [t for t in nodes.nodes[index].taints if t.effect != "PreferNoSchedule" and not pod.tolerates(t)]
    if not any(taint.key.endswith(("/unreachable", "/not-ready")) for taint in taints):  # nothing would run there
        for taint in [CORDON] if "unschedulable" in reason else taints:
            yield Edit(str(taint), f"tolerate {taint}", partial(_tolerate, taint))


def _unselect(key: str, pod: Pod) -> Pod:
    return changed(pod, node_selector={k: v for k, v in pod.node_selector.items() if k != key})


def _wider_choice(pod: Pod, nodes: Snapshot, index: int, reason: str) -> Iterator[Edit]:
    if pod.owner and pod.owner.kind == "DaemonSet":  # it is of use only on its own node
        return
    node, terms = nodes.nodes[index], pod.affinity.node_required
    for key, value in pod.node_selector.items():
        if node.labels.get(key) != value:
            yield Edit(key, f"drop {key}={value} from its nodeSelector", partial(_unselect, key))
    if terms and not any(term.matches(node) for term in terms):
        text = "drop its required node affinity"
        yield Edit(text, text, lambda p: replace(p, affinity=replace(p.affinity, node_required=None)))


def _no_host_ports(pod: Pod, nodes: Snapshot, index: int, reason: str) -> Iterator[Edit]:
    def unexposed(container: Container) -> Container:
        return replace(container, ports=tuple(replace(port, host_port=0) for port in container.ports))

    text = "stop using the host's network" if pod.host_network else "drop its hostPort"
    yield Edit(text, text, lambda p: replace(each_container(p, unexposed), host_network=False))


def _softer_affinity(pod: Pod, nodes: Snapshot, index: int, reason: str) -> Iterator[Edit]:
    kind, words = ("anti", "anti-affinity") if "anti-affinity" in reason else ("pod", "pod affinity")

    def make(p: Pod) -> Pod:
        softened = tuple(replace(term, weight=100) for term in getattr(p.affinity, f"{kind}_required"))
        fields = {f"{kind}_required": (), f"{kind}_preferred": getattr(p.affinity, f"{kind}_preferred") + softened}
        return replace(p, affinity=replace(p.affinity, **fields))

    if "existing" not in reason:
        yield Edit(words, f"make its required {words} a preferred one", make)


def _softer_spread(pod: Pod, nodes: Snapshot, index: int, reason: str) -> Iterator[Edit]:
    soft = tuple(replace(c, when_unsatisfiable="ScheduleAnyway", min_domains=None) for c in pod.spread)
    yield Edit("spread", "set whenUnsatisfiable to ScheduleAnyway", lambda p: replace(p, spread=soft))


_EDITORS: dict[str, Callable[[Pod, Snapshot, int, str], Iterator[Edit]]] = {
    "NodeResourcesFit": _smaller,
    "TaintToleration": _tolerations,
    "NodeUnschedulable": _tolerations,
    "NodeAffinity": _wider_choice,
    "NodeAffinity (names)": _wider_choice,
    "NodePorts": _no_host_ports,
    "InterPodAffinity": _softer_affinity,
    "PodTopologySpread": _softer_spread,
}
