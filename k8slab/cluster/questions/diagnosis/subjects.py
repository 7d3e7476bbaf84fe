"""What a name given to `why` means. It may be that of a pod which is gone, or was never made."""

from __future__ import annotations

from collections.abc import Iterator

from k8slab.cluster import names
from k8slab.cluster.api import Api
from k8slab.cluster.components import Components
from k8slab.cluster.controllers.stateful_pods import pod_name
from k8slab.cluster.controllers.workloads import workloads_of
from k8slab.cluster.questions.absent_workloads import pods_of_absent_workload
from k8slab.cluster.questions.ailments import pod_ailments
from k8slab.objects.meta import Object
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod, active
from k8slab.objects.workload import StatefulSet, Workload
from k8slab.support.errors import InputError


def subject_named(components: Components, name: str) -> Object:
    """If the input has only the pods of a workload, the one that is worst off stands for it."""
    api = components.api
    try:
        return names.find(api, name, (*names.POD_OR_WORKLOAD, Node), "pod or workload or node")
    except InputError:
        wanted = str(name).removeprefix("pod/")
        matches = [subject for key, subject in _absent_pods(api) if wanted in (key, key.partition("/")[2])]
        if len({subject.key for subject in matches}) == 1:
            return matches[0]
        pods = pods_of_absent_workload(api, str(name))
        if not pods:
            raise
        unwell = [pod for pod in pods if pod_ailments(components, pod.key)]
        return worst_off(unwell or pods)


def worst_off(pods: list[Pod]) -> Pod:
    """One that is still wanted before one that is over, and then one that has no node."""
    return min(pods, key=lambda pod: (not active(pod), bool(pod.node_name)))


def _absent_pods(api: Api) -> Iterator[tuple[str, Object]]:
    """The key of each, and what can answer for it."""
    yield from api.records.items()
    yield from ((key, refused.pod) for key, refused in api.refused.items() if key == refused.pod.key)
    for stateful_set in api.objects.all(StatefulSet):
        for ordinal in stateful_set.ordinals:
            yield f"{stateful_set.namespace}/{pod_name(stateful_set, ordinal)}", stateful_set


def pods_past_and_present(api: Api, workload: Workload) -> list[Pod]:
    """Its pods, and then those that the dump gave it and the model has removed."""
    owners = {(owner.namespace, owner.kind, owner.name) for owner in (workload, *workloads_of(api, workload))}
    removed = [pod for key, pod in api.records.items() if key not in api.pods]
    its_own = [pod for pod in removed if pod.owner and (pod.namespace, pod.owner.kind, pod.owner.name) in owners]
    return [*names.pods_of(api, workload), *its_own]
