"""The address that a pod gets. Each node has a range of its own, as under most network plugins."""

from __future__ import annotations

from typing import TYPE_CHECKING

from k8slab.objects.pod import Pod

if TYPE_CHECKING:
    from k8slab.cluster.kubelets.kubelet import Kubelet

_FIRST = 2  # in each range, .0 is the network and .1 its gateway
_PODS_IN_A_RANGE = 253
_NODES_IN_A_RANGE = 250


def address_for(kubelet: Kubelet, pod: Pod) -> str:
    """The node's own address for a pod on the host's network. For any other, the next free one in the node's range."""
    if pod.host_network:
        subnet, place = divmod(kubelet.number, _NODES_IN_A_RANGE)
        return f"192.168.{subnet}.{_FIRST + place}"

    # Addresses are given in turn, so one can be taken only after the whole range has been gone through.
    taken = set()
    if kubelet.addresses_given >= _PODS_IN_A_RANGE:
        taken = {other.ip for other in kubelet.pods}
    for _ in range(_PODS_IN_A_RANGE):
        address = _next_in_turn(kubelet)
        if address not in taken:
            break
    return address


def _next_in_turn(kubelet: Kubelet) -> str:
    high, low = divmod(kubelet.number, 256)
    place = kubelet.addresses_given % _PODS_IN_A_RANGE
    kubelet.addresses_given += 1
    return f"10.{128 + high}.{low}.{_FIRST + place}"
