"""Answers, taken as people type them."""

from __future__ import annotations

import math
import re
import unicodedata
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
OF_NAMES = ("order", "set")
WITH_UNITS = ("cpu", "bytes", "seconds")

_YES = ("yes", "y", "true")
_NO = ("no", "n", "false")
# What people put before or after a name, as in "the kubelet", "zone a" or "b first, then a".
_FILLERS = ("and", "then", "first", "last", "only", "both", "the", "in", "on")
_KINDS_OF_NAME = ("pod", "node", "zone", "container", "namespace", "class", "folder", "stage", "signal", "deployment")
_NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NO_NAMES = ("none", "nobody", "nothing")
_MOST_BITS = 200  # Python refuses to spell out a huge integer
_BETWEEN_NAMES = re.compile(r"->|[,;>→、&+\s]")
_THOUSANDS_SEPARATOR = re.compile(r"(?<=\d)[,_ ](?=\d{3}(?!\d))")
_UNITS = "%|ms|μs|us|(?i:pod|byte|node|cpu|core|container|replica|point|time|share|millisecond|microsecond)s?"
_NUMBER_AND_UNIT = re.compile(rf"([-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)\s*({_UNITS})?")


def blank(answer: object) -> bool:
    """Whether the answer is left as it was handed out."""
    if isinstance(answer, str):
        return answer.strip() in ("", "...")
    return answer is None or answer is Ellipsis


def _text(answer: object) -> str:
    """One value, as text. It may come in a list of its own."""
    if isinstance(answer, list | tuple) and len(answer) == 1:
        answer = answer[0]
    is_collection = isinstance(answer, list | tuple | set | dict | bytes)
    is_huge = isinstance(answer, int) and answer.bit_length() > _MOST_BITS
    if isinstance(answer, tuple) and answer and all(type(part) is int for part in answer):
        raise InputError(Fault("expected one value", "To Python, 1,024 is two numbers. Write 1024."))
    if is_collection or is_huge:
        raise InputError("expected one value")
    text = unicodedata.normalize("NFKC", str(answer))  # an East Asian keyboard gives full-width commas and digits
    return text.strip().replace("−", "-")  # the chapters print a true minus sign, which gets pasted


def _digits(answer: object) -> str:
    """Without the separators in 1,024 and 1 024."""
    return _THOUSANDS_SEPARATOR.sub("", _text(answer))


def _key(word: str) -> str:
    """What `BestEffort`, `best-effort` and `Best Effort` have in common."""
    return re.sub(r"[\W_]+", "", word.casefold())


def _word(answer: object, choices: Sequence[str]) -> str:
    text = _text(answer)
    if not choices:
        return _key(text)
    exact = _choice_spelt(text, choices)
    named = [exact] if exact else _names_in(text, choices)
    if len(named) != 1:
        raise InputError(f"expected one of the choices, and found {len(named)}")
    return named[0]


def _choice_spelt(text: str, choices: Sequence[str]) -> str | None:
    return next((choice for choice in choices if _key(choice) == _key(text)), None)


def _words(answer: object, choices: Sequence[str]) -> list[str]:
    items = answer if isinstance(answer, list | tuple | set | frozenset) else [answer]
    return [name for item in items for name in _names_in(_text(item), choices)]


def _names_in(text: str, choices: Sequence[str]) -> list[str]:
    """The names in `a, b and c`, `[a, b]`, `zone a -> zone b` or `nodes 1 and 3`."""
    words = [word for word in _BETWEEN_NAMES.split(text.strip("[](){}.。 ")) if _key(word)]
    if not choices:
        return [_key(word) for word in words if word.lower() not in ("and", "then", *_NO_NAMES)]
    names = []
    while words:
        name, length = _first_name(words, choices)
        if name:
            names.append(name)
        elif not _is_filler(words[0]):
            raise InputError(Fault(f"{words[0][:40]!r} is not one of the choices", suggest(words[0], choices)))
        words = words[length:]
    return names


def _first_name(words: list[str], choices: Sequence[str]) -> tuple[str | None, int]:
    """The choice that the longest run of first words spells, and how many words that takes."""
    most_words = max(len(re.findall(r"[A-Z]?[a-z0-9]+|\S", choice)) for choice in choices)
    for length in range(min(len(words), most_words), 0, -1):
        choice = _choice_spelt("".join(words[:length]), choices)
        if choice:
            return choice, length
    for kind in _KINDS_OF_NAME:
        # `3` for `node-3`, or `zone-a` for `a`
        choice = _choice_spelt(kind + words[0], choices) or _choice_spelt(_key(words[0]).removeprefix(kind), choices)
        if choice:
            return choice, 1
    return None, 1


def _is_filler(word: str) -> bool:
    key = _key(word)
    return key in _FILLERS or key in _NO_NAMES or key.removesuffix("s") in _KINDS_OF_NAME or key in _KINDS_OF_NAME


def names_one_of(typed: str, names: Sequence[str]) -> bool:
    """Whether `web`, `deploy/web`, `the Deployment web` or `node 1` is one of these names."""
    words = re.split(r"[\s/]+", _text(typed))
    endings = ["".join(words[start:]) for start in range(len(words))]
    return any(_choice_spelt(ending, names) for ending in endings)


def _order(answer: object, choices: Sequence[str]) -> list[str]:
    if isinstance(answer, set | frozenset):
        raise InputError(Fault("a set has no order", "Use square brackets."))
    return _words(answer, choices)


def _set(answer: object, choices: Sequence[str]) -> list[str]:
    return sorted(set(_words(answer, choices)))


def _yes_or_no(answer: object, _: Sequence[str]) -> bool:
    word = _key(_text(answer))
    if word in _YES:
        return True
    if word in _NO:
        return False
    raise InputError("expected yes or no")


def _number(answer: object, _: Sequence[str]) -> float:
    first_word, space, rest = _digits(answer).partition(" ")
    if first_word.lower() in _NUMBER_WORDS:
        first_word = str(_NUMBER_WORDS.index(first_word.lower()))
    match = _NUMBER_AND_UNIT.fullmatch(first_word + space + rest)
    if not match or not math.isfinite(float(match[1])):
        raise InputError("expected a number")
    return round(float(match[1]), 6)


def _cpu(answer: object, _: Sequence[str]) -> int:
    """In millicores."""
    if type(answer) is float:
        answer = round(answer, 6)  # 0.1 + 0.2 is a hair above 0.3, and a quantity rounds up
    if re.search(r"\d\s*M$", _text(answer)):
        raise InputError("a capital M means millions, and a small m thousandths.")
    text = _digits(answer).lower()
    text = re.sub(r"\s*milli(cores?|cpus?)?$", "m", text)  # 500 millicores
    text = re.sub(r"\s|(cores?|v?cpus?)$", "", text)  # 0.5 CPU
    return Quantity.parse(text).milli


def _bytes(answer: object, _: Sequence[str]) -> int:
    text = _digits(answer)
    text = re.sub(r"\s|(?i:bytes?)$|(?<=[\diKMGT])B$", "", text)  # 100 bytes, 512 MiB
    text = re.sub(r"(?i)([kmgt])ib?$", lambda unit: f"{unit[1].upper()}i", text)  # 2gi
    return Quantity.parse(text).value


def _seconds(answer: object, choices: Sequence[str]) -> float:
    text = _digits(answer).lower()
    text = re.sub(r"\s|(?<=s)ec(ond)?s?|(?<=m)in(ute)?s?", "", text)  # 5 min 50 sec
    has_unit = text[-1:].isalpha()
    if has_unit:
        return seconds(text)
    return _number(text, choices)


# Each takes an answer and the problem's choices. Two answers that mean the same give equal values.
READERS: dict[str, Callable[[object, Sequence[str]], Any]] = {
    "word": _word,
    "yesno": _yes_or_no,
    "number": _number,
    "cpu": _cpu,
    "bytes": _bytes,
    "seconds": _seconds,
    "order": _order,
    "set": _set,
}


def spelt(value: Any, form: str) -> str:
    """A value of the model's, as a learner would type it."""
    if form in OF_NAMES:
        return ", ".join(value) or "none"
    if form == "cpu":
        return f"{value}m"
    if form == "bytes":
        return spell("memory", value)
    if form == "yesno":
        return "yes" if value else "no"
    if form == "seconds":
        return clock(value)
    return str(value)
