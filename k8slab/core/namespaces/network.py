"""Ports on one node. A port belongs to a network namespace, and not to a container."""

from __future__ import annotations

from dataclasses import dataclass

from k8slab.objects.pod import Pod
from k8slab.support.results import Result


def namespace_of(pod: Pod) -> str:
    return "host" if pod.host_network else pod.key


@dataclass(frozen=True)
class Attempt:
    namespace: str
    port: int
    who: str
    succeeded: bool


@dataclass(frozen=True)
class Network(Result):
    attempts: tuple[Attempt, ...] = ()

    def dial(self, pod: Pod, port: int) -> str | None:
        """Who answers this pod on `localhost:port`."""
        here = (namespace_of(pod), port)
        return next((a.who for a in self.attempts if a.succeeded and (a.namespace, a.port) == here), None)

    def listen(self, pod: Pod, container: str, port: int) -> Network:
        """The first to ask gets the port. `containerPort` plays no part."""
        free = self.dial(pod, port) is None
        return Network((*self.attempts, Attempt(namespace_of(pod), port, f"{pod.title}/{container}", free)))

    def __str__(self) -> str:
        lines = [
            f"{a.who} listens on {a.port}." if a.succeeded else f"{a.who} cannot open {a.port}: address already in use."
            for a in self.attempts
        ]
        return "\n".join(lines) or "Nothing listens."
