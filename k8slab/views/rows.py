"""Each result as rows. The commands print these, and `table` hands them to pandas."""

from __future__ import annotations

from k8slab.admission.stages import Admission
from k8slab.cluster.cluster import Cluster
from k8slab.cluster.controllers.endpoints import Endpoints, Traffic
from k8slab.cluster.events import Events
from k8slab.cluster.listing import Listing
from k8slab.cluster.placements import Placements
from k8slab.cluster.questions.compare import Comparison
from k8slab.cluster.questions.drain import Drain
from k8slab.cluster.questions.fit import Fit
from k8slab.cluster.questions.slips import Slips
from k8slab.cluster.questions.why import Why
from k8slab.cluster.timeline import Timeline
from k8slab.core.cgroups.allocatable import Allocatable, steps
from k8slab.core.cgroups.cpu_manager import CpuMap
from k8slab.core.cgroups.cpu_sharing import CpuShares
from k8slab.core.cgroups.oom import OomRanking
from k8slab.core.cgroups.throttling import Throttling
from k8slab.core.cgroups.tree import Cgroup, CgroupTree
from k8slab.core.eviction.ranking import Eviction
from k8slab.core.eviction.signals import resource_of
from k8slab.core.namespaces.sandbox import KINDS, Sandbox
from k8slab.core.qos.classes import QosClass, qos
from k8slab.core.qos.requests import Requests, effective_requests, moments
from k8slab.core.scheduler.decision import Decision
from k8slab.core.scheduler.preemption import Preemption
from k8slab.core.scheduler.profile import Profile
from k8slab.objects.duration import clock
from k8slab.objects.quantity import about, amounts
from k8slab.views.dispatch import Views

Rows = list[dict[str, object]]
rows: Views[Rows] = Views("table")


@rows.of(QosClass)
def _qos(found: QosClass) -> Rows:
    return [
        {
            "owner": p.owner,
            "resource": p.resource,
            "request": str(p.request or "not set"),
            "limit": str(p.limit or "not set"),
            "set and equal": "yes" if p.pinned else "no",
        }
        for p in found.pairs
    ]


@rows.of(Requests)
def _requests(found: Requests) -> Rows:
    lines = [(name, amounts(total)) for name, _, total in moments(found.pod, lambda c: c.requests)]
    lines += [("overhead", amounts(found.pod.overhead))] * bool(found.pod.overhead)
    return [
        {"moment": name, **{r: about(r, some.get(r, 0)) for r in found.total}}
        for name, some in [*lines, ("the pod", found.total)]
    ]


@rows.of(Admission)
def _admission(found: Admission) -> Rows:
    lines: Rows = []
    for stage in found.stages:
        changes = stage.changes or [("", "", "no change")]
        if stage.after is None and found.refusal:
            changes = [(problem.field, "", f"refused: {problem.cause}") for problem in found.refusal.problems]
        lines += [{"stage": stage.name, "field": field, "before": old, "after": new} for field, old, new in changes]
    return lines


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


@rows.of(Sandbox)
def _sandbox(found: Sandbox) -> Rows:
    def whose(member: str, kind: str) -> str:
        return "its own" if (holder := found.holder(member, kind)) == member else f"{holder}'s"

    return [
        {"container": m, **{kind: whose(m, kind) for kind in KINDS}, "hostname": found.hostname(m)}
        for m in found.members
    ]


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


@rows.of(CpuShares)
def _shares(found: CpuShares) -> Rows:
    return [
        {
            "container": name,
            "weight": s.cgroup.controls.weight,
            "wants": about("cpu", s.wants),
            "gets": about("cpu", s.gets),
            "held by": s.held_by,
        }
        for name, s in found.shares.items()
    ]


@rows.of(CpuMap)
def _cpus(found: CpuMap) -> Rows:
    owners = {cpu: "/".join(key) for key, cpus in found.exclusive.items() for cpu in cpus}
    return [
        {
            "cpu": c.id,
            "core": c.core,
            "socket": c.socket,
            "use": owners.get(c.id, "reserved" if c.id in found.reserved else "shared"),
        }
        for c in found.host.topology.cpus
    ]


@rows.of(Throttling)
def _throttling(found: Throttling) -> Rows:
    return [{"period starts (ms)": p.start, "runs (ms)": p.ran, "throttled (ms)": p.throttled} for p in found.periods]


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


@rows.of(Eviction, "ranking")
def _ranking(found: Eviction) -> Rows:
    return [
        {
            "place": number,
            "pod": p.pod.title,
            "class": qos(p.pod),
            "uses": about(p.resource, p.usage),
            "requests": about(p.resource, p.request),
            "reason": p.reason,
        }
        for number, p in enumerate(found.places, start=1)
    ]


@rows.of(Eviction, "signals")
def _signals(found: Eviction) -> Rows:
    return [
        {
            "signal": r.signal,
            "kind": "hard" if r.hard else f"soft, for {clock(r.grace)}",
            "threshold": str(r.level),
            "which is": about(resource_of(r.signal), r.threshold),
            "available": about(resource_of(r.signal), r.available),
            "crossed": "yes" if r.crossed else "no",
        }
        for r in found.readings
    ]


@rows.of(Events)
def _events(found: Events) -> Rows:
    return [
        {
            "time": clock(e.time),
            "component": e.component + f" ({e.via})" * bool(e.via),
            "reason": e.reason,
            "object": e.name,
            "message": e.message,
        }
        for e in found
    ]


@rows.of(Timeline)
def _timeline(found: Timeline) -> Rows:
    return [
        {"object": s.name, "node": s.node, "state": s.state, "from": clock(s.start), "to": clock(s.end)}
        for s in found.spans
    ]


@rows.of(Placements)
def _placements(found: Placements) -> Rows:
    return [
        {"pod": pod.title, "node": pod.node_name or "Pending", "class": qos(pod), "priority": pod.priority}
        | {resource: about(resource, effective_requests(pod)[resource]) for resource in ("cpu", "memory")}
        for pod in found.pods
    ]


@rows.of(Cluster)
def _cluster(found: Cluster) -> Rows:
    return _placements(found.placements())


@rows.of(Listing)
def _listing(found: Listing) -> Rows:
    return list(found.rows)


@rows.of(Endpoints)
def _endpoints(found: Endpoints) -> Rows:
    return [
        {
            "pod": e.pod,
            "address": e.address,
            "ports": ",".join(map(str, e.ports)),
            "ready": e.ready,
            "serving": e.serving,
            "terminating": e.terminating,
        }
        for e in found.items
    ]


@rows.of(Traffic)
def _traffic(found: Traffic) -> Rows:
    return [{"pod": pod, "requests": count} for pod, count in found.counts.items()]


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
