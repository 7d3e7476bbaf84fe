"""The reader's settings: for each service, its requests, its limits and perhaps an autoscaler."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from k8slab.admission.policies import Policies
from k8slab.admission.stages import admit
from k8slab.manifests import pods
from k8slab.manifests.documents import decode, read_text, split
from k8slab.manifests.fields import Fields
from k8slab.manifests.read import as_upload
from k8slab.manifests.usage import pairs
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import Amounts, amounts
from k8slab.sizing.autoscaler import Autoscaler
from k8slab.support.errors import Fault, InputError, Source, suggest
from k8slab.support.shapes import Wanted, suited

CONTAINER = "app"
MOST_REPLICAS = 100
_KEYS = {
    "requests": ("cpu", "memory"),
    "limits": ("cpu", "memory"),
    "autoscaler": ("minReplicas", "maxReplicas", "averageUtilization"),
}
_EXAMPLE = "Write, for example, `web: {requests: {cpu: 500m, memory: 1Gi}}`."


def _text_or_dict(given: object) -> object:
    if isinstance(given, Path):
        return read_text(given)
    if hasattr(given, "readline"):
        ((name, content),) = as_upload(given).items()
        return decode(content, name)
    return suited(given, str | Mapping[str, Any])


SizeSettings = Annotated[str | Mapping[str, Any], Wanted("YAML text, an open file or a dict", _text_or_dict)]


@dataclass(frozen=True)
class Size:
    """What was chosen for one service, as the API server would store it."""

    template: Pod
    requests: Amounts
    limits: Amounts
    autoscaler: Autoscaler | None


def read_sizes(layers: Sequence[SizeSettings], names: Collection[str]) -> dict[str, Size]:
    """A later layer replaces an earlier one, number by number. A service that none mentions requests nothing."""
    merged: dict[str, dict[str, dict[str, Any]]] = {name: {part: {} for part in _KEYS} for name in names}
    for layer in _maps_in(layers):
        for name, parts in _checked(layer, names, "settings").items():
            for part, numbers in _checked(parts, _KEYS, name).items():
                merged[name][part].update(_checked(numbers, _KEYS[part], f"{name}.{part}"))
    return {name: _size(name, parts) for name, parts in merged.items()}


def _maps_in(layers: Sequence[SizeSettings]) -> Iterator[object]:
    """Text is read as a manifest's is, so a key that is given twice earns a warning."""
    for layer in layers:
        if isinstance(layer, str):
            yield from (document.data for document in split(layer, "settings"))
        else:
            yield layer


def _checked(value: object, known: Collection[str], place: str) -> Mapping[str, Any]:
    """A map that has only known keys."""
    if value is None:
        return {}
    if isinstance(value, str) and "=" in value:
        value = pairs(value)
    if not isinstance(value, Mapping):
        raise InputError(Fault(f"expected a map, and found {value!r:.40}", _EXAMPLE, place))
    for key in value:
        if key not in known:
            raise InputError(Fault(f"there is no {key!r}", suggest(str(key), known), place))
    return value


def _size(name: str, parts: Mapping[str, Mapping[str, Any]]) -> Size:
    template = _admitted(name, parts)
    (container,) = template.containers
    requests = amounts(container.requests)
    autoscaler = None
    if parts["autoscaler"]:
        autoscaler = _autoscaler(Fields(parts["autoscaler"], Source(name), path="autoscaler"), requests)
    return Size(template, requests, amounts(container.limits), autoscaler)


def _admitted(name: str, parts: Mapping[str, Mapping[str, Any]]) -> Pod:
    """The API server fills in a missing request, and refuses one above its limit. None takes a number away."""
    resources = {}
    for part in ("requests", "limits"):
        resources[part] = {resource: amount for resource, amount in parts[part].items() if amount is not None}
    container = {"name": CONTAINER, "image": "app:1", "resources": resources}
    manifest = {"metadata": {"name": "template"}, "spec": {"containers": [container]}}
    return admit(pods.pod(Fields(manifest, Source(name))), Policies()).stored()


def _autoscaler(fields: Fields, requests: Amounts) -> Autoscaler:
    for key in ("maxReplicas", "averageUtilization"):
        if key not in fields:
            fields.fail(key, "an autoscaler needs this")
    if not requests.get("cpu"):
        fields.fail("", "its percentage is of the CPU request, and there is none", "Request some CPU.")
    fewest = fields.integer("minReplicas", default=1, low=1, high=MOST_REPLICAS)
    most = fields.integer("maxReplicas", low=fewest, high=MOST_REPLICAS)
    return Autoscaler(fewest, most, target=fields.integer("averageUtilization", low=1))
