"""A node, and what its pods have asked of it."""

from __future__ import annotations

from k8slab.cluster.api import Api
from k8slab.core.qos.requests import added, pod_limits, pod_requests
from k8slab.kubectl.descriptions import layout
from k8slab.kubectl.descriptions.layout import Lines, beside, date, fields, indented, section, table
from k8slab.kubectl.printing import duration
from k8slab.kubectl.tables import roles_of
from k8slab.manifests.write import Json
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import ZERO, Quantities, Quantity, amount

_ALWAYS_LISTED = ("cpu", "memory", "ephemeral-storage")
_POD_HEADINGS = ("Namespace", "Name", "CPU Requests", "CPU Limits", "Memory Requests", "Memory Limits", "Age")


def node(api: Api, document: Json) -> Lines:
    """Upstream: describeNode."""
    metadata, spec, status = document["metadata"], document["spec"], document["status"]
    lines = layout.identity(document) + fields({"Roles": roles_of(document)}) + layout.labels_and_annotations(document)
    lines += fields({"CreationTimestamp": date(metadata["creationTimestamp"])})
    taints = sorted(spec.get("taints", []), key=lambda taint: (taint.get("effect", ""), taint.get("key", "")))
    lines += beside("Taints", list(map(_taint, taints)))
    lines += fields({"Unschedulable": spec.get("unschedulable", False)})
    lines += layout.conditions(document, "Type", "Status")
    for side in ("capacity", "allocatable"):
        lines += section(side.capitalize(), fields(dict(sorted(status.get(side, {}).items()))))
    lines += section("System Info", fields({"Kubelet Version": status["nodeInfo"]["kubeletVersion"]}))

    allocatable = {resource: Quantity.parse(text) for resource, text in status.get("allocatable", {}).items()}
    pods = sorted((pod for pod in api.on_node(metadata["name"]) if not pod.finished), key=lambda pod: pod.key)
    lines.append(f"Non-terminated Pods:\t({len(pods)} in total)")
    lines += indented(table(_POD_HEADINGS, [_pod_row(pod, allocatable, api) for pod in pods]))
    return lines + _allocated(pods, allocatable)


def _taint(taint: Json) -> str:
    value = f"={taint['value']}" if "value" in taint else ""
    return f"{taint.get('key')}{value}:{taint.get('effect')}"


def _pod_row(pod: Pod, allocatable: Quantities, api: Api) -> list[str]:
    sides = (pod_requests(pod), pod_limits(pod))
    shares = [_share(resource, side, allocatable) for resource in ("cpu", "memory") for side in sides]
    return [pod.namespace, pod.name, *shares, duration(api.time - (pod.created or api.epoch))]


def _allocated(pods: list[Pod], allocatable: Quantities) -> Lines:
    """Upstream: describeNodeResource. It adds up what the pods' specs ask for, which is not what they use."""
    sides = (added(*map(pod_requests, pods)), added(*map(pod_limits, pods)))
    huge_pages = sorted(resource for resource in allocatable if resource.startswith("hugepages-"))
    with_percentage = [*_ALWAYS_LISTED, *huge_pages]
    rows = [[resource, *(_share(resource, side, allocatable) for side in sides)] for resource in with_percentage]
    for resource in sorted(allocatable.keys() - {*with_percentage, "pods"}):
        rows.append([resource, *(str(side.get(resource, ZERO)) for side in sides)])
    note = "(Total limits may be over 100 percent, i.e., overcommitted.)"
    return section("Allocated resources", [note, *table(("Resource", "Requests", "Limits"), rows)])


def _share(resource: str, asked: Quantities, allocatable: Quantities) -> str:
    """`700m (35%)`."""
    quantity = asked.get(resource, ZERO)
    whole = amount(resource, allocatable.get(resource, ZERO))
    return f"{quantity} ({percentage(amount(resource, quantity), whole)})"


def percentage(part: int, whole: int) -> str:
    """Rounded down. Like kubectl, it divides first, in floating point, so 580 of 2000 is 28%."""
    return f"{int(part / whole * 100) if whole else 0}%"
