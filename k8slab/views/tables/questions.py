"""The answers to questions about a cluster."""

from __future__ import annotations

from k8slab.cluster.questions.compare import Comparison
from k8slab.cluster.questions.drain import Drain
from k8slab.cluster.questions.fit import Fit
from k8slab.cluster.questions.slips import Slips
from k8slab.cluster.questions.why import Why
from k8slab.views.rows import Rows, rows


@rows.of(Why)
def _why(found: Why) -> Rows:
    return [{"node": node, "why not": "; ".join(reasons)} for node, reasons in found.decision.reasons.items()]


@rows.of(Fit)
def _fit(found: Fit) -> Rows:
    return [{"node": node, "copies": copies} for node, copies in found.room.items()]


@rows.of(Drain)
def _drain(found: Drain) -> Rows:
    return [
        {"pod": f.pod.title, "was on": f.pod.node_name, "outcome": f.outcome, "detail": f.detail} for f in found.fates
    ]


@rows.of(Comparison)
def _comparison(found: Comparison) -> Rows:
    return [
        {"profile": name, "nodes in use": each.nodes_used, "Pending": len(each.placements.pending)}
        | {f"fullest, {r}": f"{max(each.fill[r], default=0):.0f}%" for r in ("cpu", "memory")}
        for name, each in found.outcomes.items()
    ]


@rows.of(Slips)
def _slips(found: Slips) -> Rows:
    return [{"where": slip.where, "slip": slip.kind, "detail": slip.text} for slip in found.items]
