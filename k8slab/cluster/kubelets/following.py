"""What a kubelet does when somebody changes a pod that it runs. A resize is never deferred, and restarts nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from k8slab.cluster.kubelets import lifecycle
from k8slab.cluster.kubelets.runtime import PodRun
from k8slab.objects.meta import changed
from k8slab.objects.pod import Container, Pod

if TYPE_CHECKING:
    from k8slab.cluster.kubelets.kubelet import Kubelet


def has_news(old: Pod, new: Pod) -> bool:
    """Whether the pod differs in anything that a kubelet acts on, other than an order to start or stop."""
    return _instructions(old) != _instructions(new)


def _instructions(pod: Pod) -> tuple[object, ...]:
    return pod.containers, pod.init_containers, pod.labels, pod.annotations, pod.grace_seconds


def follow(kubelet: Kubelet, run: PodRun, pod: Pod) -> None:
    """Bring the books up to date, and restart each container that has a new image. Upstream: computePodActions."""
    versions = list(zip(run.pod.running_containers, pod.running_containers, strict=True))
    is_resized = any(old.requests != new.requests for old, new in versions)
    if is_resized and pod.pending_resize is not None:
        pod = kubelet.api.put_pod(changed(pod, pending_resize=None))  # this resize replaces the one in the dump

    kubelet.sample()  # one on each side, so that the history shows a step
    kubelet.recount(pod)
    for old, new in versions:
        if old.image != new.image:
            _replace(kubelet, run, new)
    lifecycle.cancel_exits(kubelet, run)
    lifecycle.plan_exits(kubelet, run)
    kubelet.sample()


def _replace(kubelet: Kubelet, run: PodRun, container: Container) -> None:
    """This happens whatever the restartPolicy, and the old image's crashes are not held against the new one."""
    state = run.containers[container.name]
    if state.finished or run.stopping or run.awaits_volume:
        return
    if state.running:
        message = f"Container {container.name} definition changed, will be restarted"
        kubelet.api.say("kubelet", "Killing", run.pod, message, "CRI")
        lifecycle.end_container(kubelet, state, 0, "Completed")
    state.crashes = 0
    kubelet.api.clock.cancel(("restart", run.pod.uid, container.name))
    lifecycle.pull(kubelet, run.pod, container)
    lifecycle.restart(kubelet, run, container.name)
