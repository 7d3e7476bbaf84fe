"""Reading what a pod's programs do: the ports that they open, how long they take, and how they end."""

from __future__ import annotations

from k8slab.manifests.usage import annotations_of
from k8slab.objects.pod import Pod
from k8slab.support.errors import InputError, suggest

_LISTEN = "k8slab/listen."
_EXIT_CODE = "k8slab/exit-code"


def delay(pod: Pod, what: str) -> float | None:
    """`k8slab/startup` is the time until the pod is ready; `k8slab/shutdown` from SIGTERM until it exits.

    `k8slab/runtime` is the time after which its app containers exit by themselves.
    """
    key = f"k8slab/{what}"
    if key not in pod.annotations:
        return None
    return annotations_of(pod).duration(key)


def exit_code(pod: Pod) -> int:
    """`k8slab/exit-code` is what the app containers exit with, once their runtime is over."""
    if _EXIT_CODE not in pod.annotations:
        return 0
    return annotations_of(pod).parsed(_EXIT_CODE, _code)


def _code(text: str) -> int:
    is_short_number = text.isdecimal() and len(text) <= 3
    if not is_short_number or int(text) > 255:
        raise InputError("expected an exit code from 0 to 255")
    return int(text)


def listeners(pod: Pod) -> list[tuple[str, int]]:
    """`k8slab/listen.NAME` lists the ports that a container really opens. In the order of the containers."""
    listening = [key.removeprefix(_LISTEN) for key in pod.annotations if key.startswith(_LISTEN)]
    if not listening:
        return []

    notes = annotations_of(pod)
    running = [container.name for container in pod.running_containers]
    for name in listening:
        if name not in running:
            notes.fail(_LISTEN + name, f"the pod runs no container {name!r}", suggest(name, running))

    open_ports = []
    for name in running:
        if name in listening:
            for port in notes.parsed(_LISTEN + name, _ports):
                open_ports.append((name, port))
    return open_ports


def _ports(text: str) -> list[int]:
    ports = []
    for word in text.replace(",", " ").split():
        is_short_number = word.isdecimal() and len(word) <= 5
        if not is_short_number or not 1 <= int(word) <= 65535:
            raise InputError("expected ports from 1 to 65535, with commas between")
        ports.append(int(word))
    return ports
