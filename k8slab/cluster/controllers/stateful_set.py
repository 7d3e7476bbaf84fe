"""Pods with fixed names. All are made at once, as with `podManagementPolicy: Parallel`."""

from __future__ import annotations

from k8slab.cluster.api import Api
from k8slab.cluster.controllers.pod_maker import make_pods, remove_pod
from k8slab.objects.workload import StatefulSet


def reconcile(api: Api, stateful_set: StatefulSet) -> None:
    """A name is used again only when its last holder is gone. So a pod on a lost node is never replaced."""
    first = stateful_set.first_ordinal
    names = dict.fromkeys(f"{stateful_set.name}-{first + n}" for n in range(stateful_set.replicas))
    for pod in api.owned_by(stateful_set):
        if not pod.terminating and (pod.finished or pod.name not in names):
            remove_pod(api, stateful_set, pod)
    missing = [name for name in names if f"{stateful_set.namespace}/{name}" not in api.pods]
    if missing and stateful_set.claim_templates:
        stateful_set.source.warn("spec.volumeClaimTemplates", "volumeClaimTemplates are taken to fit on any node")
    labels, label = stateful_set.template.labels, "statefulset.kubernetes.io/pod-name"
    make_pods(api, stateful_set, [{"name": name, "labels": {**labels, label: name}} for name in missing])
