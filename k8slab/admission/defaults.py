"""The values that the API server fills in. Upstream: SetDefaults_Pod and dropDisabledFields."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from k8slab.admission.policies import Policies
from k8slab.core.qos.requests import peak
from k8slab.objects.meta import changed
from k8slab.objects.placement import PodTerm, Toleration
from k8slab.objects.pod import Container, Pod, Resources
from k8slab.objects.quantity import Quantities
from k8slab.objects.release import Release

LOST_NODE_TAINTS = ("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable")
LOST_NODE_SECONDS = 300
_TERMS = ("pod_required", "pod_preferred", "anti_required", "anti_preferred")


def each_container(pod: Pod, change: Callable[[Container], Container]) -> Pod:
    init, app = tuple(map(change, pod.init_containers)), tuple(map(change, pod.containers))
    return changed(pod, init_containers=init, containers=app)


def container_defaults(container: Container, host_network: bool) -> Container:
    """A limit without a request is also the request. On the host's network, every port is a host port."""
    requests = {**container.limits, **container.requests}
    ports = container.ports
    if host_network:
        ports = tuple(replace(port, host_port=port.host_port or port.container_port) for port in ports)
    return replace(container, requests=_stored(requests), limits=_stored(container.limits), ports=ports)


def pod_level_defaults(pod: Pod, own: Resources) -> Resources:
    """Under a pod-level limit, a missing request is the containers' if they state any, or else the limit."""
    if not own.limits:
        return Resources(_stored(own.requests))
    asked = {r: q for r, q in peak(pod, lambda c: c.requests).items() if r in ("cpu", "memory")}
    return Resources(_stored({**own.limits, **asked, **own.requests}), _stored(own.limits))


def defaults(pod: Pod, policies: Policies) -> Pod:
    pod = each_container(_known_to(policies.release, pod), lambda c: container_defaults(c, pod.host_network))
    if pod.resources is not None:
        pod = changed(pod, resources=pod_level_defaults(pod, pod.resources))
    return changed(pod, overhead=_stored(pod.overhead)) if pod.overhead else pod


def lost_node_tolerations(pod: Pod, policies: Policies) -> Pod:
    """A pod that does not say otherwise waits five minutes for a lost node. Upstream: DefaultTolerationSeconds."""
    missing = tuple(
        Toleration(key, "Exists", effect="NoExecute", seconds=LOST_NODE_SECONDS)
        for key in LOST_NODE_TAINTS
        if not any(t.key in ("", key) and t.effect in ("", "NoExecute") for t in pod.tolerations)
    )
    return changed(pod, tolerations=pod.tolerations + missing)


def _stored(quantities: Quantities) -> Quantities:
    return {resource: quantity.stored() for resource, quantity in quantities.items()}


def _known_to(release: Release, pod: Pod) -> Pod:
    """The pod without the fields that this release does not have."""

    def lacks(feature: str, stated: object, field: str) -> bool:
        if stated and feature not in release.features:
            pod.source.warn(field, f"Kubernetes {release.version} has no {feature}, so that is left out")
            return True
        return False

    if lacks("sidecars", any(c.sidecar for c in pod.init_containers), "spec.initContainers"):
        pod = each_container(pod, lambda container: replace(container, sidecar=False))
    if lacks("pod-level resources", pod.resources, "spec.resources"):
        pod = changed(pod, resources=None)
    if lacks("overhead", pod.overhead, "spec.overhead"):
        pod = changed(pod, overhead={})
    if lacks("topologySpreadConstraints", pod.spread, "spec.topologySpreadConstraints"):
        pod = changed(pod, spread=())
    if lacks("preemptionPolicy", pod.preemption_policy == "Never", "spec.preemptionPolicy"):
        pod = changed(pod, preemption_policy="")
    if lacks("schedulingGates", pod.gates, "spec.schedulingGates"):
        pod = changed(pod, gates=())
    for kind in _TERMS:
        terms: tuple[PodTerm, ...] = getattr(pod.affinity, kind)
        if lacks("namespaceSelector", any(t.namespace_selector for t in terms), "spec.affinity"):
            terms = tuple(replace(t, namespace_selector=None) for t in terms)
        if lacks("matchLabelKeys", any(t.match_label_keys + t.mismatch_label_keys for t in terms), "spec.affinity"):
            terms = tuple(replace(t, match_label_keys=(), mismatch_label_keys=()) for t in terms)
        if terms != getattr(pod.affinity, kind):
            pod = changed(pod, affinity=replace(pod.affinity, **{kind: terms}))  # type: ignore[arg-type]
    return pod
