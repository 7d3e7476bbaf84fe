"""Decisions, preemptions and profiles."""

from __future__ import annotations

from k8slab.core.scheduler.decision import Decision
from k8slab.core.scheduler.preemption import Preemption
from k8slab.core.scheduler.profile import Profile
from k8slab.views.rows import Rows, rows


@rows.of(Decision, "scores")
def _decision(found: Decision) -> Rows:
    """Weighted scores, or the reason for a refusal."""
    scores, totals, reasons, best = found.scores, found.totals, found.reasons, set(found.best)
    lines: Rows = []
    for node in sorted(totals, key=lambda node: (-totals[node], node != found.node)):
        verdict = "chosen" if node == found.node else "tied" if node in best else "feasible"
        lines.append(
            {"node": node, **scores[node], **({"total": totals[node]} if found.scored else {}), "verdict": verdict}
        )
    return lines + [{"node": node, "verdict": "; ".join(why) or "not tried"} for node, why in reasons.items()]


@rows.of(Decision, "working")
def _working(found: Decision) -> Rows:
    return [
        {
            "plugin": each.name,
            "node": node,
            "raw": int(each.raw[i]),
            "normalised": int(each.normalised[i]),
            "weight": each.weight,
            "weighted": int(each.weighted[i]),
        }
        for each in found.scored
        for i, node in enumerate(found.feasible)
    ]


@rows.of(Decision, "filters")
def _filters(found: Decision) -> Rows:
    return [
        {"node": node}
        | {
            name: "; ".join(dict.fromkeys(r.reason for r in refusals if r.nodes[i])) or "pass"
            for name, refusals in found.filtering.refusals.items()
        }
        for i, node in enumerate(found.names)
    ]


@rows.of(Preemption)
def _preemption(found: Preemption) -> Rows:
    lines: Rows = [
        {
            "node": c.node,
            "victims": ", ".join(v.title for v in c.victims),
            "broken budgets": c.violations,
            "top priority": c.victims[0].priority,
            "verdict": "nominated" if c.node == found.node else "candidate",
        }
        for c in found.candidates
    ]
    return lines + [{"node": node, "verdict": "; ".join(why)} for node, why in found.dead_ends.items()]


@rows.of(Profile, "scores")
def _profile_scores(found: Profile) -> Rows:
    return [{"score": s.name, "weight": s.weight, "in the other release": s.counterpart} for s in found.scores]


@rows.of(Profile, "filters")
def _profile_filters(found: Profile) -> Rows:
    return [{"filter": f.name, "in the other release": f.counterpart} for f in found.filters if "(" not in f.name]
