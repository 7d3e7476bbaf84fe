"""Reading a Node."""

from __future__ import annotations

import json
from dataclasses import replace

from k8slab.manifests.fields import Fields
from k8slab.manifests.meta import metadata
from k8slab.manifests.usage import annotated, notes_of, pairs
from k8slab.objects.machine import Machine, Topology
from k8slab.objects.node import Node, Taint
from k8slab.objects.quantity import Quantity, amounts
from k8slab.support.errors import Fault, InputError, suggest

EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
_AVOID = "scheduler.alpha.kubernetes.io/preferAvoidPods"
_LARGEST = 2**55  # so that a hundred times an amount still fits in the scheduler's 64 bits


def node(top: Fields) -> Node:
    spec, status = top.child("spec").only("a node's spec"), top.child("status").only("a node's status")
    capacity, allocatable = _amounts(status, "capacity"), _amounts(status, "allocatable")
    if not capacity and not allocatable:
        hint = "Add, for example, status: {capacity: {cpu: 4, memory: 16Gi, pods: 110}}."
        top.fail("status", "the node states no capacity", hint)
    result = Node(
        **metadata(top),
        capacity=allocatable | capacity,
        allocatable=allocatable,
        taints=tuple(_taint(taint.only("a taint")) for taint in spec.children("taints")),
        unschedulable=spec.flag("unschedulable"),
        conditions={c.text("type"): c.text("status") for c in status.children("conditions")},
        images={
            name: image.optional_integer("sizeBytes", 0, _LARGEST) or 0
            for image in status.children("images")
            for name in image.texts("names")
        },
        version=status.child("nodeInfo").text("kubeletVersion"),
    )
    notes = notes_of(result)
    annotated(result)  # so that a mistake in it is found now
    return replace(
        result,
        avoided_owners=notes.parsed(_AVOID, _avoided) if _AVOID in notes else (),
        machine=notes.parsed("k8slab/machine", machine) if "k8slab/machine" in notes else result.machine,
    )


def _taint(taint: Fields) -> Taint:
    return Taint(taint.text("key"), taint.choice("effect", EFFECTS, ""), taint.text("value"))


def _amounts(status: Fields, key: str) -> dict[str, int]:
    found = amounts(status.quantities(key))
    for resource, number in found.items():
        if not 0 <= number <= _LARGEST:
            status.child(key).fail(resource, "a node's amount must be between 0 and 32Pi")
    return found


def _avoided(text: str) -> tuple[str, ...]:
    try:
        entries = json.loads(text).get("preferAvoidPods", [])
        return tuple(str(entry["podSignature"]["podController"]["uid"]) for entry in entries)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError("expected JSON that lists each podSignature.podController.uid") from None


def machine(text: str) -> Machine:
    """The `k8slab/machine` annotation, such as `cgroup=v1, topology=2x4x2, imagefs=50Gi`."""
    numbers = ("page_size", "pid_max", "threads_max", "inodes", "imagefs", "images", "unused_images", "dead_containers")
    choices = {"cgroup": ("v1", "v2"), "runtime_driver": ("systemd", "cgroupfs")}
    result = Machine()
    for name, value in pairs(text).items():
        if name in numbers and (number := Quantity.parse(value).value) >= (name in numbers[:4]):
            result = replace(result, **{name: number})  # type: ignore[arg-type]
        elif value in choices.get(name, ()):
            result = replace(result, **{name: value})  # type: ignore[arg-type]
        elif name == "topology":
            result = replace(result, topology=Topology.parse(value))
        elif name in numbers or name in choices:
            raise InputError(Fault(f"{name} cannot be {value!r}", suggest(value, choices.get(name, ()))))
        else:
            raise InputError(Fault(f"a machine has no {name!r}", suggest(name, [*numbers, *choices, "topology"])))
    return result
