"""Moving pods from old ReplicaSets to a new one. Upstream: the Deployment controller."""

from __future__ import annotations

from dataclasses import replace

from k8slab.cluster.api import Api, active
from k8slab.cluster.controllers.pod_maker import as_owner
from k8slab.manifests.write import manifest
from k8slab.objects.meta import changed
from k8slab.objects.pod import Pod
from k8slab.objects.selectors import Selector
from k8slab.objects.workload import Deployment, ReplicaSet, share_of
from k8slab.support.dice import Dice

HASH = "pod-template-hash"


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
        new = new_replica_set(api, deployment)
    if deployment.strategy == "Recreate":
        _recreate(api, deployment, new, old)
    else:
        _rolling_update(api, deployment, new, old)


def _recreate(api: Api, deployment: Deployment, new: ReplicaSet, old: list[ReplicaSet]) -> None:
    """No new pod starts until every old one has gone. Upstream: rolloutRecreate."""
    old_pods: list[Pod] = []
    for replica_set in old:
        _scale(api, deployment, replica_set, 0)
        old_pods += api.owned_by(replica_set)
    if all(pod.finished for pod in old_pods):
        _scale(api, deployment, new, deployment.replicas)


def _rolling_update(api: Api, deployment: Deployment, new: ReplicaSet, old: list[ReplicaSet]) -> None:
    """Resize the new ReplicaSet, which wakes this controller again. Only if there is no need, shrink the old."""
    old_replicas = sum(replica_set.replicas for replica_set in old)
    new_size, spare = roll(deployment, new.replicas, ready(api, new), old_replicas)
    if new_size != new.replicas:
        _scale(api, deployment, new, new_size)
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
        _scale(api, deployment, replica_set, sizes[replica_set.key] - cut)


def _scale(api: Api, deployment: Deployment, replica_set: ReplicaSet, size: int) -> None:
    if size == replica_set.replicas:
        return
    direction = "up" if size > replica_set.replicas else "down"
    message = f"Scaled {direction} replica set {replica_set.name} from {replica_set.replicas} to {size}"
    api.say("deployment-controller", "ScalingReplicaSet", deployment, message)
    api.put(replace(replica_set, replicas=size))


def replica_sets(api: Api, deployment: Deployment) -> tuple[ReplicaSet | None, list[ReplicaSet]]:
    """The one with the present template, if there is one; and the others, oldest first."""
    owned = api.objects.owned_by(deployment, ReplicaSet)
    owned.sort(key=lambda replica_set: replica_set.created or 0)
    template = _essence(deployment.template)
    matching = [replica_set for replica_set in owned if _essence(replica_set.template) == template]
    if not matching:
        return None, owned

    # Several match if they differ only in fields that the model does not read. The latest with pods is the one.
    in_use = [replica_set for replica_set in matching if replica_set.replicas > 0]
    new = in_use[-1] if in_use else matching[-1]
    return new, [replica_set for replica_set in owned if replica_set is not new]


def ready(api: Api, replica_set: ReplicaSet) -> int:
    """How many of its pods are ready. Any beyond its size are about to go, and do not count."""
    ready_pods = [pod for pod in api.owned_by(replica_set) if pod.ready and active(pod)]
    return min(len(ready_pods), replica_set.replicas)


def new_replica_set(api: Api, deployment: Deployment, digest: str = "") -> ReplicaSet:
    """An empty ReplicaSet, named after a digest of the template. It is not stored until it is scaled."""
    if not digest:
        digest = Dice(manifest(_essence(deployment.template))).suffix(9)
    labels = {**deployment.template.labels, HASH: digest}
    return ReplicaSet(
        name=f"{deployment.name}-{digest}",
        namespace=deployment.namespace,
        labels=labels,
        uid=Dice(api.seed, deployment.key, digest).uid(),
        owner=as_owner(deployment),
        created=api.time,
        source=deployment.source,
        template=replace(deployment.template, labels=labels),
        replicas=0,
        selector=deployment.selector & Selector.of({HASH: digest}),
    )


def _essence(template: Pod) -> Pod:
    """The template without what differs between a Deployment and its own ReplicaSet. Upstream: EqualIgnoreHash."""
    labels = {key: value for key, value in template.labels.items() if key != HASH}
    return changed(template, name="", labels=labels, created=None)
