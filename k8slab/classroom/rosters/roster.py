"""From a class list to its students."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from k8slab.classroom.rosters import platforms
from k8slab.classroom.rosters.platforms import OTHER, WORKSHEET, among, first_filled
from k8slab.classroom.rosters.table import CsvRow, read_table, simplified
from k8slab.support.errors import Fault, InputError

Cells = dict[str, str]  # one row, by heading


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    cells: Cells = field(default_factory=dict)  # those that their platform knows them by


@dataclass(frozen=True)
class Export:
    """What has to be remembered of a roster, to write a file that its platform takes back."""

    platform: str = OTHER
    heading: Sequence[str] = ()
    maxima: Mapping[str, str] = field(default_factory=dict)  # the points of the columns that state them


@dataclass(frozen=True)
class Roster:
    students: list[Student]
    export: Export = Export()
    id_column: str = ""
    name_columns: Sequence[str] = ()
    remarks: Sequence[str] = ()  # on rows that were skipped, or read in another way


def identity(id: str) -> str:
    return unicodedata.normalize("NFKC", id).casefold()


def read_roster(path: Path, id_column: str = "", name_column: str = "", encoding: str = "utf-8") -> Roster:
    table = read_table(path, [id_column] if id_column else platforms.IDS, encoding)
    reader = _Reader(path, table.heading)
    people, remarks = [], []
    maxima: Cells = {}
    id_columns = reader.id_columns(id_column)
    name_columns = reader.name_columns(name_column)
    for row in table.rows:
        cells = reader.cells_of(row)
        reason = "the heading again" if row.cells == table.heading else platforms.why_no_student(cells)
        if reason:
            remarks.append(f"Skipped row {row.number}: {reason}.")
        else:
            people.append((row, cells))
        maxima |= _maxima_in(cells)
    if not people:
        raise InputError(Fault("the roster lists no students", file=str(path)))
    id_columns = [title for title in id_columns if any(cells.get(title) for _, cells in people)] or id_columns
    if reader.platform == OTHER:  # in a list that was typed, a missing id is a slip
        id_columns = id_columns[:1]
    students = []
    for row, cells in people:
        student = reader.student(row, cells, id_columns, name_columns)
        students.append(student)
        if cells.get(""):
            remarks.append(f"Row {row.number} has a cell under no heading, which is ignored: {cells['']!r}.")
        if not cells[id_columns[0]]:
            remarks.append(f"Row {row.number} has no {id_columns[0]}, so the id of {student.name} is {student.id}.")
    return Roster(students, Export(reader.platform, table.heading, maxima), id_columns[0], name_columns, remarks)


def _maxima_in(cells: Cells) -> Cells:
    if platforms.is_points_row(cells):
        return cells
    maximum = first_filled(cells, platforms.MAXIMUM)
    return dict.fromkeys(among(cells, platforms.GRADE), maximum)


class _Reader:
    def __init__(self, path: Path, heading: list[str]) -> None:
        self.path = path
        self.heading = heading
        self.platform = platforms.recognise(heading)
        self.row_of: dict[str, int] = {}  # each id that has been read

    def id_columns(self, chosen: str) -> list[str]:
        """The best first. In a platform's export, the next stands in for a student who has none in the first."""
        if chosen:
            return [self._column(chosen, "--id-column")]
        if self.platform == WORKSHEET:  # its own numbers change with every assignment, so they come last
            return among(self.heading, (*platforms.NUMBERS, *platforms.EMAILS, *platforms.PARTICIPANT))
        columns = among(self.heading, platforms.IDS)
        if not columns:
            raise self._no_column("no column is headed id, student id, username or email", "--id-column")
        return columns

    def name_columns(self, chosen: str) -> list[str]:
        if chosen:
            return [self._column(chosen, "--name-column")]
        whole = among(self.heading, platforms.NAMES)[:1]
        given = among(self.heading, platforms.GIVEN_NAMES)[:1]
        family = among(self.heading, platforms.FAMILY_NAMES)[:1]
        if given:  # beside a first name, "Name" is the family name
            return given + (family or whole)
        return whole or family

    def _column(self, name: str, flag: str) -> str:
        matches = [name] if name in self.heading else among(self.heading, [name])
        if not matches:
            raise self._no_column(f"no column is headed {name!r}", flag)
        return matches[0]

    def _no_column(self, cause: str, flag: str) -> InputError:
        headings = ", ".join(repr(title) for title in self.heading if title) or "none"
        return InputError(Fault(cause, f"Name one with {flag}. The headings are: {headings}.", file=str(self.path)))

    def _error(self, row: CsvRow, cause: str, hint: str = "") -> InputError:
        return InputError(Fault(f"row {row.number} {cause}", hint, file=str(self.path), line=row.number))

    def cells_of(self, row: CsvRow) -> Cells:
        if any(row.cells[len(self.heading) :]):
            hint = 'Put a cell that holds a comma in quotes, like "Alpha, Ann".'
            raise self._error(row, f"has {len(row.cells)} cells, and the heading has {len(self.heading)}", hint)
        padded = row.cells + [""] * len(self.heading)
        return dict(zip(self.heading, padded, strict=False))

    def student(self, row: CsvRow, cells: Cells, id_columns: list[str], name_columns: list[str]) -> Student:
        id = next((cells[title] for title in id_columns if cells[title]), "")
        id = re.sub(r"^(\d+)\.0+$", r"\1", id)  # a spreadsheet took it for a number
        name = " ".join(cells[title] for title in name_columns).strip()
        self._check(row, id, name, has_names=bool(name_columns))
        earlier = self.row_of.setdefault(identity(id), row.number)
        if earlier != row.number:
            cause = f"rows {earlier} and {row.number} have the same id, {id!r}"
            raise InputError(Fault(cause, file=str(self.path), line=row.number))
        kept = {title: cells[title] for title in platforms.identifying(self.platform, self.heading) if title}
        return Student(id, " ".join(name.split()) or id, kept)

    def _check(self, row: CsvRow, id: str, name: str, has_names: bool) -> None:
        if not id:
            raise self._error(row, "has no id", "Give it one, or choose another column with --id-column.")
        if re.search(r"[\r\n]", id) or re.search(r"[\r\n].*[,;\t]", name):
            raise self._error(row, "runs on into the next line", "Is a quotation mark left open?")
        if re.fullmatch(r"\d[.,]?\d*E\+\d+", id, re.IGNORECASE):
            hint = "Export the list again, and do not save it from a spreadsheet; or choose another --id-column."
            raise self._error(row, f"has the id {id}, which a spreadsheet has rounded", hint)
        if re.search(r"[,;\t]", id) and len(row.cells) < len(self.heading):
            raise self._error(row, "is separated in another way than the heading")
        if re.fullmatch(r"#[A-Z/0]+[!?]?", id):
            raise self._error(row, f"has a spreadsheet's error for an id: {id}")
        is_a_sum = re.match(r"(?i)(total|count|sum)\s*(:|$)", id) and not re.search(r"[^\W\d]", name)
        is_a_remark = not name and (re.search(r":( |$)", id) or (has_names and " " in id))
        if is_a_sum or is_a_remark or not simplified(id):
            raise self._error(row, f"is no student: {id!r}", "Delete it.")
