"""From a PriorityClass's name to a number. Upstream: the Priority admission plugin."""

from __future__ import annotations

from k8slab.admission.policies import Policies, forbidden
from k8slab.objects.meta import changed
from k8slab.objects.pod import CRITICAL_PRIORITY, Pod
from k8slab.objects.policy import PriorityClass
from k8slab.objects.release import Feature
from k8slab.support.errors import suggest

SYSTEM_CLASSES = {
    "system-cluster-critical": PriorityClass(name="system-cluster-critical", value=CRITICAL_PRIORITY),
    "system-node-critical": PriorityClass(name="system-node-critical", value=CRITICAL_PRIORITY + 1000),
}


def class_of(pod: Pod, policies: Policies) -> PriorityClass:
    """The class that the pod names; or else the global default; or else priority 0."""
    known = {**policies.classes, **SYSTEM_CLASSES}
    if not pod.priority_class:
        defaults = [c for c in known.values() if c.global_default]
        return min(defaults, key=lambda c: c.value, default=PriorityClass())
    if pod.priority_class not in known:
        hint = f"Add that PriorityClass to the input. {suggest(pod.priority_class, known)}"
        raise forbidden(pod, "spec.priorityClassName", f"there is no PriorityClass {pod.priority_class!r}", hint)
    return known[pod.priority_class]


def priority(pod: Pod, policies: Policies) -> Pod:
    found, release = class_of(pod, policies), policies.release
    if found.name in SYSTEM_CLASSES and pod.namespace != "kube-system" and not release.system_classes_anywhere:
        cause = f"in {release.version}, only pods in kube-system may use {found.name}"
        raise forbidden(pod, "spec.priorityClassName", cause)
    if pod.stated_priority not in (None, found.value):
        cause = f"the pod states {pod.stated_priority}, and its class gives {found.value}"
        raise forbidden(pod, "spec.priority", cause, "Leave priority out, and name a PriorityClass.")
    policy = found.preemption_policy
    if not release.has(Feature.PREEMPTION_POLICY):
        if policy == "Never":
            cause = f"Kubernetes {release.version} has no preemptionPolicy, so that is left out"
            found.source.warn("preemptionPolicy", cause)
        policy = ""
    elif pod.preemption_policy not in ("", policy):
        cause = f"the pod states {pod.preemption_policy}, and its class gives {policy}"
        raise forbidden(pod, "spec.preemptionPolicy", cause, "Set the policy on the PriorityClass.")
    return changed(pod, priority_class=found.name, stated_priority=found.value, preemption_policy=policy)
