"""The ways in which the API server changes part of a manifest. None of them alters what it is given."""

from __future__ import annotations

from typing import Any

from k8slab.manifests.write import Json
from k8slab.support.errors import Fault, InputError

# The lists whose items are merged one by one, and the fields that may identify an item. Any other list is replaced.
_MERGE_KEYS = {
    "conditions": ("type",),
    "containers": ("name",),
    "env": ("name",),
    "imagePullSecrets": ("name",),
    "initContainers": ("name",),
    "ownerReferences": ("uid",),
    "ports": ("containerPort", "port"),
    "schedulingGates": ("name",),
    "topologySpreadConstraints": ("topologyKey",),
    "volumeMounts": ("mountPath",),
    "volumes": ("name",),
}
_DIRECTIVE = "$patch"


def merge_patch(original: Any, patch: Any) -> Any:
    """Maps are merged, null removes a key, and anything else is replaced, a whole list too. As in RFC 7386."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(original) if isinstance(original, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = merge_patch(merged.get(key), value)
    return merged


def json_patch(original: Json, operations: list[Any]) -> Json:
    """A list of operations, each at a path. As in RFC 6902."""
    import jsonpatch  # here, because only one flag of one verb needs it

    try:
        patched = jsonpatch.apply_patch(original, operations)
    except (jsonpatch.JsonPatchException, jsonpatch.JsonPointerException, TypeError, AttributeError, LookupError):
        # The library's own message may quote the whole object, with its variables.
        hint = "Each operation needs an op, and a path that exists, such as /spec/replicas."
        raise InputError(Fault("the patch does not fit the object", hint)) from None
    if not isinstance(patched, dict):
        raise InputError("the patch leaves no object")
    return patched


def strategic_patch(original: Json, patch: Json) -> Json:
    """A merge patch, except that it finds a container, a volume and the like by name. Upstream: StrategicMergePatch."""
    return three_way(original, patch, previous={})


def three_way(live: Json, wanted: Json, previous: Json) -> Json:
    """What `kubectl apply` does: set what is wanted, remove what was applied before and is not now, and keep the rest.

    Upstream: CreateThreeWayMergePatch.
    """
    merged = {} if wanted.get(_DIRECTIVE) == "replace" else dict(live)
    for key in previous.keys() - wanted.keys():
        merged.pop(key, None)
    for key, value in wanted.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, dict):
            merged[key] = three_way(_or_empty(merged.get(key), dict), value, _or_empty(previous.get(key), dict))
        elif isinstance(value, list) and key in _MERGE_KEYS:
            merged[key] = _merged_list(key, _or_empty(merged.get(key), list), value, _or_empty(previous.get(key), list))
        elif key != _DIRECTIVE:
            merged[key] = value
    return merged


def _or_empty(value: Any, shape: type) -> Any:
    return value if isinstance(value, shape) else shape()


def _merged_list(field: str, live: list[Any], wanted: list[Any], previous: list[Any]) -> list[Any]:
    """The wanted items come first and in their own order, unless they only change some that are there."""
    live_items = {_identity(field, item): item for item in live}
    previous_items = {_identity(field, item): item for item in previous}
    wanted_items = {_identity(field, item): item for item in wanted}
    if None in wanted_items:
        raise InputError(Fault(f"each item needs its {_MERGE_KEYS[field][0]}, to be merged by it", field=field))
    if len(wanted_items) < len(wanted) or len(live_items) < len(live):  # such as one port for both TCP and UDP
        return wanted

    only_changes_some = wanted_items.keys() < live_items.keys()
    order = list(live_items) if only_changes_some else list({**wanted_items, **live_items})
    merged = []
    for identity in order:
        if identity not in wanted_items:
            if identity not in previous_items:
                merged.append(live_items[identity])
        elif wanted_items[identity].get(_DIRECTIVE) != "delete":
            earlier = previous_items.get(identity, {})
            merged.append(three_way(live_items.get(identity, {}), wanted_items[identity], earlier))
    return merged


def _identity(field: str, item: Any) -> str | None:
    stated = [str(item[key]) for key in _MERGE_KEYS[field] if isinstance(item, dict) and key in item]
    return stated[0] if stated else None
