"""Taking a node out of use."""

from __future__ import annotations

from k8slab.cluster.api import Api
from k8slab.objects.meta import changed
from k8slab.objects.node import Node


def set_unschedulable(api: Api, node: Node, unschedulable: bool) -> None:
    """A cordon is one field. The node controller adds the taint that follows from it."""
    api.say("kubectl", "Cordoned" if unschedulable else "Uncordoned", node, f"Set unschedulable to {unschedulable}")
    api.put(changed(node, unschedulable=unschedulable))
