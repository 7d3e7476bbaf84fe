"""`kubectl describe`."""

from __future__ import annotations

from collections.abc import Callable

from k8slab.cluster import resources
from k8slab.cluster.api import Api
from k8slab.cluster.status.document import document_of
from k8slab.cluster.status.events import EventIndex
from k8slab.kubectl import flags
from k8slab.kubectl.call import Call, verb
from k8slab.kubectl.descriptions import layout, nodes, pods, policies, workloads
from k8slab.kubectl.flags import switch
from k8slab.kubectl.targets import kinds_in, targets
from k8slab.manifests.write import Json
from k8slab.objects.meta import Object

_DESCRIBERS: dict[str, Callable[[Api, Json], layout.Lines]] = {
    "CronJob": workloads.cron_job,
    "DaemonSet": workloads.daemon_set,
    "Deployment": workloads.deployment,
    "Job": workloads.job,
    "LimitRange": policies.limit_range,
    "Namespace": policies.namespace,
    "Node": nodes.node,
    "PersistentVolumeClaim": policies.claim,
    "Pod": pods.pod,
    "PodDisruptionBudget": policies.budget,
    "PriorityClass": policies.priority_class,
    "ReplicaSet": workloads.replica_set,
    "ReplicationController": workloads.replica_set,
    "ResourceQuota": policies.quota,
    "Service": policies.service,
    "StatefulSet": workloads.stateful_set,
}
_WITHOUT_EVENTS = ("LimitRange", "Namespace", "ResourceQuota")


@verb(
    "describe",
    "KIND [NAME_PREFIX | NAME ...] | KIND/NAME ...",
    *(flags.SELECTOR, flags.ALL_NAMESPACES, flags.FILENAME, switch("show-events", default=True)),
)
def describe(call: Call) -> None:
    """Show objects in detail, with their events. The values of environment variables are hidden."""
    items = _starting_so(call) or targets(call, call.arguments, must_name=False)
    if not items and not call.exit:
        is_everywhere = call.flags["all-namespaces"] or not any(map(resources.is_namespaced, _kinds(call)))
        call.say("No resources found" if is_everywhere else f"No resources found in {call.namespace} namespace.")

    events = EventIndex(call.api)
    descriptions = [_description(call, item, events) for item in items if item.kind in _DESCRIBERS]
    if descriptions:
        call.output.insert(0, "\n\n\n".join(descriptions))  # a name that is not there is reported after the rest
    for kind in dict.fromkeys(item.kind for item in items if item.kind not in _DESCRIBERS):
        plural = resources.plural_of(kind)
        call.complain(f"error: k8slab does not model the description of {plural}. Try `kubectl get {plural} -o yaml`")


def _kinds(call: Call) -> list[str]:
    return kinds_in(call.arguments[0]) if call.arguments else []


def _starting_so(call: Call) -> list[Object]:
    """In `describe KIND NAME`, a name that no object has is the start of names. Upstream: DescribeMatchingResources."""
    has_other_choice = call.flags["selector"] or call.flags["all-namespaces"] or call.flags["filename"]
    if len(call.arguments) != 2 or has_other_choice or "/" in "".join(call.arguments):
        return []
    start = call.arguments[1]
    items = [item for kind in _kinds(call) for item in resources.listed_in(call.api, kind, call.namespace)]
    if any(item.name == start for item in items):
        return []
    return [item for item in items if item.name.startswith(start)]


def _description(call: Call, item: Object, events: EventIndex) -> str:
    lines = _DESCRIBERS[item.kind](call.api, document_of(call.components, item))
    if call.flags["show-events"] and item.kind not in _WITHOUT_EVENTS:
        lines += layout.events([event.body for event in events.about(item)], call.api.time)
    return layout.aligned(lines)
