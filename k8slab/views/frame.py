"""A DataFrame that shows its text whole, left-aligned, and as text."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from k8slab.support.results import aligned
from k8slab.views.html import render
from k8slab.views.rows import Rows

MOST_ROWS = 60


class Table(pd.DataFrame):
    """It differs from a DataFrame only in how a notebook shows it."""

    @property
    def _constructor(self) -> Callable[..., Table]:
        """pandas makes each sorted, filtered or transposed copy with this."""
        return Table

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        text, html = as_text_and_html(self)
        return {"text/plain": text, "text/html": html}


def frame(rows: Sequence[Mapping[str, object]]) -> Table:
    """The columns are in the order in which they first appear. A row may lack some."""
    columns = {}
    for name in dict.fromkeys(key for row in rows for key in row):
        columns[name] = _column([row.get(name) for row in rows])
    return Table(columns)


def _column(values: list[Any]) -> object:
    """A column of whole numbers stays one, even where some rows lack it."""
    present = [value for value in values if value is not None]
    has_gaps = len(present) < len(values)
    if has_gaps and all(type(value) is int for value in present):
        return pd.array(values, dtype="Int64")
    return ["" if value is None else value for value in values]


def as_text_and_html(table: pd.DataFrame) -> tuple[str, str]:
    """The first rows of any DataFrame, for a notebook."""
    rows = _rows_of(table.head(MOST_ROWS))
    left_out = len(table) - MOST_ROWS
    footnote = f"... and {left_out} more rows" if left_out > 0 else ""
    text = aligned(rows) if rows else "No rows."
    html = render("table.html", rows=rows, footnote=footnote)
    return f"{text}\n{footnote}".rstrip(), html


def _rows_of(table: pd.DataFrame) -> Rows:
    if _has_row_labels(table):
        names = ["" if name is None else name for name in table.index.names]
        table = table.reset_index(names=names, allow_duplicates=True)
    heading = _distinct(table.columns)
    rows: Rows = []
    for cells in table.astype(object).to_numpy():
        shown = ["" if pd.isna(cell) is True else cell for cell in cells]  # of a list, isna gives an array
        rows.append(dict(zip(heading, shown, strict=True)))
    return rows


def _has_row_labels(table: pd.DataFrame) -> bool:
    """An index of whole numbers with no name only counts the rows. Any other index says what each row is."""
    counts_rows = table.index.name is None and pd.api.types.is_integer_dtype(table.index)
    return not counts_rows


def _distinct(columns: Iterable[object]) -> list[str]:
    """pandas lets two columns share a name, and a dict does not. Spaces at the end tell them apart unseen."""
    names: list[str] = []
    for column in columns:
        name = str(column)
        while name in names:
            name += " "
        names.append(name)
    return names
