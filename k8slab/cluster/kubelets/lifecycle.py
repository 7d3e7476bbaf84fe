"""A pod's life on its node: the kubelet starts it, restarts its containers, stops it, and reports each step."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from k8slab.cluster.kubelets.addresses import address_for
from k8slab.cluster.kubelets.runtime import PodRun
from k8slab.core.namespaces import restarts
from k8slab.manifests.behaviour import delay
from k8slab.objects.meta import changed
from k8slab.objects.pod import Pod

if TYPE_CHECKING:
    from k8slab.cluster.kubelets.kubelet import Kubelet


# Starting


def start(kubelet: Kubelet, run: PodRun) -> None:
    """Mount the volumes, make the sandbox, connect it, and start each container. Upstream: SyncPod."""
    api = kubelet.api
    pod = run.pod
    for volume in pod.volumes:
        if volume.claim:
            api.say("kubelet", "VolumeMounted", pod, f"Attached and mounted the claim {volume.claim}", "CSI")

    api.say("kubelet", "SandboxCreated", pod, "Made the pod's cgroup, and started pause in new namespaces", "CRI")
    address = address_for(kubelet, pod)
    if not pod.host_network:
        api.say("kubelet", "AddressAssigned", pod, f"Connected the sandbox to the network as {address}", "CNI")

    for container in pod.all_containers:
        has_image = container.image in kubelet.pulled_images or container.image in kubelet.host.node.images
        if not has_image:
            kubelet.pulled_images.add(container.image)
            api.say("kubelet", "Pulled", pod, f"Pulled the image {container.image}", "CRI")
        api.say("kubelet", "Started", pod, f"Started container {container.name}", "CRI")
    report(kubelet, run, starting=True, ip=address, started=api.time)


def start_afresh(kubelet: Kubelet, run: PodRun) -> None:
    """After a reboot: a stop that was under way is forgotten, and each container that has not finished runs."""
    clock = kubelet.api.clock
    run.stopping = False
    clock.cancel(("stop", run.pod.uid))
    for state in run.containers.values():
        if not state.finished:
            state.start(clock.now)


# Reporting


def report(kubelet: Kubelet, run: PodRun, starting: bool = False, **more_status: Any) -> None:
    """Write the pod's status. After a start, it is ready only once its start-up time has passed."""
    api = kubelet.api
    pod = api.current(run.pod)
    if pod is None or not kubelet.still_runs(run):
        return

    startup_timer = ("ready", pod.uid)
    if starting:
        startup_seconds = delay(pod, "startup")
        if startup_seconds:
            api.clock.at(api.clock.now + startup_seconds, startup_timer, partial(report, kubelet, run))

    ready_since = None
    if run.all_running and api.clock.due(startup_timer) is None:
        ready_since = pod.ready_since or api.time
        if not pod.ready:
            api.say("kubelet", "Ready", pod, "Reported that the pod is running and ready")

    phase = restarts.phase(run.exit_codes)
    reason = _reason(run, phase)
    restart_count = max(pod.restarts, run.restarts)  # a pod from a dump brings a count of its own
    api.put_pod(
        changed(pod, phase=phase, reason=reason, ready_since=ready_since, restarts=restart_count, **more_status)
    )


def _reason(run: PodRun, phase: str) -> str:
    if phase == "Failed":
        return "OOMKilled"  # nothing else ends a container in this model
    if run.awaits_restart:
        return "CrashLoopBackOff"
    return ""


# Restarting


def container_died(kubelet: Kubelet, pod: Pod, name: str, exit_code: int) -> None:
    """Count the crash, and set a time for the restart if the pod's policy asks for one."""
    api = kubelet.api
    run = kubelet.runs[pod.key]
    state = run.containers[name]
    container = next(container for container in pod.running_containers if container.name == name)

    if api.clock.now - state.started >= restarts.FORGIVEN_AFTER:
        state.crashes = 0
    state.crashes += 1
    state.running = False
    state.exit_code = exit_code
    state.finished = run.stopping or not restarts.restarts(pod, container, exit_code)

    if not state.finished:
        wait = restarts.back_off(state.crashes)
        if wait:
            api.say("kubelet", "BackOff", pod, f"Back-off {wait}s restarting failed container {name}")
        api.clock.at(api.clock.now + wait, ("restart", pod.uid, name), partial(_restart, kubelet, run, name))
    if not run.stopping:
        report(kubelet, run)


def _restart(kubelet: Kubelet, run: PodRun, name: str) -> None:
    if run.stopping or not kubelet.still_runs(run):
        return
    state = run.containers[name]
    state.start(kubelet.api.clock.now)
    state.restarts += 1
    kubelet.api.say("kubelet", "Restarted", run.pod, f"Started container {name} again", "CRI")
    report(kubelet, run, starting=True)
    kubelet.wake()


# Stopping


def terminate(kubelet: Kubelet, pod: Pod) -> None:
    """A pod has been marked for deletion: stop it if it runs, and then remove it."""
    api = kubelet.api
    if api.clock.due(("stop", pod.uid)) is not None:
        return  # it is on its way already
    if pod.key not in kubelet.runs:
        _remove(kubelet, pod)
    else:
        api.say("kubelet", "Killing", pod, f"Sent SIGTERM; SIGKILL follows in {pod.grace_seconds}s", "CRI")
        stop(kubelet, pod, pod.grace_seconds, then=partial(_remove, kubelet, pod))


def stop(kubelet: Kubelet, pod: Pod, grace: float, then: Callable[[], None]) -> float:
    """A pod takes its whole grace period, unless `k8slab/shutdown` says less. Gives the time of its exit."""
    clock = kubelet.api.clock
    kubelet.runs[pod.key].stopping = True
    shutdown_seconds = delay(pod, "shutdown")
    takes = grace if shutdown_seconds is None else min(grace, shutdown_seconds)
    exit_time = clock.now + min(takes, kubelet.api.longest_shutdown)
    clock.at(exit_time, ("stop", pod.uid), then)
    return exit_time


def _remove(kubelet: Kubelet, pod: Pod) -> None:
    api = kubelet.api
    if kubelet.alive and api.current(pod):
        api.say("kubelet", "Removed", pod, "The containers have stopped, so the pod is deleted")
        api.drop_pod(pod)


def fail(kubelet: Kubelet, pod: Pod, reason: str, message: str, announce: bool = True) -> None:
    """End a pod for good. It stays in the API server as Failed, unless it was being deleted anyway."""
    api = kubelet.api
    current = api.current(pod)
    if current is None or not kubelet.alive:
        return
    if announce:
        api.say("kubelet", reason, pod, message.strip())
    if pod.key in kubelet.runs:
        kubelet.forget(kubelet.runs[pod.key])
    if current.terminating:
        api.drop_pod(current)
    else:
        api.put_pod(changed(current, phase="Failed", reason=reason, message=message, ready_since=None))
