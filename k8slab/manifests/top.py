"""The text of `kubectl top pods`, as PodMetrics manifests."""

from __future__ import annotations

import re
from typing import Any

from k8slab.objects.quantity import Quantity
from k8slab.support.errors import Fault, InputError

_HEADING = re.compile(r"\s*(?:.*kubectl.*\n\s*)?((?:NAMESPACE\s+)?(?:POD\s+)?NAME\s+CPU\(cores\))(?=\s)")


def is_top(text: str) -> bool:
    return bool(_HEADING.match(text[:2000]))


def top_manifests(text: str, file: str) -> list[dict[str, Any]]:
    """Without `--containers` a row is a whole pod, which a container with no name stands for."""
    rows = [(number, line.split()) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    start = next(index for index, (_, words) in enumerate(rows) if "CPU(cores)" in words)
    heading, pods = rows[start][1], dict[tuple[str, str], list[dict[str, Any]]]()
    if "MEMORY(bytes)" not in heading or any("%" in word for word in heading):
        raise InputError(Fault("this is not the usage of pods", "Use `kubectl top pods -A`.", "", file, rows[start][0]))
    for number, words in rows[start + 1 :]:
        if len(words) != len(heading):
            cause = f"expected {len(heading)} columns, found {len(words)}"
            raise InputError(Fault(cause, "Is it cut short?", file=file, line=number))
        row = dict(zip(heading, words, strict=True))
        try:
            usage = {"cpu": str(Quantity.parse(row["CPU(cores)"])), "memory": str(Quantity.parse(row["MEMORY(bytes)"]))}
        except InputError as error:
            raise InputError(Fault(error.problems[0].cause, file=file, line=number)) from None
        pod, container = (row["POD"], row["NAME"]) if "POD" in row else (row["NAME"], "")
        pods.setdefault((row.get("NAMESPACE", "default"), pod), []).append({"name": container, "usage": usage})
    return [
        {"kind": "PodMetrics", "metadata": {"namespace": namespace, "name": name}, "containers": containers}
        for (namespace, name), containers in pods.items()
    ]
