"""Files on disk: where the workbook's own are, and how to write one without harm."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# Inside an installed wheel, or beside the package in a checkout.
ROOT = _PACKAGE / "_files" if (_PACKAGE / "_files").is_dir() else _PACKAGE.parent
NOTEBOOKS = ROOT / "notebooks"
SCENARIOS = ROOT / "data" / "scenarios"
RECORDINGS = ROOT / "data" / "recordings"


def write_new(path: Path, data: bytes, private: bool = False) -> bool:
    """Write a file only if there is none. Gives whether it did."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if os.path.lexists(path):
        return False
    replace(path, data, private)
    return True


def replace(path: Path, data: bytes, private: bool = False) -> None:
    """All or nothing, so that an interruption never leaves half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".k8slab-{os.getpid()}.part")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600 if private else 0o666)) as file:
            file.write(data)
        os.replace(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
