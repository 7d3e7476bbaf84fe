"""Decisions, preemptions and profiles."""

from __future__ import annotations

from k8slab.core.scheduler.decision import Decision
from k8slab.core.scheduler.plugin import Plugin
from k8slab.core.scheduler.preemption import Preemption
from k8slab.core.scheduler.profile import Profile
from k8slab.objects.release import RELEASES
from k8slab.views.rows import Row, Rows, rows


@rows.of(Decision, "scores", usual=True)
def scores(decision: Decision) -> Rows:
    """The weighted scores of each feasible node, best first. Then the reason for each refusal."""
    weighted = decision.scores
    totals = decision.totals
    verdicts = dict.fromkeys(decision.best, "tied")
    if decision.node:
        verdicts[decision.node] = "chosen"

    table: Rows = []
    for node in sorted(totals, key=lambda node: (-totals[node], node != decision.node)):
        row: Row = {"node": node, **weighted[node]}
        if decision.scored:
            row["total"] = totals[node]
        row["verdict"] = verdicts.get(node, "feasible")
        table.append(row)
    for node, reasons in decision.reasons.items():
        table.append({"node": node, "verdict": "; ".join(reasons) if reasons else "not tried"})
    return table


@rows.of(Decision, "working")
def working(decision: Decision) -> Rows:
    """Each score of each feasible node, from raw to weighted."""
    feasible = decision.feasible
    table: Rows = []
    for score in decision.scored:
        weighted = score.weighted
        for index, node in enumerate(feasible):
            row: Row = {
                "plugin": score.name,
                "node": node,
                "raw": int(score.raw[index]),
                "normalised": int(score.normalised[index]),
                "weight": score.weight,
                "weighted": int(weighted[index]),
            }
            table.append(row)
    return table


@rows.of(Decision, "filters")
def filters(decision: Decision) -> Rows:
    """What every filter says of every node."""
    table: Rows = []
    for index, node in enumerate(decision.names):
        row: Row = {"node": node}
        for name, refusals in decision.filtering.refusals.items():
            reasons = dict.fromkeys(refusal.reason for refusal in refusals if refusal.nodes[index])
            row[name] = "; ".join(reasons) if reasons else "pass"
        table.append(row)
    return table


@rows.of(Preemption)
def candidates(preemption: Preemption) -> Rows:
    """What each node would cost. Then the nodes on which no victim would help."""
    table: Rows = [
        {
            "node": candidate.node,
            "victims": ", ".join(victim.title for victim in candidate.victims),
            "broken budgets": candidate.violations,
            "top priority": candidate.victims[0].priority,
            "verdict": "nominated" if candidate.node == preemption.node else "candidate",
        }
        for candidate in preemption.candidates
    ]
    for node, reasons in preemption.dead_ends.items():
        table.append({"node": node, "verdict": "; ".join(reasons)})
    return table


@rows.of(Profile, "scores", usual=True)
def score_plugins(profile: Profile) -> Rows:
    return [{"score": score.name, "weight": score.weight, **_other_names(score)} for score in profile.scores]


@rows.of(Profile, "filters")
def filter_plugins(profile: Profile) -> Rows:
    """A stage of another filter has no row of its own."""
    return [{"filter": plugin.name, **_other_names(plugin)} for plugin in profile.filters if not plugin.part_of]


def _other_names(plugin: Plugin) -> Row:
    other_releases = len(RELEASES) - 1
    column = "in the other release" if other_releases == 1 else "in other releases"
    return {column: ", ".join(plugin.counterparts)}
