"""A node as its own kubelet sees it."""

from __future__ import annotations

from dataclasses import dataclass, field

from k8slab.objects.kubelet_config import KubeletConfig
from k8slab.objects.machine import Topology
from k8slab.objects.node import Node
from k8slab.objects.release import DEFAULT, Release


@dataclass(frozen=True)
class Host:
    node: Node
    config: KubeletConfig = field(default_factory=KubeletConfig)
    release: Release = DEFAULT

    @property
    def configured(self) -> bool:
        """Whether the input says anything about this node's kubelet."""
        return bool(self.config.written)

    @property
    def memory(self) -> int:
        return self.node.capacity.get("memory", 0)

    @property
    def cgroup(self) -> str:
        return self.node.machine.cgroup or self.release.cgroup_versions[0]

    @property
    def topology(self) -> Topology:
        cores = min(max(self.node.capacity.get("cpu", 0) // 1000, 1), 8192)  # Linux counts no further
        return self.node.machine.topology or Topology.of(1, cores, 1)

    @property
    def max_pids(self) -> int:
        machine = self.node.machine
        return min(machine.pid_max, machine.threads_max) if self.release.pids_capped_by_threads else machine.pid_max
