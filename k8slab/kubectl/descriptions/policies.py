"""The kinds with short descriptions: quotas, budgets, LimitRanges, PriorityClasses, namespaces, claims and Services."""

from __future__ import annotations

from k8slab.admission.quota import used_of
from k8slab.cluster import resources
from k8slab.cluster.api import Api
from k8slab.cluster.controllers.endpoints import endpoint
from k8slab.kubectl.descriptions import layout
from k8slab.kubectl.descriptions.layout import Lines, beside, fields, indented, section, table
from k8slab.kubectl.printing import pairs, selector
from k8slab.kubectl.tables import access_modes
from k8slab.manifests.write import Json
from k8slab.objects.policy import LimitRange, ResourceQuota
from k8slab.objects.workload import Service

_MOST_ENDPOINTS = 3
_LIMIT_HEADINGS = ("Type", "Resource", "Min", "Max", "Default Request", "Default Limit", "Max Limit/Request Ratio")
_BUDGET_COUNTS = {
    "Allowed disruptions": "disruptionsAllowed",
    "Current": "currentHealthy",
    "Desired": "desiredHealthy",
    "Total": "expectedPods",
}


def quota(api: Api, document: Json) -> Lines:
    """Upstream: describeQuota."""
    status = document["status"]
    scopes = ", ".join(sorted(document["spec"].get("scopes") or []))
    rows = [(name, status["used"][name], hard) for name, hard in sorted(status["hard"].items(), key=str)]
    return layout.identity(document) + fields({"Scopes": scopes or None}) + table(("Resource", "Used", "Hard"), rows)


def limit_range(api: Api, document: Json) -> Lines:
    """Upstream: describeLimitRange."""
    metadata = document["metadata"]
    stored = api.objects.get(LimitRange, f"{metadata['namespace']}/{metadata['name']}")
    return layout.identity(document) + _limits([] if stored is None else [stored])


def _limits(ranges: list[LimitRange]) -> Lines:
    """They are read from the objects, which have the defaults that the server fills in."""
    rows = []
    for limit in (limit for limit_range in ranges for limit in limit_range.limits):
        bounds = (limit.min, limit.max, limit.default_request, limit.default, limit.max_ratio)
        for resource in sorted({resource for bound in bounds for resource in bound}):
            rows.append([limit.type, resource, *(bound.get(resource, "-") for bound in bounds)])
    return table(_LIMIT_HEADINGS, rows)


def namespace(api: Api, document: Json) -> Lines:
    """Upstream: describeNamespace."""
    name = document["metadata"]["name"]
    lines = layout.identity(document) + layout.labels_and_annotations(document)
    lines += [*fields({"Status": document["status"]["phase"]}), ""]
    quotas = [item for item in api.objects.all(ResourceQuota) if item.namespace == name]
    lines.append("Resource Quotas" if quotas else "No resource quota.")
    for item in quotas:
        used = used_of(item, api.policies())
        rows = [(resource, used.get(resource, 0), item.hard[resource]) for resource in sorted(item.hard, key=str)]
        lines += indented(fields({"Name": item.name}) + table(("Resource", "Used", "Hard"), rows))
    ranges = [item for item in api.objects.all(LimitRange) if item.namespace == name]
    if not ranges:
        return [*lines, "", "No LimitRange resource."]
    return [*lines, "", "Resource Limits", *indented(_limits(ranges), " ")]


def budget(api: Api, document: Json) -> Lines:
    """Upstream: describePodDisruptionBudgetV1."""
    spec, status = document["spec"], document["status"]
    lines = layout.identity(document)
    lines += fields({"Min available": spec.get("minAvailable"), "Max unavailable": spec.get("maxUnavailable")})
    lines += fields({"Selector": selector(spec["selector"]) if "selector" in spec else "<unset>"})
    counts = {title: status.get(field) for title, field in _BUDGET_COUNTS.items()}
    return lines + section("Status", indented(fields(counts)))


def priority_class(api: Api, document: Json) -> Lines:
    """Upstream: describePriorityClass."""
    settings = {
        "Value": document["value"],
        "GlobalDefault": document.get("globalDefault", False),
        "PreemptionPolicy": document["preemptionPolicy"],
        "Description": document.get("description", ""),
    }
    return layout.identity(document) + fields(settings) + layout.annotation_lines(document["metadata"])


def claim(api: Api, document: Json) -> Lines:
    """Upstream: describePersistentVolumeClaim."""
    metadata, spec, status = document["metadata"], document["spec"], document["status"]
    lines = layout.identity(document) + fields({"StorageClass": spec.get("storageClassName", "")})
    lines += fields({"Status": status["phase"], "Volume": spec.get("volumeName", "")})
    lines += layout.labels_and_annotations(document)
    lines += fields({"Capacity": status.get("capacity", {}).get("storage", ""), "Access Modes": access_modes(status)})
    lines += fields({"VolumeMode": spec.get("volumeMode")})
    pods = api.in_namespace(metadata["namespace"])
    users = [pod.name for pod in pods if any(volume.claim == metadata["name"] for volume in pod.volumes)]
    return lines + beside("Used By", sorted(users))


def service(api: Api, document: Json) -> Lines:
    """Upstream: describeService."""
    metadata, spec = document["metadata"], document["spec"]
    lines = layout.identity(document) + layout.labels_and_annotations(document)
    lines += fields({"Selector": pairs(spec.get("selector")), "Type": spec["type"], "IP": spec.get("clusterIP")})
    stored = resources.stored(api, "Service", metadata["namespace"], metadata["name"])
    assert isinstance(stored, Service)
    behind = [endpoint(stored, pod) for pod in api.in_namespace(stored.namespace)]
    ready = [entry for entry in behind if entry is not None and entry.ready]
    for port in filter(None, spec.get("ports") or []):
        protocol = port.get("protocol", "TCP")
        lines.append(f"Port:\t{port.get('name', '<unset>')}\t{port.get('port')}/{protocol}")
        lines.append(f"TargetPort:\t{port.get('targetPort', port.get('port'))}/{protocol}")
    addresses = [f"{entry.address}:{number}" for entry in ready for number in entry.ports]
    return lines + fields({"Endpoints": _first_few(addresses)})


def _first_few(addresses: list[str]) -> str:
    shown, others = ",".join(addresses[:_MOST_ENDPOINTS]), addresses[_MOST_ENDPOINTS:]
    return f"{shown} + {len(others)} more..." if others else shown
