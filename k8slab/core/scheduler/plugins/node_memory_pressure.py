"""The predicate that a taint replaced. In 1.16 it ran only with TaintNodesByCondition switched off."""

from collections.abc import Iterator

from k8slab.core.qos.classes import BEST_EFFORT, qos
from k8slab.core.scheduler.plugin import Filter, Refusal
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.pod import Pod


def memory_pressure(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """Keep BestEffort pods off a node under memory pressure. Upstream: CheckNodeMemoryPressurePredicate."""
    if qos(pod) == BEST_EFFORT:
        pressed = nodes.where("memory pressure", lambda node: node.conditions.get("MemoryPressure") == "True")
        yield Refusal(pressed, "node(s) had memory pressure", hopeless=True)


PLUGINS = [Filter("CheckNodeMemoryPressure", memory_pressure, counterparts=("TaintToleration",))]
