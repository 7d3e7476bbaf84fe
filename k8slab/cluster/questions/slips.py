"""What Kubernetes accepts, and its writer probably did not mean."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from k8slab.cluster.api import active
from k8slab.cluster.controllers import deployment
from k8slab.cluster.controllers.workloads import owner_of
from k8slab.cluster.scheduling import Scheduler, unbound
from k8slab.core.qos.classes import BURSTABLE, pairs, qos
from k8slab.objects.meta import Object
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import Mi, about, amounts
from k8slab.objects.workload import Deployment
from k8slab.support.results import Result


@dataclass(frozen=True)
class Slip:
    where: str
    kind: str
    text: str


@dataclass(frozen=True)
class Slips(Result):
    items: tuple[Slip, ...]

    def __str__(self) -> str:
        return "\n".join(f"{slip.where}: {slip.text}" for slip in self.items) or "Nothing looks like a slip."


def slips(scheduler: Scheduler) -> Slips:
    api, nodes = scheduler.api, scheduler.nodes
    samples: dict[str, Pod] = {}  # one pod for each workload
    for pod in filter(active, api.pods.values()):
        top: Object = pod
        for _ in range(2):
            top = owner_of(api, top) or top
        name = (
            f"{top.owner.kind} {top.namespace}/{top.owner.name}"
            if top.owner and not pod.static
            else f"{top.kind} {top.key}"
        )
        samples.setdefault(name.replace(" default/", " "), pod)
    biggest = {r: max((node.capacity.get(r, 0) for node in nodes.nodes), default=0) for r in ("cpu", "memory")}
    found = [Slip(name, *slip) for name, pod in samples.items() for slip in _in_pod(pod, biggest)]
    found += [slip for each in api.objects.all(Deployment) for slip in _stuck_rollout(each, scheduler)]
    return Slips(tuple(found))


def _in_pod(pod: Pod, biggest: dict[str, int]) -> Iterator[tuple[str, str]]:
    for container in pod.all_containers:
        for side, values in (("request", container.requests), ("limit", container.limits)):
            if (memory := values.get("memory")) and memory.value < Mi:
                size = f"{memory.nanos / 1e9:g} bytes"
                yield (
                    "tiny memory",
                    f"container {container.name} has a memory {side} of {memory}, which is {size}. Was Mi meant?",
                )
                break
        for resource, limit in amounts(container.limits).items():
            if 0 < biggest.get(resource, 0) < limit:
                sizes = f"{about(resource, limit)}, and the biggest node has {about(resource, biggest[resource])}"
                yield "limit above every node", f"container {container.name} has a {resource} limit of {sizes}."
    loose = {pair.owner: pair for pair in reversed(list(pairs(pod))) if not pair.pinned}
    if qos(pod) == BURSTABLE and len(loose) == 1 and len(pod.all_containers) > 1 and pod.resources is None:
        yield "nearly Guaranteed", f"it is Burstable only because {next(iter(loose.values()))}."


def _stuck_rollout(found: Deployment, scheduler: Scheduler) -> Iterator[Slip]:
    """If no old pod may go first, a rollout needs room for one more."""
    api = scheduler.api
    new, old = deployment.replica_sets(api, found)
    pods = [pod for each in (new, *old) if each for pod in api.owned_by(each) if active(pod)]
    if (
        found.strategy == "RollingUpdate"
        and pods
        and not deployment.margins(found)[1]
        and any(p.node_name for p in pods)
    ):
        sample = next((pod for pod in pods if not pod.node_name), pods[0])
        extra = replace(unbound(sample), name=f"{sample.name}+", labels={**sample.labels, deployment.HASH: "next"})
        decision = scheduler.ask(extra)
        if not decision.node and not decision.victims:
            why = decision.message.partition(" no new claims")[0]
            yield Slip(f"Deployment {found.title}", "stuck rollout", f"a rollout needs one extra pod first, and {why}")
