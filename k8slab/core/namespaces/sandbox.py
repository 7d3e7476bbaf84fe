"""A pod's Linux namespaces, and what each container sees through them."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass

from k8slab.core.namespaces.network import Network
from k8slab.objects.pod import Container, Pod
from k8slab.support.errors import look_up
from k8slab.support.results import Result, listed

HOST, PAUSE = "host", "pause"
KINDS = ("net", "ipc", "uts", "pid", "mnt")
_ON_THE_HOST = ("systemd", "kubelet", "containerd", "containerd-shim")


def holder(pod: Pod, member: str, kind: str) -> str:
    """Whose namespace a container is in: the host's, pause's, or its own. Upstream: NamespacesForPod."""
    on_host = {"net": pod.host_network, "uts": pod.host_network, "ipc": pod.host_ipc, "pid": pod.host_pid}
    if on_host.get(kind):
        return HOST
    if kind in ("net", "ipc", "uts") or (kind == "pid" and pod.share_process_namespace):
        return PAUSE
    return member


@dataclass(frozen=True)
class VisibleProcess:
    pid: int
    parent: int  # 0 if the parent is outside this PID namespace
    name: str


@dataclass(frozen=True)
class ProcessList(Result):
    """What `ps` shows. Each container runs one process, which has its name. The numbers above 1 are examples."""

    processes: tuple[VisibleProcess, ...]

    def __str__(self) -> str:
        return "\n".join(["  PID  PPID  COMMAND", *(f"{p.pid:5} {p.parent:5}  {p.name}" for p in self.processes)])


@dataclass(frozen=True)
class Sandbox(Result):
    """A running pod, seen from inside."""

    pod: Pod

    @property
    def containers(self) -> dict[str, Container]:
        """By name. One that is called `host` or `pause` gets a suffix, since those words are taken."""
        return {c.name + "-container" * (c.name in (HOST, PAUSE)): c for c in self.pod.running_containers}

    @property
    def members(self) -> list[str]:
        return [PAUSE, *self.containers]

    def holder(self, member: str, kind: str) -> str:
        look_up("container", member, dict.fromkeys([*self.members, HOST]))
        look_up("kind of namespace", kind, dict.fromkeys(KINDS))
        return HOST if member == HOST else holder(self.pod, member, kind)

    def groups(self, kind: str) -> dict[str, list[str]]:
        """Who is in each namespace of one kind, by its holder."""
        groups: dict[str, list[str]] = {}
        for member in (HOST, *self.members):
            groups.setdefault(self.holder(member, kind), []).append(member)
        return groups

    def hostname(self, member: str) -> str:
        if self.holder(member, "uts") == HOST:
            return self.pod.node_name or "(the node's name)"
        return self.pod.hostname or self.pod.name[:63].rstrip("-.")

    def ps(self, member: str) -> ProcessList:
        """The parent of every container, and of pause, is the runtime's shim on the host."""
        owner = self.holder(member, "pid")
        if owner == HOST:
            host = [VisibleProcess(n * 300 or 1, min(n, 1), name) for n, name in enumerate(_ON_THE_HOST)]
            pods = [VisibleProcess(host[-1].pid + 20 * n, host[-1].pid, name) for n, name in enumerate(self.members, 1)]
            return ProcessList((*host, *pods))
        return ProcessList(
            tuple(VisibleProcess(1 + 6 * n, 0, name) for n, name in enumerate(self.groups("pid")[owner]))
        )

    @property
    def network(self) -> Network:
        """After each container in turn has tried to open the ports in its `k8slab/listen.NAME` annotation."""
        network = Network()
        for container, port in self.pod.listeners:
            network = network.listen(self.pod, container, port)
        return network

    def dial(self, port: int) -> str | None:
        """Who answers any of the pod's containers on `localhost:port`."""
        return self.network.dial(self.pod, port)

    def seen_as(self, writer: str, path: str) -> dict[str, str]:
        """Where each container finds a file that one of them wrote. Outside a volume, only the writer does."""
        mounts = look_up("container", writer, self.containers).mounts
        path = posixpath.normpath(path)
        inside = [m for m in mounts if f"{path}/".startswith(m["mountPath"].rstrip("/") + "/")]
        if not inside:
            return {writer: path}
        mount = max(inside, key=lambda m: len(m["mountPath"]))
        in_volume = posixpath.join("/", mount.get("subPath") or "", path[len(mount["mountPath"]) :].lstrip("/"))
        found = {}
        for name, container in self.containers.items():
            for other in container.mounts:
                window = posixpath.join("/", other.get("subPath") or "").rstrip("/")
                if other["name"] == mount["name"] and f"{in_volume}/".startswith(f"{window}/"):
                    found[name] = posixpath.normpath(other["mountPath"].rstrip("/") + "/" + in_volume[len(window) :])
        return found

    def __str__(self) -> str:
        by_holder = {who: [kind for kind in KINDS if holder(self.pod, "", kind) == who] for who in (PAUSE, HOST, "")}
        parts = [
            f"Pause holds {listed(by_holder[PAUSE])}." * bool(by_holder[PAUSE]),
            f"The pod uses the host's {listed(by_holder[HOST])}." * bool(by_holder[HOST]),
            f"Each container has its own {listed(by_holder[''])}.",
        ]
        return " ".join([f"{self.pod.title} runs {listed(self.containers)}.", *filter(None, parts)])
