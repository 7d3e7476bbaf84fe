"""In 1.16, an annotation on a node can ask one controller's pods to stay away."""

from k8slab.core.scheduler.charts import ChartRequest, Curve
from k8slab.core.scheduler.plugin import Score
from k8slab.core.scheduler.snapshot import Column, Snapshot
from k8slab.objects.meta import Owner
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod

_CAN_BE_AVOIDED = ("ReplicaSet", "ReplicationController")


def prefer_avoid_pods(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
    """0 on a node that avoids the pod's controller, or else 10. Upstream: CalculateNodePreferAvoidPodsPriorityMap."""
    controller_uid = None
    if pod.owner is not None and pod.owner.kind in _CAN_BE_AVOIDED:
        controller_uid = pod.owner.uid

    def score(node: Node) -> int:
        return 0 if controller_uid in node.avoided_owners else 10

    return nodes.per_node(("avoids", controller_uid), score)[fits]


def chart(request: ChartRequest) -> Curve:
    """Two example nodes, of which the second avoids the example pod's controller."""
    controller = Owner("ReplicaSet", "example", uid="example")
    example_nodes = [Node(name="0"), Node(name="1", avoided_owners=(controller.uid,))]
    scores = request.scores_on(Snapshot(example_nodes, release=request.release), Pod(owner=controller))
    return Curve(
        request.title,
        x_label="1 if the node avoids the pod's controller",
        y_label="score",
        x=[0, 1],
        series={"the score": scores},
    )


LOCAL = True
PLUGINS = [Score("NodePreferAvoidPodsPriority", prefer_avoid_pods, chart=chart)]
