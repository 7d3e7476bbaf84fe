"""From an answer to a verdict."""

from __future__ import annotations

import copy
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from k8slab.classroom import forms, goals
from k8slab.classroom.answers.calling import outputs_of
from k8slab.classroom.problem import Explain, Fix, Goal, Implement, Predict, Problem
from k8slab.manifests.documents import documents
from k8slab.support.errors import InputError, collected
from k8slab.support.results import Result, listed

RIGHT, WRONG, BLANK, UNREADABLE, UNMARKED = "right", "wrong", "not attempted", "unreadable", "not marked"
_SIGNS = {
    RIGHT: "✓ Right.",
    WRONG: "✗ Not yet.",
    BLANK: "○ Not attempted.",
    UNREADABLE: "? I cannot read that.",
    UNMARKED: "□",
}
_NO_KNOWN_MISTAKE = "Ask for a hint, if you like."
_LONGEST = 100_000  # letters in an answer


@dataclass(frozen=True)
class Verdict(Result):
    """`state` is right, wrong, not attempted, unreadable or not marked."""

    state: str
    reply: str = ""
    mistake: str = ""  # the name of the misunderstanding, if one was recognised
    share: float = 0  # of the goals of a wrong *fix*, for a teacher who gives partial credit
    note: str = ""  # for the teacher, where there is more to it than right or wrong

    def __bool__(self) -> bool:
        return self.state == RIGHT

    def __str__(self) -> str:
        return f"{_SIGNS[self.state]} {self.reply}".strip()

    def as_feedback(self) -> str:
        """Once the work is handed in, there is no other try and no hint."""
        sign = "✗ Wrong." if self.state == WRONG else _SIGNS[self.state]
        return sign if self.reply == _NO_KNOWN_MISTAKE else f"{sign} {self.reply}".strip()


def mark(problem: Problem, answer: Any) -> Verdict:
    if forms.blank(answer):
        return Verdict(BLANK)
    try:
        with collected():
            if isinstance(problem, Predict):
                return _predict(problem, answer)
            if isinstance(problem, Fix):
                return _fix(problem, answer)
            if isinstance(problem, Explain):
                return Verdict(UNMARKED, "No program can judge this. Compare it with the model answer in solution().")
            assert isinstance(problem, Implement)
            return mark_outputs(problem, outputs_of(function(answer), copy.deepcopy(problem.inputs)))
    except InputError as error:
        how = f" Give {forms.HOW[problem.form].replace('`', '')}." if isinstance(problem, Predict) else ""
        return Verdict(UNREADABLE, f"{error}{how}")


def function(answer: object) -> Callable[..., object]:
    if not callable(answer):
        raise InputError("give the function itself, with no brackets after its name")
    return answer


def _predict(problem: Predict, answer: Any) -> Verdict:
    def read(value: Any) -> Any:
        return forms.READERS[problem.form](forms.spelt(value, problem.form), problem.choices)

    given = forms.READERS[problem.form](answer, problem.choices)
    if any(given == read(right) for right in (problem.answer, *problem.also)):
        return Verdict(RIGHT)
    for mistake in problem.mistakes:
        if given == read(mistake.answer):
            return Verdict(WRONG, mistake.reply, mistake.name)
    if problem.form == "cpu" and given == 1000 * problem.answer:
        return Verdict(
            WRONG,
            "A bare number counts whole CPUs. For millicores, add an m.",
            "leaving out the unit",
            note="lacks its unit",
        )
    if problem.form == "bytes" and problem.answer in (given * 2**20, given * 2**30):
        return Verdict(
            WRONG, "A bare number counts bytes. Add the unit.", "leaving out the unit", note="lacks its unit"
        )
    if problem.form == "bytes" and problem.answer * 10**6 == given * 2**20:
        return Verdict(WRONG, "M is a million bytes, and Mi is 1024 × 1024.", "reading M as Mi")
    return Verdict(WRONG, _NO_KNOWN_MISTAKE)


def fields(text: object) -> dict[str, object]:
    """Each value in some YAML, under a path such as `Pod/web spec.containers.app.image`."""
    if not isinstance(text, str) or len(text) > _LONGEST:
        raise InputError('give the whole manifest as text, between """ and """')
    found: dict[str, object] = {}
    for document in documents(text + "\n"):
        data = document.data
        if not isinstance(data, dict) or not isinstance(meta := data.get("metadata", {}), dict):
            raise InputError("this is not a manifest")
        label = f"{data.get('kind')}/{meta.get('name', '')}"
        label += "+" * any(path.startswith(f"{label} ") for path in found)
        found |= {f"{label} {path}": value for path, value in _leaves("", data)}
    return found


def _leaves(path: str, value: Any) -> Iterator[tuple[str, object]]:
    if isinstance(value, list):
        names = [item.get("name") if isinstance(item, dict) else None for item in value]
        named = all(isinstance(name, str) for name in names) and len(set(names)) == len(names)
        value = dict(zip(names if named else range(len(value)), value, strict=True))
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(f"{path}.{key}".lstrip("."), item)
    elif value is not None:
        yield path, str(value)


def overstepped(before: dict[str, object], after: dict[str, object], editable: Sequence[str]) -> list[str]:
    changed = [path for path in {**before, **after} if before.get(path) != after.get(path)]
    return [path for path in changed if not any(fnmatchcase(path, pattern) for pattern in editable)]


def _fix(problem: Fix, answer: object) -> Verdict:
    before, after = fields(problem.start), fields(answer)
    if after == before:
        return Verdict(BLANK, "The manifest is as it was given.")
    if outside := overstepped(before, after, problem.editable):
        changed = listed(outside[:3])
        reply = f"That dodges the problem. Leave {changed} as given."
        return Verdict(WRONG, reply, "changing what had to stay", note=f"changes {changed}, which had to stay")
    try:
        cluster = goals.play(problem, str(answer))
    except InputError as error:
        return Verdict(
            WRONG, f"Kubernetes would refuse it. {error}", "an invalid manifest", note=f"is refused: {error}"
        )
    if not (missed := [goal for goal in problem.goals if not goals.holds(goal, cluster)]):
        return Verdict(RIGHT)
    known = next((mistake for mistake in problem.mistakes if fields(mistake.answer) == after), None)
    reply = f"This does not hold yet: {listed(goal.text for goal in missed)}."
    share = _share_of_goals(problem, missed)
    if known:
        return Verdict(WRONG, f"{known.reply} {reply}", known.name, share)
    return Verdict(WRONG, reply, share=share)


def _share_of_goals(problem: Fix, missed: list[Goal]) -> float:
    """Many goals hold from the start. They count only for an answer that also reaches one that did not."""
    reached = [goal for goal in problem.goals if goal not in missed]
    if not reached:
        return 0
    try:
        untouched = goals.play(problem, problem.start)
        made_progress = not all(goals.holds(goal, untouched) for goal in reached)
    except InputError:  # the manifest as given is refused, so no goal held
        made_progress = True
    return len(reached) / len(problem.goals) if made_progress else 0


def mark_outputs(problem: Implement, outputs: Sequence[Any]) -> Verdict:
    """An output that is a map with the key `error` is an exception."""
    expected = json.loads(json.dumps(problem.outputs))
    if list(outputs) == expected:
        return Verdict(RIGHT, f"It agrees with the model on all {len(expected)} inputs.")
    if len(outputs) == len(expected) and all(output is None for output in outputs):
        return Verdict(BLANK, "The function returns nothing yet.")
    known = next((m for m in problem.mistakes if list(outputs) == json.loads(json.dumps(m.answer))), None)
    padded = [*outputs, *[{"error": "nothing"}] * len(expected)]
    arguments, got, wanted = next(
        case for case in zip(problem.inputs, padded, expected, strict=False) if case[1] != case[2]
    )
    failed = isinstance(got, dict) and "error" in got
    result = f"ends with {got['error']}" if failed else f"gives {str(got)[:200]}"
    reply = f"{problem.function}({', '.join(map(repr, arguments))}) {result}, and the model gives {wanted}."
    if known:
        return Verdict(WRONG, f"{known.reply} {reply}", known.name)
    return Verdict(WRONG, reply, note=result if failed else "")
