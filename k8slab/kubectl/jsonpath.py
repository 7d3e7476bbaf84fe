"""kubectl's dialect of JSONPath. It has templates, `range` and escaped dots, which no general library reads."""

from __future__ import annotations

import json
import operator
import re
from collections.abc import Callable, Iterator
from typing import Any

from k8slab.kubectl.call import Failure

_QUOTED = r""""(?:\\.|[^"\\])*"|'[^']*' """.strip()
_ACTION = re.compile(rf"""\{{((?:{_QUOTED}|[^{{}}"'])*)\}}""")
_STEP = re.compile(
    rf"""
      (?P<descend>\.\.)
    | \.?(?P<field>(?:\\.|[^.\[\]\\\s])+)
    | \.?\[\?\((?P<filter>(?:{_QUOTED}|[^()"'])*)\)\]
    | \.?\[(?P<index>(?:{_QUOTED}|[^\[\]"'])*)\]
    | \.$
    """,
    re.VERBOSE,
)
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
_DEEPEST_RANGE = 5


def fill(template: str, data: Any) -> str:
    """Text with actions in braces: a path, some quoted text, or `range PATH` ... `end`."""
    pieces = _ACTION.split(template)  # text and actions, in turn
    if any("{" in text for text in pieces[::2]):
        raise Failure(f"error parsing jsonpath {template}, unclosed action")
    return "".join(_filled(pieces, data, depth=0))


def _filled(pieces: list[str], data: Any, depth: int) -> Iterator[str]:
    yield pieces[0]
    position = 1
    while position < len(pieces):
        action = pieces[position].strip()
        if action.startswith("range ") and depth < _DEEPEST_RANGE:
            end = _end_of_range(pieces, position)
            for item in select(action.removeprefix("range "), data):
                yield from _filled(pieces[position + 1 : end], item, depth + 1)
            position = end
        elif re.fullmatch(_QUOTED, action):
            yield _unquoted(action)
        else:
            yield " ".join(map(as_text, select(action, data)))
        yield pieces[position + 1]
        position += 2


def _end_of_range(pieces: list[str], start: int) -> int:
    open_ranges = 0
    for position in range(start, len(pieces), 2):
        action = pieces[position].strip()
        if action.startswith("range "):
            open_ranges += 1
        elif action == "end":
            open_ranges -= 1
        if open_ranges == 0:
            return position
    raise Failure("error parsing jsonpath: a {range} has no {end}")


def _unquoted(text: str) -> str:
    escapes = {"n": "\n", "t": "\t"}
    return re.sub(r"\\(.)", lambda match: escapes.get(match[1], match[1]), text[1:-1])


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, separators=(",", ":"), sort_keys=True, ensure_ascii=False)


def select_loosely(path: str, data: Any) -> list[Any]:
    """In a column or after --sort-by, the braces and the first dot may be left out."""
    path = path.removeprefix("{").removesuffix("}")
    return select(path if path.startswith((".", "$")) else f".{path}", data)


def select(path: str, data: Any) -> list[Any]:
    """Every value at the path. A field that is not there gives none."""
    path = path.strip()
    if not path.startswith((".", "[", "$", "@")):
        raise Failure(f"error executing jsonpath: unrecognized identifier {path}. A path starts with a dot")
    values = [data]
    position = 1 if path[0] in "$@" else 0
    while position < len(path):
        step = _STEP.match(path, position)
        if not step:
            raise Failure(f"error parsing jsonpath {path}, at {path[position:]!r}")
        values = [child for value in values for child in _after(step, value)]
        if step["descend"]:  # a value that is reached twice would be searched twice by the next `..`
            values = list({id(value): value for value in values}.values())
        position = step.end()
    return values


def _after(step: re.Match[str], value: Any) -> list[Any]:
    if step["descend"]:
        return list(_with_descendants(value))
    if "*" in (step["field"], step["index"]):
        return _children(value)
    if step["field"]:
        return _field(value, re.sub(r"\\(.)", r"\1", step["field"]))
    if step["filter"] is not None:
        return [item for item in _children(value) if _passes(step["filter"], item)]
    if step["index"] is not None:
        return [item for index in step["index"].split(",") for item in _indexed(value, index.strip())]
    return [value]


def _field(value: Any, name: str) -> list[Any]:
    return [value[name]] if isinstance(value, dict) and name in value else []


def _children(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [value[key] for key in sorted(value)]
    return value if isinstance(value, list) else []


def _with_descendants(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        yield value
        for child in _children(value):
            yield from _with_descendants(child)


def _indexed(value: Any, index: str) -> list[Any]:
    if re.fullmatch(_QUOTED, index):
        return _field(value, _unquoted(index))
    if not re.fullmatch(r"-?[0-9]{1,9}|(-?[0-9]{1,9})?:(-?[0-9]{1,9})?(:[1-9][0-9]{0,8})?", index):
        raise Failure(f"error parsing jsonpath: invalid array index {index}")
    if not isinstance(value, list):
        return []
    bounds = [int(bound) if bound else None for bound in index.split(":")]
    if len(bounds) > 1:
        return value[slice(*bounds)]
    if not -len(value) <= int(index) < len(value):
        raise Failure(f"error executing jsonpath: array index out of bounds: index {index}, length {len(value)}")
    return [value[int(index)]]


def _passes(test: str, item: Any) -> bool:
    """`@.type=="Ready"`, or just `@.type` for an item that has one."""
    comparison = re.fullmatch(r"([^!<>=]+)(==|!=|<=|>=|<|>)(.+)", test)
    if not comparison:
        return bool(select(test, item))
    path, sign, literal = (part.strip() for part in comparison.groups())
    try:
        wanted = _unquoted(literal) if re.fullmatch(_QUOTED, literal) else json.loads(literal)
        return any(_COMPARISONS[sign](value, wanted) for value in select(path, item))
    except (TypeError, ValueError, RecursionError):
        raise Failure(f"error executing jsonpath: cannot compare {test}. Put text in double quotes") from None
