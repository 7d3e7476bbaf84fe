"""Which names and labels are valid.

Every check, here and in the other `valid_` files, takes the path of its field as `at` and yields what is wrong there.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from k8slab.objects.selectors import Labels
from k8slab.support.errors import suggest

_WORD = "[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_DNS_LABEL = re.compile(_WORD)  # web-1
_DNS_NAME = re.compile(rf"{_WORD}(?:\.{_WORD})*")  # web-1.example.com
_LONGEST_DNS_LABEL = 63
_LONGEST_DNS_NAME = 253
_LABEL_TEXT = re.compile("[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?")
_LABEL_HINT = "Use up to 63 letters, digits, -, _ and ., with a letter or digit at each end."


class Violation(NamedTuple):
    """One thing that makes a pod invalid."""

    field: str
    cause: str
    hint: str = ""


def name(at: str, text: str, dots: bool = False, taken: Collection[str] = ()) -> Iterator[Violation]:
    """A name must be there, be fit for DNS, and not be taken."""
    form = _DNS_NAME if dots else _DNS_LABEL
    longest = _LONGEST_DNS_NAME if dots else _LONGEST_DNS_LABEL
    if not text:
        yield Violation(at, "a name is needed here")
    elif len(text) > longest or not form.fullmatch(text):
        hint = f"Use up to {longest} lower-case letters, digits and dashes, with no dash at either end."
        yield Violation(at, f"{text[:70]!r} is not a valid name", hint)
    elif text in taken:
        yield Violation(at, f"the name {text!r} is used twice")


def label_key(at: str, key: str) -> Iterator[Violation]:
    """A key is a short word, perhaps after a domain and a slash: `app`, `example.com/team`."""
    domain, slash, word = key.rpartition("/")
    bad_word = not _LABEL_TEXT.fullmatch(word)
    bad_domain = slash == "/" and not _is_domain(domain)
    if bad_word or bad_domain:
        yield Violation(at, f"{key[:70]!r} is not a valid key", _LABEL_HINT)


def _is_domain(text: str) -> bool:
    return len(text) <= _LONGEST_DNS_NAME and _DNS_NAME.fullmatch(text) is not None


def label_value(at: str, value: str) -> Iterator[Violation]:
    """A value is a short word, or empty."""
    if value and not _LABEL_TEXT.fullmatch(value):
        yield Violation(at, f"{value[:70]!r} is not a valid value", _LABEL_HINT)


def labels(at: str, pairs: Labels) -> Iterator[Violation]:
    for key, value in pairs.items():
        yield from label_key(at, key)
        yield from label_value(at, value)


def one_of(at: str, value: str, choices: Collection[str]) -> Iterator[Violation]:
    """An empty choice lets the field be left out, and is not offered in the hint."""
    if value not in choices:
        offered = [choice for choice in choices if choice]
        yield Violation(at, f"{value!r} is not allowed here", suggest(value, offered))
