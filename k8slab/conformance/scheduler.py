"""The `schedule` and `preempt` suites."""

from __future__ import annotations

from dataclasses import replace

from k8slab.conformance.case import Case, Json
from k8slab.core.scheduler import cycle
from k8slab.core.scheduler.decision import Decision
from k8slab.core.scheduler.profile import configured, default_profile
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.node import Node
from k8slab.objects.scheduler_config import ProfileConfig
from k8slab.objects.store import ObjectStore


def decide(case: Case) -> Decision:
    *bound, pending = case.stored_pods(off=["RuntimeClass", "DefaultTolerationSeconds"])
    nodes = [replace(o, allocatable=o.allocatable or o.capacity) for o in case.objects if isinstance(o, Node)]
    configs = [o for o in case.objects if isinstance(o, ProfileConfig) and o.name == pending.scheduler_name]
    profile = configured(configs[0], case.release) if configs else default_profile(case.release)
    return cycle.schedule(pending, Snapshot(nodes, bound, ObjectStore(case.objects), case.release), profile)


def schedule(case: Case) -> Json:
    decision = decide(case)
    answer: Json = {"feasible": decision.feasible, "best": decision.best, "node": decision.node}
    if len(decision.feasible) > 1:
        answer |= {"scores": decision.scores, "totals": decision.totals}
    return answer | {"message": decision.message}


def preempt(case: Case) -> Json:
    decision = decide(case)
    preemption = decision.preemption
    return {
        "nominated": preemption and preemption.node,
        "victims": sorted(victim.key for victim in preemption.victims) if preemption else [],
        "message": decision.message,
    }
