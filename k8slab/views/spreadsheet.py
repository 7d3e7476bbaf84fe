"""CSV that a spreadsheet opens as text and numbers, and never as a formula."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Mapping, Sequence

_HARMLESS = re.compile(r"-|-?[0-9]+([.,][0-9]+)?")  # a dash alone, or a number


def guarded(cell: object) -> object:
    risky = isinstance(cell, str) and (cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r")))
    return f"'{cell}" if risky and not _HARMLESS.fullmatch(str(cell)) else cell


def unguarded(cell: str) -> str:
    """The text that `guarded` was given."""
    return re.sub(r"^'(?=\s*[-=+@])", "", cell)


def as_csv(rows: Sequence[Mapping[str, object]], heading: Sequence[str] = (), quote_all: bool = False) -> str:
    heading = list(dict.fromkeys([*heading, *(key for row in rows for key in row)]))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    writer.writerow(map(guarded, heading))
    writer.writerows([guarded(row.get(key, "")) for key in heading] for row in rows)
    return text.getvalue()
