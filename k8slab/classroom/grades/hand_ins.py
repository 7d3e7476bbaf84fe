"""Opening what students handed in. Every file is accounted for, and none of it is run."""

from __future__ import annotations

import io
import json
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from hashlib import blake2b
from pathlib import Path, PurePosixPath
from typing import IO, Any

from k8slab.classroom.answers.notebook import Cell
from k8slab.classroom.key import NOTEBOOK_FORMAT
from k8slab.support.errors import Fault, InputError

NO_NOTEBOOK = "it is not a notebook, so ask for the .ipynb file"
_LARGEST = 50 * 2**20  # bytes in one notebook, or in a zip within a zip
_DEEPEST_ZIP = 3
_TOKEN = re.compile(rb"k8slab-[0-9a-f]{16}")
# What operating systems and platforms add by themselves. The last is Blackboard's receipt.
_CLUTTER = re.compile(r"(?i)(\.[^.]|__MACOSX|__pycache__|Thumbs\.db$|desktop\.ini$|.*_attempt_[\d-]{19}\.txt$)")


@dataclass(frozen=True)
class HandIn:
    file: str  # its path within the batch
    stamp: str = ""  # DIGEST@TIME: its content, and when its file on disk was saved
    token: str = ""
    cells: tuple[Cell, ...] = ()
    fault: str = ""


def hand_ins(path: Path, is_ours: Callable[[Path], bool]) -> Iterator[HandIn]:
    """From a folder, a zip, or one notebook. A zip is read in place, and never unpacked."""
    if path.is_dir():
        for file in _files_under(path):
            name = file.relative_to(path).as_posix()
            if not _is_clutter(name) and not is_ours(file):
                yield from _from_disk(file, name, f"{name}/")
    elif path.is_file() and (zipfile.is_zipfile(path) or ".ipynb" in path.name.lower()):
        yield from _from_disk(path, path.name, "")
    else:
        cause = "this is no folder, zip or notebook" if path.exists() else "there is no such folder or zip"
        raise InputError(Fault(cause, file=str(path)))


def _files_under(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise error  # or the students in a folder that cannot be opened would look missing

    paths = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not _is_clutter(name)]
        paths += [Path(parent, name) for name in names]
    return sorted(path for path in paths if path.is_file())


def _is_clutter(name: str) -> bool:
    return any(_CLUTTER.match(part) for part in PurePosixPath(name).parts)


def _from_disk(file: Path, name: str, prefix: str) -> Iterator[HandIn]:
    try:
        saved_at = file.stat().st_mtime_ns
        with file.open("rb") as stream:
            is_zip = name.lower().endswith(".zip") or (not prefix and zipfile.is_zipfile(file))
            opened = _unzipped(stream, name, prefix, depth=1) if is_zip else [_read(name, stream)]
            for hand_in in opened:
                yield replace(hand_in, stamp=f"{hand_in.stamp}@{saved_at}")
    except OSError as error:
        yield HandIn(name, fault=f"it cannot be opened ({error.strerror})")


def _unzipped(stream: IO[bytes], name: str, prefix: str, depth: int) -> Iterator[HandIn]:
    try:
        archive = zipfile.ZipFile(stream)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        yield HandIn(name, fault="the zip is damaged")
        return
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        inner_name = prefix + member.filename.replace("\\", "/")
        if member.is_dir() or _is_clutter(inner_name):
            continue
        try:
            with archive.open(member) as packed:
                content = io.BytesIO(packed.read(_LARGEST + 1))
        except Exception:  # zipfile and its decompressors raise many kinds
            yield HandIn(inner_name, fault="it cannot be unpacked, being damaged or behind a password")
            continue
        if inner_name.lower().endswith(".zip") and depth < _DEEPEST_ZIP and member.file_size <= _LARGEST:
            yield from _unzipped(content, inner_name, f"{inner_name}/", depth + 1)
        else:
            yield _read(inner_name, content)


def _read(name: str, stream: IO[bytes]) -> HandIn:
    data = stream.read(_LARGEST + 1)
    in_text = _TOKEN.search(data)
    hand_in = HandIn(name, blake2b(data, digest_size=8).hexdigest(), in_text[0].decode() if in_text else "")
    if len(data) > _LARGEST:
        return replace(hand_in, fault="it is past the limit of 50 MiB")
    try:
        return _with_notebook(hand_in, json.loads(data))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return replace(hand_in, fault="it is not a readable notebook" if ".ipynb" in name.lower() else NO_NOTEBOOK)


def _with_notebook(hand_in: HandIn, notebook: Any) -> HandIn:
    ours = notebook.get("metadata", {}).get("k8slab", {})
    hand_in = replace(hand_in, token=str(ours.get("token") or hand_in.token))
    if ours.get("format", NOTEBOOK_FORMAT) > NOTEBOOK_FORMAT:
        return replace(hand_in, fault="a newer k8slab wrote it")
    cells = []
    for cell in notebook["cells"]:
        tags = cell.get("metadata", {}).get("tags", [])
        cells.append(Cell(cell.get("cell_type", "code"), "".join(cell.get("source", "")), tuple(map(str, tags))))
    return replace(hand_in, cells=tuple(cells))
