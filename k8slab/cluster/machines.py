"""The cluster's machines: a kubelet and a monitor for each Node."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from k8slab.cluster.api import Api
from k8slab.cluster.controllers.nodes import NodeController
from k8slab.cluster.kubelet import Kubelet
from k8slab.cluster.monitor import Monitor
from k8slab.core.cgroups.allocatable import allocatable
from k8slab.manifests.flags import with_flags
from k8slab.manifests.usage import notes_of
from k8slab.objects.host import Host
from k8slab.objects.kubelet_config import KubeletConfig
from k8slab.objects.meta import Object
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.usage import PodMetrics

FLAGS = "k8slab/kubelet-flags"


class Machines:
    def __init__(self, api: Api, controller: NodeController) -> None:
        self.api, self.controller = api, controller
        self.config = KubeletConfig()
        self.monitors: dict[str, Monitor] = {}
        self._joined = 0
        api.pod_watchers.append(self._pod_changed)
        api.watchers.append(self._changed)

    def kubelet(self, name: str) -> Kubelet | None:
        return self.monitors[name].kubelet if name in self.monitors else None

    def host(self, node: Node, config: KubeletConfig) -> Host:
        """A node's own flags change the shared configuration. One that the kubelet would refuse is refused."""
        if FLAGS in node.annotations:
            config = notes_of(node).parsed(FLAGS, partial(with_flags, config))
        host = Host(node, config, self.api.release)
        allocatable(host)
        return host

    def register(self, host: Host, fresh: bool = True) -> None:
        """Report the node to the API server. Unless it is `fresh`, only its allocatable changes."""
        name, amounts = host.node.name, allocatable(host).amounts
        if kubelet := self.kubelet(name):
            kubelet.configure(host)
        else:
            kubelet, self._joined = Kubelet(self.api, host, self._joined), self._joined + 1
            kubelet.alive = host.node.conditions.get("Ready") != "Unknown"
            self.monitors[name] = Monitor(kubelet, partial(self.stop, name))
        known = self.api.objects.get(Node, name)
        node = host.node if fresh or not known else known
        conditions = {"Ready": "True", **(known.conditions if known else {}), **node.conditions}
        self.api.put(replace(node, allocatable=amounts, conditions=conditions))
        for pod in self.api.on_node(name) if not known else ():
            kubelet.notice(pod.key)
        self.monitors[name].wake()

    def stop(self, name: str) -> None:
        monitor = self.monitors[name]
        if monitor.kubelet.alive:
            monitor.sample()
            monitor.kubelet.alive = False
            self.controller.heartbeats_stop(name)

    def start(self, name: str) -> None:
        monitor = self.monitors[name]
        if not monitor.kubelet.alive:
            self.controller.heartbeats_resume(name, list(monitor.pressure.conditions))
            monitor.kubelet.reboot()

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        pod = new or old
        if pod and (kubelet := self.kubelet(pod.node_name)):
            same = (
                old
                and new
                and (old.node_name, old.terminating, old.finished) == (new.node_name, new.terminating, new.finished)
            )
            if not same:
                kubelet.notice(pod.key)

    def _changed(self, old: Object | None, new: Object | None) -> None:
        if isinstance(old, Node) and new is None:
            self.monitors.pop(old.name).kubelet.alive = False
            for pod in self.api.on_node(old.name):
                self.api.say("pod-garbage-collector", "Removed", pod, "Its node no longer exists")
                self.api.drop_pod(pod)
        elif isinstance(new, PodMetrics) and (pod_ := self.api.pods.get(new.key)):
            kubelet = self.kubelet(pod_.node_name)
            if kubelet and new.key in kubelet.runs:
                kubelet.runs[new.key].measure(new, self.api.clock.now)
                kubelet.changed()
