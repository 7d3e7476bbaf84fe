"""Changing what programs use."""

from __future__ import annotations

from collections.abc import Mapping

from k8slab.cluster.machines import Machines
from k8slab.cluster.names import pods_of
from k8slab.cluster.runtime import grown
from k8slab.manifests.usage import changed
from k8slab.objects.meta import Object
from k8slab.objects.node import Node
from k8slab.objects.usage import Usage
from k8slab.support.errors import Fault, InputError, look_up


def use(machines: Machines, target: Object, container: str | None, amounts: Mapping[str, str | float]) -> None:
    """`container` may also name an emptyDir, whose contents are given as `disk`."""
    api, now = machines.api, machines.api.clock.now
    changed(Usage(), amounts)
    if isinstance(target, Node):
        monitor = machines.monitors[target.name]
        monitor.sample()
        kubelet = monitor.kubelet
        kubelet.system, kubelet.system_since = changed(grown(kubelet.system, now - kubelet.system_since), amounts), now
        monitor.sample()
        monitor.wake()
        return
    running = [pod for pod in pods_of(api, target) if (k := machines.kubelet(pod.node_name)) and pod.key in k.runs]
    if not running:
        raise InputError(Fault(f"{target.title} is not running, so it cannot use anything"))
    for pod in running:
        monitor = machines.monitors[pod.node_name]
        run, name = monitor.kubelet.runs[pod.key], container or pod.containers[0].name
        look_up("container or volume", name, dict.fromkeys([*run.containers, *(v.name for v in pod.volumes)]))
        monitor.sample()
        if state := run.containers.get(name):
            state.usage, state.since = changed(state.usage_at(now) if state.running else state.usage, amounts), now
            run.unlisted = {} if "memory" in amounts else run.unlisted
        else:
            run.volumes[name] = changed(Usage(disk=run.volumes.get(name, 0)), amounts).disk
        run.assumed = False
        monitor.sample()
        monitor.wake()
