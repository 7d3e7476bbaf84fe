"""Three verbs show anything."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from k8slab.support.results import SelfDescribing
from k8slab.views.rows import rows

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd
    from matplotlib.figure import Figure


def table(result: object, view: str | None = None) -> pd.DataFrame:
    """A result as a pandas DataFrame. Some results have several views, such as `table(decision, "working")`."""
    from k8slab.views.frame import frame

    return frame(result.rows() if isinstance(result, SelfDescribing) else rows(result, view))


def plot(result: object, view: str | None = None, **options: Any) -> Figure:
    """A result as a matplotlib Figure. Some results have several views, such as `plot(decision, "filters")`."""
    from k8slab.views.figures import bars
    from k8slab.views.theme import plots, themed

    with themed():
        if isinstance(result, SelfDescribing):
            return bars.bars(*result.bars(), result)
        return plots(result, view, **options)


def graph(result: object) -> nx.DiGraph[str]:
    """A cgroup tree, a sandbox, a start order or some events, as a networkx graph."""
    from k8slab.views.graphs import graphs

    return graphs(result)
