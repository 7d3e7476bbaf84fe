"""A host port serves one pod on a node."""

from collections.abc import Iterator

from k8slab.core.scheduler.plugin import Filter, Refusal
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.pod import Pod

ANY_ADDRESS = "0.0.0.0"


def host_ports(pod: Pod) -> Iterator[tuple[tuple[str, int], str]]:
    for container in pod.running_containers:
        for port in container.ports:
            if port.host_port:
                yield (port.protocol, port.host_port), port.host_ip or ANY_ADDRESS


def node_ports(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """Refuse a node where the same protocol and port are taken on the same address. Upstream: NodePorts.Filter."""
    for port, address in host_ports(pod):
        for taken, places in nodes.filed(host_ports, port).items():
            if address == taken or ANY_ADDRESS in (address, taken):
                yield Refusal(nodes.column(places) > 0, "node(s) didn't have free ports for the requested pod ports")


PLUGINS = [Filter("NodePorts", node_ports, "PodFitsHostPorts"), Filter("PodFitsHostPorts", node_ports, "NodePorts")]
