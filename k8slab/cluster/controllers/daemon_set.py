"""One pod on each suitable node. Upstream: the DaemonSet controller."""

from __future__ import annotations

from dataclasses import replace

from k8slab.cluster.api import Api
from k8slab.cluster.controllers.nodes import PREFIX
from k8slab.cluster.controllers.pod_maker import make_pods, remove_pod
from k8slab.core.scheduler.plugins.node_affinity import chooses
from k8slab.objects.meta import changed
from k8slab.objects.node import Node
from k8slab.objects.placement import NodeTerm, Toleration
from k8slab.objects.pod import Pod
from k8slab.objects.selectors import Requirement
from k8slab.objects.workload import Workload


def tolerant(template: Pod) -> Pod:
    """A daemon stays on a node that is in trouble. Upstream: AddOrUpdateDaemonPodTolerations."""
    stays = [Toleration(PREFIX + name, "Exists", effect="NoExecute") for name in ("not-ready", "unreachable")]
    names = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"]
    names += ["network-unavailable"] * template.host_network
    added = stays + [Toleration(PREFIX + name, "Exists", effect="NoSchedule") for name in names]
    own = [t for t in template.tolerations if replace(t, seconds=None) not in added]
    return changed(template, tolerations=(*own, *added))


def belongs_on(pod: Pod, node: Node, effects: tuple[str, ...]) -> bool:
    repelled = any(taint.effect in effects and not pod.tolerates(taint) for taint in node.taints)
    return pod.node_name in ("", node.name) and chooses(pod, node) and not repelled


def target(pod: Pod) -> str:
    names = (test.values[0] for term in pod.affinity.node_required or () for test in term.fields if test.values)
    return pod.node_name or next(names, "")


def reconcile(api: Api, daemon_set: Workload) -> None:
    """The controller ties each pod to its node with an affinity. The scheduler still has to place it."""
    template, served = tolerant(daemon_set.template), set()
    for pod in api.owned_by(daemon_set):
        node = api.objects.get(Node, target(pod))
        unwanted = not belongs_on(template, node, ("NoExecute",)) if node else not pod.dumped
        if not pod.terminating and (pod.finished or unwanted):
            remove_pod(api, daemon_set, pod)
        if api.current(pod):
            served.add(target(pod))

    def tied_to(node: Node) -> dict[str, object]:
        term = NodeTerm(fields=(Requirement("metadata.name", "In", (node.name,)),))
        return {"affinity": replace(template.affinity, node_required=(term,))}

    nodes = [node for node in api.objects.all(Node) if node.name not in served]
    make_pods(
        api, daemon_set, [tied_to(n) for n in nodes if belongs_on(template, n, ("NoSchedule", "NoExecute"))], template
    )
