"""Tables like those of `kubectl get`."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, TypeVar, cast

from k8slab.cluster.api import Api
from k8slab.cluster.controllers.deployment import ready, replica_sets
from k8slab.cluster.controllers.kinds import WORKLOAD_KINDS
from k8slab.cluster.status.summary import summary
from k8slab.objects.duration import clock
from k8slab.objects.meta import Object
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod, active
from k8slab.objects.policy import PriorityClass
from k8slab.objects.selectors import Requirement, Selector
from k8slab.objects.workload import DaemonSet, Deployment, Service, Workload
from k8slab.support.errors import Fault, InputError, closest, look_up, warn
from k8slab.support.frozen import frozen
from k8slab.support.results import Result, aligned

T = TypeVar("T", bound=Object)
Row = dict[str, object]


@frozen
class Listing(Result):
    """A table like kubectl's.

    Attributes:
        rows: A dict for each object, from a column's heading to its cell.
    """

    rows: tuple[Row, ...]

    def __len__(self) -> int:
        return len(self.rows)

    def __str__(self) -> str:
        if not self.rows:
            return "No resources found."
        return aligned(self.rows)


def listing(api: Api, what: str, selector: str, namespace: str | None) -> Listing:
    """The objects of one kind that the selector matches, in every namespace unless one is named."""
    kind = look_up("kind", what.lower(), KINDS)
    wanted = parse_selector(selector)
    of_that_kind = everything(api, kind)
    namespaces = {item.namespace for item in of_that_kind}
    items = [item for item in of_that_kind if wanted.matches(item.labels)]
    if selector and not items and selector in namespaces:
        hint = f'For a namespace, write namespace="{selector}".'
        warn(f"the selector {selector!r} is a namespace's name, and matches nothing", hint, left_out=False)
    elif selector and not items and any(item.name.startswith(selector) for item in of_that_kind):
        hint = f'It selects by labels, as in "app=web". For names, write cluster.kubectl("get {what} NAME").'
        warn(f"the selector {selector!r} looks like a name, and matches nothing", hint, left_out=False)
    if namespace is not None:
        _warn_if_misspelt(namespace, namespaces)
        items = [item for item in items if item.namespace == namespace]
    items.sort(key=lambda item: item.key)

    expected_namespace = namespace or "default"
    shows_namespace = any(item.namespace != expected_namespace for item in items)
    return Listing(tuple(_row(api, item, shows_namespace) for item in items))


def _warn_if_misspelt(namespace: str, in_use: set[str]) -> None:
    if namespace in in_use:
        return
    meant = closest(namespace, sorted(in_use), cutoff=0.75)
    if meant is not None:
        warn(f"there are none in the namespace {namespace!r}", f"Did you mean {meant!r}?", left_out=False)


def everything(api: Api, kind: type[T]) -> list[T]:
    """Every object of a kind. The API server keeps pods apart from the rest."""
    if kind is Pod:
        return cast("list[T]", list(api.pods.values()))
    return api.objects.all(kind)


# The names of the kinds

SHORT_NAMES: dict[type[Object], str] = {
    Pod: "po",
    Node: "no",
    **{kind: entry.short_name for kind, entry in WORKLOAD_KINDS.items()},
    Service: "svc",
    PriorityClass: "pc",
}


def _kinds_by_name() -> dict[str, type[Object]]:
    """kubectl takes a kind's plural, its singular or its short name."""
    kinds = {}
    for kind, short_name in SHORT_NAMES.items():
        singular = kind.__name__.lower()
        plural = f"{singular}es" if singular.endswith("s") else f"{singular}s"
        for name in (plural, singular, short_name):
            kinds[name] = kind
    return kinds


KINDS = _kinds_by_name()


# The columns


def _row(api: Api, item: Object, shows_namespace: bool) -> Row:
    row: Row = {}
    if shows_namespace:
        row["NAMESPACE"] = item.namespace
    row["NAME"] = item.name

    own_columns = _COLUMNS.get(type(item), _workload_columns)
    row.update(own_columns(api, item))

    created = item.created or api.epoch
    row["AGE"] = clock(max(api.time - created, 0))

    # What `-o wide` adds comes after the age.
    if isinstance(item, Pod):
        row["IP"] = item.ip or "<none>"
        row["NODE"] = item.node_name or "<none>"
    elif isinstance(item, Node):
        row["TAINTS"] = ",".join(str(taint) for taint in item.taints) or "<none>"
    return row


def status(pod: Pod) -> str:
    """The word in kubectl's STATUS column, which says more than the phase. Upstream: printPod."""
    if pod.terminating:
        return "Terminating"
    if pod.reason:
        return pod.reason
    if pod.gates:
        return "SchedulingGated"
    if pod.phase == "Succeeded":
        return "Completed"
    if pod.dumped:  # the model's own kubelets give the pod a reason, and a real one leaves that to its containers
        return _summary_of_containers(pod) or pod.phase
    return pod.phase


def _summary_of_containers(pod: Pod) -> str:
    init_names = [init.name for init in pod.init_containers]
    inits = [each for each in pod.container_statuses if each.name in init_names]
    apps = [each for each in pod.container_statuses if each.name not in init_names]
    return summary(inits, apps, sidecars=[init.name for init in pod.init_containers if init.sidecar])


def _pod_columns(api: Api, pod: Pod) -> Row:
    names = [container.name for container in pod.running_containers]
    ready_containers = len(names) if pod.ready else 0
    restarts = pod.restarts
    if pod.dumped and pod.container_statuses:
        ready_containers = sum(each.ready for each in pod.container_statuses if each.name in names)
        counting = [each for each in pod.container_statuses if each.name in names or pod.phase == "Pending"]
        restarts = sum(each.restarts for each in counting)
    return {"READY": f"{ready_containers}/{len(names)}", "STATUS": status(pod), "RESTARTS": restarts}


def _node_columns(api: Api, node: Node) -> Row:
    state = "Ready" if node.conditions.get("Ready") == "True" else "NotReady"
    if node.unschedulable:
        state += ",SchedulingDisabled"
    return {"STATUS": state}


def _deployment_columns(api: Api, deployment: Deployment) -> Row:
    new, old = replica_sets(api, deployment)
    available = sum(ready(api, replica_set) for replica_set in old)
    up_to_date = 0
    if new is not None:
        available += ready(api, new)
        up_to_date = len([pod for pod in api.owned_by(new) if active(pod)])
    return {"READY": f"{available}/{deployment.replicas}", "UP-TO-DATE": up_to_date, "AVAILABLE": available}


def _workload_columns(api: Api, workload: Workload) -> Row:
    pods = [pod for pod in api.owned_by(workload) if active(pod)]
    ready_pods = [pod for pod in pods if pod.ready]
    desired = len(pods) if isinstance(workload, DaemonSet) else workload.replicas
    return {"DESIRED": desired, "CURRENT": len(pods), "READY": len(ready_pods)}


def _service_columns(api: Api, service: Service) -> Row:
    ports = ",".join(str(port.port) for port in service.ports)
    return {"PORT(S)": ports, "SELECTOR": service.selector}


def _priority_class_columns(api: Api, priority_class: PriorityClass) -> Row:
    return {"VALUE": priority_class.value, "GLOBAL-DEFAULT": str(priority_class.global_default).lower()}


# A workload that is not here gets `_workload_columns`.
_COLUMNS: dict[type[Object], Callable[[Api, Any], Row]] = {
    Pod: _pod_columns,
    Node: _node_columns,
    Deployment: _deployment_columns,
    Service: _service_columns,
    PriorityClass: _priority_class_columns,
}


# Selectors

_LONGEST_SELECTOR = 10_000  # characters
_REQUIREMENT = re.compile(
    r"""
    \s* (?P<negated>!?) \s* (?P<key>[\w./-]+) \s*
    (?: (?P<sign>==|=|!=) \s* (?P<value>[\w.-]*)                # tier!=db
      | \s (?P<word>in|notin) \s* \( (?P<values>[^()]*) \)      # zone in (a,b)
    )?
    \s* (?:,|$)
    """,
    re.VERBOSE,
)


def parse_selector(text: str) -> Selector:
    """As after `kubectl get -l`: `app=web,tier!=db,zone in (a,b),!canary`."""
    requirements = []
    position = 0
    while text[position:].strip():
        match = _REQUIREMENT.match(text[:_LONGEST_SELECTOR], position)
        if match is None or _negates_a_comparison(match):
            hint = "Write it like app=web, tier!=db, zone in (a,b) or !canary."
            raise InputError(Fault(f"cannot read the selector at {text[position:][:40]!r}", hint))
        requirements.append(_requirement(match))
        position = match.end()
    return Selector(expressions=tuple(requirements))


def _negates_a_comparison(match: re.Match[str]) -> bool:
    """`!` goes only before a bare key, so `!app=web` is a mistake."""
    compares = match["sign"] is not None or match["word"] is not None
    return match["negated"] == "!" and compares


def _requirement(match: re.Match[str]) -> Requirement:
    key = match["key"]
    if match["sign"]:
        operator = "NotIn" if match["sign"] == "!=" else "In"
        return Requirement(key, operator, (match["value"],))
    if match["word"]:
        operator = "NotIn" if match["word"] == "notin" else "In"
        values = [value.strip() for value in match["values"].split(",")]
        return Requirement(key, operator, tuple(values))
    if match["negated"]:
        return Requirement(key, "DoesNotExist")
    return Requirement(key, "Exists")
