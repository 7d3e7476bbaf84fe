"""One workload, placed afresh under several profiles or releases."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from k8slab.admission.defaults import defaults
from k8slab.admission.policies import Policies
from k8slab.cluster.api import active, belongs_to_node
from k8slab.cluster.placements import Placements
from k8slab.cluster.scheduling import Scheduler, unbound
from k8slab.core.scheduler.cycle import schedule
from k8slab.core.scheduler.profile import Profile, default_profile
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.meta import changed
from k8slab.objects.release import as_release
from k8slab.support.errors import Fault, InputError, warning_once
from k8slab.support.progress_bar import tracked
from k8slab.support.results import Result, counted


@dataclass(frozen=True)
class Outcome:
    placements: Placements
    nodes_used: int  # not counting DaemonSet and static pods
    fill: dict[str, list[float]]  # resource -> the percent requested on each node


@dataclass(frozen=True)
class Comparison(Result):
    outcomes: dict[str, Outcome]

    def __getitem__(self, name: str) -> Outcome:
        return self.outcomes[name]

    def __str__(self) -> str:
        return "\n".join(
            f"{name}: {counted(each.nodes_used, 'node')} of {len(each.placements.nodes)} in use, "
            f"{counted(len(each.placements.pending), 'pod')} Pending, "
            f"the fullest node at {max(each.fill['cpu'], default=0):.0f}% CPU."
            for name, each in self.outcomes.items()
        )


def compare(profiles: Mapping[str, Profile | str], scheduler: Scheduler) -> Comparison:
    if not profiles:
        raise InputError(Fault("there is nothing to compare", 'Write, for example, compare(new="1.34", old="1.16").'))
    chosen = {name: p if isinstance(p, Profile) else default_profile(as_release(p)) for name, p in profiles.items()}
    with warning_once():
        return Comparison({name: _afresh(replace(p, preempts=False), scheduler) for name, p in chosen.items()})


def _afresh(profile: Profile, scheduler: Scheduler) -> Outcome:
    """Pods that belong to a node stay. The others queue by priority, so none could preempt another."""
    api, policies = scheduler.api, Policies(profile.release)
    pods = [
        pod if profile.release is api.release else defaults(pod, policies) for pod in api.pods.values() if active(pod)
    ]
    fixed = {p.key: p for p in pods if p.node_name and belongs_to_node(p)}
    nodes, placed = Snapshot(scheduler.nodes.nodes, fixed.values(), api.objects, profile.release), []
    queue = sorted(
        (unbound(pod) for pod in pods if pod.key not in fixed), key=lambda pod: (-pod.priority, pod.created or 0)
    )
    for pod in tracked(queue, "Placing pods"):
        decision = schedule(pod, nodes, profile, api.seed)
        nodes.next_start = (nodes.next_start + decision.searched) % max(len(nodes), 1)
        placed.append(changed(pod, node_name=decision.node or "", message=decision.message))
        if decision.node:
            nodes.add(placed[-1], nodes.position[decision.node])
    fill = {r: (100 * nodes.requested[r] / nodes.allocatable[r].clip(1)).tolist() for r in ("cpu", "memory")}
    used = len({pod.node_name for pod in placed} - {""})
    return Outcome(Placements(tuple(nodes.nodes), (*fixed.values(), *placed)), used, fill)
