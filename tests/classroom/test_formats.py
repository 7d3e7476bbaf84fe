"""Each `format-N` folder was written once, by the release of that format. Never make one again."""

import json
import shutil
from pathlib import Path

import pytest

from tests.classroom.course import FUNCTION, PREDICT, WRITTEN, marks, table


def stored(course, format):
    shutil.copytree(Path(__file__).with_name(f"format-{format}"), course.folder, dirs_exist_ok=True)
    course.out = course.folder / "out"
    return course


def test_files_of_format_1_still_open(empty):
    course = stored(empty, 1)
    key, gradebook = (course.out / "key.json").read_bytes(), course.gradebook.read_bytes()
    for batch in (None, "in"):
        row = course.grade(batch=batch)["s1"]
        assert (marks(row), row["comment"]) == (["1", "3", "", "4"], "by hand")
    row = course.grade("--run")["s1"]
    assert (marks(row), row["comment"]) == (["1", "3", "5", "9"], "by hand")
    assert (course.out / "key.json").read_bytes() == key
    assert (course.folder / "grades-earlier" / "1" / "grades.csv").read_bytes() == gradebook


def test_what_a_teacher_typed_into_a_note_of_format_1_is_kept(empty):
    course = stored(empty, 1)
    course.type_in("s1", {"note": course.rows()["s1"]["note"] + "; ask about the deadline"})
    assert course.grade()["s1"]["your notes"] == "ask about the deadline"


def test_a_class_of_format_1_takes_a_late_student(empty):
    course = stored(empty, 1)
    feedback = course.folder / "grades-feedback" / "s1.txt"
    feedback.parent.mkdir()
    feedback.write_text("Student 1 (s1)\n4 of 10\n")
    course.assign("Student,ID,SIS User ID,SIS Login ID,Section\nStudent 1,501,s1,one,A\nStudent 2,502,s2,two,A\n")
    course.hand_in("s2", path="late/s2.ipynb")
    rows = course.grade(batch="late")
    assert (marks(rows["s1"]), rows["s2"]["total"]) == (["1", "3", "", "4"], "5")
    assert feedback.read_text() == "Student 1 (s1)\n4 of 10\n"
    assert [row[1] for row in table(course.folder / "grades-canvas.csv")[2:]] == ["501", "502"]


def test_a_mark_from_run_in_format_1_stays_until_the_function_is_seen_to_change(empty):
    course = stored(empty, 1)
    text = course.gradebook.read_text(encoding="utf-8-sig")
    course.gradebook.write_text(text.replace("3,,3,10", "3,5,9,10").replace("m0|3||3", "mx|3|5|9"), encoding="utf-8")
    for _ in range(2):
        row = course.grade()["s1"]
        assert marks(row) == ["1", "3", "5", "9"]
        assert "from an earlier --run" in row["note"]
    notebook = course.folder / "in" / "s1.ipynb"
    notebook.write_text(notebook.read_text(encoding="utf-8").replace("* 100", "* 10"), encoding="utf-8")
    assert course.grade()["s1"][FUNCTION] == ""


def test_files_of_format_2_still_open(empty):
    course = stored(empty, 2)
    for batch in (None, "in"):
        row = course.grade(batch=batch)["U1001"]
        assert (marks(row), row[WRITTEN], row["comment"]) == ([".5", "1.8", "5", "10.3"], "3", "by hand")
        assert "You wrote: A CPU can wait." in course.feedback("U1001")
        assert table(course.folder / "grades-canvas.csv")[-1] == ["Alpha, Ann", "501", "U1001", "ann", "CS1", "10.3"]
    course.type_in("U1001", {PREDICT: ""})
    assert course.grade(batch=None)["U1001"][PREDICT] == "0"


@pytest.mark.parametrize("file", ["out/key.json", "grades-record.json", "grades.csv"])
def test_a_newer_format_is_refused(empty, file):
    course = stored(empty, 2)
    path = course.folder / file
    if path == course.gradebook:
        course.type_in("U1001", {"format": "99"})
    else:
        path.write_text(json.dumps(json.loads(path.read_bytes()) | {"format": 99}))
    course.grade(status=2)
    assert "Upgrade" in course.said
