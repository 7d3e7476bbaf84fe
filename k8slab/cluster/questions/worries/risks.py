"""What has not gone wrong yet: a crossed threshold, a budget that allows nothing, a lone control plane, and slips."""

from __future__ import annotations

from collections.abc import Iterator

from k8slab.cluster.api import Api, belongs_to_node
from k8slab.cluster.components import Components
from k8slab.cluster.controllers.brake import is_down
from k8slab.cluster.evicting import EvictionRound
from k8slab.cluster.node_view import NodeView
from k8slab.cluster.questions.diagnosis.findings import capitalised, first_few
from k8slab.cluster.questions.drain.budget_sums import BudgetSum, BudgetSums
from k8slab.cluster.questions.drain.casualties import control_plane_nodes, control_plane_outage
from k8slab.cluster.questions.slips import Slip, slips
from k8slab.cluster.questions.worries.result import Risk, Worry, command
from k8slab.core.eviction.signals import readings
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod, active
from k8slab.objects.policy import PodDisruptionBudget
from k8slab.support.results import listed


def crossed_thresholds(components: Components) -> Iterator[Worry]:
    for kubelet in components.kubelets.by_name.values():
        if not kubelet.alive or not any(reading.crossed for reading in readings(kubelet.usage())):
            continue
        eviction = NodeView(kubelet).eviction(signal=None)
        yield Worry(
            subject=kubelet.node,
            trouble=Risk.THRESHOLD,
            title=f"Node {kubelet.name} has crossed its eviction threshold for {eviction.signal}",
            predicted=(eviction.verdict, *(f"{reading}." for reading in eviction.also_crossed)),
            explanation=tuple(str(fact) for fact in eviction.recorded if fact.differs),
            to_try=(
                f"{command('k8slab', 'evict', '--node', kubelet.name, 'FILE')} shows who goes, and in which order.",
            ),
        )


# Budgets


def closed_budgets(api: Api) -> Iterator[Worry]:
    """Only the pods that a drain would have to evict count."""
    namespaces = dict.fromkeys(budget.namespace for budget in api.objects.all(PodDisruptionBudget))
    pods = [pod for namespace in namespaces for pod in api.in_namespace(namespace)]
    evictable = [pod for pod in pods if pod.node_name and active(pod) and not belongs_to_node(pod)]
    sums = BudgetSums(api)
    sums.before_evicting(evictable)
    for arithmetic in sums.by_key.values():
        count = arithmetic.before
        if count.allowed == 0 and count.must_stay >= count.expected:
            yield _closed(arithmetic)
    yield from _overlapping(api, evictable)


def _closed(arithmetic: BudgetSum) -> Worry:
    budget = arithmetic.budget
    if arithmetic.before.expected == 0:
        remedy = "Give it a whole number as minAvailable, below the number of its pods; or delete it."
    elif budget.max_unavailable is not None:
        remedy = "Raise its maxUnavailable to 1."
    else:
        remedy = "Run more replicas than must stay, or write maxUnavailable: 1 in place of its minAvailable."
    return Worry(
        subject=budget,
        trouble=Risk.BUDGET,
        title=f"PodDisruptionBudget {budget.title} can never allow an eviction",
        predicted=(str(arithmetic),),
        explanation=("Even with all its pods healthy none may go, so the drain of their nodes does not finish.",),
        to_try=(remedy,),
    )


def _overlapping(api: Api, pods: list[Pod]) -> Iterator[Worry]:
    evictions = EvictionRound(api)
    seen = set()
    for pod in pods:
        refusal = evictions.refusal_of(pod)
        if refusal is None or not refusal.is_final:
            continue
        titles = listed(budget.title for budget in refusal.budgets)
        if titles not in seen:
            seen.add(titles)
            yield Worry(
                subject=refusal.budgets[0],
                trouble=Risk.BUDGET,
                title=f"The budgets {titles} overlap, and so can never allow an eviction",
                predicted=(f"The eviction of {pod.title} is refused. {refusal.message}",),
                to_try=("Narrow their selectors, so that each pod has one budget.",),
            )


# The control plane


def fragile_control_plane(api: Api) -> Iterator[Worry]:
    members = control_plane_nodes(api)
    working = [node for node in api.objects.all(Node) if node.name in members and not is_down(node)]
    outages = {node.name: control_plane_outage(api, [node.name]) for node in working}
    vital = [node for node in working if outages[node.name]]
    if not vital:
        return
    name = vital[0].name
    title = f"Node {name} is the only control-plane node"
    if len(members) > 1:
        title = (
            f"The control plane would not survive the loss of one node: {first_few([n.name for n in vital], 'other')}"
        )
    yield Worry(
        subject=vital[0],
        trouble=Risk.CONTROL_PLANE,
        title=title,
        predicted=(f"If {name} is lost, the control plane stops: {outages[name]}.",),
        to_try=(
            "Unless the cluster is only for trials, run three working control-plane nodes, and keep backups of etcd.",
            f"{command('k8slab', 'drain', '--lost', name, 'FILE')} shows what else goes with it.",
        ),
    )


# Slips


def likely_slips(components: Components) -> Iterator[Worry]:
    alike: dict[tuple[str, str], list[Slip]] = {}
    for slip in slips(components.scheduler).items:
        alike.setdefault((slip.where, slip.kind), []).append(slip)
    for (where, kind), group in alike.items():
        yield Worry(
            subject=group[0].subject,
            trouble=Risk.SLIP,
            title=f"{where} has a likely slip: {kind}",
            predicted=tuple(capitalised(slip.text) for slip in group),
            to_try=(group[0].remedy,),
        )
