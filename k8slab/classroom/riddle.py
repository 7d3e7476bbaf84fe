"""What a guess asks and what it then shows, and the chapters' guesses by id."""

from __future__ import annotations

import pkgutil
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from typing import Any

from k8slab.classroom import forms, guesses, marking
from k8slab.classroom.problem import Predict
from k8slab.classroom.stated_answers import with_answers_settled
from k8slab.support.errors import Fault, InputError


@dataclass(frozen=True, repr=False)
class Riddle:
    """The problem's `working` is the explanation. Each picture is a result, a figure, a table or some text."""

    problem: Predict
    pictures: Sequence[object] = ()


RiddleMaker = Callable[[], Riddle]
_KNOWN: dict[str, RiddleMaker] = {}


def new_guess(id: str) -> Callable[[RiddleMaker], RiddleMaker]:
    """A decorator for the files of `guesses/`. An id starts with its chapter's number."""

    def register(maker: RiddleMaker) -> RiddleMaker:
        if id in _KNOWN:
            raise InputError(f"there is a guess {id} already")
        _KNOWN[id] = maker
        return maker

    return register


@cache
def riddles() -> dict[str, RiddleMaker]:
    """Every file of `guesses/` is imported, so a new one needs no mention anywhere else."""
    for module in pkgutil.iter_modules(guesses.__path__):
        import_module(f"{guesses.__name__}.{module.name}")
    return dict(sorted(_KNOWN.items()))


def ready_to_ask(problem: Predict) -> Predict:
    """The problem with its choices as they are offered. An author hears of a fault before any reader meets it."""
    problem = with_answers_settled(problem)
    if problem.form == "set" and not problem.choices:
        raise InputError(Fault("a set needs its choices", "List the names that belong, and some that do not."))
    problem = replace(problem, choices=_offered(problem))
    _check_answers(problem)
    return problem


def _offered(problem: Predict) -> list[str]:
    """Sorted, because the order in which an author or the model lists them tends to follow the answer."""
    if problem.form == "yesno":
        return ["yes", "no"]
    if problem.form == "order":
        return _out_of_order(problem.choices or problem.answer, problem.answer)
    if problem.form in ("word", "set"):
        return sorted(problem.choices, key=_alphabetical)
    read = forms.READERS[problem.form]
    return sorted(problem.choices, key=lambda choice: read(choice, ()))


def _out_of_order(choices: Sequence[str], answer: Sequence[str]) -> list[str]:
    """Neither the answer nor its reverse. Two names have no third order, so they stay sorted."""
    names = sorted(choices, key=_alphabetical)
    if sorted(names) != sorted(answer):
        raise InputError(Fault("an order must use each of its choices once", "Leave the choices out."))
    shows_the_answer = list(answer) in (names, names[::-1])
    if shows_the_answer and len(names) > 2:
        return names[1::2] + names[::2]
    return names


def _alphabetical(name: str) -> str:
    """With `node-2` before `node-10`."""
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(20), name.casefold())


def _check_answers(problem: Predict) -> None:
    """Each answer that the author names must be one that a reader can give."""
    read = forms.READERS["word" if problem.form in forms.OF_NAMES else problem.form]
    readings: list[Any] = []
    for choice in problem.choices:
        reading = read(choice, problem.choices)
        if reading in readings:
            raise InputError(Fault(f"the choice {choice!r} is read the same as another", "Reword one of them."))
        readings.append(reading)

    for value in (problem.answer, *problem.also, *(mistake.answer for mistake in problem.mistakes)):
        reading = marking.as_read(problem, value)
        if readings and problem.form not in forms.OF_NAMES and reading not in readings:
            raise InputError(f"{forms.spelt(value, problem.form)!r} is not one of the choices")
