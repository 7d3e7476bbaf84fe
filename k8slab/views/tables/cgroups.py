"""Allocatable, the tree, and the OOM killer."""

from __future__ import annotations

from k8slab.core.cgroups.allocatable import Allocatable, steps
from k8slab.core.cgroups.oom import OomRanking
from k8slab.core.cgroups.tree import Cgroup, CgroupTree
from k8slab.core.qos.classes import qos
from k8slab.objects.quantity import about
from k8slab.views.rows import Rows, rows


@rows.of(Allocatable)
def _allocatable(found: Allocatable) -> Rows:
    other = any(budget.other for budget in found.budgets.values())
    return [
        {"resource": resource}
        | {
            name: about(resource, number)
            for name, number in {"capacity": b.capacity, **steps(b), "allocatable": b.allocatable}.items()
            if other or name != "other"
        }
        for resource, b in found.budgets.items()
    ]


@rows.of(CgroupTree)
def _tree(found: CgroupTree) -> Rows:
    return [{"cgroup": cgroup.name, **cgroup.files, "path": cgroup.path} for cgroup in found if cgroup.managed]


@rows.of(Cgroup)
def _cgroup(found: Cgroup) -> Rows:
    return [{"file": name, "holds": file.text, "because": file.why} for name, file in found.controls.files.items()]


@rows.of(OomRanking)
def _oom(found: OomRanking) -> Rows:
    return [
        {
            "process": p.name,
            "class": qos(p.pod) if p.pod else "",
            "uses": about("memory", p.memory),
            "oom_score_adj": p.adjust,
            "score": round(p.score(found.limit)),
        }
        for p in found.processes
    ]
