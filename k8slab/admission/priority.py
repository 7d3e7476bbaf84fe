"""From a PriorityClass's name to a number. Upstream: the Priority admission plugin."""

from __future__ import annotations

from k8slab.admission.policies import Policies, forbidden
from k8slab.objects.meta import changed
from k8slab.objects.pod import CRITICAL_PRIORITY, Pod
from k8slab.objects.policy import PriorityClass
from k8slab.objects.release import Feature, Release
from k8slab.support.errors import suggest

SYSTEM_CLASSES = {
    "system-cluster-critical": PriorityClass(name="system-cluster-critical", value=CRITICAL_PRIORITY),
    "system-node-critical": PriorityClass(name="system-node-critical", value=CRITICAL_PRIORITY + 1000),
}


def class_of(pod: Pod, policies: Policies) -> PriorityClass:
    """The class that the pod names, which must exist; or else the global default; or else priority 0.

    Upstream: the Priority plugin's admitPod and getDefaultPriority.
    """
    classes = {**policies.classes, **SYSTEM_CLASSES}
    name = pod.priority_class
    if name:
        if name not in classes:
            hint = f"Add that PriorityClass to the input. {suggest(name, classes)}"
            raise forbidden(pod, "spec.priorityClassName", f"there is no PriorityClass {name!r}", hint)
        return classes[name]

    global_defaults = [candidate for candidate in classes.values() if candidate.global_default]
    if global_defaults:
        # There should be only one. Of several, the lowest is taken.
        return min(global_defaults, key=lambda candidate: candidate.value)

    return PriorityClass(value=0)


def priority(pod: Pod, policies: Policies) -> Pod:
    """Copy the class's name, number and preemption policy into the pod, which may not contradict them."""
    release = policies.release
    its_class = class_of(pod, policies)

    may_use_system_classes = release.system_classes_anywhere or pod.namespace == "kube-system"
    if its_class.name in SYSTEM_CLASSES and not may_use_system_classes:
        cause = f"in {release.version}, only pods in kube-system may use {its_class.name}"
        raise forbidden(pod, "spec.priorityClassName", cause)

    if pod.stated_priority is not None and pod.stated_priority != its_class.value:
        cause = f"the pod states {pod.stated_priority}, and its class gives {its_class.value}"
        raise forbidden(pod, "spec.priority", cause, "Leave priority out, and name a PriorityClass.")

    policy = _preemption_policy(pod, its_class, release)
    return changed(pod, priority_class=its_class.name, stated_priority=its_class.value, preemption_policy=policy)


def _preemption_policy(pod: Pod, its_class: PriorityClass, release: Release) -> str:
    """The class's policy, or none in a release that has no such field."""
    policy = its_class.preemption_policy
    if not release.has(Feature.PREEMPTION_POLICY):
        if policy == "Never":
            cause = f"Kubernetes {release.version} has no {Feature.PREEMPTION_POLICY}, so that is left out"
            its_class.source.warn("preemptionPolicy", cause)
        return ""
    if pod.preemption_policy and pod.preemption_policy != policy:
        cause = f"the pod states {pod.preemption_policy}, and its class gives {policy}"
        raise forbidden(pod, "spec.preemptionPolicy", cause, "Set the policy on the PriorityClass.")
    return policy
