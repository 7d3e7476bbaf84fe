"""A taint keeps pods off a node, unless they tolerate it."""

from collections.abc import Iterator

from k8slab.core.scheduler.charts import normalising_chart
from k8slab.core.scheduler.plugin import Filter, Obstacle, Refusal, Score, fewest_is_best
from k8slab.core.scheduler.snapshot import Column, Mask, Snapshot
from k8slab.objects.node import Node, Taint
from k8slab.objects.pod import Pod


def repelled(pod: Pod, nodes: Snapshot) -> Mask:
    """The nodes with a NoSchedule or NoExecute taint that is not tolerated. Upstream: FindMatchingUntoleratedTaint."""

    def repels(node: Node) -> bool:
        for taint in node.taints:
            is_hard = taint.effect != "PreferNoSchedule"
            if is_hard and not pod.tolerates(taint):
                return True
        return False

    return nodes.where(("repels", pod.tolerations), repels)


def taint_toleration(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """Refuse the nodes that repel the pod. Upstream: TaintToleration.Filter."""
    if nodes.anywhere("any taint", lambda node: node.taints):
        yield Refusal(repelled(pod, nodes), nodes.release.wording["taint"], Obstacle.TAINT, hopeless=True)


def disliked_taints(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
    """Count the PreferNoSchedule taints that the pod does not tolerate. Upstream: TaintToleration.Score."""

    def count(node: Node) -> int:
        return len([taint for taint in soft_taints(node) if not pod.tolerates(taint)])

    return nodes.per_node(("dislikes", pod.tolerations), count)[fits]


def soft_taints(node: Node) -> list[Taint]:
    return [taint for taint in node.taints if taint.effect == "PreferNoSchedule"]


def no_soft_taints(_: Pod, nodes: Snapshot) -> bool:
    return not nodes.anywhere("any soft taint", soft_taints)


CHART = normalising_chart("PreferNoSchedule taints that are not tolerated", low=0, high=4)
LOCAL = True
PLUGINS = [
    Filter("TaintToleration", taint_toleration, counterparts=("PodToleratesNodeTaints",)),
    Filter("PodToleratesNodeTaints", taint_toleration, counterparts=("TaintToleration",)),
    Score(
        "TaintToleration",
        disliked_taints,
        fewest_is_best,
        chart=CHART,
        gives_zeros=no_soft_taints,
        counterparts=("TaintTolerationPriority",),
    ),
    Score(
        "TaintTolerationPriority",
        disliked_taints,
        fewest_is_best,
        chart=CHART,
        gives_zeros=no_soft_taints,
        counterparts=("TaintToleration",),
    ),
]
