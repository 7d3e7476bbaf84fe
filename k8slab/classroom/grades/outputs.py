"""The gradebook's files. Whatever one of them held before is kept."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

from k8slab.support import files
from k8slab.support.errors import Fault, InputError

_NOT_CSV = (".xlsx", ".xls", ".xlsm", ".ods", ".numbers")


class Outputs:
    def __init__(self, gradebook: Path) -> None:
        real = files.destination(gradebook)
        if gradebook.suffix.lower() in _NOT_CSV and not real.exists():
            hint = f"Write --out {gradebook.with_suffix('.csv')}. Every spreadsheet opens that."
            raise InputError(Fault("the gradebook is a CSV file", hint, file=str(gradebook)))
        self.gradebook = gradebook
        self.record = real.with_name(f"{real.stem}-record.json")  # the same one, by whichever link it is reached
        self.kept: list[Path] = []

    def beside(self, name: str) -> Path:
        """For `feedback.zip`, that is `grades-feedback.zip`."""
        return self.gradebook.with_name(f"{self.gradebook.stem}-{name}")

    def include(self, path: Path) -> bool:
        """Whether this is one of these files, so that marking the folder that they are in does not mark them."""
        folder = self.gradebook.parent.resolve()
        path = path.absolute().parent.resolve() / path.name
        if not path.is_relative_to(folder):
            return False
        name = path.relative_to(folder).parts[0]
        return name == self.gradebook.name or (name.startswith(f"{self.gradebook.stem}-") and path.suffix != ".ipynb")

    @cached_property
    def shelf(self) -> Path:
        """Where this run keeps the files that it replaces."""
        earlier = self.beside("earlier")
        numbers = [int(path.name) for path in earlier.glob("*") if path.name.isdecimal()]
        return earlier / str(max(numbers, default=0) + 1)

    def write(self, path: Path, data: bytes, private: bool = False) -> None:
        old = path.read_bytes() if files.destination(path).exists() else b""
        if old == data:
            return
        if old:
            copy = self.shelf / path.relative_to(self.gradebook.parent)
            files.replace(copy, old, private=True)
            self.kept.append(copy)
        files.replace(path, data, private)
