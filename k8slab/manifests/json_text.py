"""JSON to plain data: one value after another, or the items of a big list one at a time."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from k8slab.support.errors import Fault, InputError

_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')  # a map whose first key is in quotes, or a list of such
_SPACE = re.compile(r"\s*")
_COMMA = re.compile(r"\s*,?\s*")
_LIST_HEAD = re.compile(
    r"""
    \s* \{ \s*
    (?:                                   # up to five small fields, such as apiVersion, kind and metadata:
        "\w+" \s* : \s*                   # a key,
        (?: "[^"]*" | \{ [^{}]* \} )      # and its text or its flat map
        \s* , \s*
    ){0,5}
    "items" \s* : \s* \[ \s*
    """,
    re.VERBOSE,
)
_LIST_KIND = re.compile(r'"kind"\s*:\s*"(\w+)List"')
_TAIL_LENGTH = 300  # enough for the fields that follow a list's items


def parse(text: str, file: str) -> list[Any] | None:
    """One JSON value after another. None if the text is not JSON, and so may be YAML."""
    if not _JSON_START.match(text):
        return None
    decoder = json.JSONDecoder()
    values = []
    position = _skip(_SPACE, text, 0)
    try:
        while position < len(text):
            value, end = decoder.raw_decode(text, position)
            values.append(value)
            position = _skip(_SPACE, text, end)
    except json.JSONDecodeError as error:
        _refuse_unless_yaml(text, file, error)
        return None
    except (RecursionError, ValueError):
        raise InputError(Fault("the JSON nests too deeply or holds too long a number", file=file)) from None
    return values


def _refuse_unless_yaml(text: str, file: str, error: json.JSONDecodeError) -> None:
    """YAML in flow style can start just as JSON does. Broken JSON is refused here, in JSON's terms."""
    stopped_at_the_end = not text[error.pos :].strip()
    stopped_in_a_string = "Unterminated" in error.msg  # the library has no other way to tell
    promises_more = text.rstrip().endswith((",", ":", "[", "{"))
    if stopped_at_the_end or stopped_in_a_string or promises_more:
        raise InputError(Fault("the JSON ends too early", "Is it cut short?", file=file, line=error.lineno)) from None

    stopped_at_a_yaml_separator = text.startswith("---", error.pos)
    if file.lower().endswith(".json") and not stopped_at_a_yaml_separator:
        raise InputError(Fault(f"this is not JSON ({error.msg})", file=file, line=error.lineno)) from None


def is_list(text: str) -> bool:
    """Does the text start as a `List`, a `PodList` or the like does?"""
    return _LIST_HEAD.match(text) is not None


class BigList:
    """A list whose items are parsed one at a time, since parsed JSON is five times the size of its text.

    The standard parser reads each item, and only the commas between them are stepped over here.
    The streaming parser ijson is slower, and the objects made from its items hold a fifth more memory.
    """

    def __init__(self, text: str, file: str) -> None:
        self._text = text
        self._file = file
        self._position = _skip(_LIST_HEAD, text, 0)
        self._head = text[: self._position]

    def items(self) -> Iterator[Any]:
        """The items of a `PodList` need no kind of their own, and are given one."""
        item_kind = self._item_kind()
        decoder = json.JSONDecoder()
        while not self._text.startswith("]", self._position):
            try:
                item, end = decoder.raw_decode(self._text, self._position)
            except (ValueError, RecursionError):
                raise InputError(self._broken_item()) from None
            if item_kind and isinstance(item, dict) and not item.get("kind"):
                item["kind"] = item_kind
            self._position = _skip(_COMMA, self._text, end)
            yield item

    def without_items(self) -> str:
        """The text, less the items that have been read."""
        return self._head + self._text[self._position :]

    def _item_kind(self) -> str:
        """`Pod` for a `PodList`. The API server writes a list's kind before its items, and kubectl after them."""
        list_kind = _LIST_KIND.search(self._head + self._text[-_TAIL_LENGTH:])
        return list_kind[1] if list_kind else ""

    def _broken_item(self) -> Fault:
        line = self._text.count("\n", 0, self._position) + 1
        return Fault("this item is not whole JSON", "Is the file cut short?", file=self._file, line=line)


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    """The position after whatever the pattern matches there."""
    match = pattern.match(text, position)
    return match.end() if match else position
