"""What the exports of Canvas, Moodle and Blackboard look like. docs/teaching.md names the sources."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from k8slab.classroom.rosters.table import simplified

CANVAS, MOODLE, WORKSHEET, BLACKBOARD, OTHER = "Canvas", "Moodle", "Moodle worksheet", "Blackboard", "other"

# Headings, each list in order of preference.
EMAILS = ("email", "email address", "E-Mail-Adresse")
LOGINS = ("SIS login id", "username", "login", "Anmeldename")
NUMBERS = ("student id", "SIS user id", "id number", "student number", "ID-Nummer", "Matrikelnummer", "学号", "學號")
IDS = (*NUMBERS, "id", "user id", *LOGINS, *EMAILS)
NAMES = ("name", "full name", "student name", "student", "Vollständiger Name", "姓名")
GIVEN_NAMES = ("first name", "given name", "Vorname")
FAMILY_NAMES = ("last name", "surname", "family name", "Nachname")

# In Moodle's grading worksheet.
PARTICIPANT = ("Identifier", "ID")
GRADE = ("Grade", "Bewertung")
MAXIMUM = ("Maximum Grade", "Bestwertung")
GRADED_AT = ("Last modified (grade)", "Zuletzt geändert (Bewertung)")

# The columns that say who a student is, which is all that an import needs besides the mark.
_IDENTIFYING = {
    CANVAS: (
        "Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account",
        "Section",
    ),
    MOODLE: (*GIVEN_NAMES, *FAMILY_NAMES, *NUMBERS, *LOGINS, *EMAILS),
    WORKSHEET: (*PARTICIPANT, *NAMES, *EMAILS, *GRADED_AT),
    BLACKBOARD: ("Last Name", "First Name", "Username", "Student ID"),
}  # fmt: skip
_ACCOUNTS = {CANVAS: ("ID",), MOODLE: EMAILS, WORKSHEET: PARTICIPANT, BLACKBOARD: ("Username",)}


def among(heading: Iterable[str], names: Sequence[str]) -> list[str]:
    """The headings that are one of these names, in the order of the names."""
    present = {simplified(title): title for title in heading}
    return [present[name] for name in map(simplified, names) if name in present]


def first_filled(cells: Mapping[str, str], names: Sequence[str]) -> str:
    return next((cells[title] for title in among(cells, names) if cells[title]), "")


def recognise(heading: Sequence[str]) -> str:
    def has(*names: str) -> bool:
        return bool(among(heading, names))

    if has("ID") and has("Section", "SIS User ID") and has("Student", "LastName"):
        return CANVAS
    if has(*PARTICIPANT) and has(*GRADE) and has(*GRADED_AT):
        return WORKSHEET
    has_blackboard_column = any("[Total Pts:" in title for title in heading)
    if has("Username") and (has("Last Access", "Availability") or has_blackboard_column):
        return BLACKBOARD
    if has(*GIVEN_NAMES) and has(*EMAILS) and has("ID number", "ID-Nummer", "Institution"):
        return MOODLE
    return OTHER


def identifying(platform: str, heading: Sequence[str]) -> list[str]:
    """In the export's own order, which Canvas insists on. Of an unknown export, every column is kept."""
    wanted = among(heading, _IDENTIFYING[platform]) if platform in _IDENTIFYING else heading
    return [title for title in heading if title in wanted]


def account(platform: str, cells: Mapping[str, str]) -> str:
    """What the platform itself knows a student by. It stands in the names of the files that they hand in."""
    text = first_filled(cells, _ACCOUNTS.get(platform, ()))
    return re.sub(r"\D", "", text) if platform == WORKSHEET else text.casefold()  # "Participant 5176644"


def is_points_row(cells: Mapping[str, str]) -> bool:
    """Canvas puts each assignment's points under its heading."""
    return "pointspossible" in map(simplified, cells.values())


def why_no_student(cells: Mapping[str, str]) -> str:
    """What a row is, if the platform has put it there for itself. Otherwise it is empty."""
    filled = [cell for cell in cells.values() if cell]
    if is_points_row(cells):
        return "Canvas's Points Possible"
    if filled and all(cell.startswith(("Manual Posting", "Muted")) for cell in filled):
        return "Canvas's posting policy"
    has_made_up_login = re.fullmatch(r"[0-9a-f]{40}", first_filled(cells, ["SIS Login ID"]))
    is_named_so = first_filled(cells, ["Student"]) in ("Student, Test", "Test Student")
    if (has_made_up_login or is_named_so) and not first_filled(cells, ["SIS User ID"]):
        return "Canvas's test student"
    if first_filled(cells, LOGINS).casefold().endswith("_previewuser"):
        return "Blackboard's preview user"
    return ""


def moodle_file_prefix(name: str, cells: Mapping[str, str]) -> str:
    """How a file's name must start for Moodle to give it to this student of a worksheet."""
    participant = account(WORKSHEET, cells)
    safe_name = " ".join(re.findall(r"[^\W_]+", name))[:60] or "Student"  # Moodle splits the name at underscores
    return f"{safe_name}_{participant}_assignfeedback_file_" if participant else ""
