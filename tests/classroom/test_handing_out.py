import re
import subprocess
import sys
import zipfile

import nbformat
import pytest

from k8slab.classroom import registry
from k8slab.classroom.key import open_key
from k8slab.support import files
from tests.classroom.course import EXERCISES, ROSTERS, WRITTEN


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*.*") if path.name != "key.json"}


def test_a_late_student_changes_nobody_elses_files(course):
    (course.out / "students" / "ann.ipynb").write_text("edited")
    before, papers = contents(course.out), open_key(course.out).papers
    course.assign("id\nlate\nann\nbo\ncy\n")
    assert contents(course.out).items() > before.items()
    assert open_key(course.out).papers[:-1] == papers
    assert (course.out / "students" / "late.ipynb").exists()
    assert sorted(path.name for path in (course.out / "sheets").iterdir()) == ["1-3.html", "4-4.html"]
    course.assign(["ann"], exercises="03-class", status=2)


def test_the_same_command_adds_a_student_after_its_chapter_has_gained_an_exercise(empty):
    empty.assign(["ann"], exercises=",".join(set(registry.recipes(9)) - {WRITTEN}))
    empty.assign(["ann", "bo"], "--chapters", "9", exercises="")
    assert list(empty.paper("bo").problems) == list(empty.paper("ann").problems)
    empty.assign(["ann", "bo"], "--chapters", "9,10", exercises="", status=2)


def test_a_corrected_name_reaches_every_file_that_nobody_has_changed(course):
    (course.out / "students" / "bo.ipynb").write_text("edited")
    course.assign("id,name\nann,Anne Alpha\nbo,Bo Beta\n")
    assert "Student ANN is now Anne Alpha" in course.said
    for name in ("students/ann.ipynb", "sheets/1-3.html", "answers/1-3.html"):
        assert "Anne Alpha" in (course.out / name).read_text(encoding="utf-8")
    assert (course.out / "students" / "bo.ipynb").read_text() == "edited"
    assert course.grade(batch="week1/students")["ann"]["name"] == "Anne Alpha"


@pytest.mark.parametrize("writes", range(6))
def test_assign_finishes_what_was_interrupted(empty, writes, monkeypatch):
    written = []

    def replace(path, *rest, write=files.replace, **named):
        if len(written) == writes:
            raise KeyboardInterrupt
        written.append(path)
        write(path, *rest, **named)

    with monkeypatch.context() as patch:
        patch.setattr(files, "replace", replace)
        empty.assign(["ann", "bo", "cy"], status=130)
    empty.assign(["ann", "bo", "cy"])
    names = sorted(path.relative_to(empty.out).as_posix() for path in contents(empty.out))
    assert names == ["answers/1-3.html", "sheets/1-3.html", *(f"students/{id}.ipynb" for id in ("ann", "bo", "cy"))]
    assert {row["status"] for row in empty.grade(batch="week1/students").values()} == {"marked"}


def test_two_assigns_at_once_make_one_assignment(empty):
    processes = []
    for group in "ab":
        roster = empty.folder / f"{group}.csv"
        roster.write_text("id\n" + "".join(f"{group}{number}\nboth{number}\n" for number in range(20)))
        command = [sys.executable, "-m", "k8slab", "assign", roster, "--exercises", EXERCISES, "--out", empty.out]
        processes.append(subprocess.Popen(command, stdout=subprocess.DEVNULL))
    assert [process.wait() for process in processes] == [0, 0]
    assert [row["status"] for row in empty.grade(batch="week1/students").values()] == ["marked"] * 60


def test_a_notebook_holds_neither_seed_nor_answer(empty):
    key = open_key(empty.assign(list("abcdef"), exercises=f"{EXERCISES},{WRITTEN}").out)
    assert len({paper.problems["03-effective"].question for paper in key.papers}) > 3
    secrets = (key.secret, "seed", "largest of these", "max(allocatable", "handed out anew")
    for paper in key.papers:
        text = (empty.out / "students" / f"{paper.stem}.ipynb").read_text(encoding="utf-8")
        nbformat.validate(nbformat.reads(text, 4))
        assert not [secret for secret in secrets if secret in text]


def test_names_stay_text(empty):
    empty.assign('id,name\n../x,=cmd()\nCON,<script>alert(1)</script>\nx,"[a](b) $c$"\n', exercises=WRITTEN)
    assert len(list((empty.out / "students").iterdir())) == len(list(empty.folder.rglob("*.ipynb"))) == 3
    empty.hand_in("CON", {WRITTEN: "answer = '<img src=x>'"})
    assert empty.grade()["../x"]["name"] == "'=cmd()"
    for page in (empty.out / "sheets" / "1-3.html", empty.folder / "grades-written.html"):
        html = page.read_text(encoding="utf-8")
        assert "&lt;script" in html
        assert not re.search("<script|<img", html)


def test_a_student_takes_their_own_notebook_from_a_shared_folder(empty, monkeypatch):
    empty.assign(ROSTERS / "canvas-plain.csv")
    shared, home = empty.out / "students", empty.folder / "home"
    monkeypatch.setenv("JUPYTERHUB_USER", "WLi")
    assert empty.run("take", shared, "--to", home) == 0
    copy = home / "week1-U1002.ipynb"
    assert copy.read_bytes() == (shared / "U1002.ipynb").read_bytes()
    copy.write_text("my answers")
    assert empty.run("take", shared, "--to", home, "--id", "u1002") == 0
    assert (copy.read_text(), list(home.iterdir())) == ("my answers", [copy])
    assert empty.run("take", shared, "--id", "nobody") == 2
    assert "--id" in empty.said


def test_moodle_gets_all_notebooks_in_one_upload(empty):
    empty.assign(ROSTERS / "moodle-worksheet.csv")
    with zipfile.ZipFile(empty.out / "students-moodle.zip") as archive:
        content = archive.read("Ann Alpha_5176644_assignfeedback_file_ann@example.edu.ipynb")
    assert content == (empty.out / "students" / "ann@example.edu.ipynb").read_bytes()


def test_the_examples_of_a_teachers_own_exercises(empty, monkeypatch):
    monkeypatch.setattr(registry, "_KNOWN", dict(registry.recipes()))
    page = (files.ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    plugin = empty.folder / "mine.py"
    plugin.write_text("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), encoding="utf-8")
    empty.assign(["ann"], "--plugin", plugin, exercises="my-copies,my-why")
    assert empty.paper("ann").problems["my-copies"].answer > 0
    assert empty.paper("ann").problems["my-why"].model_answer
