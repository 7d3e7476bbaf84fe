"""Reading one field at a time, so that every mistake knows its place."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from datetime import UTC, datetime
from typing import Any, NoReturn, TypeVar

from k8slab.manifests import schema
from k8slab.manifests.syntax_errors import HELM
from k8slab.objects.duration import seconds
from k8slab.objects.quantity import Quantity
from k8slab.support.errors import Fault, InputError, Source, closest, suggest

T = TypeVar("T")
_NOUNS = {dict: "a map", list: "a list", str: "text", int: "a whole number", bool: "true or false"}


class Fields:
    """A map in a manifest. A field that is null counts as left out."""

    __slots__ = ("data", "dumped", "path", "source")

    def __init__(self, data: Mapping[str, Any], source: Source, dumped: bool = False, path: str = "") -> None:
        self.data, self.source, self.dumped, self.path = data, source, dumped, path

    def __contains__(self, key: str) -> bool:
        return self.data.get(key) is not None

    def place(self, key: str) -> str:
        if not self.path or not key:
            return self.path or key
        return f"{self.path}[{key}]" if "." in key else f"{self.path}.{key}"

    def fail(self, key: str, cause: str, hint: str = "") -> NoReturn:
        value = self.data.get(key)
        if isinstance(value, str) and "{{" in value:
            cause, hint = "this is an unrendered Helm template", HELM
        raise InputError(self.source.problem(self.place(key), cause, hint))

    def warn(self, key: str, cause: str, hint: str = "") -> None:
        self.source.warn(self.place(key), cause, hint)

    def unmodelled(self, *keys: str) -> None:
        for key in keys:
            if self.data.get(key):
                self.warn(key, f"{key} is not modelled, so the answer leaves it out")

    def _get(self, key: str, kind: type[T]) -> T | None:
        value = self.data.get(key)
        if value is None or type(value) is kind:
            return value
        if kind is int and type(value) is float and value.is_integer():
            return int(value)  # type: ignore[return-value]
        found = _NOUNS.get(type(value), "a number")
        self.fail(key, f"expected {_NOUNS[kind]}, found {found}", _type_hint(kind, value))

    def text(self, key: str, default: str = "") -> str:
        return self._get(key, str) or default

    def choice(self, key: str, choices: Collection[str], default: str) -> str:
        if (value := self.text(key, default)) not in choices:
            self.fail(key, f"{value!r} is not allowed here", suggest(value, choices))
        return value

    def flag(self, key: str, default: bool = False) -> bool:
        value = self._get(key, bool)
        return default if value is None else value

    def optional_integer(self, key: str, low: int = -(2**62), high: int = 2**62) -> int | None:
        value = self._get(key, int)
        if value is not None and not low <= value <= high:
            self.fail(key, f"must be at least {low:,}" if value < low else f"is past the limit of {high:,}")
        return value

    def integer(self, key: str, default: int = 0, low: int = -(2**31), high: int = 2**31 - 1) -> int:
        value = self.optional_integer(key, low, high)
        return default if value is None else value

    def share(self, key: str) -> int | str | None:
        """A count, or a percentage such as `25%`."""
        if not isinstance(value := self.data.get(key), str):
            return self.optional_integer(key, low=0)
        if not (value.endswith("%") and value[:-1].isdecimal() and len(value) < 8):
            self.fail(key, f"{value!r} is neither a number nor a percentage", "Write it like 1 or 25%.")
        return value

    def parsed(self, key: str, parser: Callable[[Any], T]) -> T:
        """Hand a word or a number to a parser, and give the parser's complaint a place."""
        value = self.data.get(key)
        if isinstance(value, dict | list):
            hint = f"{key} is indented too far." if key in ("limits", "requests") else ""
            self.fail(key, f"expected one value, found {_NOUNS[dict if isinstance(value, dict) else list]}", hint)
        try:
            return parser(0 if value is None else value)
        except InputError as error:
            self.fail(key, error.problems[0].cause, error.problems[0].hint)

    def quantity(self, key: str) -> Quantity:
        return self.parsed(key, Quantity.parse)

    def duration(self, key: str, default: float = 0) -> float:
        return self.parsed(key, lambda value: seconds(str(value))) if key in self else default

    def time(self, key: str) -> float | None:
        if not (text := self.text(key)):
            return None
        try:
            moment = datetime.fromisoformat(text)
            return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
        except (ValueError, OverflowError):
            self.fail(key, f"{text[:40]!r} is not a time", "Write it like 2026-01-31T12:00:00Z.")

    def child(self, key: str) -> Fields:
        return Fields(self._get(key, dict) or {}, self.source, self.dumped, self.place(key))

    def children(self, key: str) -> list[Fields]:
        found = []
        for index, item in enumerate(self._get(key, list) or ()):
            path = f"{self.place(key)}[{index}]"
            if item is not None and type(item) is not dict:
                cause = f"expected a map, found {_NOUNS.get(type(item), 'a number')}"
                raise InputError(self.source.problem(path, cause, _type_hint(dict, item)))
            found.append(Fields(item or {}, self.source, self.dumped, path))
        return found

    def texts(self, key: str) -> tuple[str, ...]:
        items = self._get(key, list) or []
        for index, item in enumerate(items):
            if type(item) is not str:
                path = f"{self.place(key)}[{index}]"
                raise InputError(self.source.problem(path, "expected text", _type_hint(str, item)))
        return tuple(items)

    def labels(self, key: str) -> dict[str, str]:
        values = self.child(key)
        return {name: values.text(name) for name in values.data}

    def quantities(self, key: str) -> dict[str, Quantity]:
        values = self.child(key)
        return {name: values.quantity(name) for name in values.data}

    def only(self, struct: str) -> Fields:
        """Catch slips among the field names. A name unlike any that we know may just be newer than we are."""
        known = schema.FIELDS[struct]
        if self.data.keys() <= known:
            return self
        problems: list[Fault] = []
        for key in self.data:
            if key in known:
                continue
            hint = schema.misplaced(key, struct)
            if not hint and (like := closest(key, known, 0.8)):
                hint = f"Did you mean {like!r}?"
            if self.dumped or not (hint or struct in schema.CLOSED):
                self.warn(key, f"unknown field {key!r} is ignored", "A newer Kubernetes may know it.")
            else:
                hint = hint or suggest(key, sorted(known))
                problems.append(self.source.problem(self.place(key), "unknown field", hint))
        if problems:
            raise InputError(*problems)
        return self


def _type_hint(kind: type, value: Any) -> str:
    if kind is str and not isinstance(value, dict | list):
        return "Put it in quotes."
    if kind in (int, bool) and isinstance(value, str):
        return "Write it without quotes."
    if kind is dict and isinstance(value, str):
        return "Write `name: value`, with a colon and a space."
    if kind is dict and isinstance(value, list):
        return "Remove the dash."
    return "Start each item with a dash." if kind is list else ""
