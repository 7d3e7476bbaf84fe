"""An author's slip in a problem of their own is taken as it was meant, or named before any reader meets it."""

import pytest

import k8slab
from k8slab import InputError, Mistake, Predict
from k8slab.classroom import registry


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_KNOWN", dict(registry.recipes()))


def exercise_with(answer, **fields):
    k8slab.new_exercise("my-own", "Mine")(lambda dice: Predict(question="?", answer=answer, **fields))
    return k8slab.exercise("my-own")


@pytest.mark.parametrize(
    ("form", "stated", "right", "wrong"),
    [
        ("cpu", "500m", 0.5, "501m"),
        ("cpu", "500", "500m", "500"),
        ("cpu", 500.0, "500m", "501m"),
        ("bytes", "1Gi", "1024Mi", "1G"),
        ("seconds", "1m30s", 90, 1),
        ("yesno", "no", "no", "yes"),
        ("order", "node-2, node-1", "node-2 node-1", "node-1 node-2"),
        ("set", {"a", "b"}, "b, a", "a"),
    ],
)
def test_an_answer_may_be_stated_as_a_reader_would_type_it(form, stated, right, wrong):
    exercise = exercise_with(stated, form=form)
    assert exercise.check(right)
    assert exercise.check(wrong).state == "wrong"


def test_names_keep_their_spelling():
    assert "node-2, node-1" in str(exercise_with("node-2, node-1", form="order").solution())


def test_so_may_a_mistake():
    exercise = exercise_with(500, form="cpu", mistakes=[Mistake("twice", "1000m", "That is twice as much.")])
    assert exercise.check(1).reply == "That is twice as much."


@pytest.mark.parametrize(
    ("stated", "fields", "message"),
    [
        (0.5, {"form": "cpu"}, "the form cpu cannot be 0.5. Give millicores"),
        ("lots", {"form": "bytes"}, "the form bytes cannot be 'lots'"),
        (500, {"form": "cpu", "also": [None]}, "the form cpu cannot be None"),
        (3, {"form": "order"}, "Give a list of names"),
        ("many", {"form": "number"}, "'many' could not be marked: expected a number"),
        ("c", {"choices": ["a", "b"]}, "'c' is not one of the choices"),
    ],
)
def test_an_answer_that_no_reader_could_give_is_refused(stated, fields, message):
    with pytest.raises(InputError, match=message):
        exercise_with(stated, **fields)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("dice.pik([1])", "mine.py:4: my-own: AttributeError: 'Dice' object has no attribute 'pik'."),
        ("dice.between(9, 1)", "mine.py:4: my-own: there is nothing to choose from. Give at least one choice.\n"),
        ("k8slab.Predict(question='?', answer=1, form='int')", "mine.py: my-own: there is no form of answer 'int'"),
    ],
)
def test_a_fault_in_a_plugins_exercise_names_its_place(run, tmp_path, body, message):
    plugin = tmp_path / "mine.py"
    plugin.write_text(f"import k8slab\n@k8slab.new_exercise('my-own', 'Mine')\ndef own(dice):\n    return {body}\n")
    roster = tmp_path / "roster.csv"
    roster.write_text("id\nann\n")
    status, _, errors = run("assign", roster, "--plugin", plugin, "--exercises", "my-own", "--out", tmp_path / "out")
    assert status == 2
    assert message in errors
    assert not (tmp_path / "out" / "key.json").exists()
