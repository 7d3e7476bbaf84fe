"""Variables and volumes that an operator adds to other people's pods. Upstream: PodPreset, until 1.19."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from k8slab.admission.defaults import each_container
from k8slab.admission.policies import Policies
from k8slab.objects.pod import Container, Pod
from k8slab.objects.policy import PodPreset
from k8slab.objects.release import Feature

T = TypeVar("T")
_PREFIX = "podpreset.admission.kubernetes.io"
REMOVED = "Use a mutating admission webhook or a MutatingAdmissionPolicy, or Kustomize or Helm."


class _Conflict(Exception):
    """A preset's variable, mount or volume clashes with one that is there already."""

    def __init__(self, name: object) -> None:
        self.name = name


def pod_preset(pod: Pod, policies: Policies) -> Pod:
    """Every preset that selects the pod is merged in. One conflict leaves the pod wholly unchanged."""
    presets = [preset for preset in policies.presets if _selects(preset, pod)]
    if not presets:
        return pod
    opted_out = pod.annotations.get(f"{_PREFIX}/exclude") == "true"
    if opted_out or pod.static:
        return pod
    if not policies.release.has(Feature.POD_PRESET):
        presets[0].source.warn("kind", "PodPreset was removed in Kubernetes 1.20, so it changes nothing", REMOVED)
        return pod

    try:
        return _pod_with(presets, pod)
    except _Conflict as conflict:
        pod.source.warn("", f"{pod.title} and a PodPreset disagree on {conflict.name}, so no preset is applied")
        return pod


def _selects(preset: PodPreset, pod: Pod) -> bool:
    return preset.namespace == pod.namespace and preset.selector.matches(pod.labels)


def _pod_with(presets: list[PodPreset], pod: Pod) -> Pod:
    """The pod gets the volumes, and an annotation for each preset. Its containers get the rest."""
    volumes = pod.volumes
    annotations = dict(pod.annotations)
    for preset in presets:
        volumes = _merged(volumes, preset.volumes, lambda volume: volume.name)
        annotations[f"{_PREFIX}/podpreset-{preset.name}"] = preset.version
    pod = each_container(pod, lambda container: _container_with(presets, container))
    return replace(pod, volumes=volumes, annotations=annotations)


def _container_with(presets: list[PodPreset], container: Container) -> Container:
    env = container.env
    for preset in presets:
        env = _merged(env, preset.env, lambda variable: variable.get("name"))
    mounts = container.mounts
    for preset in presets:
        mounts = _merged(mounts, preset.mounts, lambda mount: mount["name"], lambda mount: mount["mountPath"])
    return replace(container, env=env, mounts=mounts)


def _merged(own: tuple[T, ...], extra: Iterable[T], *identities: Callable[[T], object]) -> tuple[T, ...]:
    """Add the extra items that are new. Two items that share any identity must be wholly equal.

    The first identity is the item's name.
    """
    name_of = identities[0]
    items = list(own)
    for new in extra:
        for old in items:
            same_identity = any(identity(old) == identity(new) for identity in identities)
            if same_identity and old != new:
                raise _Conflict(name_of(new))
        if new not in items:
            items.append(new)
    return tuple(items)
