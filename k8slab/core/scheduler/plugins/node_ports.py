"""A host port serves one pod on a node."""

from collections.abc import Iterator

from k8slab.core.scheduler.plugin import Filter, Obstacle, Refusal
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.pod import Pod

ANY_ADDRESS = "0.0.0.0"
_REASON = "node(s) didn't have free ports for the requested pod ports"


def host_ports(pod: Pod) -> Iterator[tuple[tuple[str, int], str]]:
    """Each host port, as its protocol and number; and with it, the address that it is bound to."""
    for container in pod.running_containers:
        for port in container.ports:
            if port.host_port:
                address = port.host_ip if port.host_ip else ANY_ADDRESS
                yield (port.protocol, port.host_port), address


def node_ports(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """Refuse a node where the same protocol and port are taken on the same address. Upstream: NodePorts.Filter."""
    for port, my_address in host_ports(pod):
        for their_address, places in nodes.pods_with(host_ports, port).items():
            if my_address == their_address or ANY_ADDRESS in (my_address, their_address):
                taken = nodes.pod_counts(places) > 0
                yield Refusal(taken, _REASON, Obstacle.HOST_PORT)


PLUGINS = [
    Filter("NodePorts", node_ports, counterparts=("PodFitsHostPorts",)),
    Filter("PodFitsHostPorts", node_ports, counterparts=("NodePorts",)),
]
