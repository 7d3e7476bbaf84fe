"""Results from a layer above the views, such as a reader's progress. They make their own rows."""

from __future__ import annotations

from k8slab.support.results import SelfDescribing
from k8slab.views.rows import Rows, rows


@rows.of(SelfDescribing)
def own_rows(described: SelfDescribing) -> Rows:
    return described.rows()
