"""Answers, taken as people type them."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from typing import Any

from k8slab.objects.duration import clock, seconds
from k8slab.objects.quantity import Quantity, spell
from k8slab.support.errors import Fault, InputError, suggest

HOW = {
    "word": 'a word, such as `"this"`',
    "yesno": '`"yes"` or `"no"`',
    "number": "a number",
    "cpu": 'an amount of CPU, such as `"750m"` or `0.75`',
    "bytes": 'an amount of memory, such as `"768Mi"`',
    "seconds": 'a time, such as `90` or `"1m30s"`',
    "order": 'names in order, such as `"b, a, c"`',
    "set": 'names in any order, such as `"a, b"`; or `"none"`',
}


def blank(answer: object) -> bool:
    return answer is None or answer is Ellipsis or (isinstance(answer, str) and answer.strip() in ("", "..."))


def _text(answer: object) -> str:
    if isinstance(answer, list | tuple) and len(answer) == 1:
        answer = answer[0]
    if isinstance(answer, list | tuple | set | dict | bytes) or (isinstance(answer, int) and answer.bit_length() > 200):
        raise InputError("expected one value")
    return str(answer).strip().replace("−", "-")


def _digits(answer: object) -> str:
    """Without the separators in 1,024 and 1 024."""
    return re.sub(r"(?<=\d)[,_ ](?=\d{3}(?!\d))", "", _text(answer))


def _key(word: str) -> str:
    return re.sub(r"[\W_]+", "", word.casefold())


def _word(answer: object, choices: Sequence[str]) -> str:
    text = _text(answer)
    if not choices:
        return _key(text)
    if (found := next((choice for choice in choices if _key(choice) == _key(text)), None)) is None:
        raise InputError(Fault(f"{text[:40]!r} is not one of the choices", suggest(text, choices)))
    return found


def _words(answer: object, choices: Sequence[str]) -> list[str]:
    if not isinstance(answer, list | tuple | set | frozenset):
        words = re.split(r"\s*(?:->|[,;>→\s])\s*", _text(answer).strip("[](){}. "))
        answer = [word for word in words if word and word.lower() not in ("and", "then")]
    names = [word for word in answer if _text(word).lower() not in ("none", "nobody", "nothing")]
    return [_word(word, choices) for word in names]


def _order(answer: object, choices: Sequence[str]) -> list[str]:
    if isinstance(answer, set | frozenset):
        raise InputError(Fault("a set has no order", "Use square brackets."))
    return _words(answer, choices)


def _yes_or_no(answer: object, _: Sequence[str]) -> bool:
    if (word := _key(_text(answer))) not in ("yes", "y", "true", "no", "n", "false"):
        raise InputError("expected yes or no")
    return word in ("yes", "y", "true")


def _number(answer: object, _: Sequence[str]) -> float:
    match = re.fullmatch(
        r"([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)\s*(%|ms|µs|us|pods?|bytes?)?", _digits(answer)
    )
    if not match or not math.isfinite(float(match[1])):
        raise InputError("expected a number")
    return round(float(match[1]), 6)


def _cpu(answer: object, _: Sequence[str]) -> int:
    text = re.sub(
        r"\s*milli(cores?|cpus?)?$", "m", _digits(round(answer, 6) if type(answer) is float else answer).lower()
    )
    return Quantity.parse(re.sub(r"\s|(cores?|cpus?)$", "", text)).milli


def _bytes(answer: object, _: Sequence[str]) -> int:
    text = re.sub(r"\s|(?i:bytes?)$|(?<=[\diKMGT])B$", "", _digits(answer))
    return Quantity.parse(re.sub(r"(?i)([kmgt])ib?$", lambda unit: f"{unit[1].upper()}i", text)).value


def _seconds(answer: object, choices: Sequence[str]) -> float:
    text = re.sub(r"\s|(?<=s)ec(ond)?s?|(?<=m)in(ute)?s?", "", _digits(answer).lower())
    return seconds(text) if text[-1:].isalpha() else _number(text, choices)


READERS: dict[str, Callable[[object, Sequence[str]], Any]] = {
    "word": _word,
    "yesno": _yes_or_no,
    "number": _number,
    "cpu": _cpu,
    "bytes": _bytes,
    "seconds": _seconds,
    "order": _order,
    "set": lambda answer, choices: sorted(set(_words(answer, choices))),
}


def spelt(value: Any, form: str) -> str:
    """A value of the model's, as a learner would type it."""
    if form in ("order", "set"):
        return ", ".join(value) or "none"
    if form in ("cpu", "bytes"):
        return f"{value}m" if form == "cpu" else spell("memory", value)
    if form == "yesno":
        return "yes" if value else "no"
    return clock(value) if form == "seconds" else str(value)
