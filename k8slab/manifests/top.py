"""The tables that `kubectl top` prints, as PodMetrics and NodeMetrics manifests."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from k8slab.manifests.units import lacks_a_unit
from k8slab.objects.quantity import Quantity, cpu_slip
from k8slab.support.errors import Fault, InputError, Source

# What a table does not say is marked with this annotation, and `top_matching.py` settles it by the pods that there are.
OPEN_QUESTION = "k8slab/top"
WHICH_NAMESPACE = "which namespace"
NAMESPACE_OR_POD = "namespace or pod"

_CPU = "CPU(cores)"
_MEMORY = "MEMORY(bytes)"
_SWAP = "SWAP(bytes)"
_UNKNOWN = "<unknown>"
_UNNAMED = "?"  # the first of two columns of names, if there is no heading
_NAME_COLUMNS = {1: ["NAME"], 2: [_UNNAMED, "NAME"], 3: ["NAMESPACE", "POD", "NAME"]}
_NODE_COLUMNS = ["NAME", _CPU, "CPU(%)", _MEMORY, "MEMORY(%)", _SWAP, "SWAP(%)"]
_CUT_SHORT = "Is it cut short?"

_START = re.compile(
    r"""
    \s* (?P<command> .* kubectl [ ] .* \n \s* )??  # it may have been pasted too
    (?:
        (?: NAMESPACE \s+ )? (?: POD \s+ )? NAME \s+ CPU\(cores\)  # a heading,
        | (?: [a-z0-9] [a-z0-9.-]* [ \t]+ ){1,3}                   # or else a row: its names,
          (?: [0-9]+m | <unknown> ) [ \t]+                         # its CPU,
          (?: [0-9]+ (?: Mi | % ) | <unknown> )                    # and what follows that
    )
    """,
    re.VERBOSE,
)
_CPU_CELL = re.compile(rf"[0-9]+m|{_UNKNOWN}")


class _TopRow(NamedTuple):
    line: int
    cells: dict[str, str]  # by column

    @property
    def is_of_a_node(self) -> bool:
        return any("%" in column for column in self.cells)


def is_top(text: str) -> bool:
    """Does the text start with the heading of such a table, or with one of its rows?"""
    return _START.match(text[:2000]) is not None


def top_manifests(text: str, file: str) -> list[dict[str, Any]]:
    """Without `--containers` a row is a whole pod, which a container with no name stands for."""
    rows = list(_rows(text, file))
    _check_last_row(rows, file)
    nodes = []
    containers_by_pod = defaultdict(list)
    for row in rows:
        cells = row.cells
        _warn_of_gaps(row, file)
        if _UNKNOWN in (cells[_CPU], cells[_MEMORY]):
            continue
        usage = {"cpu": _amount(row, _CPU, file), "memory": _amount(row, _MEMORY, file)}
        if row.is_of_a_node:
            nodes.append(_manifest("NodeMetrics", {"name": cells["NAME"]}, usage=usage))
        else:
            container_name = cells["NAME"] if "POD" in cells else ""
            containers_by_pod[_pod_of(cells)].append({"name": container_name, "usage": usage})

    pods = []
    for (namespace, name, question), containers in containers_by_pod.items():
        metadata = {"namespace": namespace, "name": name, "annotations": {OPEN_QUESTION: question} if question else {}}
        pods.append(_manifest("PodMetrics", metadata, containers=containers))
    return pods + nodes


def _manifest(kind: str, metadata: dict[str, Any], **body: object) -> dict[str, Any]:
    return {"apiVersion": "metrics.k8s.io/v1beta1", "kind": kind, "metadata": metadata, **body}


def _pod_of(cells: dict[str, str]) -> tuple[str, str, str]:
    """Its namespace, its name, and what the row leaves open about those."""
    name = cells.get("POD", cells["NAME"])
    if "NAMESPACE" in cells:
        return cells["NAMESPACE"], name, ""
    if _UNNAMED in cells:
        return cells[_UNNAMED], name, NAMESPACE_OR_POD
    return "default", name, WHICH_NAMESPACE


def _rows(text: str, file: str) -> Iterator[_TopRow]:
    """One table may follow another, if it has a heading."""
    columns: list[str] = []
    is_a_sum = False  # --sum draws a rule, and puts the totals under it
    for line, content in enumerate(text.split("\n"), start=1):
        words = content.split()
        is_a_command = "kubectl" in words and "top" in words
        if not words or words[0].startswith("#") or is_a_command:
            continue
        if _CPU in words:
            if _MEMORY not in words or "NAME" not in words:
                raise InputError(Fault(f"this heading lacks NAME or {_MEMORY}", _CUT_SHORT, file=file, line=line))
            columns = words
        elif is_a_sum or words[0].startswith("_"):
            is_a_sum = not is_a_sum
        elif columns or "kubectl" not in content:
            columns = columns or _columns_of(words)
            if len(words) != len(columns):
                cause = f"expected {len(columns)} columns, found {len(words)}"
                raise InputError(Fault(cause, _CUT_SHORT, file=file, line=line))
            yield _TopRow(line, dict(zip(columns, words, strict=True)))


def _columns_of(words: list[str]) -> list[str]:
    """What --no-headers has left out, as far as the first row shows it. Only a node's row has five figures or more."""
    if any(word.endswith("%") for word in words) or words[1:5] == [_UNKNOWN] * 4:
        return _NODE_COLUMNS if len(words) > 5 else _NODE_COLUMNS[:5]
    names = next((place for place in _NAME_COLUMNS if _are_figures(words[place:])), 1)
    figures = [_CPU, _MEMORY, _SWAP] if len(words) - names > 2 else [_CPU, _MEMORY]
    return _NAME_COLUMNS[names] + figures


def _are_figures(words: list[str]) -> bool:
    """CPU, and then memory. A name can look like the first, and never like the second."""
    return len(words) > 1 and _CPU_CELL.fullmatch(words[0]) is not None and words[1].endswith(("Mi", _UNKNOWN))


def _check_last_row(rows: list[_TopRow], file: str) -> None:
    """kubectl writes all memory in Mi. Cut by one letter, that is still an amount, and a smaller one."""
    in_megabytes = [row for row in rows if row.cells[_MEMORY].endswith("M")]
    if in_megabytes and in_megabytes == rows[-1:]:
        last = rows[-1]
        cause = f"the memory {last.cells[_MEMORY]} is not in Mi"
        raise InputError(Fault(cause, _CUT_SHORT, file=file, line=last.line))


def _amount(row: _TopRow, column: str, file: str) -> str:
    text = row.cells[column]
    try:
        amount = Quantity.parse(text)
    except InputError as error:
        raise InputError(Fault(error.problems[0].cause, file=file, line=row.line)) from None
    slip = cpu_slip(text) if column == _CPU else None
    if slip is not None:
        raise InputError(replace(slip, file=file, line=row.line))
    if column == _MEMORY and lacks_a_unit(text):
        raise InputError(Fault(f"the memory {text} has no unit", _CUT_SHORT, file=file, line=row.line))
    return str(amount)


def _warn_of_gaps(row: _TopRow, file: str) -> None:
    place = Source(file, find_line=lambda steps: row.line).about("File", file)
    if _UNKNOWN in (row.cells[_CPU], row.cells[_MEMORY]):
        place.warn("", f"the usage of {row.cells.get('POD', row.cells['NAME'])} is {_UNKNOWN}, so its row is left out")
    if re.match("[1-9]", row.cells.get(_SWAP, "")):
        place.warn("", "swap is not modelled, so what is swapped out counts for nothing")
