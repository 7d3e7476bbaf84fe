"""A CSV file, as a spreadsheet or a course platform saves it."""

from __future__ import annotations

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import webencodings

from k8slab.support.errors import Fault, InputError

_ROWS_ABOVE_HEADING = 20


@dataclass(frozen=True)
class CsvRow:
    number: int  # as a spreadsheet counts them
    cells: list[str]

    @property
    def width(self) -> int:
        return sum(map(bool, self.cells))


@dataclass(frozen=True)
class CsvFile:
    heading: list[str]
    rows: list[CsvRow]  # those below the heading that are not blank


def simplified(text: str) -> str:
    """Without case, accents, spaces or punctuation, so that `Student ID` and `student_id` are the same."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", text).casefold())


def read_table(path: Path, expected: Collection[str], encoding: str) -> CsvFile:
    """The heading is the widest of the first rows that has an `expected` name. Failing that, it is the widest."""
    text = _text_of(path, encoding)
    wanted = set(map(simplified, expected))

    def likeness(row: CsvRow) -> tuple[bool, int]:
        return not wanted.isdisjoint(map(simplified, row.cells)), row.width

    def best_likeness(reading: tuple[list[CsvRow], Fault | None]) -> tuple[bool, int]:
        return max(map(likeness, reading[0][:_ROWS_ABOVE_HEADING]), default=(False, 0))

    rows, trouble = max((_rows(text, separator, path) for separator in ",;\t"), key=best_likeness)
    if trouble:
        raise InputError(trouble)
    if not rows:
        return CsvFile([], [])
    heading = max(rows[:_ROWS_ABOVE_HEADING], key=likeness)
    return CsvFile(heading.cells, [row for row in rows if row.number > heading.number])


def _text_of(path: Path, encoding: str) -> str:
    data = path.read_bytes()
    if data.startswith((b"PK\x03", b"\xd0\xcf")):
        raise InputError(Fault("this is a spreadsheet's own file", "Save it as CSV.", file=str(path)))
    hint = "Save it as CSV UTF-8, or name its encoding: --encoding cp1252 for Western Europe, gbk for Chinese."
    try:
        # A byte order mark, as in Blackboard's UTF-16, outranks the encoding that is named.
        text, _ = webencodings.decode(data, webencodings.Encoding(encoding, codecs.lookup(encoding)), errors="strict")
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(Fault(f"this is not {encoding} text", hint, file=str(path), line=line)) from None
    except (LookupError, TypeError, ValueError, AssertionError):  # codecs also knows names such as hex
        raise InputError(Fault(f"there is no --encoding {encoding!r}", hint)) from None
    if "\0" in text:
        raise InputError(Fault(f"this is not {encoding} text", "Try --encoding utf-16-le.", file=str(path)))
    return text


def _rows(text: str, separator: str, path: Path) -> tuple[list[CsvRow], Fault | None]:
    """The rows up to the first that cannot be parsed, and what is wrong with that one."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    rows, number = [], 0
    try:
        for number, cells in enumerate(reader, start=1):
            row = CsvRow(number, [cell.strip() for cell in cells])
            if row.width:
                rows.append(row)
    except csv.Error:
        cause = f"row {number + 1} has a quotation mark that is not closed at the end of its cell"
        return rows, Fault(cause, file=str(path), line=number + 1)
    return rows, None
