"""Files on disk: where the workbook's own are, and how to write one without harm."""

import errno
import io
import os
import stat
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# Inside an installed wheel, or beside the package in a checkout.
ROOT = _PACKAGE / "_files" if (_PACKAGE / "_files").is_dir() else _PACKAGE.parent
NOTEBOOKS = ROOT / "notebooks"
SCENARIOS = ROOT / "data" / "scenarios"
RECORDINGS = ROOT / "data" / "recordings"


def write_new(path: Path, data: bytes, private: bool = False) -> bool:
    """Write a file only if there is none. Gives whether it did."""
    if os.path.lexists(path):
        return False
    replace(path, data, private)
    return True


def destination(path: Path) -> Path:
    """The file that writing to `path` would change. A folder, a pipe or a device is refused."""
    if path.is_dir():
        raise OSError(errno.EISDIR, "this is a folder. Name a file", str(path))
    if path.exists() and not path.is_file():
        raise OSError(errno.EINVAL, "this is no ordinary file, so it is kept. Name another", str(path))
    target = Path(os.path.realpath(path))
    if target.is_symlink():
        raise OSError(errno.ELOOP, "this link leads back to itself", str(path))
    return target


def replace(path: Path, data: bytes, private: bool = False) -> None:
    """All or nothing, so that an interruption never leaves half a file.

    A file that is there keeps its mode, and a link to it stays a link. A new `private` one is for its owner alone.
    """
    target = destination(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    old_mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
    draft = target.with_name(f".k8slab-{os.getpid()}.part")
    draft_mode = 0o600 if private or old_mode is not None else 0o666
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, draft_mode)) as file:
            file.write(data)
        if old_mode is not None:
            draft.chmod(old_mode)
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait until no other k8slab is at work on this file, and keep them out until the block ends."""
    from filelock import FileLock, Timeout  # here, because most commands write nothing and should start at once

    target = destination(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(target.with_name(f".{target.name}.lock"))
    try:
        lock.acquire(timeout=1)
    except Timeout:
        print(f"Waiting for another k8slab to finish with {path}.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def zipped(members: Mapping[str, bytes]) -> bytes:
    """The same members always give the same bytes."""
    import zipfile

    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, data in members.items():
            writer.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return archive.getvalue()
