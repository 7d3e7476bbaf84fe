"""Reading what students handed in, without running any of it."""

from __future__ import annotations

import ast
import json
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from k8slab.classroom.key import FORMAT
from k8slab.manifests.documents import decode
from k8slab.objects.errors import InputError, Problem

LARGEST = 50 * 2**20  # bytes in one notebook
_LONGEST_CELL = 200_000
_TOKEN = re.compile(r"k8slab-[0-9a-f]{16}")


@dataclass(frozen=True)
class Submission:
    file: str
    token: str = ""
    cells: dict[str, list[str]] = field(default_factory=dict)  # the code that answers each exercise
    fault: str = ""


def submissions(path: Path) -> Iterator[Submission]:
    """A folder, a zip, or one notebook. A zip is read in place, and never unpacked."""
    if path.is_dir():
        for file in sorted(path.rglob("*")):
            if file.is_file() and _wanted(name := file.relative_to(path).as_posix()):
                yield from (
                    _zipped(file, f"{name}/")
                    if name.lower().endswith(".zip")
                    else [_read(name, partial(_start_of, file))]
                )
    elif path.suffix.lower() == ".ipynb":
        yield _read(path.name, partial(_start_of, path))
    elif zipfile.is_zipfile(path):
        yield from _zipped(path, "")
    else:
        cause = "this is neither a folder nor a zip" if path.exists() else "there is no such folder or zip"
        raise InputError(Problem(cause, file=str(path)))


def _wanted(name: str) -> bool:
    hidden = any(part.startswith((".", "__MACOSX")) and part != ".." for part in PurePosixPath(name).parts)
    return not hidden and bool(re.search(r"(?i)\.(ipynb(\.txt|\.json)?|zip)$", name))


def _start_of(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(LARGEST + 1)


def _zipped(path: Path, prefix: str) -> Iterator[Submission]:
    try:
        with zipfile.ZipFile(path) as archive:

            def member(info: zipfile.ZipInfo) -> bytes:
                with archive.open(info) as stream:
                    return stream.read(LARGEST + 1)

            for info in sorted(archive.infolist(), key=lambda info: info.filename):
                if _wanted(info.filename):
                    yield _read(prefix + info.filename, partial(member, info))
    except (zipfile.BadZipFile, OSError):
        yield Submission(prefix.rstrip("/") or path.name, fault="the zip is damaged")


def _read(name: str, read: Callable[[], bytes]) -> Submission:
    text = ""
    try:
        if len(data := read()) > LARGEST:
            return Submission(name, fault="it is past the limit of 50 MiB")
        notebook = json.loads(text := decode(data, name))
        own = notebook.get("metadata", {}).get("k8slab", {})
        token = str(own.get("token") or next(iter(_TOKEN.findall(text)), ""))
        if own.get("format", FORMAT) > FORMAT:
            return Submission(name, token, fault="a newer k8slab wrote it")
        cells: dict[str, list[str]] = {}
        for cell in notebook["cells"]:
            source, tags = "".join(cell.get("source", "")), cell.get("metadata", {}).get("tags", [])
            ids = [tag.removeprefix("answer:") for tag in tags if tag.startswith("answer:")]
            for id in (ids or re.findall(r"^# Answer to (\S+)", source))[:1]:  # some editors drop tags
                cells.setdefault(id, []).append(source)
        return Submission(name, token, cells)
    except Exception:  # whatever is wrong with one file, the others are still marked
        return Submission(name, next(iter(_TOKEN.findall(text)), ""), fault="it is not a readable notebook")


def parsed(source: str) -> ast.Module:
    if len(source) > _LONGEST_CELL:
        raise InputError("the cell is too long")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(re.sub(r"(?m)^[%!].*", "", source))  # IPython's own lines are not Python
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise InputError(f"the cell is not valid Python ({getattr(error, 'msg', 'it nests too deeply')})") from None


def literal_answer(source: str) -> object:
    """The value of the last `answer = ...`, which must be a literal that nothing changes afterwards."""
    for statement in reversed(parsed(source).body):
        targets = statement.targets if isinstance(statement, ast.Assign) else []
        if isinstance(statement, ast.Assign) and any(isinstance(t, ast.Name) and t.id == "answer" for t in targets):
            try:
                return ast.literal_eval(statement.value)
            except (ValueError, TypeError, RecursionError, MemoryError):
                raise InputError("the answer is not a plain value") from None
        if any(_may_change_answer(node) for node in ast.walk(statement)):
            raise InputError("the answer is worked out by code, and is not a plain value")
    raise InputError("the cell has no line `answer = ...`")


def _may_change_answer(node: ast.AST) -> bool:
    if isinstance(node, ast.Attribute | ast.Subscript):
        return isinstance(node.value, ast.Name) and node.value.id == "answer"
    return isinstance(node, ast.Name) and node.id == "answer" and not isinstance(node.ctx, ast.Load)


def without_checks(source: str) -> str:
    """The cell's code, less the statements that call k8slab."""
    body = [s for s in parsed(source).body if not (isinstance(s, ast.Expr) and "k8slab" in ast.unparse(s))]
    return ast.unparse(ast.Module(body, []))
