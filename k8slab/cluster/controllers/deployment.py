"""Moving pods from old ReplicaSets to a new one. Upstream: the Deployment controller."""

from __future__ import annotations

from dataclasses import replace

from k8slab.cluster.api import Api, active
from k8slab.manifests.write import manifest
from k8slab.objects.meta import Owner, changed
from k8slab.objects.pod import Pod
from k8slab.objects.selectors import Selector
from k8slab.objects.workload import Deployment, ReplicaSet, share_of
from k8slab.support.dice import Dice

HASH = "pod-template-hash"


def margins(deployment: Deployment) -> tuple[int, int]:
    """How many pods may be extra, rounded up; and how many missing, rounded down. Upstream: ResolveFenceposts."""
    surge = share_of(deployment.replicas, deployment.max_surge, round_up=True)
    unavailable = share_of(deployment.replicas, deployment.max_unavailable, round_up=False)
    return surge, min(unavailable if surge or unavailable else 1, deployment.replicas)


def roll(deployment: Deployment, new: int, new_ready: int, old: int) -> tuple[int, int]:
    """One step: the new ReplicaSet's size, and how many old pods may go. Upstream: rolloutRolling."""
    surge, unavailable = margins(deployment)
    room = deployment.replicas + surge - new - old
    grown = min(new + max(room, 0), deployment.replicas)
    spare = old + new_ready - (deployment.replicas - unavailable)
    return grown, max(min(spare, old), 0)


def replica_sets(api: Api, deployment: Deployment) -> tuple[ReplicaSet | None, list[ReplicaSet]]:
    """The one with today's template, if there is one; and the others, oldest first."""
    own = api.objects.owned_by(deployment, ReplicaSet)
    own.sort(key=lambda each: each.created or 0)
    same = [each for each in own if _essence(each.template) == _essence(deployment.template)]
    new = max(reversed(same), key=lambda each: each.replicas > 0, default=None)
    return new, [each for each in own if each is not new]


def ready(api: Api, replica_set: ReplicaSet) -> int:
    return min(sum(pod.ready and active(pod) for pod in api.owned_by(replica_set)), replica_set.replicas)


def reconcile(api: Api, deployment: Deployment) -> None:
    new, old = replica_sets(api, deployment)
    new = new or new_replica_set(api, deployment)
    if deployment.strategy == "Recreate":
        for each in old:
            _scale(api, deployment, each, 0)
        if all(pod.finished for each in old for pod in api.owned_by(each)):
            _scale(api, deployment, new, deployment.replicas)
        return
    size, spare = roll(deployment, new.replicas, ready(api, new), sum(each.replicas for each in old))
    if _scale(api, deployment, new, size):
        return
    sizes = [each.replicas for each in old]
    for floors in ([ready(api, each) for each in old], [0] * len(old)):  # pods that are not ready go first
        for index, floor in enumerate(floors):
            cut = min(sizes[index] - floor, spare)
            sizes[index], spare = sizes[index] - cut, spare - cut
    for each, size in zip(old, sizes, strict=True):
        _scale(api, deployment, each, size)


def new_replica_set(api: Api, deployment: Deployment, digest: str = "") -> ReplicaSet:
    """It is not stored until it is scaled."""
    digest = digest or Dice(manifest(_essence(deployment.template))).suffix(9)
    labels = {**deployment.template.labels, HASH: digest}
    return ReplicaSet(
        name=f"{deployment.name}-{digest}",
        namespace=deployment.namespace,
        labels=labels,
        uid=Dice(api.seed, deployment.key, digest).uid(),
        owner=Owner("Deployment", deployment.name, deployment.uid),
        created=api.time,
        source=deployment.source,
        template=replace(deployment.template, labels=labels),
        replicas=0,
        selector=deployment.selector & Selector.of({HASH: digest}),
    )


def _essence(template: Pod) -> Pod:
    return changed(template, name="", labels={k: v for k, v in template.labels.items() if k != HASH}, created=None)


def _scale(api: Api, deployment: Deployment, replica_set: ReplicaSet, size: int) -> bool:
    if size == replica_set.replicas:
        return False
    way = "up" if size > replica_set.replicas else "down"
    message = f"Scaled {way} replica set {replica_set.name} from {replica_set.replicas} to {size}"
    api.say("deployment-controller", "ScalingReplicaSet", deployment, message)
    api.put(replace(replica_set, replicas=size))
    return True
