"""A problem is plain data. So a key can store it, and mark it whatever becomes of the code that made it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Mistake:
    """A likely wrong `answer`, the `name` of the misunderstanding behind it, and the `reply` to that."""

    name: str
    answer: Any
    reply: str


@dataclass(frozen=True, kw_only=True)
class Problem:
    question: str  # Markdown, like the hints and the working
    hints: Sequence[str] = ()
    working: str = ""
    mistakes: Sequence[Mistake] = ()


@dataclass(frozen=True, kw_only=True)
class Predict(Problem):
    """`form` is word, yesno, number, cpu (millicores), bytes, seconds, order or set."""

    answer: Any
    form: str = "word"
    choices: Sequence[str] = ()  # the words that an answer may use
    also: Sequence[Any] = ()  # other right answers


@dataclass(frozen=True)
class Goal:
    """`measure` of `subject` must stand in this relation to `value`. See goals.py."""

    text: str
    measure: str
    subject: str
    relation: str
    value: Any


@dataclass(frozen=True, kw_only=True)
class Fix(Problem):
    """Edit `start` until the goals hold. It is loaded beside `context`, and then `script` is played."""

    start: str
    solution: str
    editable: Sequence[str]  # patterns for the fields that may change
    goals: Sequence[Goal]
    context: str = ""
    script: Sequence[Sequence[Any]] = ()


@dataclass(frozen=True, kw_only=True)
class Implement(Problem):
    """Write `function`. For the `inputs` it must give the model's `outputs`. A mistake's answer is its outputs."""

    function: str
    start: str
    solution: str
    inputs: Sequence[Sequence[Any]]
    outputs: Sequence[Any]


@dataclass(frozen=True, kw_only=True)
class Explain(Problem):
    """Answer in a few sentences. A person marks them, with the `model_answer` beside them."""

    model_answer: str


KINDS: dict[str, type[Problem]] = {"predict": Predict, "fix": Fix, "implement": Implement, "explain": Explain}


def kind_of(problem: Problem) -> str:
    return type(problem).__name__.lower()


def to_data(problem: Problem) -> dict[str, Any]:
    return {"kind": kind_of(problem), **asdict(problem)}


def from_data(data: dict[str, Any]) -> Problem:
    fields = {key: value for key, value in data.items() if key != "kind"}
    fields["mistakes"] = [Mistake(**each) for each in fields["mistakes"]]
    if "goals" in fields:
        fields["goals"] = [Goal(**each) for each in fields["goals"]]
    return KINDS[data["kind"]](**fields)
