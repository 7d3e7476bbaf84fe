"""What watches a node's memory and disks: the kernel at once, and the kubelet every ten seconds."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from k8slab.cluster.kubelet import Kubelet
from k8slab.core.cgroups import oom
from k8slab.core.eviction import manager
from k8slab.core.eviction.signals import Reading, readings
from k8slab.objects.node_usage import NodeUsage
from k8slab.objects.quantity import about
from k8slab.objects.usage import Usage


@dataclass(frozen=True)
class Sample:
    time: float
    readings: tuple[Reading, ...]


def starved(load: NodeUsage, machine: oom.OomRanking) -> bool:
    """Our own assumption: with no room left for the page cache that the host's programs work from, the node hangs."""
    return load.system.cache > 0 and machine.room < load.system.cache


class Monitor:
    def __init__(self, kubelet: Kubelet, on_hang: Callable[[], None]) -> None:
        self.kubelet, self.api, self.on_hang = kubelet, kubelet.api, on_hang
        self.pressure = manager.Pressure()
        self.history: list[Sample] = []
        self._busy_until = 0.0  # while an evicted pod stops, no other is chosen
        kubelet.changed = self.wake

    def wake(self) -> None:
        """Something has changed. The kernel notices within a second, and the kubelet in its next round."""
        now = self.api.clock.now
        self._no_later_than(math.floor(now) + 1, "kernel", self._kernel)
        self._no_later_than((now // manager.INTERVAL + 1) * manager.INTERVAL, "round", self._round)

    def _no_later_than(self, time: float, what: str, task: Callable[[], None]) -> None:
        clock, key = self.api.clock, (what, self.kubelet.name)
        if (due := clock.due(key)) is None or time < due:
            clock.at(time, key, task)

    def sample(self) -> None:
        if self.kubelet.alive:
            self.history.append(Sample(self.api.clock.now, tuple(readings(self.kubelet.load()))))

    def _kernel(self) -> None:
        while self.kubelet.alive:
            self.sample()
            load = self.kubelet.load()
            *inner, machine = scopes = list(oom.oom_scopes(load))
            full = next((scope for scope in inner if scope.exhausted), None)
            if full is None and starved(load, machine):
                self.api.say("kernel", "Starved", load.host.node, "No room for page cache; the node hangs")
                self.on_hang()
            elif full or machine.exhausted:
                self._kill(full or machine)
            else:
                for scope in scopes:
                    if leak := sum(process.leak for process in scope.processes):
                        room = scope.room - load.system.cache * (scope is machine)
                        self._no_later_than(self.api.clock.now + room // leak + 1, "kernel", self._kernel)
                return

    def _kill(self, scope: oom.OomRanking) -> None:
        kubelet = self.kubelet
        victim = next(p for p in scope.processes if p.memory or p.adjust > oom.PAUSE_ADJ)
        if victim.pod is None:
            self.api.say("kernel", "OOMKilled", kubelet.node, "Killed the host's own programs")
            kubelet.system = replace(kubelet.system, memory=0, child=0, leak=0)
            return
        cause = f"{scope.scope} passed {about('memory', scope.limit)}"
        self.api.say("kernel", "OOMKilled", victim.pod, f"Killed {victim.name}, because {cause}")
        if oom.ends_container(victim, kubelet.host):
            kubelet.container_died(victim.pod, victim.container, oom.KILLED)
        else:
            state = kubelet.runs[victim.pod.key].containers[victim.container]
            state.usage = replace(state.usage, child=0)
        self.wake()

    def _round(self) -> None:
        kubelet, now = self.kubelet, self.api.clock.now
        if not kubelet.alive:
            return
        if now < self._busy_until:
            self._no_later_than(self._busy_until, "round", self._round)
            return
        load = kubelet.load()
        found, before = readings(load), self.pressure
        self.history.append(Sample(now, tuple(found)))
        self.pressure = manager.observe(before, found, now, load.host.config.transition_period)
        self._report(before, found)
        running = replace(load, pods=[pod for pod in load.pods if not kubelet.runs[pod.key].stopping])
        action = manager.act(running, [reading for reading in found if reading.key in self.pressure.due])
        if action.collects_garbage:
            freed, kubelet.garbage = about("memory", load.garbage), 0
            self.api.say(
                "kubelet", "GarbageCollected", kubelet.node, f"Deleted {freed} of images and containers", "CRI"
            )
        for victim in action.victims:
            self.api.say("kubelet", "Evicted", victim.pod, victim.message.strip())
            end = kubelet.stop(victim.pod, victim.grace, partial(self._evicted, victim))
            self._busy_until = max(self._busy_until, end + 1)
        if action.victims:
            self._no_later_than(self._busy_until, "round", self._round)
        elif self.pressure.conditions or _leaks(load):
            self._no_later_than((now // manager.INTERVAL + 1) * manager.INTERVAL, "round", self._round)

    def _evicted(self, victim: manager.Victim) -> None:
        self.sample()
        self.kubelet.fail(victim.pod, "Evicted", victim.message, announce=False)
        self.sample()

    def _report(self, before: manager.Pressure, found: list[Reading]) -> None:
        for reading in found:
            if reading.key in self.pressure.since and reading.key not in before.since:
                self.api.say("kubelet", "ThresholdCrossed", self.kubelet.node, str(reading))
        for name in sorted(before.conditions.keys() ^ self.pressure.conditions.keys()):
            node, status = self.kubelet.node, str(name in self.pressure.conditions)
            self.api.say("kubelet", "ConditionChanged", node, f"{name}={status}", condition=name)
            self.api.put(replace(node, conditions={**node.conditions, name: status}))


def _leaks(load: NodeUsage) -> bool:
    everything: list[Usage] = [usage for metrics in load.metrics.values() for usage in metrics.containers.values()]
    return any(usage.leak for usage in (load.system, *everything))
