"""A node's cgroups, from the root down to each container."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from k8slab.core.cgroups import paths, settings
from k8slab.core.cgroups.cpu_manager import CpuMap
from k8slab.core.cgroups.files import Controls, File, controls
from k8slab.core.cgroups.filesystem import Filesystem
from k8slab.core.qos.classes import BEST_EFFORT, BURSTABLE, GUARANTEED, qos
from k8slab.objects.cpuset import spell_cpus
from k8slab.objects.host import Host
from k8slab.objects.pod import Pod
from k8slab.support.errors import look_up
from k8slab.support.results import Result


@dataclass(frozen=True)
class Cgroup(Result):
    """`name` is short: `kubepods`, `burstable`, a pod's name, or `pod/container`."""

    name: str
    level: str  # root, host, node, class, pod, pause or container
    path: str
    controls: Controls
    children: tuple[Cgroup, ...] = ()
    qos: str = ""
    managed: bool = True  # False if Kubernetes writes nothing to it

    @property
    def files(self) -> dict[str, str]:
        return {name: file.text for name, file in self.controls.files.items()}

    def walk(self) -> Iterator[Cgroup]:
        yield self
        for child in self.children:
            yield from child.walk()

    def __str__(self) -> str:
        return "\n".join([self.path, *(f"  {n} = {f.text}  ({f.why})" for n, f in self.controls.files.items())])


@dataclass(frozen=True)
class CgroupTree(Result):
    """`tree["web"]` is one cgroup, by its short name or its path."""

    host: Host
    root: Cgroup
    trouble: str = ""

    def __iter__(self) -> Iterator[Cgroup]:
        return self.root.walk()

    def __getitem__(self, name: str) -> Cgroup:
        known = {cgroup.name: cgroup for cgroup in self}
        return look_up("cgroup", name, known | {cgroup.path: cgroup for cgroup in self if cgroup.path == name})

    @property
    def files(self) -> dict[str, dict[str, str]]:
        """Path -> file -> text, for each cgroup that Kubernetes writes to."""
        return {cgroup.path: cgroup.files for cgroup in self if cgroup.managed}

    @property
    def filesystem(self) -> Filesystem:
        return Filesystem({cgroup.path: cgroup.files for cgroup in self}, self.host.cgroup)

    def ls(self, path: str = "/sys/fs/cgroup") -> list[str]:
        return self.filesystem.ls(path)

    def cat(self, path: str) -> str:
        return self.filesystem.cat(path)

    def __str__(self) -> str:
        lines = [f"{self.host.node.name}: cgroup {self.host.cgroup}, {self.host.config.driver} driver"]

        def draw(cgroup: Cgroup, indent: str) -> None:
            for child in cgroup.children:
                last = child is cgroup.children[-1]
                folder = child.path.removeprefix(cgroup.path).lstrip("/")
                lines.append(f"{indent}{'└─' if last else '├─'} {folder}" + f" ({child.name})" * (child.level == "pod"))
                deeper = indent + ("   " if last else "│  ")
                lines.append(deeper + "  ".join(f"{name}={text}" for name, text in child.files.items()))
                draw(child, deeper)

        draw(self.root, "")
        return "\n".join([*lines, self.trouble]).strip()


def cgroup_tree(host: Host, pods: Sequence[Pod], cpus: CpuMap | None = None) -> CgroupTree:
    """Guaranteed pods sit directly under kubepods. The other two classes have a folder each."""
    driver = host.config.driver

    def pods_of(name: str, *parent: str) -> tuple[Cgroup, ...]:
        return tuple(_pod(pod, parent, host, cpus) for pod in pods if qos(pod) == name)

    children = list(pods_of(GUARANTEED, "kubepods"))
    for name in (BURSTABLE, BEST_EFFORT):
        parts = ("kubepods", name.lower())
        own = controls(settings.for_class(name, pods), "class", host)
        children.append(Cgroup(name.lower(), "class", paths.path(parts, driver), own, pods_of(name, *parts), name))
    own = controls(settings.for_kubepods(host), "node", host)
    kubepods = Cgroup("kubepods", "node", paths.path(["kubepods"], driver), own, tuple(children))
    root = Cgroup("/", "root", "/", Controls(0, 0, 0, 0, {}), (*_reserved(host), kubepods), managed=False)
    return CgroupTree(host, root, paths.driver_trouble(host))


def _reserved(host: Host) -> Iterator[Cgroup]:
    for who, path in (("system", host.config.system_cgroup or "/system.slice"), ("kube", host.config.kube_cgroup)):
        if path:
            enforced = settings.for_reserved(who, host)
            own = controls(enforced or settings.Settings("the host's"), "host", host)
            yield Cgroup(path.strip("/"), "host", "/" + path.strip("/"), own, managed=enforced is not None)


def _pod(pod: Pod, parent: tuple[str, ...], host: Host, cpus: CpuMap | None) -> Cgroup:
    driver, name = host.config.driver, qos(pod)
    path = paths.path([*parent, f"pod{pod.uid}"], driver)
    pause = controls(settings.Settings("pause's", request=0), "pause", host)
    children = [Cgroup(f"{pod.title}/pause", "pause", paths.container_path(path, "pause", driver), pause, qos=name)]
    exclusive = {c.name for c in pod.all_containers if cpus and (pod.title, c.name) in cpus.exclusive}
    for container in pod.running_containers:
        own = controls(settings.for_container(pod, container, host), "container", host, container.name in exclusive)
        if cpus and cpus.static:
            why = "its own, from the static CPU manager" if container.name in exclusive else "the shared pool"
            cpuset = File(spell_cpus(cpus.of(pod.title, container.name)), why)
            own = replace(own, files={**own.files, "cpuset.cpus": cpuset})
        folder = container.name + "-container" * (container.name == "pause")  # the sandbox has that name here
        children.append(
            Cgroup(f"{pod.title}/{folder}", "container", paths.container_path(path, folder, driver), own, qos=name)
        )
    own = controls(settings.for_pod(pod, host), "pod", host, bool(exclusive))
    return Cgroup(pod.title, "pod", path, own, tuple(children), name)
