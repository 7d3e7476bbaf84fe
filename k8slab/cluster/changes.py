"""What a person can do to a running cluster. Each change takes effect as far as it can with no time passing."""

from __future__ import annotations

from dataclasses import replace

from k8slab.admission.stages import defaulted
from k8slab.cluster.components import Components
from k8slab.cluster.controllers.kinds import SCALABLE
from k8slab.cluster.names import ANY_KIND, find
from k8slab.cluster.questions.one_pod import of_this_release
from k8slab.core.scheduler.profile import Profile
from k8slab.manifests.flags import with_flags
from k8slab.manifests.workloads import MAX_REPLICAS
from k8slab.objects.pod import Pod
from k8slab.objects.workload import Deployment
from k8slab.support.errors import InputError, look_up, warning_once


def delete(components: Components, name: str) -> None:
    api = components.api
    target = find(api, name, ANY_KIND, "object")
    api.say("kubectl", "Deleted", target, f"Asked to delete the {target.kind}")
    if isinstance(target, Pod):
        api.delete_pod(target)
    else:
        api.drop(target)
    components.settle()


def scale(components: Components, name: str, replicas: int) -> None:
    api = components.api
    workload = find(api, name, SCALABLE, "scalable workload")
    if not isinstance(replicas, int) or not 0 <= replicas <= MAX_REPLICAS:
        raise InputError(f"replicas must be a whole number from 0 to {MAX_REPLICAS:,}")
    api.say("kubectl", "Scaled", workload, f"Set replicas to {replicas}")
    api.put(replace(workload, replicas=replicas))
    components.settle()


def set_image(components: Components, name: str, image: str) -> None:
    api = components.api
    deployment = find(api, name, [Deployment], "Deployment")
    first, *others = deployment.template.containers
    template = replace(deployment.template, containers=(replace(first, image=image), *others))
    defaulted(template, api.policies())  # raises if the API server would not accept the image
    api.say("kubectl", "ImageSet", deployment, f"Set the image to {image}")
    api.put(replace(deployment, template=template))
    components.settle()


def set_profile(components: Components, profile: Profile) -> None:
    """Pods that are Pending get another try, under the new plugins."""
    components.scheduler.profiles["default-scheduler"] = of_this_release(components, profile)
    components.scheduler.retry()
    components.settle()


def configure(components: Components, flags: str) -> None:
    """Every kubelet is asked before any is changed, so one that would not start leaves them all as they were."""
    kubelets = components.kubelets
    config = with_flags(kubelets.config, flags)
    with warning_once():
        plans = [kubelets.plan(node, config) for node in kubelets.nodes]
        kubelets.configure(config, plans)
    components.settle()


def fail(components: Components, node: str) -> None:
    """There is nothing to settle: nobody knows until the heartbeats are missed."""
    kubelet = look_up("node", node, components.kubelets.by_name)
    components.api.say("you", "PowerOff", kubelet.node, "The machine stops")
    kubelet.halt()


def recover(components: Components, node: str) -> None:
    kubelet = look_up("node", node, components.kubelets.by_name)
    components.api.say("you", "PowerOn", kubelet.node, "The machine starts")
    kubelet.reboot()
    components.settle()
