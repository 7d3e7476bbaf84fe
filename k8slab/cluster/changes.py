"""What a person can do to a running cluster. Each change takes effect as far as it can with no time passing."""

from __future__ import annotations

from dataclasses import replace

from k8slab.cluster.api import Api
from k8slab.cluster.checking import check
from k8slab.cluster.components import Components
from k8slab.cluster.controllers.kinds import SCALABLE
from k8slab.cluster.controllers.workloads import workloads_of
from k8slab.cluster.names import ANY_KIND, find, pods_of
from k8slab.cluster.questions.one_pod import of_this_release
from k8slab.cluster.refusals import ServerRefusal
from k8slab.core.scheduler.profile import Profile
from k8slab.manifests.documents import Document
from k8slab.manifests.flags import with_flags
from k8slab.manifests.read import Input, manifests_in, pieces_of, read
from k8slab.manifests.workloads import MAX_REPLICAS
from k8slab.objects.meta import Object, changed
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.policy import Namespace
from k8slab.objects.scheduler_config import DEFAULT_SCHEDULER, ProfileConfig
from k8slab.objects.usage import PodMetrics
from k8slab.objects.workload import Deployment, Workload
from k8slab.support.errors import InputError, entry, warning_once


def apply(components: Components, inputs: tuple[Input, ...]) -> None:
    """As `kubectl apply`, but all or nothing. The new objects are stored in one go, since there may be many."""
    api = components.api
    with warning_once():
        pieces = pieces_of(*inputs)
        objects = read(pieces, release=api.release)
        if not any(_exists(api, item) for item in objects):
            components.apply(objects)
            return
        from k8slab.cluster import editing  # here, because loading a cluster never needs it

        edits: list[Document] = []
        others: list[Object] = []
        for piece in pieces:
            for item in read(piece, release=api.release):
                if _exists(api, item) and not _reports_a_state(item, piece):
                    edits += manifests_in(piece)
                else:
                    others.append(item)

        check(api, components.kubelets, [item for item in objects if item.kind != "Pod" or not _exists(api, item)])
        for document in edits:
            editing.apply(components, document, dry_run=True)
        for document in edits:
            editing.apply(components, document)
        components.apply(others)


def _exists(api: Api, item: Object) -> bool:
    if isinstance(item, Pod):
        return item.key in api.pods
    return api.objects.get(type(item), item.key) is not None


def _reports_a_state(item: Object, piece: Object | Document) -> bool:
    """A machine, a measurement, a component's settings or a status is no request to the API server. It is believed."""
    if isinstance(item, Pod):
        return False
    has_status = isinstance(piece, Document) and bool(piece.data.get("status"))
    return item.dumped or has_status or isinstance(item, Node | PodMetrics | ProfileConfig)


def delete(components: Components, name: str) -> None:
    remove(components, find(components.api, name, ANY_KIND, "object"))
    components.settle()


def remove(components: Components, target: Object, grace_seconds: int | None = None, orphan: bool = False) -> list[Pod]:
    """Ask for an object's deletion, and give the pods that go with it. With `orphan`, what it owns stays."""
    api = components.api
    if isinstance(target, Namespace):
        return _remove_namespace(components, target)
    if not isinstance(target, Pod) and api.objects.get(type(target), target.key) is None:
        raise ServerRefusal("Forbidden", f'the {target.kind} "{target.name}" cannot be deleted')
    api.say("kubectl", "Deleted", target, f"Asked to delete the {target.kind}")
    if isinstance(target, Pod):
        if api.current(target):
            if grace_seconds is not None:
                api.put_pod(changed(api.pods[target.key], grace_seconds=grace_seconds))
            api.delete_pod(target)
        return [target]
    if orphan:
        for workload in workloads_of(api, target):
            api.put(changed(workload, owner=None))
        for pod in api.owned_by(target):
            api.put_pod(changed(pod, owner=None))
    pods = pods_of(api, target)
    api.drop(target)
    return pods


def _remove_namespace(components: Components, namespace: Namespace) -> list[Pod]:
    """Everything in it goes too. Upstream: the namespace controller."""
    api = components.api
    if namespace.name in ("default", "kube-public", "kube-system"):
        raise ServerRefusal(
            "Forbidden", f'namespaces "{namespace.name}" is forbidden: this namespace may not be deleted'
        )
    pods = api.in_namespace(namespace.name)
    for item in api.objects.everything():
        is_inside = item.namespaced and item.namespace == namespace.name
        is_the_namespace = isinstance(item, Namespace) and item.name == namespace.name
        if (is_inside or is_the_namespace) and api.objects.get(type(item), item.key) is not None:
            api.drop(item)
    for pod in api.in_namespace(namespace.name):
        api.delete_pod(pod)
    return pods


def scale(components: Components, name: str, replicas: int) -> None:
    set_replicas(components.api, find(components.api, name, SCALABLE, "scalable workload"), replicas)
    components.settle()


def set_replicas(api: Api, workload: Workload, replicas: int) -> None:
    if not 0 <= replicas <= MAX_REPLICAS:
        raise InputError(f"replicas must be a whole number from 0 to {MAX_REPLICAS:,}")
    api.say("kubectl", "Scaled", workload, f"Set replicas to {replicas}")
    api.put(replace(workload, replicas=replicas))


def set_image(components: Components, name: str, image: str) -> None:
    from k8slab.cluster.setting import set_images  # here, because loading a cluster never needs it

    deployment = find(components.api, name, [Deployment], "Deployment")
    set_images(components, deployment, {deployment.template.containers[0].name: image})
    components.settle()


def set_profile(components: Components, profile: Profile) -> None:
    """Pods that are Pending get another try, under the new plugins."""
    components.scheduler.profiles[DEFAULT_SCHEDULER] = of_this_release(components, profile)
    components.scheduler.watch.retry()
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
    kubelet = entry("node", node, components.kubelets.by_name)
    components.api.say("you", "PowerOff", kubelet.node, "The machine stops")
    kubelet.halt()
    components.api.rest()


def recover(components: Components, node: str) -> None:
    kubelet = entry("node", node, components.kubelets.by_name)
    components.api.say("you", "PowerOn", kubelet.node, "The machine starts")
    kubelet.reboot()
    components.settle()
