"""Keeping a number of pods. Upstream: the ReplicaSet controller."""

from __future__ import annotations

import heapq
import math

from k8slab.cluster.api import Api
from k8slab.cluster.census import PodCounts, PodStanding
from k8slab.cluster.controllers.pod_maker import adopt, make_copies, remove_pod
from k8slab.objects.pod import Pod, active
from k8slab.objects.release import Feature
from k8slab.objects.workload import ReplicaSet, Workload

COST = "controller.kubernetes.io/pod-deletion-cost"

_LONGEST_COST = 11  # characters: a sign, and the ten digits of a 32-bit number
_PHASE_ORDER = {"Pending": 0, "Unknown": 1, "Running": 2}


def reconcile(api: Api, replica_set: Workload) -> None:
    """Count the pods; make what is missing, or delete what is spare. Upstream: manageReplicas."""
    adopt_orphans(api, replica_set)
    count = api.census.of(replica_set).active

    missing = max(replica_set.replicas - count, 0)
    make_copies(api, replica_set, missing)

    spare = count - replica_set.replicas
    if spare > 0:
        for pod in least_needed(api, replica_set, spare):
            remove_pod(api, replica_set, pod)


def adopt_orphans(api: Api, replica_set: Workload) -> None:
    """A pod with no owner and the right labels counts as one's own. Upstream: ClaimPods."""
    for pod in api.orphans(replica_set.namespace):
        if active(pod) and replica_set.selector.matches(pod.labels):
            adopt(api, replica_set, pod)


def least_needed(api: Api, replica_set: Workload, how_many: int) -> list[Pod]:
    """The spare pods, in the order in which they go. Upstream: ActivePodsWithRanks.

    A pod's state decides; then those on a node with many of their kind go first; and then its past decides.
    """
    relatives = _relatives(api, replica_set)
    candidates = []
    for node, standings in _standings_by_node(api, replica_set).items():
        crowding = 0
        for counts in relatives:
            crowding += len(counts.on_node.get(node, ()))
        for state, past, pod in standings[:how_many]:
            candidates.append((state, -crowding, past, pod))
    return [pod for *_, pod in heapq.nsmallest(how_many, candidates)]


def _standing(api: Api, pod: Pod) -> PodStanding:
    """Each test settles the ties of the one before. Older releases know nothing of cost, and compare ages exactly."""
    ranked = api.release.has(Feature.RANKED_SCALE_DOWN)
    state = (
        bool(pod.node_name),  # first those with no node
        _PHASE_ORDER.get(pod.phase, _PHASE_ORDER["Running"]),  # then those that are not running
        pod.ready,  # then those that are not ready
        _deletion_cost(pod) if ranked else 0,  # then the cheapest
    )
    past = (
        _age(api, pod.ready_since, roughly=ranked),  # first the latest to become ready
        -pod.restarts,  # then those that restart most
        _age(api, pod.created, roughly=ranked),  # then the newest
        pod.uid,
        pod.name,
    )
    return PodStanding(state, past, pod)


def _standings_by_node(api: Api, replica_set: Workload) -> dict[str, list[PodStanding]]:
    """A rollout takes one pod after another in one instant, so only the nodes that have changed are sorted again."""
    counts = api.census.of(replica_set)
    if counts.standings_time != api.time:
        counts.standings.clear()
        counts.standings_time = api.time
    for node, pods in counts.on_node.items():
        if node not in counts.standings:
            counts.standings[node] = sorted(_standing(api, pod) for pod in pods.values())
    return counts.standings


def _relatives(api: Api, replica_set: Workload) -> list[PodCounts]:
    """The pods that crowd a node: those of all ReplicaSets with the same owner. In older releases, none do."""
    if replica_set.owner is None or not api.release.has(Feature.RANKED_SCALE_DOWN):
        return []
    siblings = [each for each in api.objects.all(ReplicaSet, replica_set.namespace) if each.owner == replica_set.owner]
    return [api.census.of(sibling) for sibling in siblings]


def _age(api: Api, since: float | None, roughly: bool) -> float:
    """A rough age is only the power of two of its nanoseconds, so that pods of a similar age tie."""
    if since is None or since >= api.time:
        return 0
    seconds = api.time - since
    if roughly:
        return math.floor(math.log2(seconds * 1e9))
    return seconds


def _deletion_cost(pod: Pod) -> int:
    """An annotation that is missing, or is no whole number, counts as 0."""
    text = pod.annotations.get(COST, "0")
    if text.removeprefix("-").isdecimal() and len(text) <= _LONGEST_COST:
        return int(text)
    return 0
