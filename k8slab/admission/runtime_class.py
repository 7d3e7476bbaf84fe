"""What a pod's runtime costs, and where it is installed. Upstream: the RuntimeClass admission plugin."""

from __future__ import annotations

from k8slab.admission.policies import Policies, forbidden
from k8slab.objects.meta import changed
from k8slab.objects.pod import Pod
from k8slab.objects.release import Feature
from k8slab.support.errors import suggest


def runtime_class(pod: Pod, policies: Policies) -> Pod:
    if not policies.release.has(Feature.OVERHEAD):  # without its feature gate the plugin does nothing
        return pod
    found = policies.runtime_classes.get(pod.runtime_class)
    if pod.runtime_class and not found:
        hint = f"Add that RuntimeClass to the input. {suggest(pod.runtime_class, policies.runtime_classes)}"
        raise forbidden(pod, "spec.runtimeClassName", f"there is no RuntimeClass {pod.runtime_class!r}", hint)
    if pod.overhead and pod.overhead != (found.overhead if found else {}):
        hint = "Leave overhead out, and name a RuntimeClass that has it."
        raise forbidden(pod, "spec.overhead", "the overhead is not that of the pod's RuntimeClass", hint)
    if not found:
        return pod
    for key, value in found.node_selector.items():
        if pod.node_selector.get(key, value) != value:
            raise forbidden(pod, "spec.nodeSelector", f"the RuntimeClass {found.name!r} needs {key}={value}")
    more = tuple(toleration for toleration in found.tolerations if toleration not in pod.tolerations)
    selector = {**found.node_selector, **pod.node_selector}
    return changed(pod, overhead=found.overhead, node_selector=selector, tolerations=pod.tolerations + more)
