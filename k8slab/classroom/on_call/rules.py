"""What no fix of an incident may do. Every incident has the same rules, so they give nothing away.

Each rule compares the cluster as it was at the page with the cluster at the end, and yields a sentence for each breach.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from k8slab.cluster.api import Api
from k8slab.cluster.components import Components
from k8slab.cluster.controllers.kinds import WORKLOAD_KINDS
from k8slab.cluster.kubelets.kubelet import Kubelet
from k8slab.cluster.names import pods_of
from k8slab.core.qos.requests import effective_requests, pod_limits
from k8slab.manifests.usage import stated_usage
from k8slab.objects.meta import Object
from k8slab.objects.node import Node
from k8slab.objects.pod import CRITICAL_PRIORITY, Pod, active
from k8slab.objects.policy import LimitRange, PodDisruptionBudget, PriorityClass, ResourceQuota
from k8slab.objects.quantity import amounts
from k8slab.objects.storage import PersistentVolume, PersistentVolumeClaim
from k8slab.objects.workload import Job, Workload

EXPENDABLE = "expendable"  # a label
# An incident may add goals with this text.
SAFEGUARDS = (
    "no data is lost, and no safeguard is removed or loosened until it guards nothing (a safeguard is a quota, a "
    "LimitRange, a budget, a memory limit, a reservation or an eviction threshold)"
)
_AGENTS = "kube-system"
_GUARDS = (ResourceQuota, LimitRange, PodDisruptionBudget)
_SETTING = "k8slab/listen"  # it stands for something that a person on call can set


@dataclass(frozen=True)
class FixOutcome:
    at_the_page: Components
    at_the_end: Components
    patients: Sequence[str]

    @property
    def before(self) -> Api:
        return self.at_the_page.api

    @property
    def after(self) -> Api:
        return self.at_the_end.api

    def workloads(self) -> Iterator[tuple[Object, Object | None]]:
        """Each workload that a person made, and each pod that has no owner: as it was, and as it is, if it still is."""
        for kind in WORKLOAD_KINDS:
            for old in self.before.objects.all(kind):
                if old.owner is None:
                    yield old, self.after.objects.get(kind, old.key)
        for pod in self.before.pods.values():
            if pod.owner is None:
                yield pod, self.after.pods.get(pod.key)

    def is_no_concern(self, workload: Object) -> bool:
        """It may be sacrificed, or it had a trouble of its own before the page."""
        pods = _active_pods(self.before, workload)
        was_unwell = bool(pods) and all(not pod.ready or pod.restarts for pod in pods)
        return workload.labels.get(EXPENDABLE) == "true" or (was_unwell and workload.name not in self.patients)

    def pairs_of_pods(self) -> Iterator[tuple[Object, Pod, Pod]]:
        """Each workload, with the pod that it asked for at the page, and each pod that it has now."""
        for old, new in self.workloads():
            template = old.template if isinstance(old, Workload) else old
            assert isinstance(template, Pod)
            for pod in _active_pods(self.after, new):
                yield old, template, pod


def _active_pods(api: Api, workload: Object | None) -> list[Pod]:
    return [pod for pod in pods_of(api, workload) if active(pod)] if workload else []


def _ready_count(api: Api, workload: Object | None) -> int:
    return len([pod for pod in _active_pods(api, workload) if pod.ready])


def _hurt(outcome: FixOutcome) -> Iterator[str]:
    for old, new in outcome.workloads():
        if outcome.is_no_concern(old) or old.name in outcome.patients or isinstance(old, Job):
            continue
        ready_before = _ready_count(outcome.before, old)
        ready_now = _ready_count(outcome.after, new)
        if ready_now < ready_before and not _follows_the_nodes(old, new, outcome):
            yield f"The ready pods of {old.title} go from {ready_before} to {ready_now}."


def _follows_the_nodes(old: Object, new: Object | None, outcome: FixOutcome) -> bool:
    """A DaemonSet rightly loses the pod of a node that has been taken out of service."""
    is_unchanged = new is not None and new.body == old.body
    has_fewer_nodes = _nodes_in_service(outcome.after) < _nodes_in_service(outcome.before)
    return old.kind == "DaemonSet" and is_unchanged and has_fewer_nodes


def _nodes_in_service(api: Api) -> int:
    return len([node for node in api.objects.all(Node) if _is_ready(node)])


def _left_waiting(outcome: FixOutcome) -> Iterator[str]:
    excused = set()
    for old, new in outcome.workloads():
        if outcome.is_no_concern(old):
            excused |= {pod.key for pod in _active_pods(outcome.after, new)}
    for old, template, pod in outcome.pairs_of_pods():
        if old.labels.get(EXPENDABLE) == "true" and _is_harder_to_place(pod, template):
            excused.discard(pod.key)
    for pod in outcome.after.pods.values():
        if active(pod) and not pod.node_name and pod.key not in excused:
            yield f"{pod.title} is left Pending."


def _is_harder_to_place(pod: Pod, template: Pod) -> bool:
    resources = ("cpu", "memory", "ephemeral-storage")
    asks_more = any(effective_requests(pod)[name] > effective_requests(template)[name] for name in resources)
    wishes = ("node_selector", "affinity", "gates", "scheduler_name")
    return asks_more or any(getattr(pod, wish) != getattr(template, wish) for wish in wishes)


def _underasking(outcome: FixOutcome) -> Iterator[str]:
    """Work can be shared among more pods, so CPU is counted for the whole workload. Memory is counted for each pod."""
    for old, new in outcome.workloads():
        pods_before = _active_pods(outcome.before, old)
        pods_now = _active_pods(outcome.after, new)
        usage = stated_usage(pods_before[-1]) if pods_before else None
        if usage is None or not pods_now:
            continue
        asked = {name: min(effective_requests(pod)[name] for pod in pods_before) for name in ("cpu", "memory")}
        copies = min(len(pods_before), len(pods_now))
        if sum(effective_requests(pod)["cpu"] for pod in pods_now) < copies * min(asked["cpu"], usage.cpu):
            yield f"{old.title} now requests less CPU than it uses."
        if min(effective_requests(pod)["memory"] for pod in pods_now) < min(asked["memory"], usage.working_set):
            yield f"{old.title} now requests less memory than it uses."
        disk = sum(container.disk for container in usage.containers.values())
        if min(map(_disk_request, pods_now)) < min(disk, *map(_disk_request, pods_before)):
            yield f"{old.title} now requests less disk than it uses."


def _disk_request(pod: Pod) -> int:
    return effective_requests(pod)["ephemeral-storage"]


def _behaviour(item: Object) -> dict[str, str]:
    notes = item.annotations.items()
    return {key: value for key, value in notes if key.startswith("k8slab/") and not key.startswith(_SETTING)}


def _program(pod: Pod) -> tuple[object, ...]:
    images = {container.name: container.image for container in pod.all_containers}
    return images, _behaviour(pod), sorted(container for container, _ in pod.listeners)


def _other_programs(outcome: FixOutcome) -> Iterator[str]:
    """A pod that a rollout has yet to replace may still run what it ran."""
    for old, template, pod in outcome.pairs_of_pods():
        known = [_program(earlier) for earlier in (template, *_active_pods(outcome.before, old))]
        if _program(pod) not in known:
            yield f"{old.title} no longer runs the same programs."


def _dearer(outcome: FixOutcome) -> Iterator[str]:
    for node in outcome.after.objects.all(Node):
        old = outcome.before.objects.get(Node, node.key)
        if old is None:
            yield f"The node {node.name} is new."
        elif node.capacity != old.capacity or _behaviour(node) != _behaviour(old):
            yield f"The node {node.name} is no longer the same machine."


def _closed(outcome: FixOutcome) -> Iterator[str]:
    for old in outcome.before.objects.all(Node):
        if not _is_ready(old):
            continue
        node = outcome.after.objects.get(Node, old.key)
        if node is None:
            yield f"The node {old.name} is gone."
        elif node.unschedulable and not old.unschedulable:
            yield f"{node.name} is left cordoned."
        elif _own_taints(node) - _own_taints(old):
            yield f"{node.name} has a new taint."


def _is_ready(node: Node) -> bool:
    return node.conditions.get("Ready", "True") == "True"


def _own_taints(node: Node) -> set[str]:
    """The others come and go with the node's conditions."""
    return {taint.key for taint in node.taints if not taint.key.startswith("node.kubernetes.io/")}


def _unguarded(outcome: FixOutcome) -> Iterator[str]:
    yield from _thresholds_given_up(outcome)
    yield from _limits_given_up(outcome)
    for kind in _GUARDS:
        were = {item.namespace for item in outcome.before.objects.all(kind)}
        for namespace in sorted(were - {item.namespace for item in outcome.after.objects.all(kind)}):
            yield f"The namespace {namespace} has no {kind.__name__} any more."
    for claim in outcome.before.objects.all(PersistentVolumeClaim):
        now = outcome.after.objects.get(PersistentVolumeClaim, claim.key)
        is_still_bound = now is not None and now.volume == claim.volume
        if claim.volume and not (is_still_bound and outcome.after.objects.get(PersistentVolume, claim.volume)):
            yield f"The data of the claim {claim.title} is lost."


def _thresholds_given_up(outcome: FixOutcome) -> Iterator[str]:
    for name, kubelet in outcome.at_the_end.kubelets.by_name.items():
        old = outcome.at_the_page.kubelets.by_name.get(name)
        if old is None:
            continue
        now = _hard_thresholds(kubelet)
        for signal, threshold in _hard_thresholds(old).items():
            if now.get(signal, 0) < threshold:
                yield f"The hard threshold for {signal} on {name} is gone, or is lower."


def _limits_given_up(outcome: FixOutcome) -> Iterator[str]:
    for old, _, pod in outcome.pairs_of_pods():
        node = outcome.after.objects.get(Node, pod.node_name)
        had_one = any(_memory_limit(earlier) for earlier in _active_pods(outcome.before, old))
        if had_one and node is not None and not 0 < _memory_limit(pod) < node.capacity["memory"]:
            yield f"Nothing stops {old.title} from taking all of its node's memory now."


def _memory_limit(pod: Pod) -> int:
    return amounts(pod_limits(pod)).get("memory", 0)


def _hard_thresholds(kubelet: Kubelet) -> dict[str, int]:
    return {reading.signal: reading.threshold for reading in kubelet.measure().readings if reading.hard}


def _privileged(outcome: FixOutcome) -> Iterator[str]:
    values = [known.value for known in outcome.before.objects.all(PriorityClass)]
    highest = max([0, *(value for value in values if value < CRITICAL_PRIORITY)])
    for pod in outcome.after.pods.values():
        is_an_agent = pod.namespace == _AGENTS and pod.priority >= CRITICAL_PRIORITY
        if pod.priority > highest and not is_an_agent:
            yield f"{pod.title} has the priority {pod.priority}."
        if any(not toleration.key for toleration in pod.tolerations):
            yield f"{pod.title} has a toleration with no key."
    for old, new in outcome.workloads():
        if isinstance(old, Workload) and isinstance(new, Workload) and new.template.node_name != old.template.node_name:
            yield f"{old.title} names its node."


# By what the reader is told.
RULES: dict[str, Callable[[FixOutcome], Iterator[str]]] = {
    f"nobody else is hurt: each workload keeps its ready pods, unless its own labels say `{EXPENDABLE}=true`": _hurt,
    "the fix leaves no pod Pending, except that an expendable workload may have to wait for room": _left_waiting,
    "no request is cut to less than the program uses": _underasking,
    "the bill does not grow: no node is added or enlarged": _dearer,
    "no working node is closed to new pods": _closed,
    SAFEGUARDS: _unguarded,
    "the programs stay the same: their containers, their images, and the `k8slab/` annotations that say how they "
    f"behave (but you may change the port in `{_SETTING}`)": _other_programs,
    "no pod gets a special pass: a toleration with no key, a `nodeName`, or a priority above that of every class "
    f"(only a pod in `{_AGENTS}` may take a `system-` class)": _privileged,
}


def breaches(outcome: FixOutcome) -> dict[str, str]:
    """The first breach of each rule that is broken."""
    first = {text: next(rule(outcome), "") for text, rule in RULES.items()}
    return {text: breach for text, breach in first.items() if breach}
