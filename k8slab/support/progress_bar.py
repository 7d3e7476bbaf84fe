"""Work that takes more than two seconds says how far it is, on standard error."""

from __future__ import annotations

import math
import os
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
QUIET_SECONDS = 2.0


class ProgressBar:
    """Use it in a `with` block, and call `step` often. K8SLAB_PROGRESS=0 in the environment keeps it quiet."""

    def __init__(self, what: str, total: int = 0) -> None:
        self.what, self.total, self.done = what, total, 0
        self._next, self._width = time.monotonic() + QUIET_SECONDS, 0

    def step(self, done: int | None = None) -> None:
        self.done = self.done + 1 if done is None else done
        if time.monotonic() >= self._next:
            self._show()

    def _show(self) -> None:
        amount = f"{min(100 * self.done // self.total, 100)}%" if self.total else f"{self.done:,}"
        if os.environ.get("K8SLAB_PROGRESS") == "0":
            self._next = math.inf
        elif sys.stderr.isatty() or "ipykernel" in sys.modules:  # these can rewrite a line
            print(text := f"\r{self.what}: {amount}", end="", file=sys.stderr, flush=True)
            self._next, self._width = time.monotonic() + 0.5, len(text)
        else:
            print(f"{self.what}: {amount}", file=sys.stderr, flush=True)
            self._next = time.monotonic() + 5

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(self, *_: object) -> None:
        if self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)


def tracked(items: Iterable[T], what: str) -> Iterator[T]:
    with ProgressBar(what, len(items) if isinstance(items, list | tuple) else 0) as progress:
        for item in items:
            yield item
            progress.step()
