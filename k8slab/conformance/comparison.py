"""When the model's answer counts as the recorded one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from k8slab.conformance.case import Json
from k8slab.objects.quantity import Quantity

# Measured values, by the name of the field that holds them, and how far off the model may be.
TOLERANCE = {"share": 0.04, "seconds": 12, "takeoverSeconds": 4, "renewEverySeconds": 0.5}


def differences(real: Any, model: Any, path: str = "", slack: float = 0) -> Iterator[str]:
    if isinstance(real, dict) and isinstance(model, dict):
        for key in sorted(real.keys() | model.keys()):
            if key in real and key in model:
                yield from differences(real[key], model[key], f"{path}.{key}", TOLERANCE.get(key, slack))
            else:
                yield f"{path}.{key}: {'missing' if key in real else 'not in the recording'}"
    elif isinstance(real, list) and isinstance(model, list) and len(real) == len(model):
        for index, (one, other) in enumerate(zip(real, model, strict=True)):
            yield from differences(one, other, f"{path}[{index}]", slack)
    elif slack and isinstance(real, int | float) and isinstance(model, int | float):
        if not abs(real - model) <= slack:
            yield f"{path}: real {real}, model {model} (allowed: ±{slack})"
    elif real != model:
        yield f"{path}: real {real!r}, model {model!r}"


def plain(real: Json, model: Json) -> Iterator[str]:
    """Every recorded field must match. The model may give more fields at the top level."""
    return differences(real, {key: model[key] for key in real if key in model})


def _value(text: str | None) -> Quantity | None:
    return None if text is None else Quantity.parse(text)


def _values(resources: Json) -> Json:
    return {side: {name: _value(text) for name, text in values.items()} for side, values in resources.items() if values}


def _quantity(real: Json, model: Json) -> Iterator[str]:
    def essence(answer: Json) -> Json:
        keys = ("canonical", "inContainer") if answer["accepted"] else ()
        return {"accepted": answer["accepted"], **{key: _value(answer[key]) for key in keys}}

    return differences(essence(real), essence(model))


def _stored(answer: Json) -> Json:
    def container(spec: Json) -> Json:
        lists = {key: spec.get(key) or [] for key in ("env", "volumeMounts")}
        return {"name": spec["name"], "resources": _values(spec.get("resources", {})), **lists}

    pod = answer["pod"]
    return {
        "qosClass": answer["qosClass"],
        "priority": answer["priority"],
        "resources": _values({**pod.get("resources", {}), "overhead": pod.get("overhead")}),
        "volumes": [volume["name"] for volume in pod.get("volumes", [])],
        "presets": sorted(key for key in pod.get("annotations", {}) if "/podpreset-" in key),
        **{key: [container(spec) for spec in pod.get(key, [])] for key in ("initContainers", "containers")},
    }


def _admit(real: Json, model: Json) -> Iterator[str]:
    """Of a refusal, only whether it is a 403 and which field it names are compared."""
    if real["admitted"] != model["admitted"]:
        yield f".admitted: real {real['admitted']}, model {model['admitted']}"
    elif real["admitted"]:
        yield from differences(_stored(real), _stored(model))
    elif (real["code"] == 403) != (model["code"] == 403):
        yield f".code: real {real['code']}, model {model['code']}"
    elif real["fields"] and not set(real["fields"]) & set(model["fields"]):
        yield f".fields: real {real['fields']}, model {model['fields']}"


def _schedule(real: Json, model: Json) -> Iterator[str]:
    """Chance breaks a tie, so any of the best nodes will do."""
    return plain(real, {**model, "node": real["node"]} if model.get("node") in real["best"] else model)


RULES: dict[str, Callable[[Json, Json], Iterator[str]]] = {
    "quantity": _quantity,
    "admit": _admit,
    "schedule": _schedule,
}
