"""Moving pods from old ReplicaSets to a new one. Upstream: the Deployment controller."""

from __future__ import annotations

import math

from k8slab.cluster.api import Api
from k8slab.cluster.controllers import deployment_sets as sets
from k8slab.cluster.controllers.deployment_progress import headcount, is_complete, note_progress
from k8slab.cluster.controllers.deployment_sets import new_replica_set, ready, replica_sets, resize
from k8slab.cluster.controllers.revisions import HASH
from k8slab.objects.workload import Deployment, ReplicaSet, share_of

__all__ = ["HASH", "margins", "new_replica_set", "ready", "reconcile", "replica_sets", "roll"]


def margins(deployment: Deployment) -> tuple[int, int]:
    """How many pods may be extra, rounded up; and how many missing, rounded down. Upstream: ResolveFenceposts."""
    replicas = deployment.replicas
    surge = share_of(replicas, deployment.max_surge, round_up=True)
    unavailable = share_of(replicas, deployment.max_unavailable, round_up=False)
    if surge == 0 and unavailable == 0:
        unavailable = 1  # or the rollout could never take its first step
    return surge, min(unavailable, replicas)


def roll(deployment: Deployment, new: int, new_ready: int, old: int) -> tuple[int, int]:
    """One step: the new ReplicaSet's size, and how many old pods may go. Upstream: rolloutRolling."""
    surge, unavailable = margins(deployment)

    most_pods = deployment.replicas + surge
    room = max(most_pods - new - old, 0)
    new_size = min(new + room, deployment.replicas)

    # A new pod stands in for an old one only once it is ready.
    fewest_available = deployment.replicas - unavailable
    spare = max(old + new_ready - fewest_available, 0)
    return new_size, min(spare, old)


def reconcile(api: Api, deployment: Deployment) -> None:
    """Take the next step towards one ReplicaSet with the present template. Upstream: syncDeployment."""
    new, old = replica_sets(api, deployment)
    if new is None:
        sets.adopt_replica_sets(api, deployment)
        new, old = replica_sets(api, deployment)
    if new is not None:
        new = sets.numbered(api, deployment, new, old)
    note_progress(api, deployment, new, old)

    owned = old if new is None else [*old, new]
    if deployment.paused or any(sets.is_sized_for_another(deployment, replica_set) for replica_set in owned):
        _scale_only(api, deployment, new, owned)
    elif deployment.strategy == "Recreate":
        _recreate(api, deployment, new, old)
    else:
        _rolling_update(api, deployment, new or _add_replica_set(api, deployment, old), old)

    has_too_many = len(old) > deployment.history_limit
    if has_too_many and (deployment.paused or is_complete(deployment, headcount(api, new, old))):
        sets.prune(api, deployment, old)


def _add_replica_set(api: Api, deployment: Deployment, old: list[ReplicaSet]) -> ReplicaSet:
    return sets.numbered(api, deployment, new_replica_set(api, deployment), old)


def _recreate(api: Api, deployment: Deployment, new: ReplicaSet | None, old: list[ReplicaSet]) -> None:
    """No new pod starts until every old one has gone. Upstream: rolloutRecreate."""
    for replica_set in old:
        resize(api, deployment, replica_set, 0)
    if all(pod.finished for replica_set in old for pod in api.owned_by(replica_set)):
        resize(api, deployment, new or _add_replica_set(api, deployment, old), deployment.replicas)


def _rolling_update(api: Api, deployment: Deployment, new: ReplicaSet, old: list[ReplicaSet]) -> None:
    """Resize the new ReplicaSet, which wakes this controller again. Only if there is no need, shrink the old."""
    old_replicas = sum(replica_set.replicas for replica_set in old)
    new_size, spare = roll(deployment, new.replicas, ready(api, new), old_replicas)
    if new_size != new.replicas:
        resize(api, deployment, new, new_size)
    else:
        _shrink(api, deployment, old, spare)


def _shrink(api: Api, deployment: Deployment, old: list[ReplicaSet], spare: int) -> None:
    """Take `spare` pods from the old ReplicaSets, oldest first. Upstream: reconcileOldReplicaSets."""
    sizes = {replica_set.key: replica_set.replicas for replica_set in old}

    # Pods that are not ready go first, since losing them costs nothing.
    for replica_set in old:
        not_ready = replica_set.replicas - ready(api, replica_set)
        cut = min(not_ready, spare)
        sizes[replica_set.key] -= cut
        spare -= cut

    for replica_set in old:
        cut = min(sizes[replica_set.key], spare)
        spare -= cut
        resize(api, deployment, replica_set, sizes[replica_set.key] - cut)


def _scale_only(api: Api, deployment: Deployment, new: ReplicaSet | None, owned: list[ReplicaSet]) -> None:
    """Follow a change of size without taking the rollout any further. `owned` ends in the newest. Upstream: scale."""
    in_use = [replica_set for replica_set in owned if replica_set.replicas > 0] or owned[-1:]
    if len(in_use) <= 1:
        sizes = {replica_set.key: deployment.replicas for replica_set in in_use}
    elif new is not None and new.replicas == ready(api, new) == deployment.replicas > 0:
        sizes = {new.key: new.replicas}
    elif deployment.strategy == "RollingUpdate":
        sizes = _in_proportion(deployment, in_use)
    else:
        sizes = {replica_set.key: replica_set.replicas for replica_set in in_use}
    for replica_set in in_use:
        resize(api, deployment, replica_set, sizes.get(replica_set.key, 0))


def _in_proportion(deployment: Deployment, in_use: list[ReplicaSet]) -> dict[str, int]:
    """Each ReplicaSet keeps its share of the pods, and the largest takes what is left. Upstream: GetProportion."""
    allowed = sets.most_pods(deployment) if deployment.replicas else 0
    total = sum(replica_set.replicas for replica_set in in_use)
    growing = allowed > total
    # Of two that are as large, the newer grows first and the older shrinks first.
    by_age = in_use[::-1] if growing else in_use
    largest_first = sorted(by_age, key=lambda replica_set: -replica_set.replicas)

    left = allowed - total
    sizes = {}
    for replica_set in largest_first:
        allowed_before = sets.number_in(replica_set, sets.MOST) or total
        fair_size = math.floor(replica_set.replicas * allowed / allowed_before + 0.5)
        fair_change = fair_size - replica_set.replicas if left else 0
        change = min(fair_change, left) if growing else max(fair_change, left)
        sizes[replica_set.key] = replica_set.replicas + change
        left -= change
    largest = largest_first[0].key
    sizes[largest] = max(sizes[largest] + left, 0)
    return sizes
