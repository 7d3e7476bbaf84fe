"""One pod of a StatefulSet: its name, its labels and its claims."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from k8slab.cluster.api import Api
from k8slab.cluster.controllers.notes import Revision, RevisionHistory
from k8slab.cluster.controllers.pod_maker import Variant, component, make_pods
from k8slab.cluster.controllers.revisions import REVISION_HASH
from k8slab.cluster.controllers.volumes import bind_claim
from k8slab.objects.meta import changed
from k8slab.objects.pod import Pod, Volume, active
from k8slab.objects.storage import PersistentVolumeClaim
from k8slab.objects.workload import StatefulSet, Workload

POD_NAME = "statefulset.kubernetes.io/pod-name"
POD_INDEX = "apps.kubernetes.io/pod-index"

_LONGEST_ORDINAL = 10  # digits


def pod_name(stateful_set: StatefulSet, ordinal: int) -> str:
    return f"{stateful_set.name}-{ordinal}"


def ordinal_of(stateful_set: StatefulSet, pod: Pod) -> int | None:
    """None if its name is not one of this set's. Upstream: getParentNameAndOrdinal."""
    digits = pod.name.rpartition("-")[2]
    if not digits.isdecimal() or len(digits) > _LONGEST_ORDINAL:
        return None
    return int(digits) if pod.name == pod_name(stateful_set, int(digits)) else None


def holder_of(api: Api, stateful_set: StatefulSet, ordinal: int) -> Pod | None:
    """The pod with this ordinal's name, whoever owns it."""
    return api.pods.get(f"{stateful_set.key}-{ordinal}")


def holding_up(api: Api, workload: Workload) -> tuple[Pod, list[str]] | None:
    """The pod at which an ordered StatefulSet waits, and the names of the later ones that it has yet to make."""
    if not isinstance(workload, StatefulSet) or not workload.ordered:
        return None
    holders = {ordinal: holder_of(api, workload, ordinal) for ordinal in workload.ordinals}
    for ordinal, pod in holders.items():
        if pod is not None and not (pod.ready and active(pod)):
            unmade = [later for later, holder in holders.items() if later > ordinal and holder is None]
            return (pod, [pod_name(workload, later) for later in unmade]) if unmade else None
    return None


def make_numbered(api: Api, stateful_set: StatefulSet, history: RevisionHistory, ordinals: Iterable[int]) -> None:
    """Below the partition, a pod that is made again gets the old template. Upstream: newVersionedStatefulSetPod."""
    first_updated = stateful_set.first_ordinal + stateful_set.partition
    for is_held_back, group in groupby(ordinals, key=lambda ordinal: ordinal < first_updated):
        revision = history.settled if is_held_back else history.revisions[-1]
        if not make_pods(api, stateful_set, _variants(api, stateful_set, revision, group), revision.template):
            return


def _variants(api: Api, stateful_set: StatefulSet, revision: Revision, ordinals: Iterable[int]) -> Iterator[Variant]:
    """Each pod's claims are made just before it. Its name is also a label, so that a Service can select it alone."""
    for ordinal in ordinals:
        name = pod_name(stateful_set, ordinal)
        labels = {POD_NAME: name, POD_INDEX: str(ordinal), REVISION_HASH: f"{stateful_set.name}-{revision.digest}"}
        variant: dict[str, object] = {"name": name, "labels": {**revision.template.labels, **labels}}
        if stateful_set.claim_templates:
            make_claims(api, stateful_set, name)
            variant["volumes"] = tuple(_for_pod(volume, stateful_set, name) for volume in revision.template.volumes)
        yield variant


def _for_pod(volume: Volume, stateful_set: StatefulSet, name: str) -> Volume:
    if all(template.name != volume.name for template in stateful_set.claim_templates):
        return volume
    claim = f"{volume.name}-{name}"
    return replace(volume, claim=claim, settings={"claimName": claim})


def make_claims(api: Api, stateful_set: StatefulSet, name: str) -> None:
    """A claim has no owner, so it outlives its pod and is found again. Upstream: createPersistentVolumeClaims."""
    for template in stateful_set.claim_templates:
        claim = changed(template, name=f"{template.name}-{name}", namespace=stateful_set.namespace)
        if api.objects.get(PersistentVolumeClaim, claim.key) is not None:
            continue
        labels = {**template.labels, **dict(stateful_set.selector.labels)}
        claim = changed(claim, labels=labels, uid=api.dice.uid(), created=api.time)
        message = f"create Claim {claim.name} Pod {name} in StatefulSet {stateful_set.name} success"
        api.say(component(stateful_set), "SuccessfulCreate", stateful_set, message)
        api.put(claim)
        bind_claim(api, claim)
