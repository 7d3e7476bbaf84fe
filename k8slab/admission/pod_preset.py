"""Variables and volumes that an operator adds to other people's pods. Upstream: PodPreset, until 1.19."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from k8slab.admission.defaults import each_container
from k8slab.admission.policies import Policies
from k8slab.objects.pod import Container, Pod
from k8slab.objects.release import Feature

T = TypeVar("T")
_PREFIX = "podpreset.admission.kubernetes.io"
REMOVED = "Use a mutating admission webhook or a MutatingAdmissionPolicy, or Kustomize or Helm."


class _Conflict(Exception):
    pass


def _merged(own: tuple[T, ...], extra: Iterable[T], *identities: Callable[[T], object]) -> tuple[T, ...]:
    for item in extra:
        rivals = [old for old in own if any(identity(old) == identity(item) for identity in identities)]
        if any(rival != item for rival in rivals):
            raise _Conflict(identities[0](item))
        own += () if rivals else (item,)
    return own


def pod_preset(pod: Pod, policies: Policies) -> Pod:
    """Every preset that selects the pod is merged in. One conflict leaves the pod wholly unchanged."""
    presets = [p for p in policies.presets if p.namespace == pod.namespace and p.selector.matches(pod.labels)]
    if not presets or pod.annotations.get(f"{_PREFIX}/exclude") == "true" or pod.static:
        return pod
    if not policies.release.has(Feature.POD_PRESET):
        presets[0].source.warn("kind", "PodPreset was removed in Kubernetes 1.20, so it changes nothing", REMOVED)
        return pod

    def inject(container: Container) -> Container:
        env = _merged(container.env, (v for p in presets for v in p.env), lambda v: v.get("name"))
        mounts = (mount for preset in presets for mount in preset.mounts)
        merged = _merged(container.mounts, mounts, lambda m: m["name"], lambda m: m["mountPath"])
        return replace(container, env=env, mounts=merged)

    try:
        volumes = _merged(pod.volumes, (v for p in presets for v in p.volumes), lambda v: v.name)
        notes = {f"{_PREFIX}/podpreset-{preset.name}": preset.version for preset in presets}
        return replace(each_container(pod, inject), volumes=volumes, annotations={**pod.annotations, **notes})
    except _Conflict as name:
        pod.source.warn("", f"{pod.title} and a PodPreset disagree on {name}, so no preset is applied")
        return pod
