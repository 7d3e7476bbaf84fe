"""What is left of a pod when one of its processes is killed."""

from __future__ import annotations

from dataclasses import dataclass

from k8slab.core.cgroups.oom import KILLED
from k8slab.core.namespaces.restarts import phase, restarts
from k8slab.core.namespaces.sandbox import PAUSE, Sandbox
from k8slab.objects.pod import Pod
from k8slab.support.errors import look_up
from k8slab.support.results import Result, listed


@dataclass(frozen=True)
class Aftermath(Result):
    pod: Pod
    killed: str
    phase: str
    same_sandbox: bool
    restarted: dict[str, bool]

    def __str__(self) -> str:
        again = listed((name for name, restarted in self.restarted.items() if restarted), "nothing")
        if self.phase != "Running":
            return f"{self.killed} is killed. Nothing restarts, and the pod ends as {self.phase}."
        if self.same_sandbox:
            return f"{self.killed} is killed. The sandbox and its address stay. Restarted: {again}."
        address = "" if self.pod.host_network else " with a new address"
        init = " Init containers run again." * bool(self.pod.init_containers)
        return f"{self.killed} is killed. The kubelet makes a new sandbox{address}.{init} Restarted: {again}."


def kill(pod: Pod, name: str) -> Aftermath:
    """Send SIGKILL to a container, or to `pause`. Upstream: computePodActions."""
    containers = Sandbox(pod).containers
    look_up("container", name, {PAUSE: None, **containers})
    if name == PAUSE:  # the namespaces' holder is gone, so the kubelet stops the rest and starts afresh
        stopped = KILLED if pod.share_process_namespace else 0  # the death of PID 1 kills its namespace
        codes = dict.fromkeys(containers, None if pod.restart_policy != "Never" else stopped)
        restarted = {each: code is None for each, code in codes.items()}
    else:
        restarted = {each: each == name and restarts(pod, c, KILLED) for each, c in containers.items()}
        codes = {each: KILLED if each == name and not restarted[each] else None for each in containers}
    ending = phase([code for each, code in codes.items() if not containers[each].sidecar])
    return Aftermath(pod, name, ending, name != PAUSE, restarted)
