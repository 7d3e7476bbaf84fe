"""`kubectl cordon`, `uncordon` and `drain`."""

from __future__ import annotations

from k8slab.cluster import draining
from k8slab.kubectl import flags
from k8slab.kubectl.call import Call, Failure, verb
from k8slab.kubectl.targets import targets
from k8slab.objects.node import Node


@verb("cordon", "NODE ...", flags.SELECTOR, flags.DRY_RUN)
def cordon(call: Call) -> None:
    """Keep new pods off a node. Those that are there stay."""
    _set_unschedulable(call, _nodes(call), True)


@verb("uncordon", "NODE ...", flags.SELECTOR, flags.DRY_RUN)
def uncordon(call: Call) -> None:
    """Let new pods on to a node again. None moves back by itself."""
    _set_unschedulable(call, _nodes(call), False)


def _nodes(call: Call) -> list[Node]:
    """Each is named as `node-1` or as `node/node-1`. If one is missing, nothing is done to any."""
    if not call.arguments and not call.flags["selector"]:
        raise Failure("name a node, or choose some with -l")
    if call.arguments and call.flags["selector"]:
        raise Failure("cannot specify both a node name and a --selector option")
    references = [word if "/" in word else f"node/{word}" for word in call.arguments]
    nodes = []
    for item in targets(call, references or ["nodes"]):
        if not isinstance(item, Node):
            raise Failure(f'expected resource of type node, got "{item.kind}"')
        nodes.append(item)
    return [] if call.exit else nodes


def _set_unschedulable(call: Call, nodes: list[Node], unschedulable: bool) -> None:
    outcome = "cordoned" if unschedulable else "uncordoned"
    for node in nodes:
        if node.unschedulable == unschedulable:
            call.report(node, f"already {outcome}")
            continue
        if not call.is_dry_run:
            draining.set_unschedulable(call.api, node, unschedulable)
        call.report(node, outcome)
