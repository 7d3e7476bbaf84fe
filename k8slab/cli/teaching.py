"""`assign`, `take` and `grade`. Each imports its own part of the classroom, and no more."""

from __future__ import annotations

import getpass
import os
import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from k8slab.classroom.rosters.platforms import OTHER, WORKSHEET
from k8slab.classroom.rosters.roster import Roster, read_roster
from k8slab.cli.common import answer, plain
from k8slab.support.results import counted, listed, printable

if TYPE_CHECKING:
    from k8slab.classroom.grades.grade import Graded

_MOST_NAMED = 30


def assign(options: Namespace) -> None:
    from k8slab.classroom import registry
    from k8slab.classroom.handing_out import assign as handing_out

    for plugin in options.plugin:
        registry.load_plugin(Path(plugin))
    choice = registry.choose(",".join(options.chapters), ",".join(options.exercises))
    roster = read_roster(Path(options.roster), options.id_column, options.name_column, options.encoding)
    print(printable("\n".join(_how_it_was_read(roster))))
    out = Path(options.out)
    done = handing_out.assign(roster, choice, out, options.title)
    lines = [f"{old} is now {new}." for old, new in done.renamed]
    notebooks = counted(done.written, "notebook")
    lines.append(f"Wrote {notebooks} to {out / 'students'}, for a class of {len(done.key.papers)}.")
    if done.key.export.platform == WORKSHEET:
        lines.append(f"To hand them all out in Moodle, upload {out / handing_out.MOODLE_ZIP} as feedback files.")
    lines.append(f"Sheets to print are in {out / 'sheets'}. Keep {out / 'key.json'} and {out / 'answers'} to yourself.")
    print(printable("\n".join(lines)))


def _how_it_was_read(roster: Roster) -> list[str]:
    kind = "a class list" if roster.export.platform == OTHER else f"a {roster.export.platform} export"
    names = listed(map(repr, roster.name_columns), none="nowhere (choose a column with --name-column)")
    first = "; ".join(f"{student.name} ({student.id})" for student in roster.students[:3])
    return [
        f"Read {counted(len(roster.students), 'student')} from {kind}.",
        f"Ids are from the column {roster.id_column!r}, and names from {names}.",
        f"It starts with: {first}",
        *roster.remarks,
    ]


def take(options: Namespace) -> None:
    from k8slab.classroom.handing_out.take import take as take_notebook

    login = options.id or os.environ.get("JUPYTERHUB_USER") or getpass.getuser()
    copy, is_new = take_notebook(Path(options.folder), login, Path(options.to))
    print(printable(f"Your notebook is {copy}." if is_new else f"You have {copy} already. It is kept as it is."))


def grade(options: Namespace) -> None:
    from k8slab.classroom.grades import grade as grading

    seconds = options.seconds if options.run else None
    settings = grading.GradeOptions(seconds, options.by_goal, options.column, options.encoding)
    batch = Path(options.submissions) if options.submissions else None
    done = grading.grade(Path(options.key), batch, Path(options.out), settings)
    changes = {standing.paper.token: standing.change for standing in done.standings}
    rows = [row | {"change": changes.get(row.get("token", ""), "")} for row in done.rows]
    shown = ("id", "name", "status", "total", "out of", "change", "note")
    brief = [{title: row.get(title, "") for title in shown} for row in rows]
    as_json = [row | {"format": int(row["format"])} if row["format"].isdecimal() else row for row in rows]
    answer(options, {"students": as_json}, done.rows, plain(brief))
    print(printable("\n".join(_summary(done))), file=sys.stderr)


def _summary(done: Graded) -> list[str]:
    changed = [f"{standing.paper.id} ({standing.change})" for standing in done.standings if standing.change]
    unchanged = sum(bool(standing.marks["total"]) and not standing.change for standing in done.standings)
    if len(changed) > _MOST_NAMED:
        changed[_MOST_NAMED:] = [f"{len(changed) - _MOST_NAMED} more, as the table shows"]
    outputs = done.outputs
    lines = [
        f"Marks changed for {listed(changed, none='nobody')}. Kept as they were: {counted(unchanged, 'student')}.",
        f"Wrote {outputs.gradebook}. Feedback is in {outputs.beside('feedback')} and {outputs.beside('feedback.zip')}.",
    ]
    if done.written:
        lines.append(f"The written answers are on one page, {done.written}.")
    if done.upload:
        path, column = done.upload
        lines.append(f"To import: {path}, with the totals in the column {column!r}.")
    else:
        lines.append("For a file that your platform imports, give its export to `k8slab assign` again.")
    if outputs.kept:
        lines.append(f"What was replaced is in {outputs.shelf}.")
    return lines
