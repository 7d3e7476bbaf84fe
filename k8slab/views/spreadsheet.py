"""CSV that a spreadsheet opens as text and numbers, and never as a formula."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Mapping, Sequence

_NUMBER = re.compile(r"-?[0-9]+([.,][0-9]+)?")


def guarded(cell: object) -> object:
    risky = isinstance(cell, str) and (cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r")))
    return f"'{cell}" if risky and not _NUMBER.fullmatch(str(cell)) else cell


def as_csv(rows: Sequence[Mapping[str, object]], heading: Sequence[str] = ()) -> str:
    heading = list(dict.fromkeys([*heading, *(key for row in rows for key in row)]))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(guarded, heading))
    writer.writerows([guarded(row.get(key, "")) for key in heading] for row in rows)
    return text.getvalue()
