"""What may change in an object that exists. Most of a pod may not: that is why workloads make new ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from k8slab.admission import valid_names
from k8slab.admission.defaults import defaults, lost_node_tolerations
from k8slab.admission.limit_range import limit_range_bounds
from k8slab.admission.policies import FORBIDDEN, INVALID, Policies, Refused
from k8slab.admission.quota import quota_on_resize
from k8slab.admission.valid_names import Violation
from k8slab.admission.validation import validation
from k8slab.core.qos.classes import qos
from k8slab.core.qos.requests import pod_requests
from k8slab.manifests.write import changes
from k8slab.manifests.write_objects import manifest_of
from k8slab.objects.meta import Object, changed
from k8slab.objects.node import Node
from k8slab.objects.pod import Container, Pod, sizes_of, with_sizes
from k8slab.objects.quantity import amounts
from k8slab.objects.release import Feature, Release
from k8slab.support.errors import Fault

_RESIZABLE = ("cpu", "memory")
_ONLY_CPU_AND_MEMORY = "Forbidden: only cpu and memory resources are mutable"
_WHAT_MAY_CHANGE = (
    "Forbidden: pod updates may not change fields other than `spec.containers[*].image`, "
    "`spec.initContainers[*].image`, `spec.activeDeadlineSeconds` and `spec.tolerations` (only additions)"
)
_FIXED_FIELDS = {
    "DaemonSet": ("spec.selector",),
    "Deployment": ("spec.selector",),
    "Job": (
        "spec.completions",
        "spec.completionMode",
        "spec.template.spec.containers",
        "spec.template.spec.restartPolicy",
    ),
    "PersistentVolumeClaim": ("spec.accessModes", "spec.storageClassName", "spec.volumeMode"),
    "PriorityClass": ("value", "preemptionPolicy"),
    "ReplicaSet": ("spec.selector",),
    "StatefulSet": ("spec.selector", "spec.serviceName", "spec.podManagementPolicy", "spec.volumeClaimTemplates"),
    "StorageClass": ("provisioner", "volumeBindingMode"),
}


def _refuse(item: Object, violations: Iterable[Violation]) -> None:
    problems = [item.source.problem(*violation) for violation in violations]
    if problems:
        raise Refused(INVALID, *problems)


def check_metadata(item: Object) -> None:
    _refuse(
        item,
        [*valid_names.name("metadata.name", item.name, dots=True), *valid_names.labels("metadata.labels", item.labels)],
    )


def check_update(old: Object, new: Object) -> None:
    """For any kind but a pod: some fields are fixed when the object is created."""
    if new.kind not in _FIXED_FIELDS:
        return
    before, after = manifest_of(old), manifest_of(new)
    fields = [field for field in _FIXED_FIELDS[new.kind] if _at(before, field) != _at(after, field)]
    hint = f"Delete the {new.kind}, and create it again."
    _refuse(new, [Violation(field, "field is immutable", hint) for field in fields])


def _at(manifest: Any, field: str) -> Any:
    for key in field.split("."):
        manifest = (manifest or {}).get(key)
    return manifest


def updated_pod(old: Pod, wanted: Pod, policies: Policies) -> Pod:
    """The stored pod with the changes that are allowed. Any other is refused. Upstream: ValidatePodUpdate."""
    wanted = defaults(wanted, policies)
    if wanted.tolerations != old.tolerations:
        wanted = lost_node_tolerations(wanted, policies)
    allowed = changed(
        old,
        labels=wanted.labels,
        annotations=wanted.annotations,
        containers=_with_images(old.containers, wanted.containers),
        init_containers=_with_images(old.init_containers, wanted.init_containers),
        deadline_seconds=wanted.deadline_seconds,
        tolerations=wanted.tolerations,
        gates=wanted.gates,
    )
    if old.gates:  # until it is let go, its choice of nodes may still be narrowed
        affinity = replace(old.affinity, node_preferred=wanted.affinity.node_preferred)
        if old.affinity.node_required is None:
            affinity = replace(affinity, node_required=wanted.affinity.node_required)
        allowed = changed(allowed, node_selector=wanted.node_selector, affinity=affinity)

    forbidden = [field for field, _, _ in changes(allowed, wanted)]
    if forbidden:
        hint = f"This changes {forbidden[0]}. Delete the pod and create it again, or change the workload that owns it."
        _refuse(wanted, [Violation("spec", _WHAT_MAY_CHANGE, hint)])
    _refuse(wanted, _steps_backwards(old, allowed))
    if not old.dumped:
        validation(wanted, policies)
    return allowed


def _with_images(old: tuple[Container, ...], wanted: tuple[Container, ...]) -> tuple[Container, ...]:
    images = {container.name: container.image for container in wanted}
    return tuple(replace(container, image=images.get(container.name, container.image)) for container in old)


def _steps_backwards(old: Pod, new: Pod) -> Iterator[Violation]:
    """Each of these fields may change in one direction only."""
    tolerated = [toleration._replace(seconds=None) for toleration in new.tolerations]
    if any(toleration._replace(seconds=None) not in tolerated for toleration in old.tolerations):
        cause = "Forbidden: existing toleration can not be modified except its tolerationSeconds"
        yield Violation("spec.tolerations", cause)
    if old.deadline_seconds is not None and (
        new.deadline_seconds is None or new.deadline_seconds > old.deadline_seconds
    ):
        yield Violation("spec.activeDeadlineSeconds", "must be less than or equal to previous value")
    if not set(new.gates) <= set(old.gates):
        yield Violation("spec.schedulingGates", "Forbidden: only deletion is allowed")
    if not old.node_selector.items() <= new.node_selector.items():
        yield Violation("spec.nodeSelector", "only additions to spec.nodeSelector are allowed")


def resized_pod(old: Pod, wanted: Pod, policies: Policies) -> Pod:
    """The `resize` subresource changes CPU and memory, and never the class. Upstream: ValidatePodResize."""
    if not policies.release.has(Feature.RESIZE):
        _refuse(wanted, [Violation("spec", f"Kubernetes {policies.release.version} cannot resize a pod")])
    if old.resources is not None:
        refusal = "Forbidden: pods with pod-level resources cannot be resized"
        if policies.release.resizes_more:
            refusal = "k8slab does not model the resize of a pod with pod-level resources"
        _refuse(wanted, [Violation("spec", refusal)])
    _refuse(wanted, _other_containers("containers", old.containers, wanted.containers))
    _refuse(wanted, _other_containers("initContainers", old.init_containers, wanted.init_containers))
    wanted = defaults(wanted, policies)
    pod = changed(with_sizes(old, sizes_of(wanted)), pending_resize=old.pending_resize)
    _refuse(wanted, _changed_resize_policies(old, wanted))
    _refuse(wanted, _bad_resizes(old, pod, policies.release))
    validation(changed(pod, source=wanted.source), policies)
    limit_range_bounds(pod, policies)
    quota_on_resize(old, pod, policies)
    return pod


def check_resize_fits(pod: Pod, node: Node) -> None:
    """From 1.36, the API server refuses what a kubelet would call Infeasible. Upstream: PodResizeValidator."""
    requests = amounts(pod_requests(pod))
    shortages = [
        f"{resource}, requested: {requests[resource]}, allocatable: {node.allocatable.get(resource, 0)}"
        for resource in _RESIZABLE
        if requests.get(resource, 0) > node.allocatable.get(resource, 0)
    ]
    if shortages:
        raise Refused(FORBIDDEN, Fault(f"node didn't have enough allocatable resources: {'; '.join(shortages)}"))


def _other_containers(field: str, old: Sequence[Container], wanted: Sequence[Container]) -> Iterator[Violation]:
    """A patch that misspells a container's name adds one."""
    hint = f"The pod has: {', '.join(container.name for container in old) or 'none'}."
    if len(old) != len(wanted):
        yield Violation(f"spec.{field}", f"Forbidden: {field} may not be added or removed on resize", hint)
        return
    for index, (before, after) in enumerate(zip(old, wanted, strict=True)):
        if before.name != after.name:
            cause = f"Forbidden: {field} may not be renamed or reordered on resize"
            yield Violation(f"spec.{field}[{index}].name", cause, hint)


def _changed_resize_policies(old: Pod, wanted: Pod) -> Iterator[Violation]:
    had = {container.name: container.resize_policies for container in old.all_containers}
    if any(container.resize_policies != had.get(container.name, ()) for container in wanted.all_containers):
        yield Violation("spec", _ONLY_CPU_AND_MEMORY)


def _bad_resizes(old: Pod, new: Pod, release: Release) -> Iterator[Violation]:
    if qos(new) != qos(old):
        hint = f"It is {qos(old)}, and would be {qos(new)}."
        yield Violation("spec", "Pod QOS Class may not change as a result of resizing", hint)
    for before, after in zip(old.all_containers, new.all_containers, strict=True):
        if before != after and before not in old.running_containers and not release.resizes_more:
            yield Violation("spec", "Forbidden: resources for non-sidecar init containers are immutable")
        for side in ("requests", "limits"):
            had, has = getattr(before, side), getattr(after, side)
            if any(had.get(name) != has.get(name) for name in {*had, *has} if name not in _RESIZABLE):
                yield Violation("spec", _ONLY_CPU_AND_MEMORY)
            elif had.keys() - has.keys():
                yield Violation("spec", f"Forbidden: resource {side} cannot be removed")
