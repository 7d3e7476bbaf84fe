"""A pod and its parts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field, fields, replace
from typing import Any, NamedTuple

from k8slab.objects.condition import Condition
from k8slab.objects.meta import Object, changed
from k8slab.objects.node import Taint
from k8slab.objects.placement import Affinity, Spread, Toleration
from k8slab.objects.quantity import Quantities, Quantity
from k8slab.objects.selectors import Labels
from k8slab.support.frozen import frozen, frozen_with_keywords

CRITICAL_PRIORITY = 2_000_000_000  # only the two system PriorityClasses reach it
RESTART_POLICIES = ("Always", "OnFailure", "Never")


@frozen
class Resources:
    """Requests and limits, each by the name of its resource."""

    requests: Quantities = field(default_factory=dict)
    limits: Quantities = field(default_factory=dict)


@frozen
class Port:
    """A port that a container declares."""

    container_port: int
    host_port: int = 0  # 0 takes no port of the node
    protocol: str = "TCP"
    host_ip: str = ""
    name: str = ""


class RestartRule(NamedTuple):
    """One of a container's `restartPolicyRules`."""

    action: str  # Restart, or RestartAllContainers
    operator: str  # In or NotIn; empty if the rule lacks its exitCodes
    codes: tuple[int, ...] = ()

    def matches(self, exit_code: int) -> bool:
        is_listed = exit_code in self.codes
        return is_listed if self.operator == "In" else not is_listed


class ResizePolicy(NamedTuple):
    resource: str
    policy: str  # NotRequired or RestartContainer


@frozen
class Container:
    """One program in a pod, and what it asks for."""

    name: str
    image: str = ""
    requests: Quantities = field(default_factory=dict)
    limits: Quantities = field(default_factory=dict)
    ports: tuple[Port, ...] = ()
    sidecar: bool = False  # an init container with `restartPolicy: Always`
    restart_policy: str = ""  # its own, in place of the pod's. A sidecar has none.
    restart_rules: tuple[RestartRule, ...] = ()
    resize_policies: tuple[ResizePolicy, ...] = ()
    mounts: tuple[Mapping[str, Any], ...] = ()  # volumeMounts, as written
    env: tuple[Mapping[str, Any], ...] = field(default=(), repr=False)  # as written; may hold secrets
    unread: Mapping[str, Any] = field(default_factory=dict, repr=False)  # the fields that no rule needs, as written


class Disk(NamedTuple):
    """A network disk named directly in a pod or a PersistentVolume."""

    kind: str
    id: str
    read_only: bool = False
    monitors: tuple[str, ...] = ()  # rbd only: two images are the same only on a shared monitor


@frozen
class Volume:
    """Storage that a pod's containers can mount."""

    name: str
    kind: str = "emptyDir"
    settings: Mapping[str, Any] = field(default_factory=dict, repr=False)  # as written
    claim: str = ""  # the name of a PersistentVolumeClaim
    disk: Disk | None = None
    size_limit: Quantity | None = None  # of an emptyDir

    @property
    def in_memory(self) -> bool:
        """An emptyDir with `medium: Memory` looks like a folder, but takes memory and no disk."""
        return self.settings.get("medium") == "Memory"


class ContainerExit(NamedTuple):
    """How one run of a container ended. Its dates are in seconds since 1970."""

    code: int
    reason: str  # such as Completed, Error or OOMKilled
    started: float | None = None
    finished: float | None = None


class ContainerStatus(NamedTuple):
    """What a kubelet reports of one container. It runs, unless it is `waiting` or has `ended`."""

    name: str
    ready: bool = False
    restarts: int = 0
    started: float | None = None
    waiting: str = ""  # why, such as CrashLoopBackOff
    ended: ContainerExit | None = None
    previous: ContainerExit | None = None  # of the run before
    message: str = ""  # more about why it waits

    @property
    def runs(self) -> bool:
        return not self.waiting and self.ended is None


class PendingResize(NamedTuple):
    """A resize that the kubelet has yet to carry out."""

    granted: Mapping[str, Resources]  # by a container's name: what it has in fact
    reason: str = ""  # Infeasible, Deferred or Error; empty if nothing stands in its way
    message: str = ""

    @property
    def infeasible(self) -> bool:
        """The node can never give what the spec asks for."""
        return self.reason == "Infeasible"


@frozen_with_keywords
class Pod(Object):
    """Containers that are placed together and run together.

    Attributes:
        name: Its name.
        namespace: Its namespace.
        key: `namespace/name`.
        labels: Its labels, by key.
        priority: The number that its PriorityClass gives; 0 if it has none.
        node_name: The node that it is bound to; empty until it is placed.
        nominated_node: The node on which it waits for its victims to leave, if any.
        phase: Pending, Running, Succeeded or Failed.
        ready: Whether a Service may send it traffic.
        terminating: Whether it has been deleted, and has yet to stop.
        restarts: How often it has been restarted.
        message: Why it is not running, in words.
    """

    # What it runs
    containers: tuple[Container, ...] = ()
    init_containers: tuple[Container, ...] = ()
    resources: Resources | None = None  # pod-level
    overhead: Quantities = field(default_factory=dict)
    volumes: tuple[Volume, ...] = ()
    runtime_class: str = ""
    restart_policy: str = "Always"
    grace_seconds: int = 30
    deadline_seconds: int | None = None

    # Where it may run
    node_name: str = ""
    node_selector: Labels = field(default_factory=dict)
    affinity: Affinity = field(default=Affinity())
    tolerations: tuple[Toleration, ...] = ()
    spread: tuple[Spread, ...] = ()
    gates: tuple[str, ...] = ()
    scheduler_name: str = "default-scheduler"
    priority_class: str = ""
    stated_priority: int | None = None  # admission fills it in
    preemption_policy: str = ""

    # What its containers share, with each other and with the node
    hostname: str = ""
    host_network: bool = False
    host_pid: bool = False
    host_ipc: bool = False
    share_process_namespace: bool = False
    unread: Mapping[str, Any] = field(default_factory=dict, repr=False)  # the spec's fields that no rule needs
    listeners: tuple[tuple[str, int], ...] = ()  # a container, and a port that its program really opens

    # Its status, from here to the last field
    phase: str = "Pending"
    reason: str = ""  # why it failed, or is not running
    message: str = ""
    started: float | None = None
    terminating: bool = False
    nominated_node: str = ""
    ip: str = ""
    ready_since: float | None = None
    restarts: int = 0
    container_statuses: tuple[ContainerStatus, ...] = ()  # empty while each has simply run, ready, since `started`
    pending_resize: PendingResize | None = None
    # Only a dump fills in these two.
    troubles: tuple[Condition, ...] = ()  # the conditions that say why it is not ready
    recorded_class: str = ""  # status.qosClass

    @property
    def priority(self) -> int:
        return 0 if self.stated_priority is None else self.stated_priority

    @property
    def all_containers(self) -> tuple[Container, ...]:
        return self.init_containers + self.containers

    @property
    def running_containers(self) -> tuple[Container, ...]:
        """Those that run once the pod has started: sidecars and app containers."""
        if not self.init_containers:
            return self.containers
        sidecars = tuple(container for container in self.init_containers if container.sidecar)
        return sidecars + self.containers

    @property
    def finished(self) -> bool:
        return self.phase in ("Succeeded", "Failed")

    @property
    def ready(self) -> bool:
        return self.ready_since is not None

    @property
    def failed_attempt(self) -> Condition | None:
        """What a real scheduler said when it tried to place the pod, and could not."""
        for condition in self.troubles:
            if condition.type == "PodScheduled" and condition.reason != "SchedulingGated":
                return condition
        return None

    @property
    def static(self) -> bool:
        """Run by a kubelet from a file, and only mirrored in the API."""
        return "kubernetes.io/config.mirror" in self.annotations

    @property
    def critical(self) -> bool:
        """The kubelet never evicts such a pod, and makes room for it. Upstream: IsCriticalPod."""
        return self.static or self.priority >= CRITICAL_PRIORITY

    def tolerates(self, taint: Taint) -> bool:
        return any(toleration.tolerates(taint) for toleration in self.tolerations)


def without_status(pod: Pod) -> Pod:
    """The pod as it was when it was made, except that it keeps its node."""
    names = [each.name for each in fields(Pod)]
    status_names = names[names.index("phase") :]
    return changed(pod, **{name: getattr(Pod, name) for name in status_names})


def active(pod: Pod) -> bool:
    """Whether a controller counts the pod. Upstream: IsPodActive."""
    return not pod.finished and not pod.terminating


def as_granted(pod: Pod) -> Pod:
    """The pod as its node runs it. While something holds up a resize, that is not what its spec says."""
    if pod.pending_resize is None or not pod.pending_resize.reason:
        return pod
    return with_sizes(pod, pod.pending_resize.granted)


def with_sizes(pod: Pod, sizes: Mapping[str, Resources]) -> Pod:
    """With other requests and limits for the containers that are named, and no resize under way."""

    def resized(container: Container) -> Container:
        size = sizes.get(container.name, container)
        return replace(container, requests=size.requests, limits=size.limits)

    containers = tuple(map(resized, pod.containers))
    init_containers = tuple(map(resized, pod.init_containers))
    return changed(pod, containers=containers, init_containers=init_containers, pending_resize=None)


def sizes_of(pod: Pod) -> dict[str, Resources]:
    """Each container's requests and limits, by its name."""
    return {container.name: Resources(container.requests, container.limits) for container in pod.all_containers}
