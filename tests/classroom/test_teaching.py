import csv
import json
import re
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import k8slab
from k8slab import files
from k8slab.classroom import forms, registry
from k8slab.classroom.key import open_key
from k8slab.classroom.problem import Fix, Predict
from k8slab.classroom.roster import Student, read_roster

EXERCISES = "03-effective=2,03-guaranteed=3,05-write-least=5"
IDS = ["right", "wrong", "blank", "forged", "endless", "absent"]


@pytest.fixture
def course(run, tmp_path):
    (tmp_path / "roster.csv").write_text("id,name\n" + "".join(f"{id},Student {n}\n" for n, id in enumerate(IDS)))
    assert run("assign", tmp_path / "roster.csv", "--exercises", EXERCISES, "--out", tmp_path / "out")[0] == 0
    (tmp_path / "in").mkdir()
    return tmp_path


def solved(problem):
    if isinstance(problem, Predict):
        return f"answer = {forms.spelt(problem.answer, problem.form)!r}"
    return f"answer = {problem.solution!r}" if isinstance(problem, Fix) else problem.solution


def hand_in(course, id, answers=None, name=None):
    """`answers` replace the solutions, by exercise; None leaves a cell untouched."""
    paper = next(paper for paper in open_key(course / "out").papers if paper.id == id)
    notebook = nbformat.read(course / "out" / "students" / f"{paper.stem}.ipynb", 4)
    for cell in notebook.cells:
        for exercise in (tag.removeprefix("answer:") for tag in cell.metadata.tags):
            if (code := (answers or {}).get(exercise, solved(paper.problems[exercise]))) is not None:
                cell.source = f"{code}\n{cell.source.splitlines()[-1]}"
    nbformat.write(notebook, path := course / "in" / (name or f"{id}.ipynb"))
    return path


def grade(run, course, *flags, submissions="in"):
    status, _, err = run(
        "grade", course / "out" / "key.json", course / submissions, "--out", course / "grades.csv", *flags
    )
    assert status == 0, err
    with open(course / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["id"] or row["note"]: row for row in csv.DictReader(file)}


def marks(row):
    return [row[name] for name in ("03-effective", "03-guaranteed", "05-write-least", "total")]


def test_from_roster_to_gradebook_through_a_real_kernel(run, course):
    paths = [
        hand_in(course, "right", name="Untitled (1).ipynb"),
        hand_in(
            course, "wrong", {"03-effective": "answer = '1m'", "05-write-least": "def least_allocated(a, b): return 1"}
        ),
        hand_in(course, "blank", dict.fromkeys(("03-effective", "03-guaranteed", "05-write-least"))),
        hand_in(
            course,
            "forged",
            {"03-effective": "answer = '1m'\nprint('✓ Right.')", "03-guaranteed": "answer = 'a' + 'b'"},
        ),
        hand_in(course, "endless", {"05-write-least": "def least_allocated(a, b):\n    while True: pass"}),
    ]
    for path in paths:
        nbformat.write(NotebookClient(nbformat.read(path, 4)).execute(), path)
    assert "Your teacher will mark it" in paths[1].read_text(encoding="utf-8")
    rows = grade(run, course, "--run", "--seconds", "1")
    assert {id: marks(row) for id, row in rows.items()} == {
        "right": ["2", "3", "5", "10"],
        "wrong": ["0", "3", "0", "3"],
        "blank": ["0", "0", "0", "0"],
        "forged": ["0", "", "5", "5"],
        "endless": ["2", "3", "0", "5"],
        "absent": ["", "", "", ""],
    }
    assert (rows["absent"]["status"], rows["forged"]["note"]) == ("missing", "unreadable: 03-guaranteed")
    assert "time limit" in (course / "grades-feedback" / "endless.txt").read_text(encoding="utf-8")
    assert (course / "grades-hardest.png").read_bytes().startswith(b"\x89PNG")


def test_without_run_no_code_is_run(run, course):
    touch = f"open({str(course / 'touched')!r}, 'w')"
    hand_in(course, "right", {"03-effective": f"{touch}\nanswer = {touch}", "05-write-least": touch})
    assert "needs --run" in grade(run, course)["right"]["note"]
    assert not (course / "touched").exists()


def test_a_function_that_ends_its_process_or_eats_memory_is_only_wrong(run, course):
    hand_in(course, "right", {"05-write-least": "import os\nos._exit(0)"})
    hand_in(course, "wrong", {"05-write-least": "def least_allocated(a, b): return len(bytes(2**31))"})
    rows = grade(run, course, "--run")
    assert marks(rows["right"]) == marks(rows["wrong"]) == ["2", "3", "0", "5"]


def test_bad_submissions_are_rows(run, course):
    hand_in(course, "right")
    hand_in(course, "right", name="absent.ipynb")
    (broken := hand_in(course, "wrong")).write_text(broken.read_text(encoding="utf-8")[:900], encoding="utf-8")
    hand_in(course, "blank"), hand_in(course, "blank", {"03-effective": None}, name="second try.ipynb")
    shutil.copy(files.NOTEBOOKS / "16-is-it-true.ipynb", course / "in" / "chapter.ipynb")
    with zipfile.ZipFile(course / "all.zip", "w") as archive:
        for path in (course / "in").iterdir():
            archive.write(path, f"course/{path.name}")
            archive.writestr(f"__MACOSX/._{path.name}", "")
    for submissions in ("in", "all.zip"):
        statuses = [row["status"] for row in grade(run, course, submissions=submissions).values()]
        assert statuses == [
            "marked",
            "corrupt",
            "duplicated",
            "missing",
            "missing",
            "someone else's",
            "not from this assignment",
        ]


def test_marking_again_keeps_the_teachers_own_work(run, course):
    hand_in(course, "wrong", {"03-effective": "answer = 9"})
    rows = grade(run, course)
    rows["wrong"] |= {"03-effective": "1,5", "comment": "close"}
    rows["absent"] |= {"total": "4"}
    with open(course / "grades.csv", "w", encoding="utf-16", newline="") as file:
        writer = csv.DictWriter(file, [*rows["wrong"], "group"], delimiter=";", restval="B")
        writer.writeheader()
        writer.writerows(rows.values())
    (note := course / "grades-feedback" / "wrong.txt").write_text("See me.")
    for _ in range(2):
        rows = grade(run, course, "--run")
        assert marks(rows["wrong"]) == ["1,5", "3", "5", "9.5"]
        assert (rows["wrong"]["comment"], rows["wrong"]["group"], rows["absent"]["total"]) == ("close", "B", "4")
    assert note.read_text() == "See me."


def test_another_file_is_never_taken_for_the_gradebook(run, course):
    before = (course / "roster.csv").read_bytes()
    assert run("grade", course / "out", course / "in", "--out", course / "roster.csv")[0] == 2
    assert (course / "roster.csv").read_bytes() == before


def test_a_late_student_changes_nobody_elses_files(run, course):
    (course / "out" / "students" / "right.ipynb").write_text("edited")
    before = {path: path.read_bytes() for path in (course / "out").rglob("*.*") if path.name != "key.json"}
    papers = open_key(course / "out").papers
    (course / "roster.csv").write_text("id\nlate\n" + "\n".join(IDS))
    assert run("assign", course / "roster.csv", "--exercises", EXERCISES, "--out", course / "out")[0] == 0
    assert {path: path.read_bytes() for path in before} == before
    assert open_key(course / "out").papers[:-1] == papers
    assert (course / "out" / "students" / "late.ipynb").exists()
    assert run("assign", course / "roster.csv", "--chapters", "3,10", "--out", course / "out")[0] == 2


def test_a_notebook_holds_neither_seed_nor_answer(course):
    key = open_key(course / "out")
    assert len({paper.problems["03-effective"].question for paper in key.papers}) > 3
    for paper in key.papers:
        text = (course / "out" / "students" / f"{paper.stem}.ipynb").read_text()
        nbformat.validate(nbformat.reads(text, 4))
        assert not [secret for secret in (key.secret, "seed", "largest of these", "max(allocatable") if secret in text]


def test_names_stay_text(run, tmp_path):
    (tmp_path / "roster.csv").write_text('id,name\n../x,=cmd()\nCON,<script>alert(1)</script>\nx,"[a](b) $c$"\n')
    assert run("assign", tmp_path / "roster.csv", "--chapters", "0", "--out", tmp_path / "out")[0] == 0
    assert len(list((tmp_path / "out" / "students").iterdir())) == len(list(tmp_path.rglob("*.ipynb"))) == 3
    assert "<script" not in next((tmp_path / "out" / "sheets").iterdir()).read_text(encoding="utf-8")
    assert grade(run, tmp_path, submissions="out/students")["../x"]["name"] == "'=cmd()"


def test_a_key_outlives_its_generators(run, course, monkeypatch):
    hand_in(course, "right")
    monkeypatch.setattr(registry, "_KNOWN", {})
    assert marks(grade(run, course, "--run")["right"]) == ["2", "3", "5", "10"]


def test_files_of_format_1_still_open(run, tmp_path):
    """Made once by `assign` and `grade`. Never make them again."""
    shutil.copytree(Path(__file__).with_name("format-1"), tmp_path, dirs_exist_ok=True)
    row = grade(run, tmp_path, "--run")["s1"]
    assert (marks(row), row["comment"]) == (["1", "3", "5", "9"], "by hand")


def test_a_newer_format_is_refused(run, course):
    key = course / "out" / "key.json"
    key.write_text(json.dumps(json.loads(key.read_text()) | {"format": 2}))
    assert "Upgrade" in run("grade", key, course / "in", "--out", course / "grades.csv")[2]


def test_the_example_of_a_teachers_own_exercise(run, course, monkeypatch):
    monkeypatch.setattr(registry, "_KNOWN", dict(registry.recipes()))
    page = (files.ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    (course / "mine.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], encoding="utf-8")
    assert (
        run(
            "assign",
            course / "roster.csv",
            "--plugin",
            course / "mine.py",
            "--exercises",
            "my-copies",
            "--out",
            course / "mine",
        )[0]
        == 0
    )
    assert all(paper.problems["my-copies"].answer > 0 for paper in open_key(course / "mine").papers)


@pytest.mark.parametrize(
    "data",
    [
        "id,name\n007,Ζωή\n8,李 明\n".encode(),
        "Student ID;Name\r\n007;Ζωή\r\n;\r\n8;李 明\r\n".encode("utf-8-sig"),
        "Class list, autumn\n\nNAME\tID\nΖωή\t007\n李 明\t8".encode("utf-16"),
        "sep=;\nFirst name;Surname;ID number;Email address\nΖωή;;007;a@b\n李;明;8;c@d\n".encode(),
        "Student,ID,SIS User ID\n    Points Possible,,\nΖωή,1,007\n李 明,2,8.0\n".encode(),
    ],
    ids=range(5),
)
def test_rosters_as_they_are_saved(data, tmp_path):
    (path := tmp_path / "roster.csv").write_bytes(data)
    assert read_roster(path) == [Student("007", "Ζωή"), Student("8", "李 明")]


def test_two_students_with_one_id(tmp_path):
    (path := tmp_path / "roster.csv").write_text("id,name\nab,A\n\nc,C\nAB,B\n")
    with pytest.raises(k8slab.InputError, match="rows 2 and 5"):
        read_roster(path)
