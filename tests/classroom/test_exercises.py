import hashlib
import json
import re
from collections import Counter

import pytest

import k8slab
from k8slab.classroom.marking import mark
from k8slab.classroom.problem import Explain, Implement, Predict, kind_of, to_data
from k8slab.classroom.registry import recipes
from k8slab.classroom.verdict import BLANK, RIGHT, UNMARKED, UNREADABLE, WRONG
from k8slab.classroom.wording import answer_cell, worked
from tests.classroom.course import defined, literal_answer
from tests.classroom.fairness.problems import RECIPES

pytestmark = pytest.mark.usefixtures("said")
WRITTEN = [id for id, recipe in RECIPES.items() if isinstance(recipe.problem(0), Explain)]


@pytest.mark.parametrize("id", WRITTEN)
def test_a_written_answer_is_left_to_a_person(id):
    exercise = k8slab.exercise(id)
    assert exercise.check(literal_answer(answer_cell(RECIPES[id].problem(0), "ex"))).state == BLANK
    assert exercise.check("Because it is so.").state == UNMARKED
    assert RECIPES[id].problem(0).model_answer in str(exercise.solution())


@pytest.mark.parametrize("id", RECIPES)
def test_the_cell_as_it_is_given_is_not_attempted(id):
    problem = RECIPES[id].problem(0)
    cell = answer_cell(problem, "ex")
    given = defined(problem.start, problem.function) if isinstance(problem, Implement) else literal_answer(cell)
    assert mark(problem, given).state == BLANK
    assert worked(problem)


@pytest.mark.parametrize("chapter", range(20))
def test_each_chapter_has_a_written_question(chapter):
    assert set(recipes(chapter)) & set(WRITTEN)


def test_there_are_enough_of_each_kind():
    assert len(RECIPES) - len(recipes(15)) >= 60
    assert min(len(recipes(chapter)) for chapter in range(1, 15)) >= 4
    kinds = Counter(kind_of(recipe.problem(0)) for recipe in RECIPES.values())
    assert min(kinds["predict"], kinds["fix"], kinds["implement"]) >= 8
    assert kinds["incident"] == 18


def test_one_seed_gives_one_problem_on_every_python():
    """CI runs this on 3.11 and 3.13. When you change an exercise on purpose, put the new digest here."""
    everything = [to_data(recipe.problem(seed)) for recipe in RECIPES.values() for seed in (0, 1)]
    assert hashlib.sha256(json.dumps(everything).encode()).hexdigest()[:16] == "b76f95b557384a90"


@pytest.mark.parametrize(
    ("form", "answer", "typed"),
    [
        ("cpu", 500, ["500m", 0.5, "0.5", " 500 m", "500 millicores", "0.5 CPU", 0.1 + 0.4]),
        ("bytes", 2**29, ["512Mi", "512 MiB", "0.5gi", 2**29, "536,870,912 bytes"]),
        ("word", "BestEffort", ["besteffort", "Best Effort", "best-effort", ["BestEffort"]]),
        ("number", -997, [-997, "−997", -997.0]),
        ("seconds", 350, [350, "350s", "5m50s", "5 min 50 sec", "350 seconds"]),
        ("order", ["b", "a"], [["b", "a"], ("B", "a"), "b, a", "b > a", "b -> a", "b a", "b then a"]),
        ("set", ["a", "b"], [{"b", "a"}, "b and a", "[a, b]"]),
        ("set", [], ["none", [], "Nobody"]),
        ("yesno", False, [False, "no", "N"]),
        ("number", 3, ["3 CPUs", "3 pods", "three", "Three nodes", "\N{FULLWIDTH DIGIT THREE}"]),
        ("cpu", 3000, ["3 CPUs", "3 vCPU", "3 cores"]),
    ],
)
def test_answers_are_taken_as_people_type_them(form, answer, typed):
    problem = Predict(question="?", answer=answer, form=form)
    assert [spelling for spelling in typed if not mark(problem, spelling)] == []


@pytest.mark.parametrize(
    ("form", "choices", "answer", "typed"),
    [
        ("word", "abc", "a", ["zone a", "Zone A", "zone-a", "node a.", "in zone a"]),
        ("word", ["node-1", "node-2"], "node-1", ["node 1", "Node1", "1", 1, "on node 1"]),
        ("word", ["kubelet", "api-server"], "kubelet", ["the kubelet", "The Kubelet."]),
        ("word", ["kubelet", "api-server"], "api-server", ["the API server", "apiserver"]),
        ("set", "abc", ["a", "c"], ["zone a and zone c", "zones a, c", "a\N{FULLWIDTH COMMA}c", "a、c", "a & c"]),
        ("set", ["node-1", "node-2", "node-3"], ["node-1", "node-3"], ["node 1, node 3", "nodes 1 and 3", [1, 3]]),
        ("order", ["api", "cart"], ["cart", "api"], ["first cart, then api", "the pod cart -> the pod api"]),
    ],
)
def test_names_are_taken_as_people_type_them(form, choices, answer, typed):
    problem = Predict(question="?", answer=answer, form=form, choices=list(choices))
    assert [spelling for spelling in typed if not mark(problem, spelling)] == []


@pytest.mark.parametrize("typed", ["a or b", "a, b", "not a", "zone", "d"])
def test_a_hedge_is_no_answer(typed):
    assert mark(Predict(question="?", answer="a", choices=["a", "b"]), typed).state == UNREADABLE


def test_megas_are_not_millis():
    problem = Predict(question="?", answer=1900, form="cpu")
    assert "capital M" in mark(problem, "1900M").reply
    advice = re.search(r'as in (".*")', mark(problem, 1900).reply)
    assert mark(problem, literal_answer(f"answer = {advice[1]}")).state == WRONG


def test_unreadable_and_blank_differ_from_wrong():
    problem = Predict(question="?", answer=2**20, form="bytes")
    assert [mark(problem, answer).state for answer in (..., None, "")] == [BLANK, BLANK, BLANK]
    assert [mark(problem, answer).state for answer in ("lots", {})] == [UNREADABLE, UNREADABLE]
    assert mark(problem, "2Mi").state == WRONG
    assert mark(problem, "1M").mistake == "reading M as Mi"


def test_a_fix_refuses_a_dodge():
    problem = RECIPES["10-save"].problem(0)
    for dodge in (
        problem.start.replace("k8slab/usage", "unused"),
        f"{problem.start}---\nkind: Namespace\nmetadata: {{name: more}}",
    ):
        assert "The question says" in mark(problem, dodge).reply
    assert mark(problem, "pyproject.toml").state == UNREADABLE


def test_hints_come_in_steps_and_progress_is_kept():
    exercise = k8slab.exercise("03-effective", seed=5)
    assert [str(exercise.hint()).count("Hint") for _ in range(4)] == [1, 2, 3, 3]
    exercise.check("1m")
    assert k8slab.progress(3).states["03-effective"] == WRONG
    assert exercise.check(str(exercise.solution()).rpartition("Answer: ")[2].strip("*"))
    assert k8slab.progress(3).states["03-effective"] == RIGHT


def test_a_problem_has_a_short_repr():
    for recipe in RECIPES.values():
        problem = recipe.problem(0)
        assert re.fullmatch(rf"<{type(problem).__name__}: .{{10,90}}>", repr(problem))
