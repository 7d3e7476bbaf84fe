"""A DataFrame that shows its text whole, left-aligned, and as text."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd

from k8slab.support.results import aligned
from k8slab.views import html

MOST_ROWS = 60


class Table(pd.DataFrame):
    @property
    def _constructor(self) -> Callable[..., Table]:
        return Table

    def _shown(self) -> list[dict[str, object]]:
        top = self.head(MOST_ROWS)
        flat = top if isinstance(top.index, pd.RangeIndex) or not any(top.index.names) else top.reset_index()
        return [
            {str(key): "" if pd.isna(v) else v for key, v in zip(flat.columns, row, strict=True)}
            for row in flat.astype(object).to_numpy()
        ]

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        shown, more = self._shown(), f"... and {len(self) - MOST_ROWS} more rows" * (len(self) > MOST_ROWS)
        return {
            "text/plain": f"{aligned(shown) or 'No rows.'}\n{more}".strip(),
            "text/html": html.table(shown, inline_style=True) + more,
        }


def frame(rows: Sequence[Mapping[str, object]]) -> Table:
    """A column of whole numbers stays one, even where some rows lack it."""
    columns = dict.fromkeys(key for row in rows for key in row)
    return Table({key: _column([row.get(key) for row in rows]) for key in columns})


def _column(values: list[Any]) -> object:
    if None in values and all(value is None or type(value) is int for value in values):
        return pd.array(values, dtype="Int64")
    return ["" if value is None else value for value in values]
