"""What students do to a notebook. Each case runs in IPython, so `check` and `grade` are both asked."""

import ast
import copy

import nbformat
import pytest
from IPython.core.interactiveshell import InteractiveShell
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell
from traitlets.config import Config

from k8slab.classroom.answers import checker
from k8slab.classroom.answers.code import Code
from k8slab.classroom.answers.values import value_of
from k8slab.support.errors import InputError
from tests.classroom.course import EXERCISES, FIX, FUNCTION, PREDICT, WRITTEN, Course, marks

CAN_BE_MARKED = "can be marked"
RULE = "max(allocatable - requested, 0) * 100 // allocatable"
DEF = "def least_allocated(requested, allocatable):\n    return"

# The cells that stand in place of an exercise's own. OWN is that cell as it was handed out, and the first cell has
# its tag. N is the right number of millicores, and CHECK is the call up to its bracket.
HARMLESS = [
    (PREDICT, ["OWN", "answer = 'Nm'\nCHECK(answer)"]),
    (PREDICT, ["OWN", "answer = 'Nm'"]),
    (PREDICT, ["answer = ...\nCHECK('Nm')"]),
    (PREDICT, ["CHECK(answer='Nm')"]),
    (PREDICT, ["answer = 'Nm'\nCHECK(answer)", "OWN"]),
    (PREDICT, ["answer = 'Nm'\nCHECK(answer)\nprint(answer)"]),
    (PREDICT, ["answer: str = 'Nm'\nprint(answer.upper())\nprint(CHECK(answer))"]),
    (PREDICT, ["answer = 'Nm'", "CHECK(answer)"]),
    (PREDICT, ["answer = 'Nm'\nCHECK(answer)", "answer = 'scratch'", "this is not Python"]),
    (PREDICT, ["answer = 'Nm'\nCHECK(answer)", "answer = Nm"]),
    (PREDICT, ["answer = '1m'\nCHECK(answer)", "answer = 'Nm'\nCHECK(answer)"]),
    (PREDICT, ["%time x = N\nanswer = x / 1000\nCHECK(answer)"]),
    (PREDICT, ["a, b = N - 100, 100\ntotal = a\ntotal += b\nanswer = f'{max(total, 5):d}m'\nCHECK(answer)"]),
    (PREDICT, ["import math", "from math import floor as f\nanswer = str(f(math.ceil(N - .5))) + 'm'\nCHECK(answer)"]),
    (PREDICT, ["def cores(m, per=1000):\n    'In CPUs.'\n    c = m / per\n    return c", "CHECK(cores(N))"]),
    (PREDICT, ["answer = 'Nm'\nprint(CHECK(answer))\nanswer = '1m'"]),
    (PREDICT, ["len?\nx = (N\n% 100000)\nanswer = x / 1000\nCHECK(answer)"]),
    (FUNCTION, [f"{DEF} display(1) or {RULE}\nCHECK(least_allocated)\n{DEF} 0"]),
    (FUNCTION, [f"{DEF} {RULE}\nif 'get_ipython' not in globals():\n    raise SystemExit\nCHECK(least_allocated)"]),
    (FUNCTION, ["S = {}\ndef setup():\n    S[1] = 0\nsetup()", f"{DEF} S[1] + {RULE}\nCHECK(least_allocated)"]),
    (FUNCTION, [f"import heapq\nT = [1, 0]\nheapq.heapify(T)\n{DEF} T[0] + {RULE}\nCHECK(least_allocated)"]),
    (FIX, ["OWN", "answer = SOLUTION.strip()\nCHECK(answer)"]),
    (FIX, ["answer = SOLUTION\nCHECK(answer)", "OWN"]),
    (FUNCTION, ["OWN", f"{DEF} {RULE}"]),
    (FUNCTION, [f"{DEF} {RULE}\nresult = CHECK(least_allocated)\nresult"]),
    (FUNCTION, [f"{DEF} {RULE}\nCHECK(least_allocated)\nleast_allocated(1, 0)", "OWN"]),
    (FUNCTION, [f"CHECK(lambda requested, allocatable: {RULE})"]),
    (FUNCTION, ["OWN", f"def mine(requested, allocatable):\n    return {RULE}\nCHECK(mine)"]),
    (
        FUNCTION,
        [
            "from math import *\nTOP = {}\nTOP['score'] = 100",
            "def free(r, a):\n    return max(a - r, 0)",
            "if 'get_ipython' not in globals():\n    raise SystemExit",
            f"{DEF} floor(free(requested, allocatable) * TOP['score'] // allocatable)\nCHECK(least_allocated)",
        ],
    ),
]
# Those that get no points, with what `check` says and what the teacher's note says.
REFUSED = [
    (PREDICT, ["OWN"], "Not attempted", "not attempted"),
    (PREDICT, ["answer = N\nCHECK(answer)"], "has no unit", "has no unit"),
    (PREDICT, ["answer = 'lots'\nCHECK(answer)"], "cannot read", "unreadable"),
    (PREDICT, ["answer = ''.join(['N', 'm'])\nCHECK(answer)"], "would have to be run", "would have to be run"),
    (PREDICT, ["answer = '1m'\nif True:\n    answer = 'Nm'\nCHECK(answer)"], "have to be run", "have to be run"),
    (FIX, ["OWN"], "Not attempted", "not attempted"),
    (FIX, ["answer = SOLUTION.replace('limits', 'x')\nCHECK(answer)"], "cannot read", "unreadable"),
    (FIX, ["answer = MISTYPED\nCHECK(answer)"], "Did you mean 'limits'", "Did you mean 'limits'"),
    (FUNCTION, ["OWN"], "Not attempted", "not attempted"),
    (FUNCTION, [f"{DEF} helper(requested)\nCHECK(least_allocated)"], "`helper` is not defined", "NameError"),
    (FUNCTION, [f"{DEF} 0\nCHECK(least_allocated(1, 2))"], "give the function itself", "TypeError"),
]


@pytest.fixture(scope="module")
def assigned(tmp_path_factory):
    return Course(tmp_path_factory.mktemp("course")).assign(["ann"], exercises=f"{EXERCISES},{WRITTEN}")


@pytest.fixture
def course(assigned, empty):
    empty.out = assigned.out
    return empty


@pytest.fixture
def said_by_check(monkeypatch, tmp_path):
    """Run a notebook's cells as its kernel does, and give what `check` said of one exercise."""
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}), ipython_dir=str(tmp_path))
    verdicts = []

    def check(self, answer=None, original=checker.Assigned.check):
        verdicts.append((self.exercise, original(self, answer)))

    def run(notebook, exercise):
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                shell.run_cell(cell["source"], store_history=True)
        return " ".join(str(verdict) for id, verdict in verdicts if id == exercise)

    monkeypatch.setattr(checker.Assigned, "check", check)
    yield run
    shell.restore_sys_module_state()
    InteractiveShell.clear_instance()


def edited(course, exercise, sources):
    problems = course.paper("ann").problems
    notebook = course.notebook("ann", {exercise: None})
    at = next(n for n, cell in enumerate(notebook["cells"]) if f"answer:{exercise}" in cell["metadata"]["tags"])
    own = notebook["cells"][at]
    words = {
        "OWN": own["source"],
        "CHECK": own["source"].splitlines()[-1].rpartition("(")[0],
        "SOLUTION": repr(problems[FIX].solution),
        "MISTYPED": repr(problems[FIX].solution.replace("limits", "limts")),
        "N": str(problems[PREDICT].answer),
    }
    cells = []
    for source in sources:
        cell = copy.deepcopy(own) if source == "OWN" or not cells else new_code_cell()
        for word, text in words.items():
            source = source.replace(word, text)
        cells.append(cell | {"source": source})
    notebook["cells"][at : at + 1] = cells
    return notebook


@pytest.mark.parametrize(("exercise", "sources"), HARMLESS, ids=range(len(HARMLESS)))
@pytest.mark.parametrize("tags", ["kept", "lost"])
def test_a_harmless_edit_costs_nothing(course, said_by_check, exercise, sources, tags):
    notebook = edited(course, exercise, sources)
    if tags == "lost":
        notebook["metadata"] = {}
        for cell in notebook["cells"]:
            cell.update(metadata={}, source="\n" + cell["source"])
    course.save(notebook, "in/mine.ipynb")
    row = course.grade("--run")["ann"]
    assert marks(row) == ["2", "3", "5", "10"], row["note"]
    if any("CHECK" in source for source in sources):
        assert CAN_BE_MARKED in said_by_check(notebook, exercise)


@pytest.mark.parametrize(("exercise", "sources", "reply", "note"), REFUSED, ids=range(len(REFUSED)))
def test_check_refuses_what_grade_cannot_mark(course, said_by_check, exercise, sources, reply, note):
    notebook = edited(course, exercise, sources)
    said = said_by_check(notebook, exercise)
    assert reply in said
    assert CAN_BE_MARKED not in said
    course.save(notebook, "in/mine.ipynb")
    row = course.grade("--run")["ann"]
    assert row[exercise] in ("", "0")
    assert note in row["note"]
    assert exercise in row["note"]


def test_a_helper_or_an_answer_may_stand_at_the_end(course):
    notebook = edited(course, FUNCTION, [f"{DEF} rule(requested, allocatable)\nCHECK(least_allocated)"])
    moved = notebook["cells"].pop(3)
    notebook["cells"] += [new_code_cell(f"def rule(requested, allocatable): return {RULE}")]
    notebook["cells"] += [new_code_cell(moved["source"])]
    course.save(notebook, "in/mine.ipynb")
    assert marks(course.grade("--run")["ann"]) == ["2", "3", "5", "10"]


def test_an_emptied_or_deleted_cell_does_not_borrow_the_answer_above(course):
    course.save(edited(course, FIX, [""]), "in/mine.ipynb")
    assert f"not attempted: {FIX}" in course.grade()["ann"]["note"]
    course.save(edited(course, FIX, []), "in/mine.ipynb")
    assert f"unreadable: {FIX} (its cell is gone)" in course.grade()["ann"]["note"]


def test_a_written_answer_is_found_in_markdown_and_in_a_broken_cell(course):
    notebook = course.notebook("ann", {WRITTEN: 'answer = """See below.\nWhy?\n"""'})
    notebook["cells"].append(new_markdown_cell("Memory cannot be taken back."))
    for number, text in enumerate(("Why?\n\n\nMemory cannot be taken back.", "A CPU can wait")):
        course.save(notebook, f"in{number}/mine.ipynb")
        course.grade(batch=f"in{number}")
        assert text in (course.folder / "grades-written.html").read_text(encoding="utf-8")
        notebook = course.notebook("ann", {WRITTEN: "answer = A CPU can wait"})


def test_in_a_real_kernel(course):
    notebook = nbformat.from_dict(edited(course, PREDICT, ["OWN", "Mi = 1\nanswer = N * Mi / 1000\nCHECK(answer)"]))
    NotebookClient(notebook).execute()
    replies = [output.data["text/plain"] for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [CAN_BE_MARKED in reply for reply in replies] == [False, True, True, True, True]
    assert f"read as {course.paper('ann').problems[PREDICT].answer}m" in replies[1]


@pytest.mark.parametrize(
    "code",
    [
        "x = 9 ** 9 ** 9",
        "x = 1 << 10 ** 12",
        "x = 'a' * 10 ** 10",
        "x = '%9999999999d' % 1",
        "x = f'{1:9999999999}'",
        "x = ().__class__",
        "x = open('key.json')",
        "import os as math\nx = math.floor(1)",
        "def f(n): return f(n) + f(n)\nx = f(1)",
        "x = 'ab'\n" + "x = x + x\n" * 60,
        "def two(x): return [x, x]\nx = str(" + "two(" * 40 + "1" + ")" * 41,
        "x = round(1, -10 ** 9) / 0",
    ],
    ids=range(12),
)
def test_working_out_a_value_runs_nothing_and_ends_soon(code):
    cell = Code([code])
    with pytest.raises(InputError):
        value_of(ast.Name("x"), cell, len(cell.statements))
