"""Reading one field at a time, so that every mistake knows its place."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, NoReturn, TypeVar, cast

from k8slab.manifests.schema import ManifestPart, misplaced
from k8slab.manifests.syntax_errors import HELM
from k8slab.objects.duration import seconds
from k8slab.objects.quantity import Quantity
from k8slab.support.errors import InputError, Source, closest, suggest
from k8slab.support.shapes import without_numpy

T = TypeVar("T")
_NOUNS = {dict: "a map", list: "a list", str: "text", int: "a whole number", bool: "true or false"}
_LIKE_A_NAME = re.compile(r"[A-Za-z]+([-_./][A-Za-z]+)*")


class Fields:
    """A map in a manifest. A field that is null counts as left out."""

    __slots__ = ("data", "dumped", "path", "source")

    def __init__(self, data: Mapping[str, Any], source: Source, dumped: bool = False, path: str = "") -> None:
        self.data = data
        self.source = source
        self.dumped = dumped  # a real API server has accepted it, so an unknown field is no slip
        self.path = path  # from the top of the object to this map

    def __contains__(self, key: str) -> bool:
        return self.data.get(key) is not None

    # Saying what is wrong

    def place(self, key: str) -> str:
        """The path of one field, such as `spec.nodeName`. An empty key stands for the map itself."""
        if not self.path:
            return key
        if not key:
            return self.path
        if "." in key:
            return f"{self.path}[{key}]"
        return f"{self.path}.{key}"

    def fail(self, key: str, cause: str, hint: str = "") -> NoReturn:
        """Refuse a field. If it holds a template, that is the real cause."""
        value = self.data.get(key)
        if isinstance(value, str) and "{{" in value:
            cause = "this is an unrendered Helm template"
            hint = HELM
        raise InputError(self.source.problem(self.place(key), cause, hint))

    def warn(self, key: str, cause: str, hint: str = "", left_out: bool = True) -> None:
        self.source.warn(self.place(key), cause, hint, left_out)

    def unmodelled(self, *keys: str) -> None:
        """Warn of each of these fields that is set."""
        for key in keys:
            if self.data.get(key):
                self._report(key)

    def _report(self, key: str) -> None:
        self.warn(key, f"{key} is not modelled, so the answer leaves it out")

    def only(self, part: ManifestPart, reports: bool = True) -> Fields:
        """Report the fields that are not modelled, and catch slips among the names.

        A name unlike any that we know may just be newer than we are.
        """
        if self.data.keys() <= part.unremarkable:
            return self
        problems = []
        for key in map(str, self.data):  # a dict from Python may have a number for a key
            if key in part.reported and reports and _differs(self.data[key], part.reported[key]):
                self._report(key)
            if key in part.fields:
                continue
            hint = _slip_hint(key, part)
            if not hint and not self.dumped and not _LIKE_A_NAME.fullmatch(key):
                self._mention_stray(key, is_refused=part.closed)
                continue
            is_slip = hint != "" or part.closed
            if self.dumped or part.lenient or not is_slip:
                if self.dumped or not is_slip:
                    hint = "A newer Kubernetes may know it."
                self.warn(key, f"unknown field {key!r} is ignored", hint)
                continue
            if not hint:
                hint = suggest(key, sorted(part.fields))
            problems.append(self.source.problem(self.place(key), "unknown field", hint))
        if problems:
            raise InputError(*problems)
        return self

    def _mention_stray(self, key: str, is_refused: bool) -> None:
        """A line that has slipped out of a long value reads as a key. It may be a secret, so it is not repeated."""
        cause = "one of the keys is no field's name"
        hint = "If it belongs to the value above it, indent it further."
        line = self.source.problem(self.place(key), cause).line
        on_that_line = replace(self.source, find_line=lambda steps: line)
        if is_refused:
            raise InputError(on_that_line.problem(self.path, cause, hint))
        on_that_line.warn(self.path, f"{cause}, and is ignored", hint)

    # One value

    def _get(self, key: str, expected: type[T]) -> T | None:
        value = self.data.get(key)
        if value is None or type(value) is expected:  # not isinstance, to which true is a whole number
            return value
        if expected is int and type(value) is float and value.is_integer():
            return cast(T, int(value))
        if type(without_numpy(value)) is expected:
            return cast(T, without_numpy(value))
        self.fail(key, f"expected {_NOUNS[expected]}, found {_noun(value)}", _type_hint(expected, value))

    def text(self, key: str, default: str = "") -> str:
        """Empty text counts as left out."""
        value = self._get(key, str)
        return value if value else default

    def choice(self, key: str, choices: Collection[str], default: str) -> str:
        value = self.text(key, default)
        if value not in choices:
            self.fail(key, f"{value!r} is not allowed here", suggest(value, choices))
        return value

    def flag(self, key: str, default: bool = False) -> bool:
        value = self._get(key, bool)
        return default if value is None else value

    def optional_integer(self, key: str, low: int = -(2**62), high: int = 2**62) -> int | None:
        value = self._get(key, int)
        if value is None:
            return None
        if value < low:
            self.fail(key, f"must be at least {low:,}")
        if value > high:
            self.fail(key, f"is past the limit of {high:,}")
        return value

    def integer(self, key: str, default: int = 0, low: int = -(2**31), high: int = 2**31 - 1) -> int:
        value = self.optional_integer(key, low, high)
        return default if value is None else value

    def share(self, key: str) -> int | str | None:
        """A count, or a percentage such as `25%`."""
        value = self.data.get(key)
        if not isinstance(value, str):
            return self.optional_integer(key, low=0)
        digits = value.removesuffix("%")
        is_percentage = value.endswith("%") and digits.isdecimal() and len(digits) <= 6
        if not is_percentage:
            self.fail(key, f"{value!r} is neither a number nor a percentage", "Write it like 1 or 25%.")
        return value

    def parsed(self, key: str, parser: Callable[[Any], T]) -> T:
        """Hand a word or a number to a parser, and give the parser's complaint a place. Null counts as 0."""
        value = self.data.get(key)
        if value is None:
            value = 0
        if isinstance(value, dict | list):
            hint = f"{key} is indented too far." if key in ("limits", "requests") else ""
            noun = "a map" if isinstance(value, dict) else "a list"
            self.fail(key, f"expected one value, found {noun}", hint)
        try:
            return parser(value)
        except InputError as error:
            complaint = error.problems[0]
            self.fail(key, complaint.cause, complaint.hint)

    def quantity(self, key: str) -> Quantity:
        return self.parsed(key, Quantity.parse)

    def duration(self, key: str, default: float = 0) -> float:
        """In seconds. A bare number is read as text, so it needs a unit as it does in Kubernetes."""
        if key not in self:
            return default
        return self.parsed(key, lambda value: seconds(str(value)))

    def time(self, key: str) -> float | None:
        """In seconds since 1970. A time without a zone is in UTC."""
        text = self.text(key)
        if not text:
            return None
        try:
            moment = datetime.fromisoformat(text)
            if moment.tzinfo is None:
                moment = moment.replace(tzinfo=UTC)
            return moment.timestamp()
        except (ValueError, OverflowError):
            self.fail(key, f"{text[:40]!r} is not a time", "Write it like 2026-01-31T12:00:00Z.")

    # Maps and lists. One that is left out is empty.

    def child(self, key: str) -> Fields:
        """A map inside this one."""
        data = self._get(key, dict)
        if data is None:
            data = {}
        return Fields(data, self.source, self.dumped, self.place(key))

    def children(self, key: str) -> list[Fields]:
        """A list of maps."""
        items = self._get(key, list)
        if items is None:
            return []
        list_path = self.place(key)
        maps = []
        for index, item in enumerate(items):
            path = f"{list_path}[{index}]"
            if item is None:
                item = {}
            if type(item) is not dict:
                cause = f"expected a map, found {_noun(item)}"
                raise InputError(self.source.problem(path, cause, _type_hint(dict, item)))
            maps.append(Fields(item, self.source, self.dumped, path))
        return maps

    def texts(self, key: str) -> tuple[str, ...]:
        """A list of words."""
        items = self._get(key, list)
        if items is None:
            return ()
        for index, item in enumerate(items):
            if type(item) is not str:
                path = f"{self.place(key)}[{index}]"
                raise InputError(self.source.problem(path, "expected text", _type_hint(str, item)))
        return tuple(items)

    def integers(self, key: str) -> tuple[int, ...]:
        """A list of whole numbers."""
        items = self._get(key, list) or []
        for index, item in enumerate(items):
            if type(item) is not int:
                path = f"{self.place(key)}[{index}]"
                raise InputError(self.source.problem(path, "expected a whole number", _type_hint(int, item)))
        return tuple(items)

    def labels(self, key: str) -> dict[str, str]:
        """A map of words."""
        values = self.child(key)
        return {name: values.text(name) for name in values.data}

    def quantities(self, key: str) -> dict[str, Quantity]:
        """A map of amounts."""
        values = self.child(key)
        return {name: values.quantity(name) for name in values.data}


def _differs(value: object, assumed: object) -> bool:
    """Whether a field says anything but what the model takes for granted."""
    if value in (None, "", "0%", {}, []):
        return False
    return value != assumed


def _noun(value: object) -> str:
    return _NOUNS.get(type(value), "a number")


def _slip_hint(key: str, part: ManifestPart) -> str:
    """What an unknown key was meant to be: a field from elsewhere, or a misspelt one. Empty if it is neither."""
    hint = misplaced(key, part)
    if hint:
        return hint
    meant = closest(key, part.fields, cutoff=0.8)
    return f"Did you mean {meant!r}?" if meant else ""


def _type_hint(expected: type, value: object) -> str:
    if expected is str and not isinstance(value, dict | list):
        return "Put it in quotes."
    if expected in (int, bool) and isinstance(value, str):
        return "Write it without quotes."
    if expected is dict and isinstance(value, str):
        return "Write `name: value`, with a colon and a space."
    if expected is dict and isinstance(value, list):
        return "Remove the dash."
    if expected is list:
        return "Start each item with a dash."
    return ""
