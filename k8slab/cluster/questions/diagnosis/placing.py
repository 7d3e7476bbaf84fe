"""The changes that might place a Pending pod. The scheduler screens each, and a trial confirms it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from k8slab.cluster.api import belongs_to_node
from k8slab.cluster.components import Components
from k8slab.cluster.controllers.daemon_survey import target
from k8slab.cluster.controllers.workloads import owner_of
from k8slab.cluster.questions.diagnosis.findings import Suggestion, first_few
from k8slab.cluster.questions.diagnosis.trying import (
    has_started,
    made_from,
    outcome_of,
    store_all,
    suggestion_if_it_starts,
    trying,
)
from k8slab.cluster.questions.edits import Edit, edits_for
from k8slab.cluster.scheduling import Scheduler, unbound
from k8slab.core.scheduler.decision import Decision
from k8slab.core.scheduler.plugins.pod_topology_spread import HARD
from k8slab.objects.meta import changed
from k8slab.objects.node import HOSTNAME, Node
from k8slab.objects.placement import Affinity
from k8slab.objects.pod import Pod, active, without_status
from k8slab.support.results import listed

_MOST_POD_CHANGES = 3  # that are offered
_MOST_PLANS = 6  # that pass the screening, and are tried
_MOST_PRIORITIES = 8  # that are screened
_HIGHEST_USER_PRIORITY = 1_000_000_000
_NUMBERS_OF_NEW_NODES = (1, 2, 4, 8, 16)
_DOMAINS = ("a", "b", "c")


def ask_without_preemption(scheduler: Scheduler, pod: Pod) -> Decision:
    profile = replace(scheduler.profile_for(pod), preempts=False)
    return scheduler.ask(pod, profile)


# Changes to the pod


def pod_changes(components: Components, pod: Pod) -> list[Suggestion]:
    """One that only adds to a plan that has worked is not worth offering."""
    suggestions: list[Suggestion] = []
    worked: list[set[tuple[object, ...]]] = []  # the targets of each plan that has
    for plan, edited in islice(screened_plans(components.scheduler, pod, worked), _MOST_PLANS):
        for suggestion in suggestion_if_it_starts(components, pod, listed(edit.text for edit in plan), edited):
            suggestions.append(suggestion)
            worked.append({edit.target for edit in plan})
        if len(suggestions) == _MOST_POD_CHANGES:
            break
    return suggestions


def screened_plans(
    scheduler: Scheduler, pod: Pod, worked: list[set[tuple[object, ...]]]
) -> Iterator[tuple[list[Edit], Pod]]:
    """Each plan after which the scheduler has a node for the pod, with the pod that it makes."""
    for plan in _plans(pod, scheduler):
        targets = {edit.target for edit in plan}
        if any(earlier <= targets for earlier in worked):
            continue
        edited = unbound(pod)
        for edit in plan:
            edited = edit.make(edited)
        if ask_without_preemption(scheduler, edited).node is not None:
            yield plan, edited


def _plans(pod: Pod, scheduler: Scheduler) -> list[list[Edit]]:
    """For each node, the edits that its refusals call for. The fewest and mildest come first."""
    ungated = changed(unbound(pod), gates=())  # or no filter would be asked
    refusals = ask_without_preemption(scheduler, ungated).filtering.refusals
    plans: dict[tuple[str, ...], list[Edit]] = {}  # by their words, since many nodes call for the same
    for index in range(len(scheduler.nodes)):
        plan = edits_for(pod, scheduler.nodes, index, refusals)
        if plan:
            plans.setdefault(tuple(edit.text for edit in plan), plan)

    def effort(plan: list[Edit]) -> tuple[int, float]:
        return len(plan), sum(edit.size for edit in plan)

    return sorted(plans.values(), key=effort)


# A higher priority


def higher_priority(components: Components, pod: Pod) -> Iterator[Suggestion]:
    """The lowest priority in use that the pod would have to pass, for preemption to make room."""
    scheduler = components.scheduler
    in_use = [level for level, count in scheduler.nodes.priorities.items() if count > 0]
    to_pass = sorted(level for level in in_use if pod.priority <= level < _HIGHEST_USER_PRIORITY)
    for level in to_pass[:_MOST_PRIORITIES]:
        name = f"above-{level}"
        promoted = changed(unbound(pod), priority_class=name, stated_priority=level + 1, preemption_policy="")
        preemption = scheduler.ask(promoted).preemption
        if preemption is None or not preemption.victims:
            continue
        if pod.owner is not None and any(victim.owner == pod.owner for victim in preemption.victims):
            continue  # its siblings would get the same priority, and one in place of another gains nothing
        manifest = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": name}}
        added = (made_from(components.api, manifest | {"value": level + 1}),)
        with trying(components) as trial:
            placed = outcome_of(trial, pod, promoted, added)
        if placed is not None and has_started(placed):
            victims = [victim.title for victim in trial.scheduler.victims.get(pod.key, [])]
            change = f"give it a priority above {level}, which preempts {first_few(victims, 'other pod')}"
            yield Suggestion(change, placed.node_name, promoted, added)
            return


# Changes to the nodes


def missing_topology_keys(components: Components, pod: Pod) -> list[str]:
    """The labels over which the pod must be spread, and which no node has."""
    nodes = components.api.objects.all(Node)
    keys = dict.fromkeys(each.topology_key for each in pod.spread if each.when_unsatisfiable == HARD)
    return [key for key in keys if nodes and all(key not in node.labels for node in nodes)]


def labelled_nodes(components: Components, pod: Pod) -> Iterator[Suggestion]:
    """Only the operator knows where each node is, so the trial deals them out over three domains."""
    keys = missing_topology_keys(components, pod)
    if not keys:
        return
    labelled = []
    for node, domain in zip(components.api.objects.all(Node), cycle(_DOMAINS)):
        labels = {key: node.name if key == HOSTNAME else domain for key in keys}
        labelled.append(changed(node, labels={**node.labels, **labels}))
    yield from suggestion_if_it_starts(components, pod, f"label the nodes with {listed(keys)}", pod, tuple(labelled))


def more_nodes(components: Components, pod: Pod) -> Iterator[Suggestion]:
    """Copies of the biggest node that only its pods rule out. One is not enough if other pods get there first."""
    model = _biggest_hopeful_node(components.scheduler, pod)
    if model is None:
        return
    for count in _NUMBERS_OF_NEW_NODES:
        added = tuple(_copy_of_node(model, name) for name in _unused_names(components, count))
        names = {node.name for node in added}
        with trying(components) as trial:
            _join(trial, model, added)
            placed = outcome_of(trial, pod, pod)
        daemons_wait = any(target(waiting) in names for waiting in trial.api.on_node(""))
        if placed is not None and has_started(placed) and not daemons_wait:
            change = f"add a node like {model.name}" if count == 1 else f"add {count} nodes like {model.name}"
            yield Suggestion(change, placed.node_name, pod, added)
            return
        was_overtaken = all(any(map(_is_ordinary, trial.api.on_node(name))) for name in names)
        if daemons_wait or not was_overtaken:
            return


def _biggest_hopeful_node(scheduler: Scheduler, pod: Pod) -> Node | None:
    nodes = scheduler.nodes
    hopeless = ask_without_preemption(scheduler, unbound(pod)).filtering.hopeless()
    hopeful: list[int] = np.flatnonzero(~hopeless).tolist()
    if pod.gates or not hopeful or not _is_ordinary(pod):
        return None

    def size(index: int) -> tuple[int, int]:
        return nodes.allocatable["cpu"][index], nodes.allocatable["memory"][index]

    return nodes.nodes[max(hopeful, key=size)]


def _is_ordinary(pod: Pod) -> bool:
    return not belongs_to_node(pod)


def _unused_names(components: Components, count: int) -> list[str]:
    taken = components.kubelets.by_name
    names = ["new-node", *(f"new-node-{number}" for number in range(2, len(taken) + count + 1))]
    return [name for name in names if name not in taken][:count]


def _copy_of_node(model: Node, name: str) -> Node:
    """It has no images yet."""
    return changed(model, name=name, uid="", labels={**model.labels, HOSTNAME: name}, images={})


def _join(trial: Components, model: Node, new_nodes: tuple[Node, ...]) -> None:
    """Where the input lacks a DaemonSet, its pod on the model shows what it would put on each new node."""
    api = trial.api
    store_all(trial, new_nodes)
    for daemon in api.on_node(model.name):
        if active(daemon) and belongs_to_node(daemon) and not daemon.static and owner_of(api, daemon) is None:
            for node in new_nodes:
                copy = changed(without_status(daemon), name=f"{daemon.name}-{node.name}", uid="", dumped=False)
                api.create_pod(changed(copy, node_name=node.name, affinity=Affinity()))
