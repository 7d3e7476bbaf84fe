"""CSV that a spreadsheet opens as text and numbers, and never as a formula."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Mapping, Sequence

_HARMLESS = re.compile(r"-|-?[0-9]+([.,][0-9]+)?")  # a dash alone, or a number


def guarded(cell: object) -> object:
    """Text that could be taken for a formula gets an apostrophe in front."""
    if not isinstance(cell, str) or _HARMLESS.fullmatch(cell):
        return cell
    starts_like_a_formula = cell.lstrip().startswith(("=", "+", "-", "@"))
    starts_with_a_break = cell.startswith(("\t", "\r"))
    if starts_like_a_formula or starts_with_a_break:
        return f"'{cell}"
    return cell


def unguarded(cell: str) -> str:
    """The text that `guarded` was given."""
    return re.sub(r"^'(?=\s*[-=+@])", "", cell)


def as_csv(rows: Sequence[Mapping[str, object]], heading: Sequence[str] = (), quote_all: bool = False) -> str:
    """The columns of `heading` come first, and then any others that the rows have."""
    columns = dict.fromkeys(heading)
    for row in rows:
        columns.update(dict.fromkeys(row))

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    writer.writerow([guarded(column) for column in columns])
    for row in rows:
        writer.writerow([guarded(row.get(column, "")) for column in columns])
    return text.getvalue()
