"""`k8slab assign`: a notebook and a sheet for each student, and a key for the teacher.

The key is the only thing that is decided. Every other file follows from it, and is written if it is missing. So a run
that was interrupted is finished by the next one.
"""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from k8slab.classroom.handing_out.notebook import notebook
from k8slab.classroom.handing_out.sheets import sheets
from k8slab.classroom.key import Key, Paper, open_key, save
from k8slab.classroom.registry import Choice, recipes
from k8slab.classroom.rosters import platforms
from k8slab.classroom.rosters.roster import Roster, Student, identity
from k8slab.support import files
from k8slab.support.dice import Dice
from k8slab.support.errors import Fault, InputError
from k8slab.support.progress_bar import tracked

MOODLE_ZIP = "students-moodle.zip"
_PAGES = {"sheets": False, "answers": True}  # each folder, and whether it shows the answers


@dataclass(frozen=True)
class Assignment:
    key: Key
    written: int  # how many notebooks
    renamed: list[tuple[str, str]]  # a student's name before and after


def assign(roster: Roster, choice: Choice, out: Path, title: str = "") -> Assignment:
    """A file that somebody has changed is never replaced."""
    path = out / "key.json"
    with files.locked(path):
        before = _existing_key(out, choice) if path.exists() else _new_key(out, choice)
        key = _with_roster(replace(before, title=title or before.title), roster)
        pairs = zip(before.papers, key.papers, strict=False)
        renamed = [(old.name, new.name) for old, new in pairs if old.name != new.name]
        _bring_up_to_date(before, key, out)  # first, while the old key can still tell which files are untouched
        if key != before:
            save(key, path)
        return Assignment(key, _write_what_is_missing(key, out), renamed)


def _existing_key(out: Path, choice: Choice) -> Key:
    key = open_key(out / "key.json")
    if not choice.describes(key.points):
        hint = "Choose another folder, or give the same exercises and points to add students."
        raise InputError(Fault("this folder holds a different assignment", hint, file=str(out)))
    return key


def _new_key(out: Path, choice: Choice) -> Key:
    if any(out.glob("students/*.ipynb")):
        raise InputError(Fault("this folder holds notebooks but not their key", "Choose another.", file=str(out)))
    titles = {exercise: recipes()[exercise].title for exercise in choice.points}
    return Key(secrets.token_hex(16), choice.points, titles, title=out.resolve().name)


def _with_roster(key: Key, roster: Roster) -> Key:
    """Students who are new get a paper. The others keep theirs, under the name that the roster now gives."""
    export = roster.export
    students = roster.students
    is_typed_addition = export.platform == platforms.OTHER and key.export.platform != platforms.OTHER
    if is_typed_addition:
        export = key.export
        students = [replace(student, cells={}) for student in students]  # the platform would not know them by these
    papers = list(key.papers)
    by_id = {identity(paper.id): index for index, paper in enumerate(papers)}
    by_account = {platforms.account(export.platform, paper.cells): index for index, paper in enumerate(papers)}
    by_account.pop("", None)
    stems = {paper.stem.lower() for paper in papers}
    for student in tracked(students, "Making problems"):
        # A student who has been given a number since the last export is still the same student.
        index = by_id.get(identity(student.id), by_account.get(platforms.account(export.platform, student.cells)))
        if index is None:
            papers.append(_paper(student, key, stems))
        else:
            known = papers[index]
            name = known.name if student.name == student.id else student.name
            papers[index] = replace(known, name=name, cells=known.cells | student.cells)
    return replace(key, papers=papers, export=export)


def _paper(student: Student, key: Key, stems: set[str]) -> Paper:
    """It depends on the secret and the student's id alone, so the rest of the roster cannot change it."""
    token = f"k8slab-{Dice(key.secret, 'token', identity(student.id)).below(2**64):016x}"
    stem = re.sub(r"[^\w.@-]+", "_", student.id).strip("._-")[:40]
    is_reserved_on_windows = re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", stem)
    if not stem or stem.lower() in stems or is_reserved_on_windows:
        stem = f"{token[-6:]}_{stem}"
    stems.add(stem.lower())
    seed = f"{key.secret}/{identity(student.id)}"
    problems = {exercise: recipes()[exercise].problem(seed) for exercise in key.points}
    return Paper(token, student.id, student.name, stem, problems, student.cells)


def _notebook_file(out: Path, paper: Paper) -> Path:
    return out / "students" / f"{paper.stem}.ipynb"


def _page_files(folder: Path) -> Iterator[tuple[Path, slice]]:
    """A file such as `7-9.html` holds the sheets of the seventh to the ninth student."""
    for path in sorted(folder.glob("*.html")):
        numbers = re.fullmatch(r"([0-9]+)-([0-9]+)", path.stem)
        if numbers:
            yield path, slice(int(numbers[1]) - 1, int(numbers[2]))


def _bring_up_to_date(before: Key, key: Key, out: Path) -> None:
    """Put a corrected name into the files that are still as they were written."""

    def update(path: Path, old: bytes, new: bytes) -> None:
        if old != new and path.is_file() and path.read_bytes() == old:
            files.replace(path, new)

    for old, new in zip(before.papers, key.papers, strict=False):
        if old != new:
            update(_notebook_file(out, old), notebook(old, before), notebook(new, key))
    for folder, answers in _PAGES.items():
        for path, part in _page_files(out / folder):
            if before.papers[part] != key.papers[part]:
                update(path, sheets(before.papers[part], before, answers), sheets(key.papers[part], key, answers))


def _write_what_is_missing(key: Key, out: Path) -> int:
    missing = [paper for paper in key.papers if not _notebook_file(out, paper).exists()]
    for paper in missing:
        files.write_new(_notebook_file(out, paper), notebook(paper, key))
    for folder, answers in _PAGES.items():
        for first, last in _gaps(out / folder, len(key.papers)):
            page = sheets(key.papers[first - 1 : last], key, answers)
            files.write_new(out / folder / f"{first}-{last}.html", page, private=answers)
    if key.export.platform == platforms.WORKSHEET:
        files.replace(out / MOODLE_ZIP, _moodle_zip(key, out))
    return len(missing)


def _gaps(folder: Path, students: int) -> list[tuple[int, int]]:
    """The first and the last number of each run of students who are on no page yet."""
    numbers = range(1, students + 1)
    printed = {number for _, part in _page_files(folder) for number in numbers[part]}
    gaps: list[tuple[int, int]] = []
    for number in sorted(set(numbers) - printed):
        if gaps and gaps[-1][1] == number - 1:
            gaps[-1] = (gaps[-1][0], number)
        else:
            gaps.append((number, number))
    return gaps


def _moodle_zip(key: Key, out: Path) -> bytes:
    members = {}
    for paper in key.papers:
        prefix = platforms.moodle_file_prefix(paper.name, paper.cells)
        if prefix:
            members[f"{prefix}{paper.stem}.ipynb"] = _notebook_file(out, paper).read_bytes()
    return files.zipped(members)
