"""In 1.16, an annotation on a node can ask one controller's pods to stay away."""

from k8slab.core.scheduler.plugin import Score
from k8slab.core.scheduler.snapshot import Column, Snapshot
from k8slab.objects.pod import Pod


def prefer_avoid_pods(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
    """0 on a node that avoids the pod's controller, or else 10. Upstream: CalculateNodePreferAvoidPodsPriorityMap."""
    owner = pod.owner
    uid = owner.uid if owner and owner.kind in ("ReplicaSet", "ReplicationController") else None
    return nodes.each(("avoids", uid), lambda node: 0 if uid in node.avoided_owners else 10)[fits]


LOCAL = True
PLUGINS = [Score("NodePreferAvoidPodsPriority", prefer_avoid_pods)]
