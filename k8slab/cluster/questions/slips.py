"""What Kubernetes accepts, and its writer probably did not mean."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import field

from k8slab.cluster.api import Api
from k8slab.cluster.controllers import deployment as rollouts
from k8slab.cluster.controllers.workloads import owner_of
from k8slab.cluster.scheduling import Scheduler, unbound
from k8slab.core.qos.classes import BURSTABLE, pairs, qos
from k8slab.objects.meta import Object, changed
from k8slab.objects.node import Node
from k8slab.objects.pod import Container, Pod, active
from k8slab.objects.quantity import Mi, about, amounts
from k8slab.objects.workload import Deployment
from k8slab.support.frozen import frozen
from k8slab.support.results import Result

Finding = tuple[str, str]  # a slip's kind and its text

_REMEDIES = {
    "tiny memory": "Write the amount with its unit, such as Mi.",
    "limit above every node": "Lower the limit to what a node has, since above that it limits nothing.",
    "nearly Guaranteed": "If it should be Guaranteed, give that container requests that equal its limits.",
    "stuck rollout": "Set its maxUnavailable to 1, so that an old pod goes first; or make room for one more pod.",
}


@frozen
class Slip:
    where: str  # such as `Deployment shop/cart`
    kind: str
    text: str
    subject: Object = field(repr=False)

    @property
    def remedy(self) -> str:
        return _REMEDIES[self.kind]


@frozen
class Slips(Result):
    """Likely mistakes.

    Attributes:
        items: Each has `where`, `kind` and `text`.
    """

    items: tuple[Slip, ...]

    def __str__(self) -> str:
        if not self.items:
            return "Nothing looks like a slip."
        return "\n".join(f"{slip.where}: {slip.text}" for slip in self.items)


def slips(scheduler: Scheduler) -> Slips:
    """Look at one pod of each workload, and then at each Deployment's next rollout."""
    api = scheduler.api
    biggest = _biggest_capacity(scheduler.nodes.nodes)
    samples: dict[str, Pod] = {}
    for pod in api.pods.values():
        if active(pod):
            samples.setdefault(written_as(pod, api), pod)

    items: list[Slip] = []
    for where, pod in samples.items():
        findings: list[Finding] = []
        for container in pod.all_containers:
            findings += _tiny_memory(container)
            findings += _limits_above_every_node(container, biggest)
        findings += _nearly_guaranteed(pod)
        items += [Slip(where, kind, text, topmost(pod, api)) for kind, text in findings]
    for deployment in api.objects.all(Deployment):
        items += _stuck_rollout(deployment, scheduler)
    return Slips(tuple(items))


def _biggest_capacity(nodes: list[Node]) -> dict[str, int]:
    biggest = {}
    for resource in ("cpu", "memory"):
        sizes = [node.capacity.get(resource, 0) for node in nodes]
        biggest[resource] = max(sizes, default=0)
    return biggest


def topmost(pod: Pod, api: Api) -> Object:
    """The pod's highest owner that the cluster holds, or the pod itself."""
    top: Object = pod
    for _ in range(2):  # from a pod to its ReplicaSet, and on to the Deployment
        owner = owner_of(api, top)
        if owner is not None:
            top = owner
    return top


def written_as(pod: Pod, api: Api) -> str:
    """The kind and name of what a person wrote to get this pod: its topmost owner, or the pod itself."""
    top = topmost(pod, api)
    if top.owner is None or pod.static:  # a static pod's owner is only its node
        return f"{top.kind} {top.title}"
    absent_owner = Object(name=top.owner.name, namespace=top.namespace)  # the input names it, but does not hold it
    return f"{top.owner.kind} {absent_owner.title}"


def _tiny_memory(container: Container) -> Iterator[Finding]:
    """`128m` is a fraction of a byte. It is said once, even if the limit repeats it."""
    for side, quantities in (("request", container.requests), ("limit", container.limits)):
        memory = quantities.get("memory")
        if memory and memory.value < Mi:
            size = f"{memory.nanos / 1e9:g} bytes"
            text = f"container {container.name} has a memory {side} of {memory}, which is {size}. Was Mi meant?"
            yield "tiny memory", text
            return


def _limits_above_every_node(container: Container, biggest: dict[str, int]) -> Iterator[Finding]:
    for resource, limit in amounts(container.limits).items():
        capacity = biggest.get(resource, 0)
        if 0 < capacity < limit:
            its_limit = f"container {container.name} has a {resource} limit of {about(resource, limit)}"
            text = f"{its_limit}, and the biggest node has {about(resource, capacity)}."
            yield "limit above every node", text


def _nearly_guaranteed(pod: Pod) -> Iterator[Finding]:
    """Of several containers, just one keeps the pod from being Guaranteed."""
    if qos(pod) != BURSTABLE or len(pod.all_containers) < 2 or pod.resources is not None:
        return
    loose = [pair for pair in pairs(pod) if not pair.pinned]
    culprits = {pair.owner for pair in loose}
    if len(culprits) == 1:
        yield "nearly Guaranteed", f"it is Burstable only because {loose[0]}."


def _stuck_rollout(deployment: Deployment, scheduler: Scheduler) -> Iterator[Slip]:
    """If no old pod may go first, a rollout needs room for one more."""
    pods = _active_pods(deployment, scheduler.api)
    if deployment.strategy != "RollingUpdate" or not any(pod.node_name for pod in pods):
        return
    _, may_be_unavailable = rollouts.margins(deployment)
    if may_be_unavailable > 0:
        return

    pending = [pod for pod in pods if not pod.node_name]
    sample = pending[0] if pending else pods[0]  # one that waits may be the rollout's own
    next_labels = {**sample.labels, rollouts.HASH: "next"}
    extra = changed(unbound(sample), name=f"{sample.name}+", labels=next_labels)
    decision = scheduler.ask(extra)
    if decision.node is None and not decision.victims:
        text = f"a rollout needs one extra pod first, and {decision.why_no_node}"
        yield Slip(f"Deployment {deployment.title}", "stuck rollout", text, deployment)


def _active_pods(deployment: Deployment, api: Api) -> list[Pod]:
    newest, older = rollouts.replica_sets(api, deployment)
    pods = []
    for replica_set in (newest, *older):
        if replica_set is not None:
            pods += [pod for pod in api.owned_by(replica_set) if active(pod)]
    return pods
