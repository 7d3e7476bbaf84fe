"""`k8slab assign`: a notebook and a sheet for each student, and a key for the teacher."""

from __future__ import annotations

import json
import re
import secrets
from html import escape
from pathlib import Path

import mistune

from k8slab import files
from k8slab.classroom import key as keys
from k8slab.classroom.key import FORMAT, Key, Paper
from k8slab.classroom.learner import answer_cell, statement, worked
from k8slab.classroom.problem import Fix, Predict
from k8slab.classroom.registry import recipes
from k8slab.classroom.roster import Student, identity
from k8slab.objects.dice import Dice
from k8slab.objects.errors import InputError, Problem
from k8slab.objects.progress import tracked
from k8slab.views.html import document

_markdown = mistune.create_markdown(escape=True, plugins=["table"])
_RULES = """Write each answer in its cell, as a plain value: `answer = "500m"`, and not a sum or a variable. \
`check` tells you only whether the answer can be read. Save the notebook, and hand it in under any name."""


def assign(students: list[Student], points: dict[str, float], out: Path) -> tuple[int, int]:
    """Gives how many notebooks were written, and the size of the class. No student's file is ever replaced."""
    path = out / "key.json"
    key = (
        keys.open_key(path)
        if path.exists()
        else Key(secrets.token_hex(16), points, {id: recipes()[id].title for id in points})
    )
    if key.points != points:
        hint = "Choose another folder, or give the same exercises and points to add students."
        raise InputError(Problem("this folder holds a different assignment", hint, file=str(out)))
    if not path.exists() and any(out.glob("students/*.ipynb")):
        raise InputError(
            Problem("this folder holds notebooks but not their key", "Choose another folder.", file=str(out))
        )
    known, stems = {identity(paper.id) for paper in key.papers}, {paper.stem.lower() for paper in key.papers}
    new = [student for student in students if identity(student.id) not in known]
    for student in tracked(new, "Making problems"):
        key.papers.append(_paper(student, key, stems))
    if new:
        keys.save(key, path)
    written = 0
    for paper in key.papers:
        written += files.write_new(out / "students" / f"{paper.stem}.ipynb", _notebook(paper, key))
    for folder, answers in (("sheets", False), ("answers", True)) if new else ():
        sections = "".join(_sheet(paper, key, answers) for paper in key.papers[-len(new) :])
        page = document("Answer key" if answers else "k8slab exercises", sections).encode(errors="replace")
        files.write_new(
            out / folder / f"{len(key.papers) - len(new) + 1}-{len(key.papers)}.html", page, private=answers
        )
    return written, len(key.papers)


def _paper(student: Student, key: Key, stems: set[str]) -> Paper:
    """It depends on the secret and the student's id alone, so the rest of the roster cannot change it."""
    token = f"k8slab-{Dice(key.secret, 'token', identity(student.id)).below(2**64):016x}"
    stem = re.sub(r"[^\w.@-]+", "_", student.id).strip("._-")[:40]
    if not stem or stem.lower() in stems or re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", stem):
        stem = f"{token[-6:]}_{stem}"
    stems.add(stem.lower())
    problems = {id: recipes()[id].problem(f"{key.secret}/{identity(student.id)}") for id in key.points}
    return Paper(token, student.id, student.name, stem, problems)


def _as_text(text: str) -> str:
    """Markdown, HTML and MathJax all leave a code block alone."""
    return "    " + " ".join(text.split())


def _heading(number: int, id: str, key: Key) -> str:
    return f"{number}. {key.titles[id]} ({key.points[id]:g} point{'s' * (key.points[id] != 1)})"


def _notebook(paper: Paper, key: Key) -> bytes:
    cells: list[tuple[str, str, list[str]]] = [
        (
            "markdown",
            f"# k8slab exercises\n\n{_as_text(f'For {paper.name} ({paper.id})')}\n    {paper.token}\n\n{_RULES}",
            [],
        ),
        ("code", "import k8slab", []),
    ]
    for number, (id, problem) in enumerate(paper.problems.items(), start=1):
        form = json.dumps(
            problem.form if isinstance(problem, Predict) else "yaml" if isinstance(problem, Fix) else "function"
        )
        choices = f", {json.dumps(list(problem.choices))}" if isinstance(problem, Predict) and problem.choices else ""
        cells.append(("markdown", f"## {_heading(number, id, key)}\n\n{statement(problem, with_start=False)}", []))
        cells.append(
            ("code", f"# Answer to {id}\n{answer_cell(problem, f'k8slab.assigned({form}{choices})')}", [f"answer:{id}"])
        )
    notebook = {
        "cells": [
            {"cell_type": kind, "id": f"cell-{index}", "metadata": {"tags": tags, "deletable": False}, "source": source}
            | ({"execution_count": None, "outputs": []} if kind == "code" else {})
            for index, (kind, source, tags) in enumerate(cells)
        ],
        "metadata": {
            "k8slab": {"format": FORMAT, "token": paper.token},
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        },
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1).encode()


def _sheet(paper: Paper, key: Key, answers: bool) -> str:
    parts = [f"<h2>{escape(paper.name)} ({escape(paper.id)})</h2>"]
    for number, (id, problem) in enumerate(paper.problems.items(), start=1):
        body = (
            _markdown(worked(problem))
            if answers
            else f'{_markdown(statement(problem, with_start=True))}<div class="blank"></div>'
        )
        parts.append(f"<article><h3>{escape(_heading(number, id, key))}</h3>{body}</article>")
    return f"<section>{''.join(parts)}</section>"
