"""The answers that the author of a `Predict` states. The author hears of a fault before any reader meets it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from k8slab.classroom import forms, marking
from k8slab.classroom.problem import Predict
from k8slab.support.errors import Fault, InputError, look_up
from k8slab.support.shapes import Unsuitable, suited

# What the model works with in each form, and how to tell an author so. A word or a number is taken as it is.
_SHAPES: dict[str, tuple[Any, str]] = {
    "cpu": (float, 'Give millicores, such as 500, or text such as "500m".'),
    "bytes": (float, 'Give bytes, or text such as "512Mi".'),
    "seconds": (float, 'Give seconds, or text such as "1m30s".'),
    "yesno": (bool, "Give True or False."),
    "order": (Sequence[str], "Give a list of names."),
    "set": (Sequence[str], "Give a list of names."),
}
_COUNTED_WHOLE = ("cpu", "bytes")


def with_answers_settled(problem: Predict) -> Predict:
    """The same problem, with each of its answers as the model would give it."""
    look_up("form of answer", problem.form, forms.READERS)
    answer, *also = (_right_answer(value, problem) for value in (problem.answer, *problem.also))
    mistakes = [replace(mistake, answer=_settled(mistake.answer, problem)) for mistake in problem.mistakes]
    return replace(problem, answer=answer, also=also, mistakes=mistakes)


def _right_answer(value: Any, problem: Predict) -> Any:
    """It must be one that a reader can give."""
    answer = _settled(value, problem)
    if problem.form in _COUNTED_WHOLE and answer != int(answer):
        raise _refusal(value, problem.form)
    try:
        marking.as_read(problem, answer)
    except InputError as error:
        raise InputError(f"the answer {value!r:.40} could not be marked: {error.problems[0].cause}") from None
    return answer


def _settled(value: Any, problem: Predict) -> Any:
    """Text is read as a reader's would be, except that bare digits are in the model's own unit."""
    form = problem.form
    if form not in _SHAPES:
        return value
    try:
        if not isinstance(value, str):
            shape, _ = _SHAPES[form]
            return suited(value, shape)
        if form in forms.OF_NAMES:
            return [name.strip() for name in value.split(",") if name.strip() not in ("", "none")]
        if form in forms.WITH_UNITS and value.isdecimal():
            return int(value)
        return forms.READERS[form](value, problem.choices)
    except (Unsuitable, InputError):
        raise _refusal(value, form) from None


def _refusal(value: Any, form: str) -> InputError:
    _, hint = _SHAPES[form]
    return InputError(Fault(f"an answer of the form {form} cannot be {value!r:.40}", hint))
