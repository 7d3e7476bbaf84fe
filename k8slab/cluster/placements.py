"""Where every pod is, and how full that leaves each node."""

from __future__ import annotations

from dataclasses import dataclass

from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.support.results import Result, counted, listed


@dataclass(frozen=True)
class Placements(Result):
    nodes: tuple[Node, ...]
    pods: tuple[Pod, ...]  # all that have not finished

    def on(self, node: str) -> list[Pod]:
        return [pod for pod in self.pods if pod.node_name == node]

    @property
    def pending(self) -> list[Pod]:
        return self.on("")

    def __str__(self) -> str:
        by_node: dict[str, list[str]] = {node.name: [] for node in self.nodes[:12]}
        for pod in self.pods:
            by_node.get(pod.node_name, []).append(pod.title + " (terminating)" * pod.terminating)
        lines = [f"{counted(len(self.nodes), 'node')}, {counted(len(self.pods), 'pod')}."]
        lines += [f"  {name}: {_some(titles)}" for name, titles in by_node.items()]
        lines += [f"  and {counted(len(self.nodes) - 12, 'more node')}"] * (len(self.nodes) > 12)
        lines += [f"  Pending: {_some([pod.title for pod in self.pending])}"] * bool(self.pending)
        return "\n".join(lines)


def _some(titles: list[str]) -> str:
    return listed(titles if len(titles) <= 8 else [*titles[:6], f"{len(titles) - 6} more"], "empty")
