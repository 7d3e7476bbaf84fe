"""What a pod's runtime costs, and where it is installed. Upstream: the RuntimeClass admission plugin."""

from __future__ import annotations

from k8slab.admission.policies import Policies, forbidden
from k8slab.objects.meta import changed
from k8slab.objects.pod import Pod
from k8slab.objects.policy import RuntimeClass
from k8slab.objects.release import Feature
from k8slab.support.errors import suggest


def runtime_class(pod: Pod, policies: Policies) -> Pod:
    """The class must exist, and only it may set an overhead. The pod gets that, its selector and its tolerations."""
    if not policies.release.has(Feature.OVERHEAD):  # without its feature gate the plugin does nothing
        return pod

    runtime = policies.runtime_classes.get(pod.runtime_class)
    if pod.runtime_class and runtime is None:
        hint = f"Add that RuntimeClass to the input. {suggest(pod.runtime_class, policies.runtime_classes)}"
        raise forbidden(pod, "spec.runtimeClassName", f"there is no RuntimeClass {pod.runtime_class!r}", hint)

    overhead = {} if runtime is None else runtime.overhead
    if pod.overhead and pod.overhead != overhead:
        hint = "Leave overhead out, and name a RuntimeClass that has it."
        raise forbidden(pod, "spec.overhead", "the overhead is not that of the pod's RuntimeClass", hint)

    if runtime is None:
        return pod
    return _sent_to_its_nodes(changed(pod, overhead=overhead), runtime)


def _sent_to_its_nodes(pod: Pod, runtime: RuntimeClass) -> Pod:
    """Add the class's node selector, which the pod's own may not contradict, and its tolerations."""
    for key, value in runtime.node_selector.items():
        if key in pod.node_selector and pod.node_selector[key] != value:
            raise forbidden(pod, "spec.nodeSelector", f"the RuntimeClass {runtime.name!r} needs {key}={value}")
    node_selector = {**runtime.node_selector, **pod.node_selector}
    new_tolerations = tuple(toleration for toleration in runtime.tolerations if toleration not in pod.tolerations)
    return changed(pod, node_selector=node_selector, tolerations=pod.tolerations + new_tolerations)
