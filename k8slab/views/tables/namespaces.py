"""Who shares what in a pod."""

from __future__ import annotations

from k8slab.core.namespaces.sandbox import KINDS, Sandbox
from k8slab.views.rows import Rows, rows


@rows.of(Sandbox)
def _sandbox(found: Sandbox) -> Rows:
    def whose(member: str, kind: str) -> str:
        return "its own" if (holder := found.holder(member, kind)) == member else f"{holder}'s"

    return [
        {"container": m, **{kind: whose(m, kind) for kind in KINDS}, "hostname": found.hostname(m)}
        for m in found.members
    ]
