"""The gradebook as a file. Its `marked` column holds what k8slab wrote, so any cell that differs is the teacher's."""

from __future__ import annotations

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from k8slab.classroom.grades import overrides
from k8slab.classroom.grades.record import MISSING, Marking, Record
from k8slab.classroom.grades.settling import Stray
from k8slab.classroom.key import Key
from k8slab.classroom.rosters.table import read_table
from k8slab.support.errors import Fault, InputError
from k8slab.views.spreadsheet import as_csv, unguarded

GRADEBOOK_FORMAT = 2  # format 1 has no `marking` column, and writes x for a mark that is overridden
Row = dict[str, str]
_OVERRIDDEN = "*"
_STRAY = "file"
_YOUR_NOTES = "your notes"
# Format 1 has no checksums. But it only ever wrote notes of these shapes, so any other is the teacher's.
_NOTE_OF_FORMAT_1 = re.compile(
    r"(unreadable:|not marked:|your marks are kept for) [\w-]+(, [\w-]+)*( \(needs --run\))?"
    r"|handed in as .*\)|they differ, so remove all but one|.*: (it is|it carries|the zip is|a newer k8slab) .*"
)


def heading_of(key: Key) -> list[str]:
    ours = ["token", "marking", "marked", "format"]
    return ["id", "name", "status", *key.points, "total", "out of", "note", "comment", *ours]


@dataclass(frozen=True)
class Entry:
    """A student's row, split into what k8slab wrote and what the teacher did."""

    marking: Marking = field(default_factory=Marking)
    automatic: Row = field(default_factory=dict)  # the marks and the total, as k8slab last gave them
    overrides: Row = field(default_factory=dict)
    own: Row = field(default_factory=dict)  # the comment, and any columns that the teacher added


@dataclass(frozen=True)
class Gradebook:
    entries: dict[str, Entry] = field(default_factory=dict)  # by token
    other_rows: list[Row] = field(default_factory=list)  # the teacher's own, and those of files that are nobody's


def read(path: Path, key: Key, record: Record, encoding: str) -> Gradebook:
    """Any file but a gradebook for this key is refused, and so kept."""
    if not path.exists() or not path.stat().st_size:
        return Gradebook()
    book = Gradebook()
    row_of: dict[str, int] = {}
    for number, row in _rows(path, key, encoding).items():
        token = row["token"]
        if not token:
            book.other_rows.append(row)
        elif token in row_of:
            cause = f"rows {row_of[token]} and {number} are the same student's"
            raise InputError(Fault(cause, "Delete one of them.", file=str(path), line=number))
        else:
            row_of[token] = number
            book.entries[token] = _entry(row, key, record)
    return book


def _rows(path: Path, key: Key, encoding: str) -> dict[int, Row]:
    table = read_table(path, ["token"], encoding)
    width = max(len(cells) for cells in (table.heading, *(row.cells for row in table.rows)))
    heading: list[str] = []
    for number, title in enumerate(map(unguarded, _padded(table.heading, width)), start=1):
        heading.append(title if title and title not in heading else f"{title or 'column'} {number}")
    rows = {
        row.number: dict(zip(heading, map(unguarded, _padded(row.cells, width)), strict=True)) for row in table.rows
    }
    lacking = [title for title in ("token", "marked", "format", "total", *key.points) if title not in heading]
    if lacking:
        cause = f"this file has no column {lacking[0]!r}, so it is no gradebook for this key, and it is kept"
        raise InputError(Fault(cause, "Choose another --out.", file=str(path)))
    tokens = {paper.token for paper in key.papers}
    for number, row in rows.items():
        if (overrides.number(row["format"]) or 0) > GRADEBOOK_FORMAT:
            raise InputError(Fault("a newer k8slab wrote this gradebook", "Upgrade k8slab.", file=str(path)))
        if row["token"] and row["token"] not in tokens:
            cause = f"the token in row {number} is not in this key, so this is no gradebook for it, and it is kept"
            raise InputError(Fault(cause, "Choose another --out.", file=str(path), line=number))
    return rows


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def _entry(row: Row, key: Key, record: Record) -> Entry:
    titles = [*key.points, "total"]
    recorded = dict(zip(titles, _padded(row["marked"].removeprefix("m").split("|"), len(titles)), strict=False))
    automatic = {title: mark.removesuffix(_OVERRIDDEN).removesuffix("x") for title, mark in recorded.items()}
    # An override stays one even when the automatic mark comes to equal it. Emptying its cell withdraws it.
    typed = {title: row[title] for title in titles if row[title] and not overrides.same(row[title], recorded[title])}
    ours = heading_of(key)
    own = {title: cell for title, cell in row.items() if title == "comment" or title not in ours}
    marking_id, *checksums = row.get("marking", "").removeprefix("r").split("-")
    for title, checksum in zip(("status", "note"), checksums, strict=False):
        cell = row.get(title, "")
        if cell and _checksum(cell) != checksum:  # these cells are about to be written again
            own[_YOUR_NOTES] = "; ".join(filter(None, [own.get(_YOUR_NOTES), cell]))
    if not checksums:
        typed_in_note = [part for part in row.get("note", "").split("; ") if not _NOTE_OF_FORMAT_1.fullmatch(part)]
        if any(typed_in_note):
            own[_YOUR_NOTES] = "; ".join(filter(None, [own.get(_YOUR_NOTES), *typed_in_note]))
    marking = record.markings.get(marking_id) or _marking_from(row, automatic)
    return Entry(marking, automatic, typed, own)


def _marking_from(row: Row, automatic: Row) -> Marking:
    """All that can be known of a row that the record does not explain."""
    status = row.get("status") or MISSING
    marks = {title: mark for title, mark in automatic.items() if title != "total"}
    note = re.sub(r"(; )?your marks are kept for .*", "", row.get("note", ""))
    was_marked = status.startswith("marked") or any(marks.values())
    return Marking(status, notes=(note,) if note else (), bare_marks=marks if was_marked else {})


def _checksum(cell: str) -> str:
    return f"{zlib.crc32(cell.strip().encode(errors='replace')) % 2**16:04x}"


def bookkeeping(entry: Entry, note: str) -> Row:
    """The cells from which `read` tells k8slab's work from the teacher's. A letter keeps each from being a number."""
    marks = [mark + _OVERRIDDEN if title in entry.overrides else mark for title, mark in entry.automatic.items()]
    return {
        "marking": f"r{entry.marking.id}-{_checksum(entry.marking.status)}-{_checksum(note)}",
        "marked": "m" + "|".join(marks),
        "format": str(GRADEBOOK_FORMAT),
    }


def other_rows(earlier: Sequence[Row], strays: Sequence[Stray], files_in_batch: Sequence[str]) -> list[Row]:
    """A file that is nobody's keeps its row until a file of that name is marked again, or the teacher deletes it."""
    rows = []
    replaced = tuple(f"{file}: " for file in files_in_batch)
    for row in earlier:
        filled = {title for title, cell in row.items() if cell}
        is_untouched_stray = row.get("marked") == _STRAY and filled <= {"status", "note", "marked", "format"}
        if not (is_untouched_stray and row.get("note", "").startswith(replaced)):
            rows.append(row)
    for stray in strays:
        note = f"{stray.file}: {stray.cause}"
        if all(row.get("note") != note for row in rows):
            rows.append({"status": stray.status, "note": note, "marked": _STRAY, "format": str(GRADEBOOK_FORMAT)})
    return rows


def as_bytes(rows: Sequence[Row], key: Key) -> bytes:
    return as_csv(rows, heading_of(key)).encode("utf-8-sig", errors="replace")
