"""Who shares what in a pod."""

from __future__ import annotations

from k8slab.core.namespaces.sandbox import KINDS, Sandbox
from k8slab.views.rows import Rows, rows


@rows.of(Sandbox)
def namespaces(sandbox: Sandbox) -> Rows:
    table: Rows = []
    for member in sandbox.members:
        holders = {kind: _whose(sandbox, member, kind) for kind in KINDS}
        table.append({"container": member, **holders, "hostname": sandbox.hostname(member)})
    return table


def _whose(sandbox: Sandbox, member: str, kind: str) -> str:
    holder = sandbox.holder(member, kind)
    return "its own" if holder == member else f"{holder}'s"
