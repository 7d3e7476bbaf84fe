"""The `schedule` and `preempt` suites."""

from __future__ import annotations

from dataclasses import replace

from k8slab.conformance.case import Case, Json
from k8slab.core.scheduler import cycle
from k8slab.core.scheduler.decision import Decision
from k8slab.core.scheduler.profile import Profile, configured, default_profile
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.node import Node
from k8slab.objects.scheduler_config import ProfileConfig
from k8slab.objects.store import ObjectStore


def decide(case: Case) -> Decision:
    """One attempt to place the case's last pod. The others are on their nodes."""
    *bound, pending = case.stored_pods(off=["RuntimeClass", "DefaultTolerationSeconds"])
    nodes = [_as_stored(node) for node in case.objects if isinstance(node, Node)]
    snapshot = Snapshot(nodes, bound, ObjectStore(case.objects), case.release)
    return cycle.schedule(pending, snapshot, _profile(case, pending.scheduler_name))


def _as_stored(node: Node) -> Node:
    """The API server takes a node's capacity for its allocatable, if it states none."""
    if node.allocatable:
        return node
    return replace(node, allocatable=node.capacity)


def _profile(case: Case, name: str) -> Profile:
    for config in case.objects:
        if isinstance(config, ProfileConfig) and config.name == name:
            return configured(config, case.release)
    return default_profile(case.release)


def schedule(case: Case) -> Json:
    decision = decide(case)
    answer: Json = {"feasible": decision.feasible, "best": decision.best, "node": decision.node}
    if len(decision.feasible) > 1:  # a lone node is not scored
        answer["scores"] = decision.scores
        answer["totals"] = decision.totals
    answer["message"] = decision.message
    return answer


def preempt(case: Case) -> Json:
    decision = decide(case)
    preemption = decision.preemption
    if preemption is None:
        return {"nominated": None, "victims": [], "message": decision.message}
    victims = sorted(victim.key for victim in preemption.victims)
    return {"nominated": preemption.node, "victims": victims, "message": decision.message}
