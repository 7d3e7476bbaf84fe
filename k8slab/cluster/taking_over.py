"""A workload meets the pods that it has in a dump. It counts them as its own, and rolls those of another template."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from k8slab.cluster.api import Api
from k8slab.cluster.controllers.deployment_sets import DESIRED, new_replica_set, number_in, revision_of
from k8slab.cluster.controllers.injection import note_injection
from k8slab.cluster.controllers.likeness import as_template, difference
from k8slab.cluster.controllers.notes import Revision, RevisionHistory, recall, remember
from k8slab.cluster.controllers.revisions import HASH, RESTARTED_AT, REVISION_HASH, digest_of
from k8slab.cluster.controllers.stateful_pods import ordinal_of
from k8slab.cluster.controllers.workloads import owner_of
from k8slab.objects.meta import changed
from k8slab.objects.pod import Pod, active
from k8slab.objects.workload import DaemonSet, Deployment, Job, ReplicaSet, StatefulSet, Workload, share_of

Identity = tuple[str, str]  # an object's kind and key

MOST_GAPS = 100  # ordinals of a StatefulSet that may lack a pod, before its pods' numbers are no longer believed


def topmost_owner(api: Api, pod: Pod) -> Identity:
    """What a person would name: the Deployment and not its ReplicaSet, even if the input has neither."""
    if pod.owner is None or pod.static:
        return pod.kind, pod.key
    controller = owner_of(api, pod)
    if controller is not None and controller.owner is not None:
        return controller.owner.kind, f"{pod.namespace}/{controller.owner.name}"
    suffix = f"-{pod.labels.get(HASH)}"
    if pod.owner.kind == "ReplicaSet" and pod.owner.name.endswith(suffix):
        return "Deployment", f"{pod.namespace}/{pod.owner.name.removesuffix(suffix)}"
    return pod.owner.kind, f"{pod.namespace}/{pod.owner.name}"


def pods_by_owner(api: Api) -> dict[Identity, list[Pod]]:
    grouped: dict[Identity, list[Pod]] = {}
    for pod in api.pods.values():
        grouped.setdefault(topmost_owner(api, pod), []).append(pod)
    return grouped


def newest(pods: Iterable[Pod]) -> Pod:
    """The best witness of a template: a real pod before one of the model's, and a live one before one that is over."""
    return max(pods, key=lambda pod: (pod.dumped, active(pod), pod.created or 0))


def likely_size(replica_sets: Sequence[ReplicaSet]) -> int:
    """The size of their Deployment. If none records it, a rollout is taken to have the usual surge."""
    in_use = [replica_set for replica_set in replica_sets if replica_set.replicas]
    total = sum(replica_set.replicas for replica_set in in_use)
    if len(in_use) <= 1:
        return total
    recorded = [number_in(replica_set, DESIRED) for replica_set in in_use if replica_set.body]
    if recorded and recorded[-1] is not None:
        return recorded[-1]
    size = total
    while size + share_of(size, Deployment.max_surge, round_up=True) > total:
        size -= 1
    return max(size, *(replica_set.replicas for replica_set in in_use))


def take_over(api: Api, workloads: list[Workload]) -> None:
    """For workloads that have just been stored, or whose pods have. No controller has looked at them since."""
    topmost = [workload for workload in workloads if workload.owner is None]
    if not topmost:
        return
    pods_of = pods_by_owner(api)
    for workload in topmost:
        pods = pods_of.get((workload.kind, workload.key), [])
        if isinstance(workload, Deployment):
            _take_over_replica_sets(api, workload, pods)
        dumped = [pod for pod in pods if pod.dumped]
        if not dumped:
            continue
        sample = newest(dumped)
        note_injection(api, workload, sample, _template_behind(api, workload, sample))
        if isinstance(workload, StatefulSet | DaemonSet) and not workload.dumped:
            _take_over_revisions(api, workload, dumped)
        if isinstance(workload, StatefulSet) and _leaves_size_open(workload):
            ordinals = [ordinal_of(workload, pod) or 0 for pod in dumped]
            size = min(max(ordinals) + 1 - workload.first_ordinal, len(dumped) + MOST_GAPS)
            api.put(changed(workload, replicas=max(size, workload.replicas)))
        if isinstance(workload, Job) and not workload.dumped and difference(api, workload.template, sample):
            cause = f"the pods of Job {workload.title} have another template, and a Job's template cannot be changed"
            workload.source.warn("spec.template", cause, "They are left as they are.")


def _template_behind(api: Api, workload: Workload, pod: Pod) -> Pod:
    """That of the pod's ReplicaSet, if the input has it. Otherwise the workload's is the best guess."""
    controller = owner_of(api, pod)
    is_in_the_input = controller is not None and bool(controller.body)
    return controller.template if controller is not None and is_in_the_input else workload.template


def _leaves_size_open(workload: Workload) -> bool:
    """Such a manifest leaves the number of pods as it is, which is how an autoscaler is given the say."""
    spec = workload.body.get("spec")
    return not workload.dumped and spec is not None and spec.get("replicas") is None


def _by_hash(pods: list[Pod], label: str) -> dict[str, list[Pod]]:
    """The pods of each version of the template, with the newest version last."""
    versions: dict[str, list[Pod]] = {}
    for pod in pods:
        versions.setdefault(pod.labels.get(label, ""), []).append(pod)
    oldest_first = sorted(versions, key=lambda digest: newest(versions[digest]).created or 0)
    return {digest: versions[digest] for digest in oldest_first}


def _take_over_replica_sets(api: Api, deployment: Deployment, pods: list[Pod]) -> None:
    given = api.objects.owned_by(deployment, ReplicaSet)
    stand_ins = _stand_ins_for_replica_sets(api, deployment, [pod for pod in pods if owner_of(api, pod) is None])
    is_of_a_dump = any(pod.dumped for pod in pods) or any(replica_set.dumped for replica_set in given)
    if is_of_a_dump and not deployment.dumped:
        size = likely_size([*given, *stand_ins])
        if given:
            deployment = _with_restart_of(max(given, key=revision_of), deployment)
        if _leaves_size_open(deployment):
            deployment = changed(deployment, replicas=size)
        api.put(deployment)
        if sum(replica_set.replicas > 0 for replica_set in stand_ins) == 1:
            # The controller then sees a new size as the real one would, and scales before it rolls.
            stand_ins = [changed(each, annotations={**each.annotations, DESIRED: str(size)}) for each in stand_ins]
    for stand_in in stand_ins:
        api.put(stand_in)


def _with_restart_of(replica_set: ReplicaSet, deployment: Deployment) -> Deployment:
    """`kubectl rollout restart` has written into the template, and an apply leaves that there."""
    restarted_at = replica_set.template.annotations.get(RESTARTED_AT)
    if restarted_at is None:
        return deployment
    annotations = {RESTARTED_AT: restarted_at, **deployment.template.annotations}
    return changed(deployment, template=changed(deployment.template, annotations=annotations))


def _stand_ins_for_replica_sets(api: Api, deployment: Deployment, pods: list[Pod]) -> list[ReplicaSet]:
    """A dump may hold a Deployment's pods, but not the ReplicaSets between them."""
    versions = _by_hash(pods, HASH)
    differences = {}
    for digest, siblings in versions.items():
        sample = newest(siblings)
        differences[digest] = difference(api, deployment.template, sample) if sample.dumped else ""
    if deployment.dumped and versions and all(differences.values()):
        latest = list(versions)[-1]  # the two are of one moment, so a webhook may have changed the pods
        cause = f"the pods of Deployment {deployment.title} differ from its template, and are taken as up to date"
        deployment.source.warn("", cause, f"See {differences[latest]}. Add replicasets to the dump.")
        differences[latest] = ""

    stand_ins = []
    for digest, siblings in versions.items():
        sample = newest(siblings)
        stand_in = new_replica_set(api, deployment, digest)
        if differences[digest]:
            stand_in = replace(stand_in, template=as_template(sample), labels=sample.labels)
        stand_ins.append(replace(stand_in, replicas=sum(map(active, siblings)), created=sample.created))
    return stand_ins


def _take_over_revisions(api: Api, workload: StatefulSet | DaemonSet, pods: list[Pod]) -> None:
    """Begin its history with a revision for each version of its pods that the manifest would not make."""
    if recall(api, RevisionHistory, workload) is not None:
        return
    present = digest_of(workload.template)
    revisions: list[Revision] = []
    digests = {}
    for real_hash, siblings in _by_hash(pods, REVISION_HASH).items():
        sample = newest(siblings)
        digests[real_hash] = present
        if difference(api, workload.template, sample):
            template = as_template(sample)
            digests[real_hash] = digest_of(template, len(revisions))
            revisions.append(Revision(len(revisions) + 1, digests[real_hash], template))
    revisions.append(Revision(len(revisions) + 1, present, workload.template))
    first = revisions[0]
    history = RevisionHistory(revisions=tuple(revisions), first=first.digest, settled=first, of_real_hashes=digests)
    remember(api, workload, history)
