"""The API server's stages."""

from __future__ import annotations

from k8slab.admission.stages import Admission, Stage
from k8slab.views.rows import Rows, rows


@rows.of(Admission)
def stages(admission: Admission) -> Rows:
    table: Rows = []
    for stage in admission.stages:
        for field, before, after in _changes(stage, admission):
            table.append({"stage": stage.name, "field": field, "before": before, "after": after})
    return table


def _changes(stage: Stage, admission: Admission) -> list[tuple[str, str, str]]:
    """Every stage has at least one line: a field, and what it held before and after."""
    if stage.after is None and admission.refusal:
        return [(problem.field, "", f"refused: {problem.cause}") for problem in admission.refusal.problems]
    if not stage.changes:
        return [("", "", "no change")]
    return stage.changes
