"""One pod on each suitable node. Upstream: the DaemonSet controller."""

from __future__ import annotations

from dataclasses import replace

from k8slab.cluster.api import Api
from k8slab.cluster.controllers.nodes import PREFIX
from k8slab.cluster.controllers.pod_maker import Variant, make_pods, remove_pod
from k8slab.core.scheduler.plugins.node_affinity import chooses
from k8slab.objects.meta import changed
from k8slab.objects.node import Node
from k8slab.objects.placement import NodeTerm, Toleration
from k8slab.objects.pod import Pod
from k8slab.objects.selectors import Requirement
from k8slab.objects.workload import Workload

# The effects of the taints that keep a new pod off a node, and of those that also remove a running one.
_KEEP_OFF = ("NoSchedule", "NoExecute")
_DRIVE_OUT = ("NoExecute",)


def reconcile(api: Api, daemon_set: Workload) -> None:
    """Delete the pods that have no place, and make one for each suitable node that has none."""
    template = tolerant(daemon_set.template)

    served = set()
    for pod in api.owned_by(daemon_set):
        if not pod.terminating and not _may_stay(api, pod, template):
            remove_pod(api, daemon_set, pod)
        if api.current(pod):  # one that is still stopping holds its node
            served.add(target(pod))

    unserved = [node for node in api.objects.all(Node) if node.name not in served]
    variants = [_tied_to(node, template) for node in unserved if belongs_on(template, node, _KEEP_OFF)]
    make_pods(api, daemon_set, variants, template)


def tolerant(template: Pod) -> Pod:
    """A daemon stays on a node that is in trouble, and may start on one. Upstream: AddOrUpdateDaemonPodTolerations."""
    stays_despite = ["not-ready", "unreachable"]
    starts_despite = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"]
    if template.host_network:
        starts_despite.append("network-unavailable")

    added = [Toleration(PREFIX + name, "Exists", effect="NoExecute") for name in stays_despite]
    added += [Toleration(PREFIX + name, "Exists", effect="NoSchedule") for name in starts_despite]
    # These take the place of the template's own for the same taints, even of those with a time limit.
    kept = [toleration for toleration in template.tolerations if replace(toleration, seconds=None) not in added]
    return changed(template, tolerations=(*kept, *added))


def belongs_on(pod: Pod, node: Node, effects: tuple[str, ...]) -> bool:
    """The pod names no other node, chooses this one, and tolerates its taints. Upstream: NodeShouldRunDaemonPod."""
    if pod.node_name and pod.node_name != node.name:
        return False
    if not chooses(pod, node):
        return False
    return all(pod.tolerates(taint) for taint in node.taints if taint.effect in effects)


def target(pod: Pod) -> str:
    """The node that a daemon is on, or else the one that it is tied to. Upstream: GetTargetNodeName."""
    if pod.node_name:
        return pod.node_name
    for term in pod.affinity.node_required or ():
        for requirement in term.fields:
            if requirement.values:
                return requirement.values[0]
    return ""


def _may_stay(api: Api, pod: Pod, template: Pod) -> bool:
    if pod.finished:
        return False
    node = api.objects.get(Node, target(pod))
    if node is None:
        return pod.dumped  # a dump may leave out a node that does exist
    return belongs_on(template, node, _DRIVE_OUT)


def _tied_to(node: Node, template: Pod) -> Variant:
    """The controller only ties a pod to its node, with an affinity. The scheduler still has to place it."""
    only_this_node = NodeTerm(fields=(Requirement("metadata.name", "In", (node.name,)),))
    return {"affinity": replace(template.affinity, node_required=(only_this_node,))}
