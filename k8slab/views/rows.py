"""Any result as rows. The commands print these, and `table` hands them to pandas. The tables are in `tables/`."""

from __future__ import annotations

from k8slab.views.dispatch import Views

Row = dict[str, object]  # column -> cell
Rows = list[Row]

rows: Views[Rows] = Views("table", "k8slab.views.tables")
