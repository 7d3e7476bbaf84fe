"""What a kubelet finds out from its machine, and a Node object does not say."""

from __future__ import annotations

import re
from dataclasses import dataclass

from k8slab.support.errors import Fault, InputError


@dataclass(frozen=True)
class Cpu:
    """One hardware thread. Linux calls it a CPU."""

    id: int
    core: int  # numbered across the whole machine
    socket: int


@dataclass(frozen=True)
class Topology:
    cpus: tuple[Cpu, ...]

    @staticmethod
    def of(sockets: int, cores: int, threads: int) -> Topology:
        """`cores` in each socket, `threads` in each core. A core's threads have neighbouring numbers."""
        count = sockets * cores * threads
        return Topology(tuple(Cpu(n, n // threads, n // (threads * cores)) for n in range(count)))

    @staticmethod
    def parse(text: str) -> Topology:
        if not (match := re.fullmatch(r"([1-8])x([1-9][0-9]{0,2})x([1-8])", text)):
            raise InputError(Fault(f"{text!r} is no topology", "Write SOCKETSxCORESxTHREADS, like 2x4x2."))
        return Topology.of(*map(int, match.groups()))

    @property
    def ids(self) -> frozenset[int]:
        return frozenset(cpu.id for cpu in self.cpus)

    @property
    def threads_per_core(self) -> int:
        return len(self.cpus) // len({cpu.core for cpu in self.cpus})


@dataclass(frozen=True)
class Machine:
    cgroup: str = ""  # v1 or v2; empty takes the release's usual one
    runtime_driver: str = ""  # the container runtime's cgroup driver; empty agrees with the kubelet
    topology: Topology | None = None  # None is one socket, and one thread in each core
    page_size: int = 4096
    pid_max: int = 4_194_304
    threads_max: int = 4_194_304
    inodes: int = 6_553_600  # on each filesystem
    imagefs: int = 0  # the size of a separate filesystem for images; 0 if there is none
    images: int = 0  # bytes of images that running containers need
    unused_images: int = 0  # bytes that the kubelet may delete
    dead_containers: int = 0  # likewise
