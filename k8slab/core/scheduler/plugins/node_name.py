"""A pod that names its node fits nowhere else."""

from collections.abc import Iterator

from k8slab.core.scheduler.plugin import Filter, Refusal
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.pod import Pod


def node_name(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """Refuse every node but `spec.nodeName`. Upstream: NodeName.Filter."""
    if pod.node_name:
        not_named = nodes.where(("not named", pod.node_name), lambda node: node.name != pod.node_name)
        yield Refusal(not_named, nodes.release.wording["name"], hopeless=True)


LOCAL = True
PLUGINS = [
    Filter("NodeName", node_name, counterparts=("HostName",)),
    Filter("HostName", node_name, counterparts=("NodeName",)),
]
