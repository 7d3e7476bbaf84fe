"""A taint keeps pods off a node, unless they tolerate it."""

from collections.abc import Iterator

from k8slab.core.scheduler.plugin import Filter, Refusal, Score, fewest_is_best
from k8slab.core.scheduler.snapshot import Column, Mask, Snapshot
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod


def repelled(pod: Pod, nodes: Snapshot) -> Mask:
    def repels(node: Node) -> bool:
        return any(taint.effect != "PreferNoSchedule" and not pod.tolerates(taint) for taint in node.taints)

    return nodes.where(("repels", pod.tolerations), repels)


def taint_toleration(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """Refuse a node with a NoSchedule or NoExecute taint that the pod does not tolerate. Upstream: Filter."""
    yield Refusal(repelled(pod, nodes), nodes.release.wording["taint"], hopeless=True)


def disliked_taints(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
    """Count the PreferNoSchedule taints that the pod does not tolerate. Upstream: TaintToleration.Score."""

    def count(node: Node) -> int:
        return sum(taint.effect == "PreferNoSchedule" and not pod.tolerates(taint) for taint in node.taints)

    return nodes.each(("dislikes", pod.tolerations), count)[fits]


LOCAL = True
PLUGINS = [
    Filter("TaintToleration", taint_toleration, "PodToleratesNodeTaints"),
    Filter("PodToleratesNodeTaints", taint_toleration, "TaintToleration"),
    Score("TaintToleration", disliked_taints, fewest_is_best, "TaintTolerationPriority"),
    Score("TaintTolerationPriority", disliked_taints, fewest_is_best, "TaintToleration"),
]
