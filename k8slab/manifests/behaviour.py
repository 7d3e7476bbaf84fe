"""Reading what a pod's programs do: the ports that they open, and how long they take to start and stop."""

from __future__ import annotations

from k8slab.manifests.usage import notes_of
from k8slab.objects.pod import Pod
from k8slab.support.errors import InputError, suggest


def delay(pod: Pod, what: str) -> float | None:
    """`k8slab/startup` is the time until the pod is ready; `k8slab/shutdown` from SIGTERM until it exits."""
    key = f"k8slab/{what}"
    return notes_of(pod).duration(key) if key in pod.annotations else None


def listeners(pod: Pod) -> list[tuple[str, int]]:
    """`k8slab/listen.NAME` lists the ports that a container really opens. In the order of the containers."""
    stated = {key.partition(".")[2]: key for key in pod.annotations if key.startswith("k8slab/listen.")}
    names = [container.name for container in pod.running_containers] if stated else []
    for name, key in stated.items():
        if name not in names:
            notes_of(pod).fail(key, f"the pod runs no container {name!r}", suggest(name, names))
    return [(name, port) for name in names if name in stated for port in notes_of(pod).parsed(stated[name], _ports)]


def _ports(text: str) -> list[int]:
    words = text.replace(",", " ").split()
    if not all(word.isdecimal() and len(word) < 6 and 0 < int(word) < 65536 for word in words):
        raise InputError("expected ports from 1 to 65535, with commas between")
    return [int(word) for word in words]
