"""The answers in a saved notebook, wherever the student has put them."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from k8slab.classroom.answers.code import Code
from k8slab.classroom.answers.reading import Mention, Question, answer_at, mentions_in, question_of, understood
from k8slab.classroom.problem import Explain, Implement, Problem
from k8slab.support.errors import InputError


@dataclass(frozen=True)
class Cell:
    kind: str  # code, markdown or raw
    source: str
    tags: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """The exercise that it was handed out for. Some editors drop tags, so a comment says it too."""
        tagged = [tag.removeprefix("answer:") for tag in self.tags if tag.startswith("answer:")]
        commented = re.findall(r"(?m)^\s*# *Answer to (\S+)", self.source)
        return [*tagged, *commented, ""][0]


@dataclass(frozen=True)
class Answer:
    value: Any = None  # None if there is no attempt, or if it cannot be read
    error: str = ""
    note: str = ""


def answers_in(cells: Sequence[Cell], problems: Mapping[str, Problem]) -> dict[str, Answer]:
    notebook = _Notebook(cells, list(problems))
    return {exercise: notebook.answer(exercise, problem) for exercise, problem in problems.items()}


class _Notebook:
    def __init__(self, cells: Sequence[Cell], exercises: list[str]) -> None:
        self.cells = cells
        self.labels = [cell.label for cell in cells]
        # An answer's cell is read as code even if a slip of the keyboard has made it Markdown.
        sources = [cell.source if cell.kind == "code" or cell.label else "" for cell in cells]
        self.code = Code(sources)
        self.sections = self._sections(exercises)
        self._mentions: dict[str, list[list[Mention]]] = {}

    def _sections(self, exercises: list[str]) -> list[str]:
        """For each cell, the exercise under whose heading or answer it stands."""
        by_number = {str(number): exercise for number, exercise in enumerate(exercises, start=1)}
        sections, current = [], ""
        for cell, label in zip(self.cells, self.labels, strict=True):
            number = _heading_number(cell)
            current = label or by_number.get(number, current)
            sections.append(current)
        return sections

    def answer(self, exercise: str, problem: Problem) -> Answer:
        """The last answer that was checked, or is in the exercise's own cell. Failing that, the last of any."""
        question = question_of(problem)
        name = problem.function if isinstance(problem, Implement) else "answer"
        meant: list[Answer] = []
        loose: list[Answer] = []
        for cell in range(len(self.cells)):
            mentions = self._mentions_of(exercise, name, cell)
            is_own_cell = self.labels[cell] == exercise
            if not mentions and not is_own_cell:
                continue
            checks = [mention for mention in mentions if mention.check]
            for check in checks:
                meant += self._attempt(check, exercise, problem, question)
            last = mentions[-1] if mentions else self._end_of(cell, name)
            if not last.check:
                attempts = meant if is_own_cell and not checks else loose
                attempts += self._attempt(last, exercise, problem, question)
        if isinstance(problem, Explain) and self._prose(exercise):
            in_code = _chosen([*loose, *meant], question).value
            return Answer(f"{in_code or ''}\n\n{self._prose(exercise)}")
        if not meant and not loose and exercise not in self.labels:
            return Answer(error="its cell is gone")
        return _chosen([*loose, *meant], question)

    def _mentions_of(self, exercise: str, name: str, cell: int) -> list[Mention]:
        if name not in self._mentions:
            self._mentions[name] = [mentions_in(self.code, number, name) for number in range(len(self.cells))]
        mentions = self._mentions[name][cell]
        return [mention for mention in mentions if self._exercise_of(mention, mentions, name, exercise) == exercise]

    def _exercise_of(self, mention: Mention, in_its_cell: list[Mention], name: str, asked: str) -> str:
        """The next check in its cell may name the exercise. A function's name does too. Otherwise its section does."""
        for other in in_its_cell[in_its_cell.index(mention) :]:
            if other.check and other.check.exercise:
                return other.check.exercise
        if name != "answer" and isinstance(mention.expression, ast.Name) and mention.expression.id == name:
            return asked
        return self.sections[mention.cell]

    def _end_of(self, cell: int, name: str) -> Mention:
        return Mention(cell, ast.Name(name), self.code.places_in[cell].stop)

    def _attempt(self, mention: Mention, exercise: str, problem: Problem, question: Question) -> list[Answer]:
        """The answer at this place, unless it is blank."""
        cell = mention.cell
        if cell in self.code.errors and isinstance(problem, Explain):
            return [Answer(self.cells[cell].source, note="is not valid Python, so its whole cell is shown")]
        if cell in self.code.errors:
            return [Answer(error=str(self.code.errors[cell]))]
        if not self.code.places_in[cell]:
            return []
        is_left_over = self._is_left_over(mention, exercise, question)
        if is_left_over and not mention.check:
            return [Answer(error="the cell has no line `answer = ...`")]
        try:
            value = answer_at(mention, self.code, question)
        except InputError as error:
            return [Answer(error=str(error))]
        if value is None:
            return []
        return [Answer(value, note="takes its answer from another exercise's cell" if is_left_over else "")]

    def _is_left_over(self, mention: Mention, exercise: str, question: Question) -> bool:
        """Whether `answer` still holds what another exercise has put in it."""
        is_plain_name = isinstance(mention.expression, ast.Name) and mention.expression.id == "answer"
        if not is_plain_name or question.form == "function":
            return False
        origins = self.code.origins("answer", mention.place)
        own_cells = [cell for cell, section in enumerate(self.sections) if section == exercise]
        places = [self.code.places_in[cell] for cell in (mention.cell, *own_cells)]
        return not origins or not any(origins[-1] in within for within in places)

    def _prose(self, exercise: str) -> str:
        """What the student wrote in Markdown cells of their own."""
        texts = [
            cell.source
            for cell, section in zip(self.cells, self.sections, strict=True)
            if section == exercise and cell.kind != "code" and not cell.label and not _heading_number(cell)
        ]
        return "\n\n".join(texts).strip()


def _heading_number(cell: Cell) -> str:
    """The 2 of a cell that starts with `## 2. Title (1 point)`, as `assign` writes it."""
    heading = re.match(r"\s*## (\d+)\. .*points?\)", cell.source) if cell.kind == "markdown" else None
    return heading[1] if heading else ""


def _chosen(attempts: list[Answer], question: Question) -> Answer:
    """The last attempt, unless only an earlier one can be marked."""
    if len(attempts) <= 1:
        return attempts[0] if attempts else Answer()
    readable = [attempt for attempt in attempts if _can_be_marked(attempt, question)]
    sure = [attempt for attempt in readable if not attempt.note]
    chosen = (sure or readable or attempts)[-1]
    rivals = [attempt for attempt in attempts if not attempt.note and attempt.value != chosen.value]
    if rivals:
        return replace(chosen, note="has several answers, and the last readable one that was checked counts")
    return chosen


def _can_be_marked(attempt: Answer, question: Question) -> bool:
    if attempt.error:
        return False
    try:
        understood(attempt.value, question)
    except InputError:
        return False
    return True
