"""Every exercise, by id. An id starts with its chapter's number."""

from __future__ import annotations

import pkgutil
import re
import runpy
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from k8slab.classroom import exercises
from k8slab.classroom.problem import Predict, Problem
from k8slab.classroom.stated_answers import with_answers_settled
from k8slab.support.arguments import checked
from k8slab.support.dice import Dice
from k8slab.support.errors import Fault, InputError, collected, look_up
from k8slab.support.shapes import Wanted, Word

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Maker = Annotated[Callable[[Dice], Problem | None], Wanted("a function of one argument, the dice")]
Drawing = Callable[[Sequence[Any], Any], "Figure"]  # from the arguments of a function and the right answer
_KNOWN: dict[str, Recipe] = {}
_MOST_ROLLS = 500


@dataclass(frozen=True)
class Recipe:
    """An exercise before its dice are rolled."""

    id: str
    title: str
    maker: Maker
    drawing: Drawing | None = None  # for a project's stage
    plugin: Path | None = None  # the teacher's file, if it came from one

    def problem(self, seed: object) -> Problem:
        try:
            return self._problem(seed)
        except Exception as error:
            if self.plugin is None:
                raise
            raise _error_in_plugin(error, self.plugin, field=self.id) from None

    def _problem(self, seed: object) -> Problem:
        with collected():  # the model's warnings are not for the learner
            problem = self._first_good_roll(Dice(self.id, seed))
        if not isinstance(problem, Problem):
            raise InputError(f"the exercise {self.id} made no problem")
        if isinstance(problem, Predict):
            return with_answers_settled(problem)
        return problem

    def _first_good_roll(self, dice: Dice) -> Problem | None:
        """A maker gives None for a roll that makes a poor problem, such as a tie, and then rolls again."""
        for _ in range(_MOST_ROLLS):
            problem = self.maker(dice)
            if problem:
                return problem
        return None


@checked
def new_exercise(id: Word, title: str) -> Callable[[Maker], Maker]:
    """Add an exercise of your own, by decorating a function from dice to a problem.

    The dice have `pick`, `between`, `below` and `shuffled`. The function gives a `Predict` or an `Explain`, or else
    None to roll again.

    Args:
        id: Letters and digits in two or more parts, such as `"my-copies"`. If the first part is a chapter's number,
            the exercise joins that chapter.
        title: The heading above the question.

    Returns:
        The decorator. It leaves the function as it is.

    Example:
        >>> @k8slab.new_exercise("my-halves", "Half the CPUs")
        ... def halves(dice):
        ...     cpus = dice.between(1, 8)
        ...     return k8slab.Predict(question=f"What is half of {cpus} CPUs?", answer=500 * cpus, form="cpu")
        >>> print(k8slab.exercise("my-halves").solution())
        **Answer: 4000m**
    """
    if not re.fullmatch(r"[A-Za-z0-9]+(-[A-Za-z0-9]+)+", id):
        raise InputError(Fault(f"{id!r} is not an id", "Write it like 03-my-topic."))

    @checked
    def register(maker: Maker) -> Maker:
        new_recipe(id, title, maker)
        return maker

    return register


def new_recipe(id: str, title: str, maker: Maker, drawing: Drawing | None = None) -> None:
    _KNOWN[id] = Recipe(id, title, maker, drawing)


@cache
def _import_ours() -> None:
    """Importing a module registers its exercises. A teacher's exercise with the same id wins."""
    theirs = dict(_KNOWN)
    for module in pkgutil.iter_modules(exercises.__path__):
        import_module(f"{exercises.__name__}.{module.name}")
    _KNOWN.update(theirs)


def recipes(chapter: int | str | None = None) -> dict[str, Recipe]:
    """By chapter, and within one as they were written. A chapter is `3`, `"03"` or `"03-requests"`."""
    _import_ours()
    ids = sorted(_KNOWN, key=chapter_of)
    if chapter is not None:
        number = chapter_of(str(chapter)).strip().rjust(2, "0")
        ids = [id for id in ids if chapter_of(id) == number]
    if not ids:
        raise InputError(Fault(f"chapter {chapter} has no exercises", "The chapters go from 0 to 19."))
    return {id: _KNOWN[id] for id in ids}


def chapter_of(id: str) -> str:
    return id.partition("-")[0]


def load_plugin(path: Path) -> None:
    """Run a teacher's file, which registers their exercises."""
    known_before = recipes()
    try:
        runpy.run_path(str(path))
    except Exception as error:
        raise _error_in_plugin(error, path) from None
    for id, recipe in _KNOWN.items():
        if recipe is not known_before.get(id):
            _KNOWN[id] = replace(recipe, plugin=path)


def _error_in_plugin(error: Exception, path: Path, field: str = "") -> InputError:
    cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    return InputError(Fault(cause.removesuffix("."), field=field, file=str(path), line=_line_of(error, path)))


def _line_of(error: Exception, path: Path) -> int | None:
    """A syntax error knows its line. For any other, it is the last line of this file in the traceback."""
    own_line: int | None = getattr(error, "lineno", None)
    if own_line:
        return own_line
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.filename == str(path):
            return frame.lineno
    return None


@dataclass(frozen=True)
class Choice:
    """The exercises that a teacher has asked for, each with its points."""

    by_chapter: list[list[str]]  # the ids in each chapter that was chosen whole
    by_id: dict[str, float]

    @property
    def points(self) -> dict[str, float]:
        """One point each, unless the teacher has said otherwise."""
        points: dict[str, float] = {}
        for chapter in self.by_chapter:
            points |= dict.fromkeys(chapter, 1.0)
        return points | self.by_id

    def describes(self, points: dict[str, float]) -> bool:
        """Whether an assignment was made by this same choice. Its chapters may have gained exercises since."""
        has_every_chapter = all(not points.keys().isdisjoint(chapter) for chapter in self.by_chapter)
        has_every_id = self.by_id.items() <= points.items()
        has_nothing_else = points.items() <= self.points.items()
        return has_every_chapter and has_every_id and has_nothing_else


def choose(chapters: str, listed: str) -> Choice:
    """From `3-5,10` and `03-class=2,10-order`."""
    by_chapter = [list(recipes(chapter)) for chapter in _chapters_in(chapters)]
    by_id: dict[str, float] = {}
    for entry in listed.replace(",", " ").split():
        id, _, worth = entry.replace(":", "=").partition("=")
        if not worth:
            worth = "1"
        if not re.fullmatch(r"[0-9]{1,4}(\.[0-9]{1,2})?", worth):
            raise InputError(Fault(f"cannot read the points in {entry!r}", "Write it like 03-class=2."))
        recipe = look_up("exercise", id, recipes())
        if by_id.setdefault(recipe.id, float(worth)) != float(worth):
            raise InputError(Fault(f"{recipe.id} is listed twice, with different points", "List it once."))
    if not by_chapter and not by_id:
        raise InputError(Fault("no exercise is chosen", "Give --chapters 3,10 or --exercises 03-class=2."))
    return Choice(by_chapter, by_id)


def _chapters_in(text: str) -> list[int | str]:
    chapters: list[int | str] = []
    for word in text.replace(",", " ").split():
        span = re.fullmatch(r"([0-9]{1,3})-([0-9]{1,3})", word)
        if span is None:
            chapters.append(word)
        else:
            first, last = sorted(map(int, span.groups()))
            chapters += range(first, last + 1)
    return chapters
