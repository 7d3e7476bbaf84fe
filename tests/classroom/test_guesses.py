"""Guesses, without a browser."""

import re
from dataclasses import replace
from itertools import permutations

import pytest

import k8slab
from k8slab import InputError, Mistake, Predict
from k8slab.classroom import forms
from k8slab.classroom.guessing import Guess
from k8slab.classroom.marking import as_read
from k8slab.classroom.riddle import Riddle, ready_to_ask, riddles
from k8slab.support import files
from k8slab.widgets.saved import WIDGET_VIEW
from tests.classroom.closed import on_screen
from tests.notebooks.reading import undrawn

each_guess = pytest.mark.parametrize("id", riddles())


def asked(answer, *pictures, **fields):
    return k8slab.guess(Predict(question="Which?", answer=answer, **fields), *pictures)


def typed(problem, value):
    return value if problem.form in forms.OF_NAMES else forms.spelt(value, problem.form)


def press(guess, *choices):
    for choice in choices:
        guess.card.picker.buttons[choice].click()


def sent(widget):
    """All that the browser has been told about a widget and those inside it, without their ids."""
    state = {name: value for name, value in widget.get_state().items() if "IPY_MODEL" not in str(value)}
    return [state, *map(sent, getattr(widget, "children", ()))]


def all_in_view(guess):
    output = guess._repr_mimebundle_()
    del output[WIDGET_VIEW]
    output["text/html"] = on_screen(output["text/html"])
    return repr(guess), str(guess), output, sent(guess.card.widget)


@each_guess
def test_a_guess_looks_the_same_whatever_its_answer(id):
    riddle = riddles()[id]()
    problem = riddle.problem
    other = replace(problem, answer=problem.mistakes[0].answer, working="", mistakes=(), choices=problem.choices[::-1])
    with undrawn():
        assert all_in_view(Guess(riddle)) == all_in_view(Guess(Riddle(other)))


@each_guess
def test_a_guess_has_a_picture_an_explanation_and_replies(id, said):
    riddle = riddles()[id]()
    problem = riddle.problem
    assert re.fullmatch(r"\d\d(-[a-z0-9]+)+", id)
    assert riddle.pictures
    assert problem.working
    assert problem.mistakes

    right = k8slab.guess(id)
    assert right.verdict is None
    right.commit(typed(problem, problem.answer))
    assert right.verdict
    assert problem.working in right.text
    for mistake in problem.mistakes:
        assert as_read(problem, mistake.answer) != as_read(problem, problem.answer), "the model now gives this"
        wrong = Guess(Riddle(problem))
        wrong.commit(typed(problem, mistake.answer))
        assert mistake.reply in wrong.text
    assert said == []


def test_the_saved_output_holds_the_answer_and_stays_closed_after_a_commitment():
    guess = k8slab.guess("00-where")
    before = guess._repr_mimebundle_()
    _, _, closed = before["text/html"].partition("<details>")
    for part in ("The answer is node-2.", "<img", "too little CPU", "If you said node-3", "an emptier node"):
        assert part in closed
    guess.commit("node-2")
    assert guess._repr_mimebundle_() == before


def test_a_choice_can_be_changed_until_it_is_committed():
    guess = asked("a", choices=["a", "b"])
    guess.card.button.click()
    assert "Make your guess first" in guess.card.note.value
    press(guess, "a", "b")
    assert guess.verdict is None
    guess.card.button.click()
    assert "✗ You said b. The answer is a." in guess.card.outcome.value
    assert "hint" not in guess.text

    press(guess, "a")
    guess.card.button.click()
    with pytest.raises(InputError, match="committed already"):
        guess.commit("a")
    assert not guess.verdict


def test_an_order_must_be_whole():
    guess = asked(["the scheduler", "the API server", "a kubelet"], form="order")
    press(guess, "a kubelet", "the scheduler")
    guess.card.button.click()
    with pytest.raises(InputError, match="Put in order"):
        guess.commit(["a kubelet"] * 3)
    assert guess.verdict is None
    press(guess, "a kubelet", "the API server", "a kubelet")
    guess.card.button.click()
    assert guess.verdict


@pytest.mark.parametrize(
    ("answer", "presses"),
    [([], ["a", "none of them"]), (["a", "c"], ["none of them", "c", "b", "a", "b"])],
)
def test_a_set(answer, presses):
    guess = asked(answer, form="set", choices=["a", "b", "c"])
    guess.card.button.click()
    assert guess.verdict is None
    press(guess, *presses)
    guess.card.button.click()
    assert guess.verdict


@pytest.mark.parametrize(
    ("form", "answer", "text"),
    [
        ("cpu", 1100, "1.1 CPUs"),
        ("bytes", 2**29, "0.5 GiB"),
        ("seconds", 350, "5 min 50 sec"),
        ("number", 3, "3 nodes"),
        ("number", 1200, "1,200"),
    ],
)
def test_an_unreadable_number_commits_nothing(form, answer, text):
    guess = asked(answer, form=form)
    for unreadable in ("lots", "...", "1 or 2", "9" * 5000):
        guess.card.picker.widget.value = unreadable
        guess.card.button.click()
        assert "I cannot read that" in guess.card.note.value
        assert (guess.verdict, guess.card.outcome.value) == (None, "")
    guess.card.picker.widget.value = text
    guess.card.button.click()
    assert guess.verdict


def test_yes_or_no():
    guess = asked(False, form="yesno")
    press(guess, "no")
    guess.card.button.click()
    assert guess.verdict


@pytest.mark.parametrize(
    ("form", "answer", "offered"),
    [("word", "node-2", ["db", "node-2", "node-10"]), ("cpu", 1100, ["800m", "1", "1100m"])],
)
def test_choices_are_sorted(form, answer, offered):
    for choices in permutations(offered):
        assert list(asked(answer, form=form, choices=choices).card.picker.buttons) == offered


@pytest.mark.parametrize("names", ["abc", "abcd", "abcde"])
def test_an_order_is_never_offered_solved_or_reversed(names):
    for answer in map(list, permutations(names)):
        offered = ready_to_ask(Predict(question="?", answer=answer, form="order", choices=answer)).choices
        assert sorted(offered) == sorted(answer)
        assert offered not in (answer, answer[::-1])


def test_a_picture_is_a_result_a_figure_a_table_or_text():
    cluster = k8slab.scenario("shop")
    decision = cluster.schedule(k8slab.pod("web", requests={"cpu": "500m"}))
    pictures = (decision, k8slab.plot(cluster), k8slab.table(decision), cluster.kubectl("get nodes"), "In words.")
    guess = asked(1, *pictures, form="number")
    guess.commit(1)
    html = guess.card.outcome.value
    assert [html.count(tag) for tag in ("<img", "<table", "<pre")] == [2, 1, 2]


def test_all_text_stays_text():
    markup = "<script>alert(1)</script>"
    problem = Predict(question=markup, answer=markup, working=markup, mistakes=[Mistake("x", f"{markup}2", markup)])
    guess = k8slab.guess(problem, markup)
    guess.card.picker.widget.value = f"{markup}2"
    guess.card.button.click()
    assert guess.verdict.mistake == "x"
    question = guess.card.widget.children[0].value
    for html in (question, guess.card.note.value, guess.card.outcome.value, guess._repr_mimebundle_()["text/html"]):
        assert "&lt;script&gt;" in html
        assert "<script" not in html


@pytest.mark.parametrize(
    ("answer", "fields", "message"),
    [
        ("c", {"choices": ["a", "b"]}, "not one of the choices"),
        ("a", {"choices": ["a", "b"], "mistakes": [Mistake("x", "c", "")]}, "not one of the choices"),
        (700, {"form": "cpu", "choices": ["500m", "1"]}, "not one of the choices"),
        ("400M", {"choices": ["400M", "400m"]}, "read the same"),
        (1, {"form": "number", "choices": [1, 2]}, "a list in which each is text"),
        ("a", {"choices": "a, b"}, "not one of the choices"),
        (1, {"form": "order"}, "list of names"),
        (["a", "b"], {"form": "order", "choices": ["a", "b", "c"]}, "each of its choices"),
        (["a", "a"], {"form": "order"}, "read the same"),
        (["a"], {"form": "set"}, "needs its choices"),
        (0.5, {"form": "cpu"}, "Give millicores"),
        ("maybe", {"form": "yesno"}, "True or False"),
        (1, {"form": "numbr"}, "Did you mean 'number'"),
    ],
)
def test_an_author_is_told_of_a_guess_that_cannot_be_asked(answer, fields, message):
    with pytest.raises(InputError, match=message):
        asked(answer, **fields)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["00-were"], "Did you mean '00-where'"),
        (["00-where", "a picture"], "Give only the id"),
        ([k8slab.Explain(question="?", model_answer="")], "k8slab.Predict"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(InputError, match=message):
        k8slab.guess(*arguments)


def test_the_example_in_the_teachers_guide():
    guide = (files.ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")
    example = re.search(r"## A guess of your own.*?```python\n(.*?)```", guide, re.DOTALL)[1]
    lecture = {}
    exec(example, lecture)
    guess = lecture["how_many"]()
    guess.commit("5 pods")
    assert "The answer is 4.\nA pod cannot be split" in guess.text
