"""A pod and its parts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from k8slab.objects.meta import Object
from k8slab.objects.node import Taint
from k8slab.objects.placement import Affinity, Spread, Toleration
from k8slab.objects.quantity import Quantities, Quantity
from k8slab.objects.selectors import Labels

CRITICAL_PRIORITY = 2_000_000_000


@dataclass(frozen=True)
class Resources:
    requests: Quantities = field(default_factory=dict)
    limits: Quantities = field(default_factory=dict)


@dataclass(frozen=True)
class Port:
    container_port: int
    host_port: int = 0
    protocol: str = "TCP"
    host_ip: str = ""
    name: str = ""


@dataclass(frozen=True)
class Container:
    name: str
    image: str = ""
    requests: Quantities = field(default_factory=dict)
    limits: Quantities = field(default_factory=dict)
    ports: tuple[Port, ...] = ()
    sidecar: bool = False  # an init container with `restartPolicy: Always`
    mounts: tuple[Mapping[str, Any], ...] = ()  # volumeMounts, as written
    env: tuple[Mapping[str, Any], ...] = field(default=(), repr=False)  # as written; may hold secrets


@dataclass(frozen=True)
class Disk:
    """A network disk named directly in a pod or a PersistentVolume."""

    kind: str
    id: str
    read_only: bool = False
    monitors: tuple[str, ...] = ()  # rbd only: two images are the same only on a shared monitor


@dataclass(frozen=True)
class Volume:
    name: str
    kind: str = "emptyDir"
    settings: Mapping[str, Any] = field(default_factory=dict, repr=False)  # as written
    claim: str = ""
    disk: Disk | None = None
    size_limit: Quantity | None = None


@dataclass(frozen=True, kw_only=True)
class Pod(Object):
    containers: tuple[Container, ...] = ()
    init_containers: tuple[Container, ...] = ()
    resources: Resources | None = None  # pod-level
    overhead: Quantities = field(default_factory=dict)
    volumes: tuple[Volume, ...] = ()
    runtime_class: str = ""
    restart_policy: str = "Always"
    grace_seconds: int = 30
    deadline_seconds: int | None = None

    node_name: str = ""
    node_selector: Labels = field(default_factory=dict)
    affinity: Affinity = field(default=Affinity())
    tolerations: tuple[Toleration, ...] = ()
    spread: tuple[Spread, ...] = ()
    gates: tuple[str, ...] = ()
    scheduler_name: str = "default-scheduler"
    priority_class: str = ""
    stated_priority: int | None = None
    preemption_policy: str = ""

    hostname: str = ""
    host_network: bool = False
    host_pid: bool = False
    host_ipc: bool = False
    share_process_namespace: bool = False
    listeners: tuple[tuple[str, int], ...] = ()  # a container, and a port that its program really opens

    phase: str = "Pending"
    reason: str = ""  # why it failed, or is not running
    message: str = ""
    started: float | None = None
    terminating: bool = False
    nominated_node: str = ""
    ip: str = ""
    ready_since: float | None = None
    restarts: int = 0

    @property
    def priority(self) -> int:
        return self.stated_priority or 0

    @property
    def all_containers(self) -> tuple[Container, ...]:
        return self.init_containers + self.containers

    @property
    def running_containers(self) -> tuple[Container, ...]:
        """Those that run once the pod has started: sidecars and app containers."""
        return tuple(c for c in self.init_containers if c.sidecar) + self.containers

    @property
    def finished(self) -> bool:
        return self.phase in ("Succeeded", "Failed")

    @property
    def ready(self) -> bool:
        return self.ready_since is not None

    @property
    def static(self) -> bool:
        """Run by a kubelet from a file, and only mirrored in the API."""
        return "kubernetes.io/config.mirror" in self.annotations

    @property
    def critical(self) -> bool:
        """The kubelet never evicts such a pod, and makes room for it."""
        return self.static or self.priority >= CRITICAL_PRIORITY

    def tolerates(self, taint: Taint) -> bool:
        return any(toleration.tolerates(taint) for toleration in self.tolerations)
