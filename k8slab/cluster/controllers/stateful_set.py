"""Pods with fixed names. All are made at once, as with `podManagementPolicy: Parallel`."""

from __future__ import annotations

from k8slab.cluster.api import Api
from k8slab.cluster.controllers.pod_maker import Variant, make_pods, remove_pod
from k8slab.objects.workload import StatefulSet

POD_NAME = "statefulset.kubernetes.io/pod-name"


def reconcile(api: Api, stateful_set: StatefulSet) -> None:
    """Delete the pods that have finished or are spare, and make one for each free name. Upstream: updateStatefulSet.

    A name is free only when its last holder is gone. So a pod on a lost node is never replaced.
    """
    first = stateful_set.first_ordinal
    names = [f"{stateful_set.name}-{ordinal}" for ordinal in range(first, first + stateful_set.replicas)]

    wanted = set(names)
    for pod in api.owned_by(stateful_set):
        unwanted = pod.finished or pod.name not in wanted
        if unwanted and not pod.terminating:
            remove_pod(api, stateful_set, pod)

    free_names = [name for name in names if f"{stateful_set.namespace}/{name}" not in api.pods]
    if free_names and stateful_set.claim_templates:
        stateful_set.source.warn("spec.volumeClaimTemplates", "volumeClaimTemplates are taken to fit on any node")
    make_pods(api, stateful_set, [_named(name, stateful_set) for name in free_names])


def _named(name: str, stateful_set: StatefulSet) -> Variant:
    """The name is also a label, so that a Service can select this one pod."""
    return {"name": name, "labels": {**stateful_set.template.labels, POD_NAME: name}}
