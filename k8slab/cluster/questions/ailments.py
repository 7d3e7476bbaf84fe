"""Every pod, workload and node that is unwell. This only reads statuses, so it is cheap."""

from __future__ import annotations

from collections.abc import Iterator

from k8slab.cluster.api import Api, RefusedPod
from k8slab.cluster.components import Components
from k8slab.cluster.controllers import deployment_progress
from k8slab.cluster.controllers.daemon_set import suitable_nodes
from k8slab.cluster.controllers.job_progress import progress_of
from k8slab.cluster.controllers.kinds import WORKLOAD_KINDS
from k8slab.cluster.controllers.notes import RolloutProgress, recall
from k8slab.cluster.controllers.pod_maker import refusal_key
from k8slab.cluster.controllers.stateful_pods import holding_up
from k8slab.cluster.controllers.workloads import owner_of, workloads_of
from k8slab.cluster.names import pods_of
from k8slab.cluster.questions.diagnosis.pod_states import symptom_of
from k8slab.cluster.questions.diagnosis.states import Ailment, State, sentence
from k8slab.objects.condition import Condition
from k8slab.objects.node import Node, is_trouble
from k8slab.objects.pod import active
from k8slab.objects.workload import CronJob, DaemonSet, Deployment, Job, Workload
from k8slab.support.results import counted, listed

__all__ = ["Ailment", "State", "ailments"]


def ailments(components: Components) -> list[Ailment]:
    """Nodes, then workloads, then pods. A fact of the dump is listed even if the model has since done away with it."""
    api = components.api
    found: list[Ailment] = []
    for node in api.objects.all(Node):
        found += node_ailments(components, node)
    for kind in WORKLOAD_KINDS:
        for workload in api.objects.all(kind):
            if owner_of(api, workload) is None or isinstance(workload, Job):
                found += workload_ailments(api, workload)
    refused_pods = [key for key, refused in api.refused.items() if key == refused.pod.key]
    for key in dict.fromkeys([*api.records, *api.pods, *refused_pods]):
        found += pod_ailments(components, key)
    return found


# Pods


def pod_ailments(components: Components, key: str) -> list[Ailment]:
    """What is recorded of the pod with this key, and then what the model has, if that is something else."""
    recorded = recorded_ailment(components, key)
    current = current_ailment(components, key)
    if recorded is None:
        return [] if current is None else [current]
    if current is None or (current.state, current.subject.uid) == (recorded.state, recorded.subject.uid):
        return [recorded]
    return [recorded, current]


def recorded_ailment(components: Components, key: str) -> Ailment | None:
    pod = components.api.records.get(key)
    if pod is None:
        return None
    is_unattempted = not pod.node_name and not pod.gates and pod.failed_attempt is None
    if is_unattempted and active(pod):
        return None
    kubelet = components.kubelets.of(pod)
    symptom = symptom_of(pod, {} if kubelet is None else kubelet.host.node.conditions)
    return None if symptom is None else Ailment(pod, symptom.state, True, symptom.evidence)


def current_ailment(components: Components, key: str) -> Ailment | None:
    api = components.api
    pod = api.pods.get(key)
    if pod is None:
        refused = api.refused.get(key)
        if refused is None:
            return None
        return Ailment(refused.pod, State.REFUSED, False, f"{refused.pod.title} is refused. {refused.message}")
    node = api.objects.get(Node, pod.node_name)
    obstacle = components.attachments.obstacles.get(key, "")
    symptom = symptom_of(pod, {} if node is None else node.conditions, obstacle)
    return None if symptom is None else Ailment(pod, symptom.state, False, symptom.evidence)


# Nodes


def node_ailments(components: Components, node: Node) -> list[Ailment]:
    """One for each bad condition that the input states, and for each further one that the model has."""
    written = components.kubelets.by_name[node.name].host.node
    stated = {(trouble.type, trouble.status): trouble for trouble in written.troubles}
    found = []
    for name, status in dict.fromkeys([*written.conditions.items(), *node.conditions.items()]):
        if is_trouble(name, status):
            condition = stated.get((name, status), Condition(name, status))
            is_pressure = name.endswith("Pressure")
            state = State.NODE_PRESSURE if is_pressure else State.NODE_NOT_READY
            evidence = f"{node.name} is {'under pressure' if is_pressure else 'not ready'}: {condition}."
            found.append(Ailment(node, state, written.conditions.get(name) == status, evidence))
    return sorted(found, key=lambda ailment: ailment.state is State.NODE_PRESSURE)


# Workloads


def workload_ailments(api: Api, workload: Workload) -> list[Ailment]:
    """What is wrong with the workload itself. Its pods have ailments of their own."""
    subject = f"{workload.kind} {workload.title}"
    return [
        Ailment(workload, state, recorded, sentence(f"{subject} {predicate}"))
        for state, recorded, predicate in _workload_symptoms(api, workload)
    ]


def refusal_of(api: Api, workload: Workload) -> RefusedPod | None:
    """The pod that the model's API server keeps this workload from making."""
    for maker in (workload, *workloads_of(api, workload)):
        if refusal_key(maker) in api.refused:
            return api.refused[refusal_key(maker)]
    return None


def _workload_symptoms(api: Api, workload: Workload) -> Iterator[tuple[State, bool, str]]:
    """Each with whether it is recorded, and the rest of a sentence that begins with the workload's name."""
    family = [workload, *workloads_of(api, workload)]
    failure = next((member.failure for member in family if member.failure), "")
    refused = refusal_of(api, workload)
    if failure:
        yield State.REFUSED, True, f"cannot make a pod: {failure}"
    elif refused is not None:
        yield State.REFUSED, False, f"cannot make a pod. {refused.message}"

    held = holding_up(api, workload)
    if held is not None:
        pod, unmade = held
        later = listed(unmade) if len(unmade) <= 3 else counted(len(unmade), "more pod")
        is_recorded = api.records.of(pod) is not None
        yield State.HELD, is_recorded, f"is held at {pod.name}: it makes {later} only once that is ready (OrderedReady)"

    if isinstance(workload, Deployment):
        progress = recall(api, RolloutProgress, workload)
        is_recorded = workload.progress == deployment_progress.TIMED_OUT
        if is_recorded or (progress is not None and progress.reason == deployment_progress.TIMED_OUT):
            yield State.STALLED, is_recorded, "has a rollout that is past its progress deadline"

    if isinstance(workload, Job) and progress_of(api, workload).verdict == "Failed":
        failed = counted(progress_of(api, workload).failed, "failed pod")
        reason = f" ({workload.outcome_reason})" if workload.outcome_reason else ""
        yield State.FAILED, workload.outcome == "Failed", f"has failed{reason}, with {failed}"
    elif not failure and refused is None and not any(map(active, pods_of(api, workload))):
        cause = _why_no_pods(api, workload)
        if cause:
            yield State.NO_PODS, workload.dumped, f"has no pods, as {cause}"


def _why_no_pods(api: Api, workload: Workload) -> str:
    """Empty if that is as it should be, as for a Job that is over."""
    if isinstance(workload, CronJob):
        return "" if workload.replicas else "it is suspended"
    if isinstance(workload, Job):
        if progress_of(api, workload).verdict:
            return ""
        if workload.suspended:
            return "it is suspended"
        return "" if workload.parallelism else "its parallelism is 0"
    if isinstance(workload, DaemonSet):
        return "" if suitable_nodes(api, workload) else "it matches no node"
    if not workload.replicas:
        return "its replicas are 0"
    return "it is paused" if isinstance(workload, Deployment) and workload.paused else ""
