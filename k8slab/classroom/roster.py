"""A class list, as a spreadsheet or a course platform saves it."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from k8slab.manifests.documents import decode
from k8slab.objects.errors import InputError, Problem, warn

# Headings, in order of preference, without case, spaces or punctuation.
_IDS = (
    "studentid",
    "sisuserid",
    "idnumber",
    "studentnumber",
    "id",
    "userid",
    "sisloginid",
    "username",
    "login",
    "email",
    "emailaddress",
)
_NAMES = ("name", "fullname", "studentname", "student")
_GIVEN, _FAMILY = ("firstname", "givenname"), ("lastname", "surname", "familyname")


@dataclass(frozen=True)
class Student:
    id: str
    name: str


def identity(id: str) -> str:
    return unicodedata.normalize("NFKC", id).casefold()


def read_table(path: Path, headings: tuple[str, ...]) -> list[tuple[int, list[str]]]:
    """The rows that are not blank, with their numbers, from the first that holds one of `headings`."""
    data = path.read_bytes()
    if data.startswith((b"PK\x03", b"\xd0\xcf")):
        raise InputError(Problem("this is a spreadsheet's own file", "Save it as CSV.", file=str(path)))
    try:
        text = decode(data, str(path))
    except InputError:
        warn(f"{path} is not UTF-8, so it is read as Windows-1252", "Check the names.")
        text = data.decode("cp1252", errors="replace")
    best: list[tuple[int, list[str]]] = []
    for delimiter in ",;\t":
        try:
            table = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            continue
        rows = [
            (number, [cell.strip() for cell in row]) for number, row in enumerate(table, 1) if any(map(str.strip, row))
        ]
        found = [index for index, (_, row) in enumerate(rows[:20]) if set(map(heading_key, row)) & set(headings)]
        start = max(found, key=lambda index: sum(map(bool, rows[index][1])), default=None)  # not a title row
        if start is not None and (not best or len(rows[start][1]) > len(best[0][1])):
            best = rows[start:]
    return best


def heading_key(cell: str) -> str:
    return re.sub(r"[\W_]+", "", cell.casefold())


def read_roster(path: Path) -> list[Student]:
    rows = read_table(path, _IDS)
    if not rows:
        hint = "Give it a heading row with the columns id and name."
        raise InputError(Problem("no column is headed id, student id, username or email", hint, file=str(path)))
    heading, students, seen = list(map(heading_key, rows[0][1])), [], dict[str, int]()
    records = [(number, dict(zip(heading, row, strict=False))) for number, row in rows[1:]]
    column = next((key for key in _IDS if any(record.get(key) for _, record in records)), "")
    for number, record in records:
        parts = [next((record[key] for key in keys if record.get(key)), "") for keys in (_NAMES, _GIVEN, _FAMILY)]
        id, name = record.get(column, ""), " ".join((parts[0] or f"{parts[1]} {parts[2]}").split())
        id = re.sub(r"^(\d+)\.0$", r"\1", id)  # a spreadsheet took it for a number
        if heading_key(name) == "pointspossible":  # Canvas puts this row under its heading
            continue
        if not id:
            raise InputError(Problem(f"row {number} has no id", file=str(path), line=number))
        if identity(id) in seen:
            raise InputError(
                Problem(f"rows {seen[identity(id)]} and {number} have the same id, {id!r}", file=str(path), line=number)
            )
        seen[identity(id)] = number
        students.append(Student(id, name or id))
    if not students:
        raise InputError(Problem("the roster lists no students", file=str(path)))
    return students
