"""Tables like those of `kubectl get`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from k8slab.cluster.api import Api, active
from k8slab.cluster.controllers import deployment
from k8slab.objects import workload as kinds
from k8slab.objects.duration import clock
from k8slab.objects.meta import Object
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.policy import PriorityClass
from k8slab.objects.selectors import Requirement, Selector
from k8slab.support.errors import Fault, InputError, look_up
from k8slab.support.results import Result, aligned

Row = dict[str, object]
_TEST = re.compile(r"\s*(!?)\s*([\w./-]+)\s*(?:(==|=|!=)\s*([\w.-]*)|\s(in|notin)\s*\(([^()]*)\))?\s*(?:,|$)")


@dataclass(frozen=True)
class Listing(Result):
    rows: tuple[Row, ...]

    def __len__(self) -> int:
        return len(self.rows)

    def __str__(self) -> str:
        return aligned(self.rows) or "No resources found."


def parse_selector(text: str) -> Selector:
    """As after `kubectl get -l`: `app=web,tier!=db,zone in (a,b),!canary`."""
    tests, position = [], 0
    while text[position:].strip():
        match = _TEST.match(text[:10_000], position)
        if not match or (match[1] and (match[3] or match[5])):
            hint = "Write it like app=web, tier!=db, zone in (a,b) or !canary."
            raise InputError(Fault(f"cannot read the selector at {text[position:][:40]!r}", hint))
        negated, key, sign, value, word, values = match.groups()
        if sign or word:
            operator = "NotIn" if sign == "!=" or word == "notin" else "In"
            tests.append(Requirement(key, operator, (value,) if sign else tuple(map(str.strip, values.split(",")))))
        else:
            tests.append(Requirement(key, "DoesNotExist" if negated else "Exists"))
        position = match.end()
    return Selector(expressions=tuple(tests))


def status(pod: Pod) -> str:
    if pod.terminating:
        return "Terminating"
    return pod.reason or ("SchedulingGated" if pod.gates else "Completed" if pod.phase == "Succeeded" else pod.phase)


def _pod(api: Api, pod: Pod) -> Row:
    count = len(pod.running_containers)
    return {"READY": f"{count * pod.ready}/{count}", "STATUS": status(pod), "RESTARTS": pod.restarts}


def _node(api: Api, node: Node) -> Row:
    state = "Ready" if node.conditions.get("Ready") == "True" else "NotReady"
    return {"STATUS": state + ",SchedulingDisabled" * node.unschedulable}


def _deployment(api: Api, found: kinds.Deployment) -> Row:
    new, old = deployment.replica_sets(api, found)
    ready = sum(deployment.ready(api, each) for each in (new, *old) if each)
    current = sum(map(active, api.owned_by(new))) if new else 0
    return {"READY": f"{ready}/{found.replicas}", "UP-TO-DATE": current, "AVAILABLE": ready}


def _workload(api: Api, found: kinds.Workload) -> Row:
    pods = [pod for pod in api.owned_by(found) if active(pod)]
    desired = len(pods) if isinstance(found, kinds.DaemonSet) else found.replicas
    return {"DESIRED": desired, "CURRENT": len(pods), "READY": sum(pod.ready for pod in pods)}


# kind -> its short name, and its own columns
TABLES: dict[type[Object], tuple[str, Callable[[Api, Any], Row]]] = {
    Pod: ("po", _pod),
    Node: ("no", _node),
    kinds.Deployment: ("deploy", _deployment),
    kinds.ReplicaSet: ("rs", _workload),
    kinds.ReplicationController: ("rc", _workload),
    kinds.StatefulSet: ("sts", _workload),
    kinds.DaemonSet: ("ds", _workload),
    kinds.Job: ("job", _workload),
    kinds.CronJob: ("cj", _workload),
    kinds.Service: ("svc", lambda api, s: {"PORT(S)": ",".join(str(p.port) for p in s.ports), "SELECTOR": s.selector}),
    PriorityClass: ("pc", lambda api, c: {"VALUE": c.value, "GLOBAL-DEFAULT": str(c.global_default).lower()}),
}
KINDS = {
    name: kind
    for kind, (short, _) in TABLES.items()
    for name in (f"{kind.__name__.lower()}{'es' if kind is PriorityClass else 's'}", kind.__name__.lower(), short)
}


def everything(api: Api, kind: type[Object]) -> Sequence[Object]:
    return list(api.pods.values()) if kind is Pod else api.objects.all(kind)


def listing(api: Api, what: str, selector: str, namespace: str | None) -> Listing:
    kind, wanted = look_up("kind", what.lower(), KINDS), parse_selector(selector)
    found = [o for o in everything(api, kind) if wanted.matches(o.labels) and namespace in (None, o.namespace)]
    spread = any(each.namespace != (namespace or "default") for each in found)
    rows: list[Row] = []
    for each in sorted(found, key=lambda each: each.key):
        row: Row = {"NAMESPACE": each.namespace} if spread else {}
        row |= {
            "NAME": each.name,
            **TABLES[kind][1](api, each),
            "AGE": clock(max(api.time - (each.created or api.epoch), 0)),
        }
        if isinstance(each, Pod):
            row |= {"IP": each.ip or "<none>", "NODE": each.node_name or "<none>"}
        elif isinstance(each, Node):
            row["TAINTS"] = ",".join(map(str, each.taints)) or "<none>"
        rows.append(row)
    return Listing(tuple(rows))
