"""The file that the roster's platform imports: its own identifying columns, and one for the total."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from k8slab.classroom.grades import overrides
from k8slab.classroom.grades.outputs import Outputs
from k8slab.classroom.grades.standing import Standing
from k8slab.classroom.key import Key
from k8slab.classroom.rosters import platforms
from k8slab.classroom.rosters.platforms import BLACKBOARD, CANVAS, MOODLE, OTHER, WORKSHEET
from k8slab.classroom.rosters.table import simplified
from k8slab.support.errors import warn
from k8slab.support.results import counted, listed
from k8slab.views.spreadsheet import as_csv

_FILES = {CANVAS: "canvas", MOODLE: "moodle", WORKSHEET: "moodle", BLACKBOARD: "blackboard", OTHER: "roster"}
# What a platform puts around a title: "Week 1 (101)", "Assignment: Week 1 (Real)", "Week 1 [Total Pts: 5 Score] |7".
_AROUND_A_TITLE = {CANVAS: r" \(\d+\)$", MOODLE: r"^\w+: | \([^()]*\)$", BLACKBOARD: r" \[Total Pts:.*"}


def write(standings: Sequence[Standing], key: Key, wanted_column: str, outputs: Outputs) -> tuple[Path, str] | None:
    """Gives the file and the heading of its column. A key of format 1 knows no columns, so it has no such file."""
    export = key.export
    if not export.heading:
        return None
    identifying = [title for title in platforms.identifying(export.platform, export.heading) if title]
    column = _column(key, wanted_column or key.title, identifying)
    out_of = sum(key.points.values())
    rows = []
    if export.platform == CANVAS and column not in export.heading:
        rows.append({identifying[0]: "    Points Possible", column: f"{out_of:g}"})
    for standing in _ready(standings, export.platform):
        cells = {title: standing.paper.cells.get(title, "") for title in identifying}
        rows.append(cells | {column: standing.marks["total"]})
    maximum = _maximum(key, column)
    if maximum is not None and maximum != round(out_of, 4):
        cause = f"the column {column!r} is out of {maximum:g}, and this assignment is out of {out_of:g}"
        warn(cause, "Set its points on the platform before you import the marks.")
    text = as_csv(rows, [*identifying, column], quote_all=export.platform == BLACKBOARD)
    path = outputs.beside(f"{_FILES[export.platform]}.csv")
    outputs.write(path, text.encode("utf-8-sig" if export.platform == OTHER else "utf-8", errors="replace"))
    return path, column


def _column(key: Key, title: str, identifying: list[str]) -> str:
    """The export's own heading for that title, if it has one. Any other heading makes a new column."""
    platform, heading = key.export.platform, key.export.heading
    if platform == WORKSHEET:
        return platforms.among(heading, platforms.GRADE)[0]
    if title in identifying:
        return f"{title} (k8slab)"
    around = _AROUND_A_TITLE.get(platform, "$^")
    others = [candidate for candidate in heading if candidate not in identifying]
    matches = [candidate for candidate in others if simplified(re.sub(around, "", candidate)) == simplified(title)]
    return matches[0] if len(matches) == 1 else title


def _maximum(key: Key, column: str) -> float | None:
    in_heading = re.search(r"\[Total Pts: ([\d.,]+)", column)
    return overrides.number(in_heading[1] if in_heading else key.export.maxima.get(column, ""))


def _ready(standings: Sequence[Standing], platform: str) -> list[Standing]:
    """A student with no total gets no row, because a platform takes an empty cell as an order to erase a mark."""
    ready, held_back, unknown = [], [], []
    for standing in standings:
        if standing.has_bad_override:
            held_back.append(standing.paper.id)
        elif standing.marks["total"] and platform != OTHER and not platforms.account(platform, standing.paper.cells):
            unknown.append(standing.paper.id)
        elif standing.marks["total"]:
            ready.append(standing)
    if held_back:
        warn(f"left out of the file to import, until their cells are put right: {listed(held_back)}")
    if unknown:
        warn(f"left out of the file to import, as the platform's export did not identify them: {listed(unknown)}")
    incomplete = sum(standing.is_incomplete for standing in ready)
    if incomplete:
        warn(f"an answer has no mark yet in {counted(incomplete, 'total')}", "See the notes before you import.")
    return ready
