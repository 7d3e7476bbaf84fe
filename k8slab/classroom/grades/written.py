"""The class's written answers on one page, by question, beside the model answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from k8slab.classroom.grades.gradebook import heading_of
from k8slab.classroom.grades.overrides import cell_name
from k8slab.classroom.grades.standing import Standing
from k8slab.classroom.key import Key
from k8slab.classroom.problem import Explain
from k8slab.views.html import render


def page(standings: Sequence[Standing], key: Key, gradebook: str) -> bytes:
    """It is empty if the assignment has no written question."""
    questions = [question for exercise in key.points for question in _questions(exercise, standings, key)]
    if not questions:
        return b""
    html = render("written.html", title=f"Written answers: {key.title}", gradebook=gradebook, questions=questions)
    return html.encode(errors="replace")


def _questions(exercise: str, standings: Sequence[Standing], key: Key) -> list[dict[str, Any]]:
    """One for each wording, where the question varies from student to student."""
    answers: dict[tuple[str, str], list[dict[str, str]]] = {}
    column = heading_of(key).index(exercise)
    for standing in standings:
        paper = standing.paper
        problem = paper.problems[exercise]
        if not isinstance(problem, Explain):
            continue
        to_this_wording = answers.setdefault((problem.question, problem.model_answer), [])
        if exercise in standing.marking.texts:
            answer = {"name": paper.name, "id": paper.id, "text": standing.marking.texts[exercise]}
            to_this_wording.append(
                answer | {"cell": cell_name(column, standing.number), "mark": standing.row[exercise]}
            )
    answered = {wording: given for wording, given in answers.items() if given} or dict(list(answers.items())[:1])
    about = {"exercise": exercise, "title": key.titles[exercise], "points": key.points[exercise]}
    return [
        about | {"text": text, "model_answer": model_answer, "answers": given}
        for (text, model_answer), given in answered.items()
    ]
