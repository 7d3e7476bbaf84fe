"""Files, folders, text and standard input, split into documents."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from k8slab.manifests import json_text, syntax_errors, top, yaml_lines, yaml_text
from k8slab.support.errors import Fault, InputError, Source, closest
from k8slab.support.frozen import frozen
from k8slab.support.results import printable

SUFFIXES = (".yaml", ".yml", ".json")
MAX_BYTES = 2**32
# Longer JSON is big: a list is read one item at a time, and finding a line would cost more than reading it did.
BIG_JSON = 2**25


@frozen
class Document:
    """One value from the input, as plain maps and lists, and where it came from."""

    data: Any
    source: Source
    from_folder: bool = False  # nobody named this file, so it may be no manifest at all
    problems: tuple[Fault, ...] = ()  # why a file in a folder could not be split, in which case there is no data
    is_empty_file: bool = False  # it stands for a file with no documents, so that this can be said


def documents(what: str | os.PathLike[str]) -> Iterator[Document]:
    """`what` is `-`, the text itself, or the path of a file or a folder."""
    if what == "-":
        if sys.stdin is None:
            raise InputError(Fault("standard input is closed", "Name a file.", file="<stdin>"))
        yield from split_file(decode(sys.stdin.buffer.read(), "<stdin>"), "<stdin>")
    elif isinstance(what, str) and is_text(what):
        text = what.removeprefix("\N{BYTE ORDER MARK}")
        yield from split(text, "<text>")
    else:
        yield from _documents_at(os.path.expanduser(what))


def is_text(what: str) -> bool:
    """Is this the manifest itself, and not the name of its file?"""
    if not what or "\n" in what:
        return True
    looks_like_a_manifest = what.lstrip().startswith(("{", "[")) or ": " in what
    return looks_like_a_manifest and not os.path.exists(what)


def _documents_at(path: str) -> Iterator[Document]:
    if not os.path.isdir(path):
        yield from split_file(read_text(Path(path)), path)
        return
    for file in _files_in(Path(path)):
        try:
            for document in split_file(read_text(file), str(file)):
                yield replace(document, source=replace(document.source, folder=path), from_folder=True)
        except InputError as error:
            yield Document(None, Source(str(file), folder=path), from_folder=True, problems=error.problems)


def _files_in(folder: Path) -> list[Path]:
    """The YAML and JSON files at any depth, in a fixed order. Hidden files and folders are passed over."""
    files = []
    for parent, subfolders, names in os.walk(folder):
        # The walk enters only what is left in this list.
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in sorted(names):
            if name.lower().endswith(SUFFIXES) and not name.startswith("."):
                files.append(Path(parent, name))
    if not files:
        raise InputError(Fault("this folder holds no .yaml, .yml or .json file", file=str(folder)))
    return files


def read_text(path: Path) -> str:
    """The text of a file, or an error that names it."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(Fault("this file is past the limit of 4 GiB", file=str(path)))
        data = path.read_bytes()
    except OSError as error:
        hint = _similar_file(path) if isinstance(error, FileNotFoundError) else ""
        raise InputError(Fault(f"cannot read it: {error.strerror}", hint, file=str(path))) from None
    except ValueError:
        raise InputError(Fault("no file can have this name", file=printable(path))) from None
    return decode(data, str(path))


def _similar_file(missing: Path) -> str:
    """A hint, if a file beside the missing one has nearly its name."""
    folder = missing.parent
    if not os.access(folder, os.R_OK) or not folder.is_dir():
        return ""
    meant = closest(missing.name, os.listdir(folder))
    if meant is None:
        return ""
    return f"Did you mean {str(folder / meant)!r}?"


def decode(data: bytes, file: str) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark. YAML tells them apart just as JSON does."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        hint = "Save it as UTF-8. If it is compressed, unpack it first."
        raise InputError(Fault("this is not UTF-8 or UTF-16 text", hint, file=file, line=line)) from None


def split_file(text: str, file: str) -> Iterator[Document]:
    """As `split`. But an empty file is often left by a command that has failed, so it is not passed over."""
    is_empty = True
    for document in split(text, file):
        is_empty = False
        yield document
    if is_empty:
        yield Document(None, Source(file), is_empty_file=True)


def split(text: str, file: str) -> Iterator[Document]:
    """The documents in some YAML, some JSON, or a table that `kubectl top` prints."""
    if top.is_top(text):
        for manifest in top.top_manifests(text, file):
            yield Document(manifest, Source(file))
    elif len(text) > BIG_JSON and json_text.is_list(text):
        yield from _split_big_list(text, file)
    else:
        yield from _split_whole(text, file)


def _split_big_list(text: str, file: str) -> Iterator[Document]:
    big_list = json_text.BigList(text, file)
    for index, item in enumerate(big_list.items()):
        yield Document(item, Source(file, root=(0, "items", index)))
    yield from split(big_list.without_items(), file)  # the list's own end, and whatever follows it


def _split_whole(text: str, file: str) -> Iterator[Document]:
    values = json_text.parse(text, file)
    is_big_json = values is not None and len(text) > BIG_JSON
    searchable = b"" if is_big_json else text.encode(errors="replace")  # kept, to find the line of a mistake
    if values is None:
        values = _parse_yaml(searchable, text, file)
    if syntax_errors.is_describe(text):  # it can pass for YAML
        raise InputError(syntax_errors.describe_fault(file))

    find_line = partial(yaml_lines.line_of, searchable)
    for index, value in enumerate(values):
        if value is not None:  # an empty document
            yield Document(value, Source(file, find_line, root=(index,)))


def _parse_yaml(data: bytes, text: str, file: str) -> list[Any]:
    try:
        values, repeated_keys = yaml_text.parse(data)
    except yaml_text.YamlError as error:
        raise InputError(syntax_errors.diagnose(text, file, error)) from None
    for key, line in repeated_keys:
        _warn_of_repeated_key(key, file, line)
    return values


def _warn_of_repeated_key(key: str | None, file: str, line: int) -> None:
    hint = "Is a --- missing between two objects?" if key in ("kind", "apiVersion") else ""
    place = Source(file, find_line=lambda steps: line).about("File", file)
    which = f"the key on line {line}" if key is None else f"the key {key!r}"
    place.warn("", f"{which} is given twice, and the last one wins", hint)
