"""What a dump's pods prove to exist, though the dump leaves it out: their controllers, classes, claims and defaults.

Without these, a trial on a dump of only nodes and pods would replace no pod, or would refuse each replacement.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from k8slab.admission.priority import SYSTEM_CLASSES
from k8slab.cluster.api import Api, belongs_to_node
from k8slab.cluster.controllers.likeness import as_template, filled_in
from k8slab.cluster.controllers.pod_maker import as_owner
from k8slab.cluster.controllers.volumes import ASSUMED_PROVISIONER
from k8slab.cluster.controllers.workloads import owner_of
from k8slab.cluster.taking_over import MOST_GAPS, likely_size, newest, topmost_owner
from k8slab.objects.meta import Object, Owner, changed
from k8slab.objects.pod import Pod, active
from k8slab.objects.policy import Limit, LimitRange, PriorityClass, RuntimeClass
from k8slab.objects.quantity import Quantity
from k8slab.objects.selectors import Selector
from k8slab.objects.storage import PROVISIONED_BY, PersistentVolume, PersistentVolumeClaim
from k8slab.objects.workload import (
    DEFAULT_BACKOFF_LIMIT,
    Deployment,
    Job,
    ReplicaSet,
    ReplicationController,
    StatefulSet,
    Workload,
)
from k8slab.support.errors import warn
from k8slab.support.results import counted

_STAND_IN = "k8slab/stand-in"
_MARK = {_STAND_IN: "true"}  # the annotations of each


def add_stand_ins(api: Api) -> None:
    pods = [pod for pod in api.pods.values() if active(pod)]
    dumped = [pod for pod in pods if pod.dumped]
    for pod in dumped:
        stand_in_for_classes(api, pod)
    _stand_in_for_limit_ranges(api, dumped)

    for pod in pods:
        if has_its_claims(pod):
            _stand_in_for_claims(api, pod)

    by_missing_owner: dict[tuple[str, Owner], list[Pod]] = {}
    for pod in pods:
        if pod.owner is not None and not belongs_to_node(pod) and owner_of(api, pod) is None:
            by_missing_owner.setdefault((pod.namespace, Owner(pod.owner.kind, pod.owner.name)), []).append(pod)
    for (_namespace, owner), siblings in by_missing_owner.items():
        _stand_in_for_controller(api, owner, siblings)
    _stand_in_for_deployments(api)


def is_stand_in(item: Object) -> bool:
    return _STAND_IN in item.annotations


def stand_in_for_classes(api: Api, pod: Pod) -> None:
    """Admission has copied all that matters of each class into the pod, so nothing is assumed."""
    is_known = pod.priority_class in SYSTEM_CLASSES or api.objects.get(PriorityClass, pod.priority_class)
    if pod.priority_class and not is_known:
        policy = pod.preemption_policy or PriorityClass.preemption_policy
        api.objects.put(PriorityClass(name=pod.priority_class, value=pod.priority, preemption_policy=policy))
    if pod.runtime_class and api.objects.get(RuntimeClass, pod.runtime_class) is None:
        api.objects.put(RuntimeClass(name=pod.runtime_class, overhead=pod.overhead))


def _stand_in_for_limit_ranges(api: Api, pods: list[Pod]) -> None:
    """A pod records the defaults that it was given. The newest pod knows best, and none knows the bounds."""
    requests: dict[str, dict[str, Quantity]] = {}  # by namespace
    limits: dict[str, dict[str, Quantity]] = {}
    for pod in sorted(pods, key=lambda pod: pod.created or 0):
        for container in pod.all_containers:
            given = filled_in(pod, container)
            requests.setdefault(pod.namespace, {}).update(given.requests)
            limits.setdefault(pod.namespace, {}).update(given.limits)

    for namespace in requests:
        has_defaults = requests[namespace] or limits[namespace]
        if has_defaults and not api.objects.all(LimitRange, namespace):
            cause = f"the input lacks the LimitRange of {namespace}, so only the defaults that its pods show are known"
            warn(cause, "Add limitranges to the dump.")
            entry = Limit("Container", {}, {}, limits[namespace], requests[namespace], {})
            api.objects.put(LimitRange(name="defaults", namespace=namespace, annotations=_MARK, limits=(entry,)))


def has_its_claims(pod: Pod) -> bool:
    """It has been placed or has run; or a real scheduler, which names any claim that it misses, found other faults."""
    if pod.failed_attempt is None:
        return pod.started is not None or (pod.dumped and bool(pod.node_name))
    message = pod.failed_attempt.message
    return bool(message) and "not found" not in message and "unbound" not in message


def _stand_in_for_claims(api: Api, pod: Pod) -> None:
    """Which nodes can reach the volumes is not known."""
    for claim_name in [volume.claim for volume in pod.volumes if volume.claim]:
        claim = api.objects.get(PersistentVolumeClaim, f"{pod.namespace}/{claim_name}")
        if claim is None:
            volume_name = f"{pod.uid}-{claim_name}"
            claim = PersistentVolumeClaim(
                name=claim_name, namespace=pod.namespace, annotations=_MARK, volume=volume_name
            )
            api.objects.put(claim)
        if claim.volume and api.objects.get(PersistentVolume, claim.volume) is None:
            annotations = {**_MARK, PROVISIONED_BY: ASSUMED_PROVISIONER}
            api.objects.put(
                PersistentVolume(name=claim.volume, annotations=annotations, claim=claim.key, phase="Bound")
            )
            cause = "the input lacks the volumes of some pods, so any node is taken to reach them"
            warn(cause, "Add pvc and pv to the dump: a disk may be tied to a zone, or attach to one node at a time.")


def _stand_in_for_controller(api: Api, owner: Owner, pods: list[Pod]) -> None:
    """It wants as many pods as there are, each like the newest."""
    sample = newest(pods)
    template = as_template(sample)
    if all(_was_made_for(pod, sample.node_name) for pod in pods):
        template = changed(template, node_name=sample.node_name)
    shared_labels = set.intersection(*(set(pod.labels.items()) for pod in pods)) & set(template.labels.items())
    fields: dict[str, Any] = {
        "name": owner.name,
        "namespace": template.namespace,
        "labels": template.labels,
        "annotations": _MARK,
        "uid": (sample.owner or owner).uid,
        "created": min(pod.created or 0 for pod in pods),
        "dumped": True,
        "source": template.source,
        "template": template,
        "replicas": len(pods),
        "selector": Selector.of(dict(shared_labels)) if shared_labels else Workload.selector,
    }
    controller: Workload
    if owner.kind == "StatefulSet" and _are_numbered(owner, pods):
        controller = _numbered(api, StatefulSet(**fields), pods)
    elif owner.kind == "Job":
        controller = _unfinished(api, Job(**fields))
    elif owner.kind == "ReplicationController":
        controller = ReplicationController(**fields)
    else:
        kind, key = topmost_owner(api, sample)
        deployment = Owner(kind, key.partition("/")[2]) if (owner.kind, kind) == ("ReplicaSet", "Deployment") else None
        controller = ReplicaSet(**fields, owner=deployment)

    if controller.kind != owner.kind:
        cause = f"the kind {owner.kind} is not modelled, so it is taken to replace its pods as a ReplicaSet would"
        warn(cause, "It is taken to keep them to one node only if a label of theirs names that node.")
        for pod in pods:
            api.put_pod(changed(pod, owner=as_owner(controller)))
    api.put(controller)


def _was_made_for(pod: Pod, node_name: str) -> bool:
    """A pod does not say whether its nodeName was fixed. But a label that names its node shows that it was."""
    naming = [key for key, value in pod.labels.items() if value == node_name]
    return pod.node_name == node_name and any("node" in key.lower() for key in naming)


def _unfinished(api: Api, job: Job) -> Job:
    """A Job that has active pods is neither complete nor has it given up, whatever its other pods have done."""
    pods = api.owned_by(job)
    succeeded = sum(pod.phase == "Succeeded" for pod in pods)
    setbacks = sum(pod.restarts + (pod.phase == "Failed") for pod in pods)
    return replace(
        job,
        parallelism=job.replicas,
        completions=job.replicas + succeeded,
        backoff_limit=setbacks + DEFAULT_BACKOFF_LIMIT,
    )


def _ordinal(pod: Pod) -> int:
    return int(pod.name.rpartition("-")[2])


def _are_numbered(owner: Owner, pods: list[Pod]) -> bool:
    if not all(pod.name.removeprefix(f"{owner.name}-").isdecimal() for pod in pods):
        return False
    ordinals = [_ordinal(pod) for pod in pods]
    return max(ordinals) - min(ordinals) < len(pods) + MOST_GAPS


def _numbered(api: Api, stateful_set: StatefulSet, pods: list[Pod]) -> StatefulSet:
    """A claim that is named after its volume and its pod came from a claim template."""
    sample = newest(pods)
    claim_templates = []
    for volume in sample.volumes:
        if volume.claim == f"{volume.name}-{sample.name}":
            claim = api.objects.get(PersistentVolumeClaim, f"{sample.namespace}/{volume.claim}")
            like = claim or PersistentVolumeClaim()
            claim_templates.append(changed(like, name=volume.name, annotations={}, volume="", dumped=False, body={}))

    if len(pods) > 1 and not all(pod.ready for pod in pods):
        cause = f"the input lacks StatefulSet {stateful_set.title}, so it is taken to wait for each pod in turn"
        warn(cause, "Add statefulsets to the dump.")
    # One that is still stopping will be made again under its name.
    stopping = [pod for pod in api.owned_by(stateful_set) if pod.terminating]
    members = pods + stopping if _are_numbered(as_owner(stateful_set), pods + stopping) else pods
    ordinals = [_ordinal(pod) for pod in members]
    return replace(
        stateful_set,
        first_ordinal=min(ordinals),
        replicas=max(ordinals) - min(ordinals) + 1,
        claim_templates=tuple(claim_templates),
    )


def _stand_in_for_deployments(api: Api) -> None:
    """In a rollout, a budget expects the Deployment's number of pods, which is less than its ReplicaSets have."""
    in_use: dict[str, list[ReplicaSet]] = {}  # by the key of the missing Deployment
    for replica_set in api.objects.all(ReplicaSet):
        owner = replica_set.owner
        if replica_set.replicas and owner and owner.kind == "Deployment" and owner_of(api, replica_set) is None:
            in_use.setdefault(f"{replica_set.namespace}/{owner.name}", []).append(replica_set)

    for key, replica_sets in in_use.items():
        if len(replica_sets) == 1:
            continue
        namespace, _, name = key.partition("/")
        template = max(replica_sets, key=lambda replica_set: replica_set.created or 0).template
        # Paused, with no surge to share out and a template that none of them has, it leaves each at its size.
        deployment = Deployment(
            name=name,
            namespace=namespace,
            annotations=_MARK,
            dumped=True,
            template=changed(template, annotations={**template.annotations, **_MARK}),
            replicas=likely_size(replica_sets),
            strategy="Recreate",
            paused=True,
        )
        size = counted(deployment.replicas, "pod")
        cause = f"the input lacks Deployment {deployment.title}, which is in a rollout and is taken to want {size}"
        warn(cause, "Its rollout is held where it is. Add deployments to the dump.")
        api.put(deployment)
