"""Which names and labels are valid."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from k8slab.objects.selectors import Labels
from k8slab.support.errors import suggest

Fault = tuple[str, str, str]  # the field, the cause and a hint

_WORD = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_DNS_LABEL, _DNS_NAME = re.compile(_WORD), re.compile(rf"{_WORD}(?:\.{_WORD})*")
_VALUE = re.compile("[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?")
_LABEL_HINT = "Use up to 63 letters, digits, -, _ and ., with a letter or digit at each end."


def name(at: str, text: str, dots: bool = False, taken: Collection[str] = ()) -> Iterator[Fault]:
    longest = 253 if dots else 63
    if not text:
        yield at, "a name is needed here", ""
    elif len(text) > longest or not (_DNS_NAME if dots else _DNS_LABEL).fullmatch(text):
        hint = f"Use up to {longest} lower-case letters, digits and dashes, with no dash at either end."
        yield at, f"{text[:70]!r} is not a valid name", hint
    elif text in taken:
        yield at, f"the name {text!r} is used twice", ""


def label_key(at: str, key: str) -> Iterator[Fault]:
    prefix, slash, rest = key.rpartition("/")
    if not _VALUE.fullmatch(rest) or (slash and (len(prefix) > 253 or not _DNS_NAME.fullmatch(prefix))):
        yield at, f"{key[:70]!r} is not a valid key", _LABEL_HINT


def label_value(at: str, value: str) -> Iterator[Fault]:
    if value and not _VALUE.fullmatch(value):
        yield at, f"{value[:70]!r} is not a valid value", _LABEL_HINT


def labels(at: str, found: Labels) -> Iterator[Fault]:
    for key, value in found.items():
        yield from label_key(at, key)
        yield from label_value(at, value)


def one_of(at: str, value: str, choices: Collection[str]) -> Iterator[Fault]:
    if value not in choices:
        yield at, f"{value!r} is not allowed here", suggest(value, filter(None, choices))
