"""Changing what programs use. A node is sampled before and after, so that its history shows a step and no slope."""

from __future__ import annotations

from collections.abc import Mapping

from k8slab.cluster.components import Components
from k8slab.cluster.kubelets.kubelet import Kubelet
from k8slab.cluster.kubelets.runtime import PodRun
from k8slab.cluster.names import POD_OR_WORKLOAD, find, pods_of
from k8slab.manifests import usage as usages
from k8slab.objects.meta import Object
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import about
from k8slab.objects.usage import Usage
from k8slab.support.errors import Fault, InputError, look_up, warning_once

NewUsage = Mapping[str, str | float]  # as a person writes it, such as {"memory": "3Gi"}

_KINDS_WITH_PROGRAMS: tuple[type[Object], ...] = (*POD_OR_WORKLOAD, Node)


@warning_once()
def use(components: Components, name: str, container: str | None, amounts: NewUsage) -> None:
    """`container` may also name an emptyDir, whose contents are given as `disk`."""
    target = find(components.api, name, _KINDS_WITH_PROGRAMS, "pod, workload or node")
    if container is not None and "=" in container:  # no name has that sign, so these are amounts
        amounts = {**usages.pairs(container), **amounts}
        container = None
    usages.with_amounts(Usage(), amounts)  # raises for a mistake in the amounts, before anything has changed
    if isinstance(target, Node):
        _use_on_host(components.kubelets.by_name[target.name], amounts)
    else:
        _use_in_pods_of(components, target, container, amounts)
    components.api.rest()


def _use_in_pods_of(components: Components, target: Object, container: str | None, amounts: NewUsage) -> None:
    running = []
    for pod in pods_of(components.api, target):
        kubelet = components.kubelets.of(pod)
        if kubelet is not None and pod.key in kubelet.runs:
            running.append((kubelet, pod))
    if not running:
        raise InputError(Fault(f"{target.title} is not running, so it cannot use anything"))
    for kubelet, pod in running:
        _use_in_pod(kubelet, pod, container or pod.containers[0].name, amounts)


def _use_on_host(kubelet: Kubelet, amounts: NewUsage) -> None:
    kubelet.sample()
    kubelet.system = usages.with_amounts(kubelet.system_usage(), amounts)
    kubelet.system_since = kubelet.api.clock.now
    kubelet.sample()
    kubelet.wake()


def _use_in_pod(kubelet: Kubelet, pod: Pod, name: str, amounts: NewUsage) -> None:
    run = kubelet.runs[pod.key]
    volume_names = [volume.name for volume in pod.volumes]
    look_up("container or volume", name, dict.fromkeys([*run.containers, *volume_names]))

    kubelet.sample()
    if name in run.containers:
        _use_in_container(run, name, amounts, kubelet.api.clock.now)
    else:
        contents = Usage(disk=run.volumes.get(name, 0))
        run.volumes[name] = usages.with_amounts(contents, amounts).disk
        if run.held_by(name) < run.volumes[name]:
            size = about("memory", run.held_by(name))
            kubelet.api.say("kernel", "VolumeFull", pod, f"No space left on device: {name} holds at most {size}")
    run.assumed = False
    kubelet.sample()
    kubelet.wake()


def _use_in_container(run: PodRun, name: str, amounts: NewUsage, now: float) -> None:
    state = run.containers[name]
    # A container that is not running has leaked nothing since it stopped.
    before = state.usage_at(now) if state.running else state.usage
    state.take(usages.with_amounts(before, amounts), now, stated=amounts)
    if "memory" in amounts:
        run.unlisted = {}  # or what was measured under other names would count on top of the new figure
