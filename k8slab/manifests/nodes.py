"""Reading a Node."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

from k8slab.manifests import schema
from k8slab.manifests.conditions import node_troubles
from k8slab.manifests.fields import Fields
from k8slab.manifests.meta import metadata
from k8slab.manifests.units import SIZES, is_next_to_nothing, unit_hint, warn_of_cpu_as_size
from k8slab.manifests.usage import annotated_usage, annotations_of, pairs
from k8slab.objects.machine import Machine, Topology
from k8slab.objects.node import Node, Taint
from k8slab.objects.quantity import Quantity, amounts
from k8slab.support.errors import Fault, InputError, suggest

EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
_AVOID = "scheduler.alpha.kubernetes.io/preferAvoidPods"
_MACHINE = "k8slab/machine"
_LARGEST = 2**55  # so that a hundred times an amount still fits in the scheduler's 64 bits

# The settings of a machine: those that are numbers, each with its lowest value, and those that are words.
_MACHINE_MINIMUMS = {
    "page_size": 1,
    "pid_max": 1,
    "threads_max": 1,
    "inodes": 1,
    "imagefs": 0,
    "images": 0,
    "unused_images": 0,
    "dead_containers": 0,
    "system_oom_adj": -1000,
}
_MACHINE_CHOICES = {"cgroup": ("v1", "v2"), "runtime_driver": ("systemd", "cgroupfs"), "weights": ("curve", "linear")}
_HIGHEST_ADJUSTMENT = 1000


def node(top: Fields) -> Node:
    """A node must state its capacity or its allocatable. The second stands in for the first."""
    spec = top.child("spec").only(schema.NODE_SPEC)
    status = top.child("status").only(schema.NODE_STATUS)
    capacity = _amounts(status, "capacity")
    allocatable = _amounts(status, "allocatable")
    if not capacity and not allocatable:
        hint = "Add, for example, status: {capacity: {cpu: 4, memory: 16Gi, pods: 110}}."
        top.fail("status", "the node states no capacity", hint)
    plain_node = Node(
        **metadata(top),
        capacity={**allocatable, **capacity},
        allocatable=allocatable,
        taints=tuple(_taint(taint) for taint in spec.children("taints")),
        unschedulable=spec.flag("unschedulable"),
        conditions={condition.text("type"): condition.text("status") for condition in status.children("conditions")},
        troubles=node_troubles(status),
        images=_image_sizes(status),
        version=status.child("nodeInfo").text("kubeletVersion"),
    )
    return _with_annotations_read(plain_node)


def _with_annotations_read(node: Node) -> Node:
    annotated_usage(node)  # its usage is wanted only later, and a mistake in it should be reported at once
    notes = annotations_of(node)
    if _AVOID in notes:
        node = replace(node, avoided_owners=notes.parsed(_AVOID, _avoided_owners))
    if _MACHINE in notes:
        node = replace(node, machine=notes.parsed(_MACHINE, machine))
    return node


def _taint(taint: Fields) -> Taint:
    taint.only(schema.TAINT)
    return Taint(key=taint.text("key"), effect=taint.choice("effect", EFFECTS, default=""), value=taint.text("value"))


def _amounts(status: Fields, key: str) -> dict[str, int]:
    stated = amounts(status.quantities(key))
    for resource, amount in stated.items():
        if not 0 <= amount <= _LARGEST:
            status.child(key).fail(resource, "a node's amount must be between 0 and 32Pi")
    warn_of_cpu_as_size(status.child(key))
    for resource in SIZES:
        written = status.child(key).data.get(resource)
        if is_next_to_nothing(written):
            cause = f"{written} is next to no {resource} for a node"
            status.child(key).warn(resource, cause, unit_hint(written), left_out=False)
    return stated


def _image_sizes(status: Fields) -> dict[str, int]:
    """The size of each image on the node, under each of its names."""
    sizes = {}
    for image in status.children("images"):
        for name in image.texts("names"):
            sizes[name] = image.integer("sizeBytes", low=0, high=_LARGEST)
    return sizes


def _avoided_owners(text: str) -> tuple[str, ...]:
    try:
        entries = json.loads(text).get("preferAvoidPods", [])
        return tuple(str(entry["podSignature"]["podController"]["uid"]) for entry in entries)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("expected JSON that lists each podSignature.podController.uid") from None


def machine(text: str) -> Machine:
    """The `k8slab/machine` annotation, such as `cgroup=v1, topology=2x4x2, imagefs=50Gi`."""
    settings = {name: _machine_setting(name, value) for name, value in pairs(text).items()}
    return Machine(**settings)


def _machine_setting(name: str, value: str) -> Any:
    if name in _MACHINE_MINIMUMS:
        number = Quantity.parse(value).value
        is_too_high = name == "system_oom_adj" and number > _HIGHEST_ADJUSTMENT
        if number < _MACHINE_MINIMUMS[name] or is_too_high:
            raise InputError(f"{name} cannot be {value!r}")
        return number
    if name in _MACHINE_CHOICES:
        if value not in _MACHINE_CHOICES[name]:
            raise InputError(Fault(f"{name} cannot be {value!r}", suggest(value, _MACHINE_CHOICES[name])))
        return value
    if name == "topology":
        return Topology.parse(value)
    known = [*_MACHINE_MINIMUMS, *_MACHINE_CHOICES, "topology"]
    raise InputError(Fault(f"a machine has no {name!r}", suggest(name, known)))
