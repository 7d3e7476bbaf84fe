"""The shapes that every description is made of."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from email.utils import format_datetime
from itertools import groupby

from k8slab.kubectl.printing import NONE, duration, moment
from k8slab.manifests.write import Json

Lines = list[str]
_GAP = 2
_LONGEST_ANNOTATION = 140
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"  # a whole manifest, with its variables' values


def aligned(lines: Lines) -> str:
    """A column is as wide as its widest cell, among the neighbouring lines that have it. Upstream: Go's tabwriter."""
    rows = [line.split("\t") for line in lines]
    for column in range(max(map(len, rows)) - 1):
        _pad(rows, column)
    return "\n".join("".join(row).rstrip() for row in rows)


def _pad(rows: list[list[str]], column: int) -> None:
    for has_column, neighbours in groupby(rows, key=lambda row: column < len(row) - 1):
        if has_column:
            block = list(neighbours)
            width = max(len(row[column]) for row in block) + _GAP
            for row in block:
                row[column] = row[column].ljust(width)


def indented(lines: Iterable[str], indent: str = "  ") -> Lines:
    return [indent + line for line in lines]


def fields(values: Mapping[str, object]) -> Lines:
    """A line for each. One whose value is None is left out."""
    return [f"{title}:\t{_as_text(value)}" for title, value in values.items() if value is not None]


def _as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def beside(title: str, values: Sequence[str]) -> Lines:
    """The first value follows the title, and the others stand under the first."""
    first, *others = values or [NONE]
    return [f"{title}:\t{first}", *(f"\t{value}" for value in others)]


def section(title: str, lines: Lines) -> Lines:
    if not lines:
        return [f"{title}:\t{NONE}"]
    return [f"{title}:", *indented(lines)]


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Lines:
    rules = ["".ljust(len(heading), "-") for heading in headings]
    return ["\t".join(map(str, row)) for row in (headings, rules, *rows)]


def date(timestamp: str | None) -> str | None:
    """`Thu, 01 Jan 2026 00:00:00 +0000`."""
    if not timestamp:
        return None
    return format_datetime(datetime.fromtimestamp(moment(timestamp), UTC))


def labels(title: str, by_key: Mapping[str, str] | None) -> Lines:
    return beside(title, [f"{key}={value}" for key, value in sorted((by_key or {}).items())])


def annotation_lines(metadata: Json) -> Lines:
    """A value that is long, or has several lines, goes under its key."""
    lines = []
    for key, value in sorted((metadata.get("annotations") or {}).items()):
        if key == _LAST_APPLIED:
            continue
        text = str(value).removesuffix("\n")
        if "\n" in text or len(f"{key}: {text}") > _LONGEST_ANNOTATION:
            lines += [f"{key}:", *indented(map(_shortened, text.split("\n")))]
        else:
            lines.append(f"{key}: {text}")
    return beside("Annotations", lines)


def _shortened(line: str) -> str:
    room = _LONGEST_ANNOTATION - _GAP
    return line if len(line) <= room else f"{line[:room]}..."


def identity(document: Json) -> Lines:
    metadata = document["metadata"]
    return fields({"Name": metadata["name"], "Namespace": metadata.get("namespace")})


def labels_and_annotations(document: Json) -> Lines:
    metadata = document["metadata"]
    return labels("Labels", metadata.get("labels")) + annotation_lines(metadata)


def controlled_by(document: Json) -> Lines:
    owners = document["metadata"].get("ownerReferences", [])
    return [f"Controlled By:\t{owner['kind']}/{owner['name']}" for owner in owners]


def conditions(document: Json, *columns: str) -> Lines:
    """Nothing at all for an object that has none."""
    stated = document["status"].get("conditions", [])
    if not stated:
        return []
    rows = [[condition.get(column.lower(), "") for column in columns] for condition in stated]
    return section("Conditions", table(columns, rows))


def events(bodies: Sequence[Mapping[str, object]], now: float) -> Lines:
    rows = [
        (event["type"], event["reason"], _age(event, now), event["reportingComponent"], str(event["message"]).strip())
        for event in bodies
    ]
    if not rows:
        return section("Events", [])
    headings, _, *lines = table(("Type", "Reason", "Age", "From", "Message"), rows)
    rules = "----\t------\t----\t----\t-------"  # the one under Age is longer than its heading
    return section("Events", [headings, rules, *lines])


def _age(event: Mapping[str, object], now: float) -> str:
    """`17s`, or `17s (x4 over 18s)` for one that was repeated."""
    since_last = duration(now - moment(str(event["lastTimestamp"])))
    if event["count"] == 1:
        return since_last
    since_first = duration(now - moment(str(event["firstTimestamp"])))
    return f"{since_last} (x{event['count']} over {since_first})"
