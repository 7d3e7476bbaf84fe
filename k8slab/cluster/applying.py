"""`kubectl apply`: check a batch of objects, and only then store any of them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from k8slab.admission.defaults import defaults
from k8slab.admission.policies import Policies, Refused
from k8slab.admission.priority import class_of
from k8slab.admission.stages import admit
from k8slab.cluster.api import Api, active
from k8slab.cluster.controllers.deployment import HASH, new_replica_set
from k8slab.cluster.controllers.volumes import bind_immediate_claims
from k8slab.cluster.machines import Machines
from k8slab.manifests.kubelet import merged
from k8slab.objects.kubelet_config import KubeletConfig
from k8slab.objects.meta import Object, changed
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.usage import PodMetrics
from k8slab.objects.workload import Deployment, ReplicaSet, Workload
from k8slab.support.errors import Fault, InputError, warn
from k8slab.support.progress_bar import tracked
from k8slab.support.results import counted, listed

MAX_PODS = 500_000
# These refuse a pod for the company that it keeps, which is an answer and no mistake in the input.
_VERDICTS = ("LimitRange bounds", "ResourceQuota")


def take_in(api: Api, machines: Machines, objects: list[Object], preexisting: bool) -> None:
    """With `preexisting`, the objects describe a cluster that is already running."""
    config = merged(machines.config, objects)
    objects = _distinct(o for o in objects if not isinstance(o, KubeletConfig))
    pods = [o for o in objects if isinstance(o, Pod)]
    rest = [o for o in objects if not isinstance(o, Pod | Node)]
    hosts = {node.name: machines.host(node, config) for node in objects if isinstance(node, Node)}
    old = [m.kubelet.host.node for m in machines.monitors.values()] if config is not machines.config else []
    reconfigured = [machines.host(node, config) for node in old if node.name not in hosts]
    _check(api, pods, rest)

    if preexisting:
        times = [t for pod in pods for t in (pod.created, pod.started, pod.ready_since) if t]
        api.epoch = max(times, default=api.epoch)
    machines.config = config
    for host in reconfigured:
        machines.register(host, fresh=False)
    for host in hosts.values():
        machines.register(host)
    for found in rest:
        _announce(api, found, preexisting)
        known = api.objects.get(type(found), found.key) or found
        api.put(replace(found, uid=found.uid or known.uid or api.dice.uid(), created=known.created or api.time))
    bind_immediate_claims(api)
    policies = api.policies()
    for pod in tracked(sorted(pods, key=lambda pod: not pod.node_name), "Storing pods"):
        _store_pod(api, machines, pod, policies, preexisting)
    _stand_in_for_replica_sets(api, pods)
    if strays := sorted({pod.node_name for pod in pods if pod.node_name} - machines.monitors.keys()):
        warn(
            f"pods on {listed(strays[:5])}{' and more' * (len(strays) > 5)} hold no room, as the input has no such Node"
        )
    if unmatched := [m.title for m in rest if isinstance(m, PodMetrics) and m.key not in api.pods]:
        warn(f"the usage of {counted(len(unmatched), 'pod')}, such as {unmatched[0]}, matches no pod in the input")
    _mention_versions(api, [host.node for host in hosts.values()])


def _mention_versions(api: Api, nodes: list[Node]) -> None:
    versions = {".".join(node.version.removeprefix("v").split(".")[:2]) for node in nodes if node.version}
    if others := sorted(versions - {api.release.version}):
        warn(f"the nodes run Kubernetes {listed(others)}, and the answers are those of {api.release.version}")


def _distinct(objects: Iterable[Object]) -> list[Object]:
    """Of two objects with one name the later wins, as with kubectl."""
    found: dict[tuple[str, str], Object] = {}
    for each in objects:
        if (earlier := found.get((each.kind, each.key))) and earlier != each:
            each.source.warn("metadata.name", f"{each.kind} {each.title} is given twice, and the last one wins")
        found[each.kind, each.key] = each
    return list(found.values())


def _check(api: Api, pods: list[Pod], rest: list[Object]) -> None:
    known = api.policies()
    stored = [*known.classes.values(), *known.runtime_classes.values(), *known.limit_ranges, *known.presets]
    policies = Policies.among({(o.kind, o.key): o for o in (*stored, *rest)}.values(), api.release, _VERDICTS)
    templates = [found.template for found in rest if isinstance(found, Workload) and not found.dumped]
    problems: list[Fault] = []
    workloads = [found for found in rest if isinstance(found, Workload) and not found.owner]
    if sum(found.replicas for found in workloads) > MAX_PODS:
        cause = f"the replicas of all workloads are past the limit of {MAX_PODS:,}"
        raise InputError(max(workloads, key=lambda found: found.replicas).source.problem("spec.replicas", cause))
    for pod in pods:
        if pod.key in api.pods:
            hint = "A pod cannot be changed. Delete it first, or use another name."
            problems.append(pod.source.problem("metadata.name", f"the pod {pod.title} exists already", hint))
    for pod in (*templates, *(pod for pod in pods if not as_it_is(pod))):
        if len(problems) < 10 and (refusal := admit(pod, policies).refusal):
            problems += refusal.problems
    if problems:
        raise InputError(*problems)


def as_it_is(pod: Pod) -> bool:
    """A real API server has admitted this pod already."""
    return pod.dumped or (bool(pod.node_name) and pod.stated_priority is not None)


def _announce(api: Api, found: Object, preexisting: bool) -> None:
    if not (found.dumped or preexisting or isinstance(found, PodMetrics)):
        api.say("kubectl", "Applied", found, f"Sent the {found.kind} to the API server")
        api.say("api-server", "Stored", found, "Authenticated, authorised and admitted it, then stored it", "etcd")


def _store_pod(api: Api, machines: Machines, pod: Pod, policies: Policies, preexisting: bool) -> None:
    if as_it_is(pod):
        stored = defaults(pod, policies)
        if stored.stated_priority is None and (
            pod.priority_class in policies.classes or pod.priority_class.startswith("system-")
        ):
            stored = changed(stored, stated_priority=class_of(pod, policies).value)
    else:
        try:
            stored = admit(pod, policies).stored()
        except Refused as error:
            message = error.message
            api.say("api-server", "Forbidden", pod, message)
            pod.source.warn("", f"the API server refuses {pod.title}", message)
            api.refused[pod.key] = pod, message
            return
    _announce(api, stored, preexisting)
    stored = api.create_pod(stored)
    if (preexisting or pod.dumped) and not stored.finished and (kubelet := machines.kubelet(stored.node_name)):
        kubelet.found_running(stored)


def _stand_in_for_replica_sets(api: Api, pods: list[Pod]) -> None:
    """A dump may hold a Deployment and its pods, but not the ReplicaSet between them."""
    for pod in pods:
        if not (digest := pod.labels.get(HASH)) or not pod.owner or pod.owner.kind != "ReplicaSet":
            continue
        key = f"{pod.namespace}/{pod.owner.name}"
        deployment = api.objects.get(Deployment, key.removesuffix(f"-{digest}"))
        if deployment and not api.objects.get(ReplicaSet, key):
            missing = new_replica_set(api, deployment, digest)
            alive = sum(active(each) for each in api.owned_by(missing))
            api.put(replace(missing, replicas=alive, created=pod.created))
