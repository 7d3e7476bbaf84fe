"""YAML to plain data, as kubectl reads it. PyYAML scans the text; the values are built here."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import yaml

from k8slab.support.errors import Steps
from k8slab.support.progress_bar import ProgressBar

MAX_DEPTH = 200
MAX_ALIASED = 5_000_000  # values that aliases may add to one file
_TOO_DEEP = f"nesting is deeper than the limit of {MAX_DEPTH}"

_WORDS: dict[str, Any] = {
    spelling: value
    for value, words in [(None, "~ null"), (True, "y yes on true"), (False, "n no off false")]
    for word in words.split()
    for spelling in (word, word.title(), word.upper())
} | {"": None}
_INTEGER = re.compile(r"[-+]?(0x[0-9a-fA-F]{1,16}|0o?[0-7]{1,22}|0b[01]{1,64}|[0-9]{1,20})")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_NO_KEY, _MERGE = object(), object()


class YamlError(Exception):
    def __init__(self, cause: str, *lines: int) -> None:
        self.cause, self.lines = cause, lines


def events(data: bytes) -> Iterator[Any]:
    return iter(yaml.parse(data, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


@lru_cache(maxsize=8192)
def scalar(text: str) -> Any:
    """What an unquoted word means to kubectl: `yes` is true, `012` is ten and `1e3` is 1000."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "+-.0123456789":
        return text
    digits = text.replace("_", "")
    if _INTEGER.fullmatch(digits):
        octal = re.fullmatch(r"[-+]?0[0-7]+", digits)
        return int(digits, 8 if octal else 10 if digits.lstrip("+-").isdigit() else 0)
    if _FLOAT.fullmatch(digits) and abs(number := float(digits)) < float("inf"):
        return int(number) if number.is_integer() and abs(number) < 1e21 else number
    return text


def _as_key(value: Any) -> str:
    return value if isinstance(value, str) else "null" if value is None else str(value).lower()


@dataclass(slots=True)
class _Open:
    """A map or a list whose end has not been read yet."""

    value: Any
    anchor: str | None
    first: int  # how many values came before it
    key: Any = _NO_KEY
    merged: frozenset[str] = frozenset()


def parse(data: bytes) -> tuple[list[Any], list[tuple[str, int]]]:
    """The documents, and each key that a map gives twice, with its line."""
    try:
        with ProgressBar("Reading YAML", len(data)) as progress:
            return _build(data, progress)
    except yaml.MarkedYAMLError as error:
        lines = [mark.line + 1 for mark in (error.problem_mark, error.context_mark) if mark]
        raise YamlError(_TOO_DEEP if "nesting depth" in str(error.problem) else str(error.problem), *lines) from None
    except yaml.reader.ReaderError as error:
        raise YamlError(str(error.reason), data[: error.position].count(b"\n") + 1) from None


def _build(data: bytes, progress: ProgressBar) -> tuple[list[Any], list[tuple[str, int]]]:
    top = _Open([], None, 0)
    stack: list[_Open] = []
    anchors: dict[str, tuple[Any, int]] = {}
    twice: list[tuple[str, int]] = []
    count = aliased = 0
    for event in events(data):
        kind = type(event)
        if kind is yaml.ScalarEvent:
            value = event.value
            if not event.style and event.tag != "tag:yaml.org,2002:str":
                value = _MERGE if value == "<<" and top.key is _NO_KEY else scalar(value)
            count += 1
            if event.anchor:
                anchors[event.anchor] = value, 1
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            if len(stack) >= MAX_DEPTH:
                raise YamlError(_TOO_DEEP, _line(event))
            stack.append(top)
            top = _Open({} if kind is yaml.MappingStartEvent else [], event.anchor, count)
            count += 1
            continue
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            value = top.value
            if top.anchor:
                anchors[top.anchor] = value, count - top.first
            top = stack.pop()
            if len(stack) < 4:
                progress.step(event.end_mark.index)
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                raise YamlError(f"*{event.anchor} names no earlier &{event.anchor}", _line(event))
            value, size = anchors[event.anchor]
            count, aliased = count + size, aliased + size
            if aliased > MAX_ALIASED:
                raise YamlError(f"aliases expand past the limit of {MAX_ALIASED:,} values", _line(event))
        else:
            continue

        if type(top.value) is list:
            top.value.append("<<" if value is _MERGE else value)
        elif top.key is _MERGE:
            _merge(top, value, _line(event))
        elif top.key is not _NO_KEY:
            top.value[top.key], top.key = value, _NO_KEY
        elif isinstance(value, dict | list):
            raise YamlError("a key must be a word, not a map or a list", _line(event))
        else:
            top.key = value if type(value) is str or value is _MERGE else _as_key(value)
            if top.key in top.value and top.key not in top.merged:
                twice.append((top.key, _line(event)))
    return top.value, twice


def _merge(into: _Open, value: Any, line: int) -> None:
    """`<<: *defaults`. As in kubectl, it overrides the keys above it, and the first of several maps wins."""
    for other in reversed(value if isinstance(value, list) else [value]):
        if not isinstance(other, dict):
            raise YamlError("<< can merge only maps", line)
        into.value.update(other)
        into.merged |= other.keys()
    into.key = _NO_KEY


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def line_of(data: bytes, steps: Steps) -> int | None:
    """The line of a field, or of its nearest ancestor. The first step is the document's number."""
    stream = (e for e in events(data) if isinstance(e, yaml.NodeEvent | yaml.CollectionEndEvent))
    line = None
    try:
        in_map = False
        for step in steps:
            found = _enter(stream, step, in_map)
            if found is None:
                break
            line, value = found
            if not isinstance(value, yaml.CollectionStartEvent):
                break
            in_map = isinstance(value, yaml.MappingStartEvent)
    except yaml.YAMLError:  # JSON that is not also YAML
        return None
    return line


def _enter(stream: Iterator[Any], step: str | int, in_map: bool) -> tuple[int, Any] | None:
    """Read on to one child of the open map or list. Gives its line and its first event."""
    for index, first in enumerate(stream):
        if isinstance(first, yaml.CollectionEndEvent):
            break
        value = next(stream) if in_map else first
        if (getattr(first, "value", None) if in_map else index) == step:
            return _line(first), value
        depth = int(isinstance(value, yaml.CollectionStartEvent))
        while depth:
            event = next(stream)
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
    return None
