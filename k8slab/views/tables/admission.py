"""The API server's stages."""

from __future__ import annotations

from k8slab.admission.stages import Admission
from k8slab.views.rows import Rows, rows


@rows.of(Admission)
def _admission(found: Admission) -> Rows:
    lines: Rows = []
    for stage in found.stages:
        changes = stage.changes or [("", "", "no change")]
        if stage.after is None and found.refusal:
            changes = [(problem.field, "", f"refused: {problem.cause}") for problem in found.refusal.problems]
        lines += [{"stage": stage.name, "field": field, "before": old, "after": new} for field, old, new in changes]
    return lines
