"""All of a cluster's kubelets: one for each Node."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from k8slab.cluster.api import Api
from k8slab.cluster.controllers.attachments import Attachments
from k8slab.cluster.controllers.nodes import NodeController
from k8slab.cluster.kubelets.following import has_news
from k8slab.cluster.kubelets.kubelet import Kubelet
from k8slab.core.cgroups.allocatable import Allocatable, allocatable
from k8slab.manifests.flags import with_flags
from k8slab.manifests.usage import annotations_of
from k8slab.objects.host import Host
from k8slab.objects.kubelet_config import KubeletConfig
from k8slab.objects.meta import Object, last_known
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.usage import PodMetrics

FLAGS = "k8slab/kubelet-flags"


class Kubelets:
    """Watches the API server on behalf of all of them, so that a change disturbs only the one that it concerns."""

    def __init__(self, api: Api, node_controller: NodeController, attachments: Attachments) -> None:
        self.api = api
        self.node_controller = node_controller
        self.attachments = attachments
        self.config = KubeletConfig()  # shared by all of them
        self.by_name: dict[str, Kubelet] = {}
        self._joined = 0  # also counts those that have left, so that no two get the same addresses
        api.pod_watchers.append(self._pod_changed)
        api.watchers.append(self._changed)

    @property
    def nodes(self) -> list[Node]:
        """Each node as it was written, before its kubelet and the controllers added to it."""
        return [kubelet.host.node for kubelet in self.by_name.values()]

    def of(self, pod: Pod) -> Kubelet | None:
        """None if the pod has no node, or one that is not in the cluster."""
        return self.by_name.get(pod.node_name)

    def plan(self, node: Node, config: KubeletConfig) -> Allocatable:
        """What the node would offer under this configuration and its own flags.

        This changes nothing, and raises an InputError if the kubelet would not start.
        """
        if FLAGS in node.annotations:
            config = annotations_of(node).parsed(FLAGS, partial(with_flags, config))
        return allocatable(Host(node, config, self.api.release))

    def configure(self, config: KubeletConfig, plans: list[Allocatable]) -> None:
        """Change the shared configuration. Of each planned node, only the allocatable changes."""
        self.config = config
        for plan in plans:
            kubelet = self.by_name[plan.host.node.name]
            kubelet.configure(plan.host)
            self._report(kubelet.node, plan)
            kubelet.wake()

    def register(self, plan: Allocatable) -> None:
        """A node joins the cluster, or is applied again."""
        node = plan.host.node
        kubelet = self.by_name.get(node.name)
        if kubelet is None:
            kubelet = Kubelet(self.api, self.node_controller, self.attachments, plan.host, self._joined)
            self.by_name[node.name] = kubelet
            self._joined += 1
            self._report(node, plan)
            for pod in self.api.on_node(node.name):  # bound to it before it existed
                kubelet.notice(pod.key)
        else:
            kubelet.configure(plan.host)
            self._report(node, plan)
        kubelet.wake()

    def update(self, node: Node) -> None:
        """Somebody has changed a stored Node. Its kubelet starts again only for a change to k8slab's annotations."""
        kubelet = self.by_name[node.name]
        if _our_annotations(node) == _our_annotations(kubelet.node):
            self.api.put(node)
            return
        as_written = replace(node, allocatable=kubelet.host.node.allocatable)
        self.register(self.plan(as_written, self.config))

    def _report(self, node: Node, plan: Allocatable) -> None:
        """Store the Node. A condition that it does not state stays as it is, and a new node is ready."""
        conditions = {"Ready": "True"}
        stored = self.api.objects.get(Node, node.name)
        if stored is not None:
            conditions.update(stored.conditions)
        conditions.update(node.conditions)
        self.api.put(replace(node, allocatable=plan.amounts, conditions=conditions))

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        pod = last_known(old, new)
        kubelet = self.of(pod)
        if kubelet is None:
            return
        if old is None or new is None or _orders(old) != _orders(new) or has_news(old, new):
            kubelet.notice(pod.key)

    def _changed(self, old: Object | None, new: Object | None) -> None:
        if isinstance(old, Node) and new is None:
            self._remove(old)
        elif isinstance(new, PodMetrics):
            self._pass_on(new)

    def _remove(self, node: Node) -> None:
        kubelet = self.by_name.pop(node.name)
        kubelet.alive = False  # its timers may still go off
        for pod in self.api.on_node(node.name):
            self.api.say("pod-garbage-collector", "Removed", pod, "Its node no longer exists")
            self.api.drop_pod(pod)

    def _pass_on(self, metrics: PodMetrics) -> None:
        """New measurements of a pod that is running take effect at once."""
        pod = self.api.pods.get(metrics.key)
        if pod is None:
            return
        kubelet = self.of(pod)
        if kubelet is not None and pod.key in kubelet.runs:
            kubelet.runs[pod.key].measure(metrics, self.api.clock.now)
            kubelet.wake()


def _our_annotations(node: Node) -> dict[str, str]:
    return {key: value for key, value in node.annotations.items() if key.startswith("k8slab/")}


def _orders(pod: Pod) -> tuple[str, bool, bool]:
    """The fields that tell a kubelet to start or stop a pod. The others are mostly its own reports."""
    return pod.node_name, pod.terminating, pod.finished
