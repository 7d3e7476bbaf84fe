"""What becomes of the pods when a node or a zone is drained or lost."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from k8slab.cluster.api import active, belongs_to_node
from k8slab.cluster.controllers.nodes import condition_taints, patience
from k8slab.cluster.scheduling import Scheduler, unbound
from k8slab.core.scheduler.budgets import covers, disruptions_allowed
from k8slab.core.scheduler.cycle import schedule
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.meta import changed
from k8slab.objects.node import OLD_ZONE, ZONE, Node
from k8slab.objects.pod import Pod
from k8slab.objects.policy import PodDisruptionBudget
from k8slab.support.errors import look_up
from k8slab.support.progress_bar import tracked
from k8slab.support.results import Result, counted


@dataclass(frozen=True)
class Fate:
    pod: Pod
    outcome: str  # moved, Pending, blocked, lost, stuck or stays
    detail: str
    node: str | None = None  # where its replacement goes


@dataclass(frozen=True)
class Drain(Result):
    place: str
    lost: bool
    fates: tuple[Fate, ...]

    @property
    def counts(self) -> dict[str, int]:
        return dict(Counter(fate.outcome for fate in self.fates))

    @property
    def summary(self) -> str:
        tally = ", ".join(f"{count} {outcome}" for outcome, count in self.counts.items()) or "nothing to move"
        return (
            f"If {self.place} is {'lost' if self.lost else 'drained'}, of {counted(len(self.fates), 'pod')}: {tally}."
        )

    def __str__(self) -> str:
        return "\n".join([self.summary, *(f"  {f.pod.title}: {f.outcome}. {f.detail}" for f in self.fates)])


def zone_of(node: Node) -> str:
    return node.labels.get(ZONE) or node.labels.get(OLD_ZONE, "")


def drain(place: str, lost: bool, scheduler: Scheduler) -> Drain:
    api, everything = scheduler.api, scheduler.nodes.nodes
    zones: dict[str, list[Node]] = {}
    for node in everything:
        if zone := zone_of(node):
            zones.setdefault(zone, []).append(node)
    hit = {
        node.name: _out_of_use(node, lost)
        for node in look_up("node or zone", place, zones | {n.name: [n] for n in everything})
    }
    nodes = Snapshot([hit.get(node.name, node) for node in everything], api.pods.values(), api.objects, api.release)
    pods = [pod for name in hit for pod in api.on_node(name) if active(pod)]
    mover = _Mover(nodes, scheduler, lost)
    pods.sort(key=lambda pod: (-pod.priority, pod.key))
    return Drain(
        place, lost, tuple(fate for pod in tracked(pods, "Moving pods") for fate in mover.move(pod, hit[pod.node_name]))
    )


def _out_of_use(node: Node, lost: bool) -> Node:
    node = replace(node, conditions={"Ready": "Unknown"}) if lost else replace(node, unschedulable=True)
    return replace(node, taints=(*node.taints, *condition_taints(node, may_evict=True)))


class _Mover:
    def __init__(self, nodes: Snapshot, scheduler: Scheduler, lost: bool) -> None:
        self.nodes, self.scheduler, self.lost = nodes, scheduler, lost
        self.spare: dict[str, int] = {}

    def move(self, pod: Pod, node: Node) -> Iterator[Fate]:
        budgets = [] if self.lost else self._budgets(pod)
        if belongs_to_node(pod):
            yield Fate(pod, "stays", "It belongs to this node.")
        elif self.lost and patience(pod, node) is None:
            yield Fate(pod, "stuck", "It tolerates a lost node for ever, so it is never replaced.")
        elif self.lost and pod.owner and pod.owner.kind == "StatefulSet":
            yield Fate(pod, "stuck", "A StatefulSet's pod stays Terminating until the node is back or deleted.")
        elif len(budgets) > 1:
            yield Fate(pod, "blocked", "More than one budget covers it, and the eviction API refuses such a pod.")
        elif budgets and self.spare[budgets[0].key] <= 0:
            yield Fate(pod, "blocked", f"The budget {budgets[0].title} allows no more disruptions.")
        else:
            fates = list(self._replace(pod))
            for budget in budgets:  # a budget recovers when the replacement is ready
                self.spare[budget.key] -= fates[0].outcome != "moved"
            yield from fates

    def _budgets(self, pod: Pod) -> list[PodDisruptionBudget]:
        api = self.scheduler.api
        found = [budget for budget in api.objects.all(PodDisruptionBudget, pod.namespace) if covers(budget, pod)]
        for budget in found:
            if budget.key not in self.spare:
                self.spare[budget.key] = disruptions_allowed(budget, api.in_namespace(pod.namespace), api.objects)
        return found

    def _replace(self, pod: Pod, why: str = "") -> Iterator[Fate]:
        nodes, fresh = self.nodes, unbound(pod)
        if pod.key in (here := nodes.pods[nodes.position[pod.node_name]]):
            nodes.remove(here[pod.key], nodes.position[pod.node_name])
        if pod.owner is None:
            yield Fate(pod, "lost", f"{why}No controller owns it, so nothing replaces it.")
            return
        decision = schedule(fresh, nodes, self.scheduler.profile_for(pod), self.scheduler.api.seed)
        target = decision.node or (decision.preemption and decision.preemption.node)
        if not target:
            yield Fate(pod, "Pending", why + decision.message)
            return
        victims = decision.preemption.victims if decision.preemption else ()
        for victim in victims:
            nodes.remove(victim, nodes.position[target])
        nodes.add(changed(fresh, node_name=target), nodes.position[target])
        yield Fate(pod, "moved", f"{why}Its replacement goes to {target}.", target)
        for victim in victims:
            yield from self._replace(victim, f"{pod.title} preempts it. ")
