"""Finding the answer in a cell, and saying whether it can be marked."""

from __future__ import annotations

import ast
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

from k8slab.classroom import forms
from k8slab.classroom.answers.code import Code, names_used_by
from k8slab.classroom.answers.values import value_of
from k8slab.classroom.manifest_text import fields, refuse_slips
from k8slab.classroom.on_call.answer import BLANK_ANSWER, read_response
from k8slab.classroom.problem import Explain, Fix, Implement, Incident, Predict, Problem
from k8slab.support.errors import InputError, closest, look_up
from k8slab.support.results import counted

# A bare number in these ranges is far more likely to lack its unit than to mean what it says.
_TOO_MANY_CPUS = 50
_TOO_FEW_BYTES = 100_000


@dataclass(frozen=True)
class Question:
    """All that a student's notebook knows of a problem: the form of its answer."""

    form: str  # one of a prediction's forms; or yaml, incident, function or text
    choices: Sequence[str] = ()
    given: str = ""  # the fingerprint of a manifest as it was handed out


def question_of(problem: Problem) -> Question:
    if isinstance(problem, Predict):
        return Question(problem.form, problem.choices)
    if isinstance(problem, Fix):
        return Question("yaml", given=fingerprint(problem.start))
    if isinstance(problem, Incident):
        return Question("incident", list(problem.choices), fingerprint(BLANK_ANSWER))
    assert isinstance(problem, Implement | Explain)
    return Question("function" if isinstance(problem, Implement) else "text")


def fingerprint(text: str) -> str:
    """It ignores blank lines, and spaces at the end of a line."""
    lines = [line.rstrip() for line in text.splitlines() if line.strip()]
    return blake2b(json.dumps(lines).encode(), digest_size=6).hexdigest()


@dataclass(frozen=True)
class Program:
    """The statements that a student's function needs, and an expression for the function itself."""

    statements: tuple[str, ...]
    function: str


@dataclass(frozen=True)
class CheckCall:
    """A call `k8slab.assigned(...).check(argument)`."""

    argument: ast.expr
    exercise: str  # empty in a notebook of format 1


def check_in(code: Code, place: int) -> CheckCall | None:
    statement = code.statements[place]
    is_simple = isinstance(statement, ast.Expr | ast.Assign | ast.AnnAssign | ast.Assert)
    if not is_simple or isinstance(getattr(statement, "value", None), ast.Constant):
        return None
    for node in ast.walk(statement):
        match node:
            case ast.Call(func=ast.Attribute(attr="check", value=checker), args=arguments, keywords=keywords):
                given = [*arguments, *(keyword.value for keyword in keywords)]
                exercise = _exercise_of(checker, code, place)
                if given and exercise is not None:
                    return CheckCall(given[0], exercise)
    return None


def _exercise_of(checker: ast.expr, code: Code, place: int) -> str | None:
    """The exercise that a call of `assigned` names. None if the checker is something else."""
    if isinstance(checker, ast.Name):
        for origin in code.origins(checker.id, place):
            checker = getattr(code.statements[origin], "value", checker)
    match checker:
        case ast.Call(func=ast.Attribute(attr="assigned") | ast.Name(id="assigned"), keywords=keywords):
            for keyword in keywords:
                if keyword.arg == "exercise" and isinstance(keyword.value, ast.Constant):
                    return str(keyword.value.value)
            return ""
    return None


@dataclass(frozen=True)
class Mention:
    """A place where a cell gives an answer: it checks one, or it sets the answer's name."""

    cell: int
    expression: ast.expr
    place: int  # the expression is read with the names as they are just before this place
    check: CheckCall | None = None


def mentions_in(code: Code, cell: int, name: str) -> list[Mention]:
    """In the order of the cell. `name` is `answer`, or the name of the function that was asked for."""
    mentions = []
    for place in code.places_in[cell]:
        check = check_in(code, place)
        if check:
            mentions.append(Mention(cell, check.argument, place, check))
        elif place in code.changes(name):
            mentions.append(Mention(cell, ast.Name(name), place + 1))
    return mentions


def answer_at(mention: Mention, code: Code, question: Question) -> Any:
    """A value, or a `Program`. None stands for an answer that is still as it was handed out."""
    if question.form == "function":
        return _program(mention, code)
    _refuse_misspelt_name(mention, code)
    value = value_of(mention.expression, code, mention.place)
    untouched = isinstance(value, str) and fingerprint(value) == question.given
    return None if untouched or forms.blank(value) else value


def _refuse_misspelt_name(mention: Mention, code: Code) -> None:
    """After `anwser = 21`, the name `answer` would still hold what an earlier exercise has put in it."""
    places = code.places_in[mention.cell]
    checks_answer = isinstance(mention.expression, ast.Name) and mention.expression.id == "answer"
    if not checks_answer or any(place in places for place in code.changes("answer")):
        return
    for place in places:
        match code.statements[place]:
            case ast.Assign(targets=[ast.Name(id=name)]) if closest(name, ["answer"], cutoff=0.8):
                raise InputError(f"the cell sets `{name}`. Write `answer = ...`")


def _program(mention: Mention, code: Code) -> Program | None:
    """The function, and of all other statements only those that it needs."""
    names = [node.id for node in ast.walk(mention.expression) if isinstance(node, ast.Name)]
    definitions = [origin for name in names for origin in code.origins(name, mention.place)]
    if definitions and all(_is_stub(code.statements[place]) for place in definitions):
        return None
    own = [place for place in code.places_in[mention.cell] if not _calls_k8slab(code, place)]
    try:
        if definitions:
            own = _preparations(own, definitions, code, mention.place)
        needed = code.needed_by(sorted({*own, *definitions}), mention.place)
        statements = tuple(ast.unparse(code.statements[place]) for place in needed)
        return Program(statements, ast.unparse(mention.expression))
    except RecursionError:
        raise InputError("the code nests too deeply") from None


def _preparations(own: list[int], definitions: list[int], code: Code, called_at: int) -> list[int]:
    """The lines of the function's cell that touch something that it uses, such as `heapq.heapify(TABLE)`."""
    needed = code.needed_by(definitions, called_at)
    used = {name for place in needed for name in names_used_by(code.statements[place]) if code.changes(name)}
    return [place for place in own if place < called_at and used & names_used_by(code.statements[place])]


def _calls_k8slab(code: Code, place: int) -> bool:
    statement = code.statements[place]
    names = [node.id for node in ast.walk(statement) if isinstance(node, ast.Name)]
    return (isinstance(statement, ast.Expr) and "k8slab" in names) or check_in(code, place) is not None


def _is_stub(statement: ast.stmt) -> bool:
    match statement:
        case ast.FunctionDef(body=[ast.Pass()]):
            return True
        case ast.FunctionDef(body=[ast.Return(value=ast.Constant(value=returned))]):
            return returned is Ellipsis
    return False


def understood(answer: Any, question: Question) -> str:
    """How the answer is taken, in words. It raises InputError for one that cannot be marked."""
    if question.form == "function":
        return "a function"
    if question.form == "text":
        if not isinstance(answer, str):
            raise InputError('write your sentences between """ and """')
        return "a written answer"
    if question.form == "yaml":
        fields(answer)
        refuse_slips(answer)
        return "a manifest"
    if question.form == "incident":
        return _as_a_response(answer, question)
    value = look_up("form of answer", question.form, forms.READERS)(answer, question.choices)
    _refuse_a_missing_unit(str(answer).strip(), value, question.form)
    return f"{value:.12g}" if question.form == "number" else forms.spelt(value, question.form)


def _as_a_response(answer: Any, question: Question) -> str:
    response = read_response(answer, question.choices)
    if not response.cause or not response.culprit:
        raise InputError("fill in both lines: `cause:` and `object:`")
    return f"the cause {response.cause}, in {response.culprit}, with a fix of {counted(len(response.actions), 'step')}"


def _refuse_a_missing_unit(typed: str, value: Any, form: str) -> None:
    if not re.fullmatch(r"[\d.,_ ]+", typed):
        return
    if form == "cpu" and value >= 1000 * _TOO_MANY_CPUS:
        raise InputError(f'{typed} has no unit. Write "{typed}m" for millicores, or "{typed} CPUs"')
    if form == "bytes" and 0 < value < _TOO_FEW_BYTES:
        raise InputError(f'{typed} has no unit. Write it like "{typed}Mi", or "{typed} bytes"')
