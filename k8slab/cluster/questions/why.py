"""Why a pod is Pending, and what would place it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from k8slab.cluster.questions.edits import edits_for
from k8slab.cluster.scheduling import Scheduler, unbound
from k8slab.core.scheduler.cycle import schedule
from k8slab.core.scheduler.decision import Decision
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.meta import changed
from k8slab.objects.node import HOSTNAME
from k8slab.objects.pod import Pod
from k8slab.support.results import Result, counted, listed

_MOST = 3  # changes to the pod that are offered


@dataclass(frozen=True)
class Suggestion:
    change: str
    node: str  # where the model then put the pod
    pod: Pod  # with the change made

    def __str__(self) -> str:
        return f"{self.change[0].upper()}{self.change[1:]}. It then goes to {self.node}."


@dataclass(frozen=True)
class Why(Result):
    """`suggestions` are smallest first. Each has been tried on the model."""

    pod: Pod
    decision: Decision
    suggestions: tuple[Suggestion, ...] = ()

    def __str__(self) -> str:
        if self.pod.node_name:
            return f"{self.pod.title} is not waiting for a node: it is on {self.pod.node_name}."
        if self.decision.node:
            other = f"the default scheduler would put it on {self.decision.node}"
            return f"{self.pod.title} is Pending ({self.pod.message}), though {other}."
        by_reason: dict[str, list[str]] = {}
        for node, reasons in self.decision.reasons.items():
            by_reason.setdefault("; ".join(reasons), []).append(node)
        lines = [f"{self.pod.title} is Pending: {self.decision.message}"]
        for reason, nodes in by_reason.items():
            names = _some(nodes, "other node")
            lines += [f"  {names}: {reason}"] * bool(reason)
        if self.pod.nominated_node:
            lines.append(f"It is nominated to {self.pod.nominated_node}, and waits for its victims to exit.")
        lines.append(
            "Any one of these would place it:" if self.suggestions else "No small change was found that places it."
        )
        return "\n".join([*lines, *(f"  {suggestion}" for suggestion in self.suggestions)])


def _some(names: list[str], rest: str) -> str:
    return listed(names if len(names) <= 4 else [*names[:3], counted(len(names) - 3, rest)])


def why(pod: Pod, scheduler: Scheduler) -> Why:
    decision = scheduler.ask(changed(pod, node_name=""))
    if pod.node_name or decision.node:
        return Why(pod, decision)
    found = [*_pod_changes(pod, scheduler), *_higher_priority(pod, scheduler), *_one_more_node(pod, scheduler)]
    return Why(pod, decision, tuple(found))


def _pod_changes(pod: Pod, scheduler: Scheduler) -> Iterator[Suggestion]:
    """For each node, the edits that its refusals call for. The fewest and mildest are tried first."""
    profile, nodes = replace(scheduler.profile_for(pod), preempts=False), scheduler.nodes
    ungated = replace(unbound(pod), gates=())
    refusals = scheduler.ask(ungated, profile).filtering.refusals
    plans = [edits_for(pod, nodes, index, refusals) for index in range(len(nodes))]
    tried: list[set[str]] = []
    for plan in sorted(filter(None, plans), key=lambda plan: (len(plan), sum(edit.size for edit in plan))):
        kinds = {edit.kind for edit in plan}
        if len(tried) < _MOST and not any(earlier <= kinds for earlier in tried):
            changed = unbound(pod)
            for edit in plan:
                changed = edit.make(changed)
            if node := scheduler.ask(changed, profile).node:
                tried.append(kinds)
                yield Suggestion(listed(edit.text for edit in plan), node, changed)


def _higher_priority(pod: Pod, scheduler: Scheduler) -> Iterator[Suggestion]:
    levels = sorted(
        level for level, count in scheduler.nodes.priorities.items() if count and pod.priority <= level < 10**9
    )
    for level in levels[:8]:
        changed = replace(unbound(pod), stated_priority=level + 1, preemption_policy="")
        decision = scheduler.ask(changed)
        if decision.preemption and decision.preemption.node:
            yield Suggestion(
                f"give it a priority above {level}, which preempts {_some(decision.victims, 'other pod')}",
                decision.preemption.node,
                changed,
            )
            return


def _one_more_node(pod: Pod, scheduler: Scheduler) -> Iterator[Suggestion]:
    """A twin of a node that only its pods rule out. It gets that node's DaemonSet pods too."""
    nodes, profile = scheduler.nodes, replace(scheduler.profile_for(pod), preempts=False)
    hopeful = np.flatnonzero(~scheduler.ask(unbound(pod), profile).filtering.hopeless()).tolist()
    if hopeful and not pod.gates:
        index = max(hopeful, key=lambda i: (nodes.allocatable["cpu"][i], nodes.allocatable["memory"][i]))
        model, name = nodes.nodes[index], "the new node"
        twin = replace(model, name=name, labels={**model.labels, HOSTNAME: name}, images={})
        daemons = [p for p in nodes.pods[index].values() if p.owner and p.owner.kind == "DaemonSet"]
        pods = [*scheduler.api.pods.values(), *(replace(p, name=f"{p.name}+", node_name=name) for p in daemons)]
        if node := schedule(
            unbound(pod), Snapshot([*nodes.nodes, twin], pods, nodes.others, nodes.release), profile
        ).node:
            yield Suggestion(f"add a node like {model.name}", node, pod)
