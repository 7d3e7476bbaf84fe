"""From each platform's export, through the names that it gives to files, to what it takes back."""

import zipfile

import pytest

from tests.classroom.course import FIX, ROSTERS, WRONG, table

WORKSHEET = (ROSTERS / "moodle-worksheet.csv").read_text(encoding="utf-8") + (
    '"Participant 5176645","Wei Li",wli@example.edu,"No submission",,5.00,Yes,-,-,\n'
)
# The roster; the ids of Ann and Wei; and the path of a file that each hands in.
PLATFORMS = {
    "Canvas": (ROSTERS / "canvas-plain.csv", "U1001", "U1002", "alphaann_501_9001_{}", "renamed_LATE_502_9002_{}"),
    "Moodle": (
        ROSTERS / "moodle-grades.csv",
        *("1001", "1002", "Ann Alpha_71_assignsubmission_file/{}", "Wei Li_72_assignsubmission_file_{}"),
    ),
    "worksheet": (
        WORKSHEET,
        *("ann@example.edu", "wli@example.edu"),
        *("Ann Alpha_5176644_assignsubmission_file_/{}", "W L_5176645_assignsubmission_file/{}"),
    ),
    "Blackboard": (
        ROSTERS / "blackboard.xls",
        *("001001", "001002"),
        *("Week_1_aalpha_attempt_2026-01-01-10-00-00_{}", "Week_1_wli_attempt_2026-01-02-10-00-00_{}"),
    ),
    "folders": ("id,name\nann,Ann Alpha\nwei,Wei Li\n", "ann", "wei", "ann/{}", "wei/{}"),
}


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize("copy_comes", ["first", "together", "later"])
@pytest.mark.parametrize("copy_is", ["worse", "better"])
def test_a_copy_changes_nothing_for_its_owner_and_both_rows_tell(empty, platform, copy_comes, copy_is):
    roster, ann, wei, from_ann, from_wei = PLATFORMS[platform]
    course = empty.assign(roster)
    batches = {"first": ("2", "1"), "together": ("1", "1"), "later": ("1", "2")}[copy_comes]
    own, copied = (None, WRONG) if copy_is == "worse" else (WRONG, None)
    course.hand_in(ann, own, f"{batches[0]}/" + from_ann.format("homework.ipynb"))
    course.hand_in(ann, copied, f"{batches[1]}/" + from_wei.format(f"{ann}.ipynb"))
    for batch in [*sorted(set(batches)), *sorted(set(batches))]:
        rows = course.grade(batch=batch)
    assert (rows[ann]["status"], rows[ann]["total"]) == ("marked", "5" if copy_is == "worse" else "3")
    assert f"{wei} handed in a copy" in rows[ann]["note"]
    assert (rows[wei]["status"], rows[wei]["total"]) == ("someone else's", "")
    assert f"it is the notebook of {ann}" in rows[wei]["note"]


def test_a_surname_that_is_another_students_id(empty):
    course = empty.assign("id,name\nli,Bo Beta\nwei7,Wei Li\n")
    course.hand_in("wei7", path="in/Wei Li_5176644_assignsubmission_file/homework.ipynb")
    rows = course.grade()
    assert (rows["wei7"]["total"], rows["li"]["status"], rows["li"]["note"]) == ("5", "missing", "")


def test_where_no_name_tells_the_best_version_counts(course):
    course.hand_in("ann", WRONG, "in/ann.ipynb")
    course.hand_in("ann", path="in/homework.ipynb")
    row = course.grade()["ann"]
    assert (row["status"], row["total"]) == ("marked, duplicated", "5")
    assert "ann.ipynb (3) and homework.ipynb (5); homework.ipynb counts" in row["note"]


def test_a_copy_from_an_account_that_the_roster_does_not_know(empty):
    course = empty.assign("id\ns1\ns2\n")
    course.hand_in("s1", path="in/Ann Alpha_1_assignsubmission_file/a.ipynb")
    course.hand_in("s1", WRONG, "late/Bo Beta_2_assignsubmission_file/a.ipynb")
    course.grade()
    row = course.grade(batch="late")["s1"]
    assert row["total"] == "5"
    assert "Bo Beta_2 also handed in" in row["note"]


@pytest.mark.parametrize(
    ("roster", "owner", "own", "copied"),
    [
        (ROSTERS / "canvas-plain.csv", "U1001", "U1001.ipynb", "newstudent_LATE_777_9002_w.ipynb"),
        (ROSTERS / "canvas-plain.csv", "U1001", "ann/w.ipynb", "wli/w.ipynb"),
        ("id,name\nann,Ann\nwl,William Li\n", "ann", "ann.ipynb", "libill_502_9002_w.ipynb"),
        ("id\nann\nbob-b\n", "ann", "week1-ann.ipynb", "week1-bob-b.ipynb"),
        ("id\nann\nbob\n", "ann", "ann/homework_2026_03_01.ipynb", "bob/homework_2026_103_01.ipynb"),
        (
            "id,name\nw1,Wei Li\nw2,Wei Li\n",
            *("w1", "Wei Li_51_assignsubmission_file/w.ipynb", "Wei Li_52_assignsubmission_file/w.ipynb"),
        ),
    ],
    ids=range(6),
)
def test_a_later_copy_costs_nothing_and_the_owner_can_still_resubmit(empty, roster, owner, own, copied):
    course = empty.assign(roster)
    course.hand_in(owner, path=f"1/{own}")
    course.hand_in(owner, WRONG, f"2/{copied}")
    course.hand_in(owner, WRONG | {FIX: None}, f"3/{own.replace('2026_03', '2025_12')}")
    rows = [course.grade(batch=batch)[owner] for batch in "123"]
    assert [row["total"] for row in rows] == ["5", "5", "0"]
    assert copied in rows[1]["note"]


def test_an_owner_whom_the_roster_cannot_tell_from_a_copier_is_not_locked_out(empty):
    course = empty.assign("id\ns1\ns2\n")
    course.hand_in("s1", WRONG, "1/liwei_502_9002_a.ipynb")
    course.hand_in("s1", path="2/alphaann_501_9001_a.ipynb")
    course.grade(batch="1")
    row = course.grade(batch="2")["s1"]
    assert row["total"] == "5"
    assert "alphaann_501 has replaced one from another sender" in row["note"]


def test_a_student_who_was_typed_in_is_not_imported_as_nobody(empty):
    course = empty.assign(ROSTERS / "canvas-plain.csv").assign("id,name\nU9,Late Comer\n")
    course.hand_in("U9")
    course.grade()
    assert len(table(course.folder / "grades-canvas.csv")) == 1
    assert "did not identify them: U9" in course.said


def test_the_last_attempt_on_blackboard_counts(empty):
    course = empty.assign(ROSTERS / "blackboard.xls")
    course.hand_in("001001", path="in/Week 1_aalpha_attempt_2026-01-01-10-00-00_a.ipynb")
    course.hand_in("001001", WRONG, "in/Week 1_aalpha_attempt_2026-01-02-10-00-00_a.ipynb")
    (course.folder / "in" / "Week 1_aalpha_attempt_2026-01-02-10-00-00.txt").write_text("Name: Ann Alpha")
    rows = course.grade()
    assert rows["001001"]["total"] == "3"
    assert ".txt" not in rows["001001"]["note"]
    course.hand_in("001001", path="older/Week 1_aalpha_attempt_2025-12-31-10-00-00_a.ipynb")
    assert course.grade(batch="older")["001001"]["total"] == "3"


IMPORTS = {
    "Canvas": (
        "canvas",
        "Student|ID|SIS User ID|SIS Login ID|Section|Week 1 (101)",
        "Alpha, Ann|501|U1001|ann|CS1|5",
        "alphaann_501_9001_feedback.txt",
    ),
    "Moodle": (
        "moodle",
        "First name|Last name|ID number|Email address|Assignment: Week 1 (Real)",
        "Ann|Alpha|1001|ann@example.edu|5",
        "Ann Alpha_71_assignfeedback_file_feedback.txt",
    ),
    "worksheet": (
        "moodle",
        "Identifier|Full name|Email address|Last modified (grade)|Grade",
        "Participant 5176644|Ann Alpha|ann@example.edu|-|5",
        "Ann Alpha_5176644_assignfeedback_file_feedback.txt",
    ),
    "Blackboard": (
        "blackboard",
        "Last Name|First Name|Username|Student ID|Week 1 [Total Pts: 5 Score] |12345",
        "Alpha|Ann|aalpha|001001|5",
        "001001.txt",
    ),
    "folders": ("roster", "id|name|week1", "ann|Ann Alpha|5", "ann.txt"),
}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_file_to_import_has_the_platforms_columns_and_no_empty_mark(empty, platform):
    roster, ann, _, from_ann, _ = PLATFORMS[platform]
    name, heading, row, feedback = IMPORTS[platform]
    course = empty.assign(roster)
    course.hand_in(ann, path="in/" + from_ann.format("homework.ipynb"))
    course.grade()
    assert ["|".join(cells) for cells in table(course.folder / f"grades-{name}.csv")] == [heading, row]
    assert ("is out of 5, and this assignment is out of 10" in course.said) == (platform not in ("Moodle", "folders"))
    assert "an answer has no mark yet in 1 total" in course.said
    with zipfile.ZipFile(course.folder / "grades-feedback.zip") as archive:
        assert b"5 of 10" in archive.read(feedback)


def test_a_new_column_on_canvas_states_its_points(empty):
    course = empty.assign(ROSTERS / "canvas-split-names.csv", "--title", "Pods")
    course.hand_in("U1001")
    course.grade("--run")
    assert (course.folder / "grades-canvas.csv").read_text(encoding="utf-8").splitlines() == [
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Pods",
        "    Points Possible,,,,,,10",
        "Alpha,Ann,501,U1001,ann,CS1,10",
    ]
    course.grade("--column", "week 1", batch=None)
    course.grade(batch=None)
    assert table(course.folder / "grades-canvas.csv")[0][-1] == "Week 1 (101)"


def test_a_german_worksheet_keeps_its_own_headings(empty):
    heading = "ID,Vollständiger Name,E-Mail-Adresse,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)"
    course = empty.assign(f'{heading},Feedback als Kommentar\nTeilnehmer/in77,Jo Müller,jm@example.org,,"10,00",-,\n')
    course.hand_in("jm@example.org")
    course.grade("--run")
    assert table(course.folder / "grades-moodle.csv") == [
        ["ID", "Vollständiger Name", "E-Mail-Adresse", "Zuletzt geändert (Bewertung)", "Bewertung"],
        ["Teilnehmer/in77", "Jo Müller", "jm@example.org", "-", "10"],
    ]
    assert "warning" not in course.said
