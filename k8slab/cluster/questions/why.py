"""What is wrong with a pod, a workload or a node. This finds the ailment, and `diagnosis/` looks into it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from k8slab.admission.defaults import defaults
from k8slab.cluster.api import Api
from k8slab.cluster.components import Components
from k8slab.cluster.controllers.job_progress import progress_of
from k8slab.cluster.controllers.stateful_pods import holding_up
from k8slab.cluster.names import pods_of
from k8slab.cluster.questions import ailments
from k8slab.cluster.questions.diagnosis import placed, starved
from k8slab.cluster.questions.diagnosis.answer import Why
from k8slab.cluster.questions.diagnosis.differences import possible_causes
from k8slab.cluster.questions.diagnosis.findings import Difference, Findings, Suggestion, first_few
from k8slab.cluster.questions.diagnosis.no_pods import no_pods
from k8slab.cluster.questions.diagnosis.pending import pending
from k8slab.cluster.questions.diagnosis.refused import refusal
from k8slab.cluster.questions.diagnosis.states import Ailment, State
from k8slab.cluster.questions.diagnosis.subjects import pods_past_and_present, subject_named, worst_off
from k8slab.core.qos.classes import qos
from k8slab.objects.meta import Object, changed
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod, active
from k8slab.objects.workload import Job, Workload
from k8slab.support.errors import warning_once
from k8slab.support.results import counted, listed

__all__ = ["Suggestion", "Why", "why"]

_DIAGNOSES: dict[State, Callable[[Components, Pod], Findings]] = {
    State.PENDING: pending,
    State.GATED: pending,
    State.REFUSED: refusal,
    State.EVICTED: starved.eviction,
    State.OOM_KILLED: starved.oom_kill,
    State.REJECTED: placed.rejection,
    State.CRASH_LOOP: placed.crash_loop,
    State.FAILED: placed.failure,
    State.WAITING_FOR_IMAGE: placed.missing_image,
    State.WAITING_FOR_VOLUME: placed.waiting_for_volume,
    State.NOT_STARTED: placed.not_started,
    State.NOT_READY: placed.not_ready,
    State.TERMINATING: placed.terminating,
    State.STUCK_TERMINATING: placed.on_lost_node,
    State.ON_LOST_NODE: placed.on_lost_node,
    State.RESIZE_WAITS: placed.waiting_resize,
}


def why(components: Components, name: str) -> Why:
    subject = subject_named(components, name)
    with warning_once():
        if isinstance(subject, Pod):
            return _about_pod(components, subject)
        if isinstance(subject, Workload):
            return _about_workload(components, subject)
        assert isinstance(subject, Node)
        return _about_node(components, subject)


def _answer(
    components: Components, subject: Object, state: State, pod: Pod, known: list[Ailment], findings: Findings
) -> Why:
    recorded = [ailment.evidence for ailment in known if ailment.recorded]
    predicted = [ailment.evidence for ailment in known if not ailment.recorded]
    return Why(
        subject=subject,
        state=state,
        pod=pod,
        decision=findings.decision or components.scheduler.ask(changed(pod, node_name="")),
        recorded=tuple(recorded),
        predicted=(findings.prediction,) if findings.prediction else tuple(predicted),
        difference=findings.difference,
        explanation=findings.explanation,
        in_scope=findings.in_scope,
        suggestions=findings.suggestions,
        untried=findings.untried,
    )


# A pod


def _about_pod(components: Components, pod: Pod) -> Why:
    api = components.api
    known = ailments.pod_ailments(components, pod.key)
    current = ailments.current_ailment(components, pod.key)
    if current is not None:
        state = current.state
        findings = _DIAGNOSES[state](components, pod)
    elif known:
        state = known[0].state
        findings = _of_the_past(components, state, api.records[pod.key])
    else:
        state = State.HEALTHY
        findings = Findings(prediction=_in_good_health(api, pod))
    findings = replace(findings, explanation=(*findings.explanation, *_other_class(api, pod)))
    return _answer(components, pod, state, pod, known, findings)


def _of_the_past(components: Components, state: State, recorded: Pod) -> Findings:
    """The dump shows an ailment that the model has since done away with."""
    api = components.api
    stored = api.pods.get(recorded.key)
    if stored is None:
        since = f"{recorded.title} is then deleted."
    elif stored.uid != recorded.uid:
        since = f"{recorded.title} is then replaced by a pod of the same name, on {stored.node_name}."
    else:
        since = f"{recorded.title} is then {stored.phase} on {stored.node_name}."
    if recorded.finished or (stored is None and recorded.node_name):
        return replace(_DIAGNOSES[state](components, recorded), prediction=since)
    if recorded.failed_attempt is None or stored is None:
        return Findings(prediction=since)
    causes = ("The cluster has been changed since it was loaded.", *possible_causes(api, recorded))
    summary = "the real scheduler found no node, and the model has found one"
    return Findings(prediction=since, difference=Difference(summary, causes))


def _in_good_health(api: Api, pod: Pod) -> str:
    recorded = api.records.of(pod)
    if api.current(pod) is None:
        return f"{pod.title} has been deleted since the dump, which shows nothing wrong with it."
    if pod.phase == "Succeeded":
        return f"{pod.title} has run to its end, and succeeded."
    if recorded is not None and not recorded.node_name:
        return f"{pod.title} fits. The dump shows no attempt to place it, and the model puts it on {pod.node_name}."
    if not pod.ready:
        return f"{pod.title} is on {pod.node_name}. Its status does not say whether it is ready."
    restarts = f" It has been restarted {counted(pod.restarts, 'time')}." if pod.restarts else ""
    return f"{pod.title} is healthy: it runs on {pod.node_name}, and is ready.{restarts}"


def _other_class(api: Api, pod: Pod) -> Iterator[str]:
    if pod.recorded_class and pod.recorded_class != qos(pod):
        yield (
            f"Its recorded QoS class is {pod.recorded_class}, where the rules of {api.release.version} "
            f"give {qos(pod)}. The class is set when a pod is made, so another release or a trimmed spec "
            "could explain that."
        )


# A workload


def _about_workload(components: Components, workload: Workload) -> Why:
    api = components.api
    own = ailments.workload_ailments(api, workload)
    states = [ailment.state for ailment in own]
    template = defaults(workload.template, api.policies())
    if State.REFUSED in states:
        return _about_refusal(components, workload, template, own)
    if State.NO_PODS in states:
        return _answer(components, workload, State.NO_PODS, template, own, no_pods(components, workload))

    pods = pods_past_and_present(api, workload)
    unwell = [pod for pod in pods if ailments.pod_ailments(components, pod.key)]
    held = holding_up(api, workload)
    if held is not None or unwell:
        worst = held[0] if held is not None else worst_off(unwell)
        return _with_its_workload(api, _about_pod(components, worst), workload, own, unwell)

    pod = pods[0] if pods else template
    if own:
        lines = ("None of its pods in the input shows why. See `kubectl describe` for its events.",)
        return _answer(components, workload, states[0], pod, own, Findings(lines, in_scope=False))
    return _answer(components, workload, State.HEALTHY, pod, [], Findings(prediction=_thriving(api, workload)))


def _about_refusal(components: Components, workload: Workload, template: Pod, own: list[Ailment]) -> Why:
    refused = ailments.refusal_of(components.api, workload)
    if refused is None:
        causes = (
            "The dump may lack the namespace's ResourceQuotas and LimitRanges, or pods that count towards a quota.",
            "The refusal may come from what is not modelled, such as a webhook, Pod Security or a ServiceAccount.",
            "Time has passed: the controller may not have tried again yet.",
        )
        difference = Difference("the real API server refused its pod, and the model's does not", causes)
        findings = Findings(prediction="Its pods are admitted.", difference=difference)
        return _answer(components, workload, State.REFUSED, template, own, findings)
    findings = refusal(components, refused.pod)
    if own[0].recorded:
        findings = replace(findings, prediction=f"Its pod is refused. {refused.message}")
    return _answer(components, workload, State.REFUSED, defaults(refused.pod, components.api.policies()), own, findings)


def _with_its_workload(api: Api, about_pod: Why, workload: Workload, own: list[Ailment], unwell: list[Pod]) -> Why:
    """The answer for one pod, after what is wrong with the workload itself."""
    others = [pod.name for pod in unwell if pod.key != about_pod.pod.key]
    explanation = list(about_pod.explanation)
    if others:
        explanation.append(f"Also unwell: {first_few(others, 'other pod')}.")
    if not active(about_pod.pod):
        standing = "is complete" if _is_complete(api, workload) else f"has {_ready_pods(api, workload)}"
        explanation.append(f"{workload.kind} {workload.title} {standing}.")
    is_held = any(ailment.state is State.HELD for ailment in own)
    return replace(
        about_pod,
        subject=workload,
        state=State.HELD if is_held else about_pod.state,
        recorded=(*(ailment.evidence for ailment in own if ailment.recorded), *about_pod.recorded),
        predicted=(*(ailment.evidence for ailment in own if not ailment.recorded), *about_pod.predicted),
        explanation=tuple(explanation),
    )


def _is_complete(api: Api, workload: Workload) -> bool:
    return isinstance(workload, Job) and progress_of(api, workload).verdict == "Complete"


def _ready_pods(api: Api, workload: Workload) -> str:
    return counted(sum(pod.ready and active(pod) for pod in pods_of(api, workload)), "ready pod")


def _thriving(api: Api, workload: Workload) -> str:
    subject = f"{workload.kind} {workload.title}"
    pods = [pod for pod in pods_of(api, workload) if active(pod)]
    if _is_complete(api, workload):
        return f"{subject} is complete."
    if not pods:
        return f"{subject} has no pod running at this moment, and nothing is known to be wrong with it."
    made_here = [pod for pod in pods if api.records.of(pod) is None]
    if workload.dumped and made_here:
        return f"The dump lacks {counted(len(made_here), 'pod')} of {subject}. In the model, all of its pods start."
    return f"{subject} is healthy, with {_ready_pods(api, workload)}."


# A node


def _about_node(components: Components, node: Node) -> Why:
    api = components.api
    known = ailments.node_ailments(components, node)
    pods = api.on_node(node.name)
    unwell = [pod.title for pod in pods if ailments.pod_ailments(components, pod.key)]
    states = [ailment.state for ailment in known]

    lines = []
    if State.NODE_NOT_READY in states:
        lines.append(f"It gets no new pods. `k8slab drain --lost {node.name}` shows what becomes of those that it has.")
    if State.NODE_PRESSURE in states:
        lines.append(
            f"Its kubelet evicts pods until that ends. `k8slab evict --node {node.name}` shows in which order."
        )
    if node.unschedulable:
        lines.append("It is cordoned, so it gets no new pods.")
    if node.taints:
        lines.append(f"Its taints: {listed(node.taints)}.")
    if unwell:
        lines.append(f"Unwell on it: {first_few(unwell, 'other pod')}.")
    prediction = (
        "" if known else f"{node.name} is ready and under no pressure, with {counted(sum(map(active, pods)), 'pod')}."
    )
    findings = Findings(tuple(lines), prediction=prediction)
    return _answer(components, node, states[0] if known else State.HEALTHY, Pod(name="a pod"), known, findings)
