"""Every exercise, by id. An id starts with its chapter's number."""

from __future__ import annotations

import pkgutil
import re
import runpy
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path

from k8slab.classroom import exercises, forms
from k8slab.classroom.problem import Predict, Problem
from k8slab.support.dice import Dice
from k8slab.support.errors import Fault, InputError, collected, look_up

Maker = Callable[[Dice], Problem | None]
_KNOWN: dict[str, Recipe] = {}


@dataclass(frozen=True)
class Recipe:
    id: str
    title: str
    maker: Maker

    def problem(self, seed: object) -> Problem:
        """A maker gives None for a roll that makes a poor problem, such as a tie, and then rolls again."""
        dice = Dice(self.id, seed)
        with collected():
            found = next(filter(None, (self.maker(dice) for _ in range(500))), None)
        if not isinstance(found, Problem):
            raise InputError(f"the exercise {self.id} made no problem")
        if isinstance(found, Predict):
            look_up("form of answer", found.form, forms.READERS)
        return found


def new_exercise(id: str, title: str) -> Callable[[Maker], Maker]:
    """Register a function from dice to a problem, as a decorator."""
    if not re.fullmatch(r"[A-Za-z0-9]+(-[A-Za-z0-9]+)+", id):
        raise InputError(Fault(f"{id!r} is not an id", "Write it like 03-my-topic."))

    def register(maker: Maker) -> Maker:
        _KNOWN[id] = Recipe(id, title, maker)
        return maker

    return register


@cache
def _import_ours() -> None:
    theirs = dict(_KNOWN)
    for module in pkgutil.iter_modules(exercises.__path__):
        import_module(f"{exercises.__name__}.{module.name}")
    _KNOWN.update(theirs)


def recipes(chapter: int | str | None = None) -> dict[str, Recipe]:
    _import_ours()
    prefix = "" if chapter is None else f"{str(chapter).partition('-')[0].strip():0>2}-"
    found = sorted(
        (r for r in _KNOWN.values() if r.id.startswith(prefix)), key=lambda recipe: recipe.id.partition("-")[0]
    )
    if not found:
        raise InputError(Fault(f"chapter {chapter} has no exercises", "Chapters 0 to 15 have."))
    return {recipe.id: recipe for recipe in found}


def load_plugin(path: Path) -> None:
    try:
        runpy.run_path(str(path))
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        line = getattr(error, "lineno", None) or (lines[-1] if lines else None)
        raise InputError(Fault(f"{type(error).__name__}: {error}", file=str(path), line=line)) from None


@dataclass(frozen=True)
class Choice:
    """The exercises that a teacher has asked for, each with its points."""

    by_chapter: list[list[str]]  # the ids in each chapter that was chosen whole
    by_id: dict[str, float]

    @property
    def points(self) -> dict[str, float]:
        return {id: 1.0 for chapter in self.by_chapter for id in chapter} | self.by_id

    def describes(self, points: dict[str, float]) -> bool:
        """Whether an assignment was made by this same choice. Its chapters may have gained exercises since."""
        has_every_chapter = all(not points.keys().isdisjoint(chapter) for chapter in self.by_chapter)
        return has_every_chapter and self.by_id.items() <= points.items() <= self.points.items()


def choose(chapters: str, listed: str) -> Choice:
    """From `3,10` and `03-class=2,10-order`."""
    by_chapter = [list(recipes(chapter)) for chapter in chapters.replace(",", " ").split()]
    by_id = {}
    for entry in listed.replace(",", " ").split():
        id, _, worth = entry.replace(":", "=").partition("=")
        if not re.fullmatch(r"[0-9]{1,4}(\.[0-9]{1,2})?", worth or "1"):
            raise InputError(Fault(f"cannot read the points in {entry!r}", "Write it like 03-class=2."))
        by_id[look_up("exercise", id, recipes()).id] = float(worth or 1)
    if not by_chapter and not by_id:
        raise InputError(Fault("no exercise is chosen", "Give --chapters 3,10 or --exercises 03-class=2."))
    return Choice(by_chapter, by_id)
