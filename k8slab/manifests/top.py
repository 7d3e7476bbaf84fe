"""The text of `kubectl top pods`, as PodMetrics manifests."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from k8slab.objects.quantity import Quantity
from k8slab.support.errors import Fault, InputError

_CPU = "CPU(cores)"
_MEMORY = "MEMORY(bytes)"
_HEADING = re.compile(
    r"""
    \s* (?: .* kubectl .* \n \s* )?  # the command may have been pasted too
    (?: NAMESPACE \s+ )? (?: POD \s+ )? NAME \s+ CPU\(cores\) \s
    """,
    re.VERBOSE,
)


def is_top(text: str) -> bool:
    """Does the text start with the heading of that table?"""
    return _HEADING.match(text[:2000]) is not None


def top_manifests(text: str, file: str) -> list[dict[str, Any]]:
    """Without `--containers` a row is a whole pod, which a container with no name stands for."""
    containers_by_pod = defaultdict(list)
    for line, row in _rows(text, file):
        if "POD" in row:
            pod_name = row["POD"]
            container_name = row["NAME"]
        else:
            pod_name = row["NAME"]
            container_name = ""
        namespace = row.get("NAMESPACE", "default")
        containers_by_pod[namespace, pod_name].append({"name": container_name, "usage": _usage(row, file, line)})

    return [
        {"kind": "PodMetrics", "metadata": {"namespace": namespace, "name": name}, "containers": containers}
        for (namespace, name), containers in containers_by_pod.items()
    ]


def _rows(text: str, file: str) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row under the heading: its line, and its cells by column."""
    heading = None
    for line, content in enumerate(text.split("\n"), start=1):
        words = content.split()
        if heading is None:
            if _CPU in words:
                _check_heading(words, file, line)
                heading = words
        elif words and not words[0].startswith("#"):
            if len(words) != len(heading):
                cause = f"expected {len(heading)} columns, found {len(words)}"
                raise InputError(Fault(cause, "Is it cut short?", file=file, line=line))
            yield line, dict(zip(heading, words, strict=True))


def _check_heading(heading: list[str], file: str, line: int) -> None:
    has_percentages = any("%" in column for column in heading)  # as `kubectl top nodes` has
    if _MEMORY not in heading or has_percentages:
        raise InputError(Fault("this is not the usage of pods", "Use `kubectl top pods -A`.", file=file, line=line))


def _usage(row: dict[str, str], file: str, line: int) -> dict[str, str]:
    try:
        cpu = Quantity.parse(row[_CPU])
        memory = Quantity.parse(row[_MEMORY])
    except InputError as error:
        raise InputError(Fault(error.problems[0].cause, file=file, line=line)) from None
    return {"cpu": str(cpu), "memory": str(memory)}
