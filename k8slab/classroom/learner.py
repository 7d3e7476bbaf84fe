"""An exercise in a notebook: `check`, `hint` and `solution`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from k8slab.classroom import forms, marking
from k8slab.classroom.marking import BLANK, RIGHT, UNMARKED, Verdict
from k8slab.classroom.problem import Explain, Fix, Implement, Predict, Problem, kind_of
from k8slab.classroom.registry import Recipe, recipes
from k8slab.support.errors import look_up
from k8slab.support.results import Result, SelfDescribing, counted

_STATES: dict[str, str] = {}  # how each exercise has gone, for as long as the kernel runs


@dataclass(frozen=True)
class Note(Result):
    markdown: str

    def __str__(self) -> str:
        return self.markdown

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": self.markdown, "text/markdown": self.markdown}


def statement(problem: Problem, with_start: bool) -> str:
    """The question, and how to answer it."""
    text = problem.question.strip()
    if isinstance(problem, Predict):
        choices = ", ".join(f'`"{choice}"`' for choice in problem.choices)
        how = f"one of {choices}" if problem.form == "word" and choices else forms.HOW[problem.form]
        return f"{text}\n\n*Answer with {how}.*"
    if isinstance(problem, Explain):
        return f"{text}\n\n*Answer in a few sentences.*"
    if isinstance(problem, Fix):
        text += "\n\nWhen you are done:\n\n" + "\n".join(f"- {goal.text}" for goal in problem.goals)
    return (
        f"{text}\n\n{fenced(problem, problem.start)}" if with_start and isinstance(problem, Fix | Implement) else text
    )


def fenced(problem: Problem, code: str) -> str:
    return f"```{'yaml' if isinstance(problem, Fix) else 'python'}\n{code.strip()}\n```"


def worked(problem: Problem) -> str:
    if isinstance(problem, Predict):
        return f"{problem.working.strip()}\n\n**Answer: {forms.spelt(problem.answer, problem.form)}**".strip()
    if isinstance(problem, Explain):
        return f"{problem.working.strip()}\n\n**A model answer.** {problem.model_answer}".strip()
    assert isinstance(problem, Fix | Implement)
    return f"{problem.working.strip()}\n\n{fenced(problem, problem.solution)}"


def answer_cell(problem: Problem, checker: str) -> str:
    """The code in which a learner writes."""
    if isinstance(problem, Implement):
        return f"{problem.start.strip()}\n\n\n{checker}.check({problem.function})"
    if isinstance(problem, Explain):
        return f'answer = """\n...\n"""\n{checker}.check(answer)'
    blank = f'"""\n{problem.start.strip()}\n"""' if isinstance(problem, Fix) else "..."
    return f"answer = {blank}\n{checker}.check(answer)"


class Exercise(Result):
    """One problem. In a notebook it shows its question."""

    def __init__(self, recipe: Recipe, seed: object) -> None:
        self._recipe, self._seed, self._problem, self._hints = recipe, seed, recipe.problem(seed), 0

    def check(self, answer: Any = None) -> Verdict:
        """Say whether the answer is right. It is shown, and never raised."""
        verdict = marking.mark(self._problem, answer)
        if _STATES.get(self._recipe.id) != RIGHT:
            _STATES[self._recipe.id] = verdict.state
        return verdict

    def hint(self) -> Note:
        """One more hint each time."""
        hints = self._problem.hints
        self._hints = min(self._hints + 1, len(hints))
        lines = [f"**Hint {n} of {len(hints)}.** {hint}" for n, hint in enumerate(hints[: self._hints], start=1)]
        return Note("\n\n".join(lines) or "This exercise has no hints.")

    def solution(self) -> Note:
        """The working for this very problem."""
        return Note(worked(self._problem))

    def __str__(self) -> str:
        """With seed 0, the chapter's own cell holds the text to start from."""
        heading = f"**{self._recipe.title}** ({kind_of(self._problem)}, seed {self._seed})"
        return f"{heading}\n\n{statement(self._problem, with_start=self._seed != 0)}"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return Note(str(self))._repr_mimebundle_()


def exercise(id: str, seed: int | str = 0) -> Exercise:
    """An exercise by id. Another seed gives other numbers."""
    return Exercise(look_up("exercise", id, recipes()), seed)


@dataclass(frozen=True)
class Progress(SelfDescribing):
    states: dict[str, str]

    def rows(self) -> list[dict[str, object]]:
        return [{"exercise": id, "title": recipes()[id].title, "state": state} for id, state in self.states.items()]

    def bars(self) -> tuple[str, dict[str, float], str]:
        states = list(self.states.values())
        return "Your exercises", {state: states.count(state) for state in dict.fromkeys(states)}, "exercises"

    def __str__(self) -> str:
        lines = [f"  {'✓' if row['state'] == RIGHT else '○'} {row['title']}: {row['state']}" for row in self.rows()]
        states = list(self.states.values())
        written = states.count(UNMARKED)  # only the reader can say whether these are right
        summary = f"{states.count(RIGHT)} of {len(states) - written} right."
        if written:
            summary += f" Compare your {counted(written, 'written answer')} with the model's."
        return "\n".join([summary, *lines])


def progress(chapter: int | None = None) -> Progress:
    """How the exercises of a chapter have gone since the kernel started."""
    return Progress({id: _STATES.get(id, BLANK) for id in recipes(chapter)})
