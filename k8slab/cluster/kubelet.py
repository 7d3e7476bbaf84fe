"""One node's kubelet: it admits the pods that are bound to the node, starts them, restarts them and stops them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from k8slab.cluster.api import Api
from k8slab.cluster.clock import Lane
from k8slab.cluster.runtime import PodRun, grown
from k8slab.core.cgroups.allocatable import pods_share
from k8slab.core.cgroups.cpu_manager import CpuMap, NoCpus
from k8slab.core.eviction import critical
from k8slab.core.eviction.kubelet_admission import KubeletAdmission, arrive
from k8slab.core.eviction.signals import CONDITION_OF
from k8slab.core.namespaces import restarts
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.manifests.behaviour import delay
from k8slab.manifests.usage import annotated
from k8slab.objects.host import Host
from k8slab.objects.meta import changed
from k8slab.objects.node import Node
from k8slab.objects.node_usage import NodeUsage
from k8slab.objects.pod import Container, Pod
from k8slab.objects.usage import PodMetrics

PRESSURES = tuple(dict.fromkeys(CONDITION_OF.values()))


class Kubelet:
    def __init__(self, api: Api, host: Host, number: int) -> None:
        self.api, self.name, self.number = api, host.node.name, number
        self.runs: dict[str, PodRun] = {}
        self.alive = True
        self.changed: Callable[[], None] = lambda: None  # called when what runs here has changed
        self.system, self.system_since = annotated(host.node), api.clock.now
        self.garbage = host.node.machine.unused_images + host.node.machine.dead_containers
        self._images: set[str] = set()
        self._addresses = 0
        self._view: Snapshot | None = None
        self.configure(host)

    def configure(self, host: Host) -> None:
        self.host, self.cpus, self._view = host, CpuMap.at_start(host), None
        for run in self.runs.values():
            self._assign_cpus(run.pod)

    @property
    def node(self) -> Node:
        """As the API server has it now."""
        return self.api.objects.get(Node, self.name) or self.host.node

    @property
    def pods(self) -> list[Pod]:
        return [self.api.current(run.pod) or run.pod for run in self.runs.values()]

    def load(self) -> NodeUsage:
        now = self.api.clock.now
        metrics = {key: run.metrics(now) for key, run in self.runs.items()}
        system = grown(self.system, now - self.system_since)
        return NodeUsage(self.host, self.pods, metrics, pods_share(self.host, "memory"), system, self.garbage)

    def consider(self, pod: Pod) -> KubeletAdmission:
        node = self.node
        if self._view is None or self._view.nodes[0] is not node:
            self._view = Snapshot([node], (run.pod for run in self.runs.values()), release=self.host.release)
        conditions = [name for name in PRESSURES if node.conditions.get(name) == "True"]
        return arrive(pod, self._view, conditions, self.cpus.refusal_of(pod))

    def notice(self, key: str) -> None:
        self.api.clock.soon(Lane.KUBELET, ("sync", self.name, key), partial(self._sync, key))

    def _sync(self, key: str) -> None:
        """Make what runs here match what the API server says."""
        if not self.alive:
            return
        pod, run = self.api.pods.get(key), self.runs.get(key)
        if run and not (pod and pod.uid == run.pod.uid and not pod.finished):
            self._forget(run)
            run = None
        if pod is None or pod.finished or pod.node_name != self.name:
            return
        if pod.terminating:
            self._terminate(pod, run)
        elif run is None:
            self._admit(pod)

    def _admit(self, pod: Pod) -> None:
        arrival = self.consider(pod)
        if not arrival.admitted:
            self.fail(pod, arrival.reason, self.host.release.wording["rejected"].format(why=arrival.message))
            return
        for victim in arrival.victims:
            self.fail(victim, "Preempting", critical.MESSAGE)
        run, say = self.adopt(pod), partial(self.api.say, "kubelet")
        for volume in pod.volumes:
            if volume.claim:
                say("VolumeMounted", pod, f"Attached and mounted the claim {volume.claim}", "CSI")
        say("SandboxCreated", pod, "Made the pod's cgroup, and started pause in new namespaces", "CRI")
        address = self._address(pod)
        if not pod.host_network:
            say("AddressAssigned", pod, f"Connected the sandbox to the network as {address}", "CNI")
        for container in pod.all_containers:
            if container.image not in self._images and container.image not in self.host.node.images:
                self._images.add(container.image)
                say("Pulled", pod, f"Pulled the image {container.image}", "CRI")
            say("Started", pod, f"Started container {container.name}", "CRI")
        self._report(run, starting=True, ip=address, started=self.api.time)

    def adopt(self, pod: Pod) -> PodRun:
        """Count a pod as running here, with no questions asked."""
        run = self.runs[pod.key] = PodRun(pod, self.api.objects.get(PodMetrics, pod.key), self.api.clock.now)
        if self._view is not None:
            self._view.add(pod, 0)
        self._assign_cpus(pod)
        self.changed()
        return run

    def found_running(self, pod: Pod) -> None:
        """A pod that was on the node before the model began. One that states no status is given one."""
        self.adopt(pod)
        if not pod.dumped and pod.phase == "Pending":
            started = self.api.time if pod.started is None else pod.started
            address = pod.ip or self._address(pod)
            self.api.put_pod(changed(pod, phase="Running", ready_since=self.api.time, ip=address, started=started))

    def _assign_cpus(self, pod: Pod) -> None:
        try:
            self.cpus = self.cpus.with_pod(pod)
        except NoCpus as refusal:
            pod.source.warn(
                "", f"{pod.title} stays in the shared pool, though the kubelet would refuse it", refusal.args[1]
            )

    def _address(self, pod: Pod) -> str:
        if pod.host_network:
            return f"192.168.{self.number // 250}.{self.number % 250 + 2}"
        taken = {other.ip for other in self.pods} if self._addresses >= 253 else set()
        for _ in range(253):
            address = f"10.{self.number // 256 + 128}.{self.number % 256}.{self._addresses % 253 + 2}"
            self._addresses += 1
            if address not in taken:
                break
        return address

    def _report(self, run: PodRun, starting: bool = False, **status: Any) -> None:
        """Write the pod's status. After a start, it is ready only once its start-up time has passed."""
        api, pod = self.api, self.api.current(run.pod)
        if pod is None or not self.alive or self.runs.get(pod.key) is not run:
            return
        if starting and (wait := delay(pod, "startup")):
            api.clock.at(api.clock.now + wait, ("ready", pod.uid), partial(self._report, run))
        states = run.containers.values()
        ready = all(state.running for state in states) and api.clock.due(("ready", pod.uid)) is None
        apps = [run.containers[container.name] for container in pod.containers]
        phase = restarts.phase([state.exit_code if state.finished else None for state in apps])
        waiting = any(not state.running and not state.finished for state in states)
        if ready and not pod.ready:
            api.say("kubelet", "Ready", pod, "Reported that the pod is running and ready")
        status |= {
            "phase": phase,
            "reason": "OOMKilled" if phase == "Failed" else "CrashLoopBackOff" * waiting,
            "ready_since": (pod.ready_since or api.time) if ready else None,
            "restarts": max(pod.restarts, sum(state.restarts for state in states)),
        }
        api.put_pod(changed(pod, **status))

    def container_died(self, pod: Pod, name: str, exit_code: int) -> None:
        run, now = self.runs[pod.key], self.api.clock.now
        container, state = next(c for c in pod.running_containers if c.name == name), run.containers[name]
        state.crashes = 1 if now - state.started >= restarts.FORGIVEN_AFTER else state.crashes + 1
        state.running, state.exit_code = False, exit_code
        state.finished = run.stopping or not restarts.restarts(pod, container, exit_code)
        if not state.finished:
            if wait := restarts.back_off(state.crashes):
                self.api.say("kubelet", "BackOff", pod, f"Back-off {wait}s restarting failed container {name}")
            self.api.clock.at(now + wait, ("restart", pod.uid, name), partial(self._restart, run, container))
        if not run.stopping:
            self._report(run)

    def _restart(self, run: PodRun, container: Container) -> None:
        if self.alive and self.runs.get(run.pod.key) is run and not run.stopping:
            state, now = run.containers[container.name], self.api.clock.now
            state.running, state.restarts, state.started, state.since = True, state.restarts + 1, now, now
            self.api.say("kubelet", "Restarted", run.pod, f"Started container {container.name} again", "CRI")
            self._report(run, starting=True)
            self.changed()

    def _terminate(self, pod: Pod, run: PodRun | None) -> None:
        def remove() -> None:
            if self.alive and (current := self.api.current(pod)):
                self.api.say("kubelet", "Removed", pod, "The containers have stopped, so the pod is deleted")
                self.api.drop_pod(current)

        if run is None:
            remove()
        elif self.api.clock.due(("stop", pod.uid)) is None:
            self.api.say("kubelet", "Killing", pod, f"Sent SIGTERM; SIGKILL follows in {pod.grace_seconds}s", "CRI")
            self.stop(pod, pod.grace_seconds, remove)

    def stop(self, pod: Pod, grace: float, then: Callable[[], None]) -> float:
        """A pod takes its whole grace period, unless `k8slab/shutdown` says less. Gives the time of its exit."""
        self.runs[pod.key].stopping = True
        needs = delay(pod, "shutdown")
        end = self.api.clock.now + (grace if needs is None else min(grace, needs))
        self.api.clock.at(end, ("stop", pod.uid), then)
        return end

    def fail(self, pod: Pod, reason: str, message: str, announce: bool = True) -> None:
        if not self.alive or not (current := self.api.current(pod)):
            return
        if announce:
            self.api.say("kubelet", reason, pod, message.strip())
        if pod.key in self.runs:
            self._forget(self.runs[pod.key])
        if current.terminating:
            self.api.drop_pod(current)
        else:
            self.api.put_pod(changed(current, phase="Failed", reason=reason, message=message, ready_since=None))

    def _forget(self, run: PodRun) -> None:
        self.changed()
        del self.runs[run.pod.key]
        self.cpus = self.cpus.without(run.pod)
        if self._view is not None:
            self._view.remove(run.pod, 0)

    def reboot(self) -> None:
        """Every container starts afresh, and the kubelet catches up with what it missed."""
        now, self.alive = self.api.clock.now, True
        self.system_since = now
        for run in self.runs.values():
            run.stopping = False
            self.api.clock.cancel(("stop", run.pod.uid))
            for state in run.containers.values():
                state.running, state.started, state.since = not state.finished, now, now
        for key in dict.fromkeys([*self.runs, *(pod.key for pod in self.api.on_node(self.name))]):
            self.notice(key)
        for run in self.runs.values():
            self._report(run, starting=True)
        self.changed()
