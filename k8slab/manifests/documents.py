"""Files, folders, text and standard input, split into documents."""

from __future__ import annotations

import codecs
import json
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from k8slab.manifests import syntax_errors, top, yaml_text
from k8slab.support.errors import Fault, InputError, Source, closest

SUFFIXES = (".yaml", ".yml", ".json")
MAX_BYTES = 2**32
_LINES_UP_TO = 2**25  # in a bigger file, finding a line would cost more than reading it did
_SPACE, _COMMA = re.compile(r"\s*"), re.compile(r"\s*,?\s*")
_LIST = re.compile(r'\s*\{\s*(?:"\w+"\s*:\s*(?:"[^"]*"|\{[^{}]*\})\s*,\s*){0,5}"items"\s*:\s*\[\s*')


@dataclass(frozen=True)
class Document:
    data: Any
    source: Source
    from_folder: bool = False  # nobody named this file, so it may be no manifest at all


def documents(what: str | os.PathLike[str]) -> Iterator[Document]:
    """`what` is `-`, the text itself, or the path of a file or a folder."""
    if what == "-":
        yield from split(decode(sys.stdin.buffer.read(), "<stdin>"), "<stdin>")
    elif isinstance(what, str) and _is_text(what):
        yield from split(what.removeprefix("\ufeff"), "<text>")
    elif os.path.isdir(path := os.path.expanduser(what)):
        for file in _files_in(Path(path)):
            yield from (replace(found, from_folder=True) for found in split(read_text(file), str(file)))
    else:
        yield from split(read_text(Path(path)), path)


def _is_text(what: str) -> bool:
    return "\n" in what or not what or (bool(re.search(r"^\s*[{\[]|: ", what)) and not os.path.exists(what))


def _files_in(folder: Path) -> list[Path]:
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        wanted = [name for name in sorted(names) if name.lower().endswith(SUFFIXES) and name[0] != "."]
        files += [Path(parent, name) for name in wanted]
    if not files:
        raise InputError(Fault("this folder holds no .yaml, .yml or .json file", file=str(folder)))
    return files


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(Fault("this file is past the limit of 4 GiB", file=str(path)))
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        beside = os.listdir(path.parent) if os.access(path.parent, os.R_OK) and path.parent.is_dir() else []
        like = closest(path.name, beside) if isinstance(error, FileNotFoundError) else None
        hint = f"Did you mean {str(path.parent / like)!r}?" if like else ""
        raise InputError(Fault(f"cannot read it: {error.strerror}", hint, file=str(path))) from None


def decode(data: bytes, file: str) -> str:
    """UTF-8 or UTF-16, with or without a byte order mark."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif len(data) > 3 and (data[0] == data[2] == 0) != (data[1] == data[3] == 0):
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8-sig"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].count(b"\n") + 1
        hint = "Unpack it first." if data.startswith((b"\x1f\x8b", b"PK\x03")) else "Save it as UTF-8."
        raise InputError(Fault("this is not UTF-8 or UTF-16 text", hint, file=file, line=line)) from None


def split(text: str, file: str) -> Iterator[Document]:
    if top.is_top(text):
        yield from (Document(each, Source(file)) for each in top.top_manifests(text, file))
        return
    if len(text) > _LINES_UP_TO and (head := _LIST.match(text)):
        yield from _one_by_one(text, file, head.end())
        return
    values = _json_stream(text, file) if re.match(r'\s*(\[\s*)?\{\s*"', text) else None
    data = text.encode(errors="replace") if values is None or len(text) <= _LINES_UP_TO else b""
    if values is None:
        values = _yaml(data, text, file)
    if syntax_errors.is_describe(text):
        raise InputError(replace(syntax_errors.DESCRIBE, file=file, line=1))
    for index, value in enumerate(values):
        if value is not None:
            yield Document(value, Source(file, partial(yaml_text.line_of, data), (index,)))


def _one_by_one(text: str, file: str, start: int) -> Iterator[Document]:
    """A big JSON list. Each item is let go before the next is read, since parsed JSON is five times its text."""
    kinds = re.findall(r'"kind"\s*:\s*"(\w+)List"', text[:start] + text[-300:])
    position, number, decoder = start, 0, json.JSONDecoder()
    try:
        while not text.startswith("]", position):
            item, position = decoder.raw_decode(text, position)
            given = {"kind": kinds[0]} if kinds and isinstance(item, dict) and not item.get("kind") else None
            yield Document(item | given if given else item, Source(file, root=(0, "items", number)))
            position, number = _COMMA.match(text, position).end(), number + 1  # type: ignore[union-attr]
    except (ValueError, RecursionError):
        line = text.count("\n", 0, position) + 1
        raise InputError(Fault("this item is not whole JSON", "Is the file cut short?", "", file, line)) from None
    yield from split(text[:start] + text[position:], file)  # the list's own end, and whatever follows it


def _yaml(data: bytes, text: str, file: str) -> list[Any]:
    try:
        values, twice = yaml_text.parse(data)
    except yaml_text.YamlError as error:
        raise InputError(syntax_errors.diagnose(text, file, error.cause, error.lines)) from None
    for key, line in twice:
        hint = "Is a --- missing between two objects?" if key in ("kind", "apiVersion") else ""
        place = Source(file, partial(lambda line, steps: line, line))
        place.warn("", f"the key {key!r} is given twice, and the last one wins", hint)
    return values


def _json_stream(text: str, file: str) -> list[Any] | None:
    """One JSON value after another. None if the text may be YAML in flow style."""
    values, position, decoder = [], 0, json.JSONDecoder()
    try:
        while (position := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
            value, position = decoder.raw_decode(text, position)
            values.append(value)
    except json.JSONDecodeError as error:
        if not text[error.pos :].strip() or "Unterminated" in error.msg or text.rstrip()[-1] in ",:[{":
            raise InputError(Fault("the JSON ends too early", "Is it cut short?", "", file, error.lineno)) from None
        if file.lower().endswith(".json") and not text.startswith("---", error.pos):
            raise InputError(Fault(f"this is not JSON ({error.msg})", "", "", file, error.lineno)) from None
        return None
    except (RecursionError, ValueError):
        raise InputError(Fault("the JSON nests too deeply or holds too long a number", file=file)) from None
    return values
