"""The gradebook. Its `marked` column holds what k8slab wrote, so any cell that differs is the teacher's."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from k8slab import files
from k8slab.classroom.key import FORMAT, Key, Paper
from k8slab.classroom.marking import UNMARKED, UNREADABLE, Verdict
from k8slab.classroom.roster import read_table
from k8slab.objects.errors import InputError, Problem
from k8slab.views.spreadsheet import as_csv

Row = dict[str, object]
_TAIL = ("total", "out of", "note", "comment", "token", "marked", "format")


@dataclass(frozen=True)
class Marked:
    paper: Paper | None  # None for a file that is nobody's
    status: str
    note: str = ""
    verdicts: dict[str, Verdict] = field(default_factory=dict)


def read(path: Path, key: Key) -> list[dict[str, str]]:
    """The rows of an earlier gradebook. Any other file is refused, and so kept."""
    if not path.exists() or not path.stat().st_size:
        return []
    table = [row for _, row in read_table(path, ("token",))]
    heading = (
        [cell or f"column {n}" for n, cell in enumerate([*table[0], *[""] * (max(map(len, table)) - len(table[0]))], 1)]
        if table
        else []
    )
    rows = [
        {name: re.sub(r"^'(?=\s*[-=+@])", "", cell) for name, cell in zip(heading, row, strict=False)}
        for row in table[1:]
    ]
    tokens = {row.get("token", "") for row in rows} - {""}
    if not {"token", "marked", "format", "total", *key.points} <= set(heading) or tokens - {
        paper.token for paper in key.papers
    }:
        raise InputError(
            Problem("this file is no gradebook for this key, so it is kept", "Choose another --out.", file=str(path))
        )
    if any((_number(row.get("format", "")) or 0) > FORMAT for row in rows):
        raise InputError(Problem("a newer k8slab wrote this gradebook", "Upgrade k8slab.", file=str(path)))
    return rows


def _number(cell: object) -> float | None:
    text = str(cell).replace(",", ".")
    return float(text) if re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]+)?", text) else None


def _same(one: str, other: str) -> bool:
    return one == other or (_number(one) is not None and _number(one) == _number(other))


def write(path: Path, key: Key, marked: list[Marked], previous: list[dict[str, str]]) -> list[Row]:
    heading = ["id", "name", "status", *key.points, *_TAIL]
    extra = [name for name in dict.fromkeys(name for row in previous for name in row) if name not in heading]
    by_token = {row["token"]: row for row in previous if row.get("token")}
    rows: list[Row] = []
    for each in marked:
        if each.paper:
            old = by_token.get(each.paper.token, {})
            rows.append(_row(each, each.paper, key, old) | {name: old.get(name, "") for name in ("comment", *extra)})
        else:
            rows.append({"status": each.status, "note": each.note, "marked": "file", "format": FORMAT})
    for old in previous:  # a row that the teacher added, or wrote in
        if not old.get("token") and (
            old.get("marked") != "file" or any(map(old.get, ("id", "name", "comment", "total", *extra)))
        ):
            rows = [row for row in rows if row.get("marked") != "file" or row["note"] != old.get("note")] + [dict(old)]
    files.replace(path, as_csv(rows, heading).encode("utf-8-sig", errors="replace"))
    return rows


def _row(marked: Marked, paper: Paper, key: Key, old: dict[str, str]) -> Row:
    wrote = dict(zip((*key.points, "total"), old.get("marked", "").removeprefix("m").split("|"), strict=False))
    edits = {name: old.get(name, "") for name in wrote if old and not _same(old.get(name, ""), wrote[name])}
    edits = {name: cell for name, cell in edits.items() if cell}  # emptying a cell withdraws an override
    ours = {}
    for id, points in key.points.items():
        verdict = marked.verdicts.get(id)
        ours[id] = "" if verdict is None or verdict.state in (UNREADABLE, UNMARKED) else f"{points * bool(verdict):g}"
        if verdict is not None and verdict.state == UNMARKED:
            ours[id] = wrote.get(id, "")  # from an earlier marking with --run
    cells = ours | edits
    scores = [number for id in key.points if (number := _number(cells[id])) is not None]
    ours["total"] = f"{round(sum(scores), 4):g}" if scores else ""
    note = "; ".join(filter(None, [marked.note, f"your marks are kept for {', '.join(edits)}" * bool(edits)]))
    # An override that our mark has come to equal must still differ from the record, or it would be forgotten.
    record = "|".join("x" if name in edits else cell for name, cell in ours.items())
    tail = {
        "out of": f"{sum(key.points.values()):g}",
        "note": note,
        "token": paper.token,
        "marked": f"m{record}",
        "format": FORMAT,
    }
    return {"id": paper.id, "name": paper.name, "status": marked.status, **ours, **edits, **tail}
