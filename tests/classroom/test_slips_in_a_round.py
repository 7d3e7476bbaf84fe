"""Slips of a teacher who assigns, and of a student who answers."""

import json

import pytest

from k8slab import InputError, Predict
from k8slab.classroom import registry
from k8slab.classroom.answers.notebook import Cell, answers_in
from k8slab.classroom.marking import mark

NUMBER = Predict(question="?", answer=21, form="number")


@pytest.mark.parametrize("chapters", ["3-5,10", "5-3 10", "03-05,10"])
def test_a_range_of_chapters(chapters):
    assert registry.choose(chapters, "") == registry.choose("3,4,5,10", "")


def test_a_flag_that_is_given_twice_adds_up(run, tmp_path):
    (tmp_path / "roster.csv").write_text("id\nann\n")
    flags = ["--exercises", "03-bytes", "--exercises", "10-order"]
    assert run("assign", tmp_path / "roster.csv", *flags, "--out", tmp_path / "out")[0] == 0
    assert list(json.loads((tmp_path / "out" / "key.json").read_bytes())["points"]) == ["03-bytes", "10-order"]


def test_an_exercise_cannot_have_two_worths():
    with pytest.raises(InputError, match="03-bytes is listed twice"):
        registry.choose("", "03-bytes=1,03-bytes=2")


@pytest.mark.parametrize("name", ["Answer", "anwser", "answer2"])
def test_a_misspelt_answer_is_not_marked_by_the_one_before(name):
    def cell(exercise, line):
        source = f"{line}\nk8slab.assigned('number', exercise={exercise!r}).check(answer)"
        return Cell("code", source, (f"answer:{exercise}",))

    cells = [cell("my-one", "answer = 9000"), cell("my-two", f"{name} = 21")]
    answers = answers_in(cells, {"my-one": NUMBER, "my-two": NUMBER})
    assert answers["my-one"].value == 9000
    assert answers["my-two"].error == f"the cell sets `{name}`. Write `answer = ...`."


def test_a_number_with_commas_and_no_quotes():
    assert "To Python, 1,024 is two numbers" in mark(NUMBER, (8, 388, 608)).reply
