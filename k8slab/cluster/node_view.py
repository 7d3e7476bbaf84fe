"""The questions that one node of a cluster can answer. None of them changes anything."""

from __future__ import annotations

from dataclasses import dataclass, replace

from k8slab.admission.stages import admit
from k8slab.cluster.events import Events
from k8slab.cluster.monitor import Monitor, Sample
from k8slab.core.cgroups.allocatable import Allocatable, allocatable
from k8slab.core.cgroups.cpu_manager import CpuMap
from k8slab.core.cgroups.cpu_sharing import CpuShares, share_cpu
from k8slab.core.cgroups.oom import OomRanking, oom_scopes
from k8slab.core.cgroups.tree import CgroupTree, cgroup_tree
from k8slab.core.eviction.kubelet_admission import KubeletAdmission
from k8slab.core.eviction.ranking import Eviction, eviction
from k8slab.core.eviction.signals import CONDITION_OF, readings
from k8slab.manifests.read import Input, one_pod
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.support.errors import look_up
from k8slab.support.results import Result, listed


@dataclass(frozen=True)
class SignalHistory(Result):
    """One signal over time, with what happened on the node."""

    node: str
    signal: str
    samples: tuple[Sample, ...]
    events: Events

    def __str__(self) -> str:
        return str(self.events)


class NodeView(Result):
    def __init__(self, monitor: Monitor) -> None:
        self._monitor, self._kubelet = monitor, monitor.kubelet

    @property
    def name(self) -> str:
        return self._kubelet.name

    @property
    def node(self) -> Node:
        """The Node object, with its labels, taints and conditions."""
        return self._kubelet.node

    @property
    def pods(self) -> list[Pod]:
        """The pods that are running here."""
        return self._kubelet.pods

    def allocatable(self) -> Allocatable:
        """How much of the machine is left for pods, and where the rest went."""
        return allocatable(self._kubelet.host)

    def cgroups(self, driver: str | None = None, version: str | None = None) -> CgroupTree:
        """The cgroup tree. `driver` (systemd, cgroupfs) and `version` (v1, v2) show it as another node would."""
        host = self._kubelet.host
        if driver:
            look_up("cgroup driver", driver, dict.fromkeys(("cgroupfs", "systemd")))
            host = replace(host, config=replace(host.config, driver=driver))
        if version:
            look_up(
                f"cgroup version in {host.release.version} called", version, dict.fromkeys(host.release.cgroup_versions)
            )
            host = replace(host, node=replace(host.node, machine=replace(host.node.machine, cgroup=version)))
        return cgroup_tree(host, self.pods, self._kubelet.cpus)

    def cpu(self, version: str | None = None) -> CpuShares:
        """Who gets the CPU, given what each container wants now."""
        load, tree = self._kubelet.load(), self.cgroups(version=version)
        demand = {f"{p.title}/{name}": u.cpu for p in load.pods for name, u in load.metrics[p.key].containers.items()}
        demand[tree.root.children[0].name] = load.system.cpu
        return share_cpu(tree, demand, load.host.node.capacity.get("cpu", 0), self._kubelet.cpus)

    def cpusets(self) -> CpuMap:
        """Which CPUs are reserved, exclusive or shared."""
        return self._kubelet.cpus

    def oom(self, scope: str | None = None) -> OomRanking:
        """Whom the kernel would kill: on the whole node, or under the limit of `kubepods`, `pod` or `pod/container`."""
        scopes = list(oom_scopes(self._kubelet.load()))
        return look_up("memory limit on", scope, {each.scope: each for each in scopes}) if scope else scopes[-1]

    def eviction(self, signal: str = "memory.available") -> Eviction:
        """Whether a threshold is crossed, and whom the kubelet would evict first."""
        return eviction(self._kubelet.load(), signal)

    def admit(self, pod: Input) -> KubeletAdmission:
        """What this kubelet would say to a pod that was bound to its node, past the scheduler."""
        api = self._kubelet.api
        return self._kubelet.consider(admit(one_pod(pod, api.release), api.policies()).stored())

    def history(self, signal: str = "memory.available") -> SignalHistory:
        """A signal from the start until now, with the node's events."""
        look_up("eviction signal", signal, CONDITION_OF)
        kubelet, api = self._kubelet, self._kubelet.api
        last = [Sample(api.clock.now, tuple(readings(kubelet.load())))] * kubelet.alive
        reasons = ("ThresholdCrossed", "ConditionChanged", "GarbageCollected", "Evicted", "OOMKilled", "Starved")
        events = Events(tuple(event for event in api.events if event.node == self.name)).only(*reasons)
        return SignalHistory(self.name, signal, (*self._monitor.history, *last), events)

    def __str__(self) -> str:
        return f"{self.name} runs {listed((pod.title for pod in self.pods), 'no pods')}."
