"""From whatever the user has to a list of objects."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from k8slab.manifests import kubelet, nodes, pods, policies, profiles, storage, usage, workloads
from k8slab.manifests.documents import Document, decode, documents, split
from k8slab.manifests.fields import Fields
from k8slab.objects.meta import Object
from k8slab.objects.pod import Pod
from k8slab.objects.release import DEFAULT, Release
from k8slab.objects.workload import Workload
from k8slab.support.errors import InputError, Source, closest, warning_once
from k8slab.support.progress_bar import ProgressBar

Input: TypeAlias = "str | os.PathLike[str] | Mapping[str, Any] | Object | Document | Iterable[Input]"

# kind -> its API version today, and its reader
KINDS: dict[str, tuple[str, Callable[[Fields], Any]]] = {
    "Pod": ("v1", pods.pod),
    "Node": ("v1", nodes.node),
    "Namespace": ("v1", policies.namespace),
    "Service": ("v1", workloads.service),
    "LimitRange": ("v1", policies.limit_range),
    "ResourceQuota": ("v1", policies.quota),
    "ReplicationController": ("v1", workloads.replication_controller),
    "PersistentVolume": ("v1", storage.volume),
    "PersistentVolumeClaim": ("v1", storage.claim),
    "Deployment": ("apps/v1", workloads.deployment),
    "ReplicaSet": ("apps/v1", workloads.replica_set),
    "StatefulSet": ("apps/v1", workloads.stateful_set),
    "DaemonSet": ("apps/v1", workloads.daemon_set),
    "Job": ("batch/v1", workloads.job),
    "CronJob": ("batch/v1", workloads.cron_job),
    "PriorityClass": ("scheduling.k8s.io/v1", policies.priority_class),
    "PodDisruptionBudget": ("policy/v1", policies.budget),
    "RuntimeClass": ("node.k8s.io/v1", policies.runtime_class),
    "PodPreset": ("settings.k8s.io/v1alpha1", policies.pod_preset),
    "StorageClass": ("storage.k8s.io/v1", storage.storage_class),
    "CSINode": ("storage.k8s.io/v1", storage.csi_node),
    "PodMetrics": ("metrics.k8s.io/v1beta1", usage.pod_metrics),
    "KubeletConfiguration": ("kubelet.config.k8s.io/v1beta1", kubelet.kubelet_config),
    "KubeSchedulerConfiguration": ("kubescheduler.config.k8s.io/v1", profiles.profiles),
}
_GROUPS = {version.rpartition("/")[0] for version, _ in KINDS.values()} | {"extensions"}
_OTHER_KINDS = ("ServiceAccount", "PodTemplate", "CSIDriver", "NodeMetrics", "StorageVersion")


def read(*inputs: Input, release: Release = DEFAULT) -> list[Object]:
    """Every object that the model knows. Other kinds pass. All mistakes are reported together."""
    objects: list[Object] = []
    mistakes: list[InputError] = []
    with warning_once(), ProgressBar("Reading objects") as progress:
        for found in _flatten(inputs):
            for item in [found] if isinstance(found, Object) else _items(found):
                progress.step()
                try:
                    objects += [item] if isinstance(item, Object) else _objects(item, release)
                except InputError as error:
                    mistakes.append(error)
                if len(mistakes) >= 10:
                    break
    if mistakes:
        raise InputError(*(problem for error in mistakes for problem in error.problems))
    return objects


def one_pod(what: Input, release: Release = DEFAULT) -> Pod:
    """The only pod in the input, or the template of its only workload."""
    if isinstance(what, Pod):
        return what
    found = [o.template if isinstance(o, Workload) else o for o in read(what, release=release)]
    if len(pods_ := [o for o in found if isinstance(o, Pod)]) != 1:
        raise InputError(f"expected one pod or workload, and found {len(pods_)}")
    return pods_[0]


def _flatten(inputs: Iterable[Input]) -> Iterator[Object | Document]:
    for each in inputs:
        if isinstance(each, Object | Document):
            yield each
        elif isinstance(each, str | os.PathLike):
            yield from documents(each)
        elif isinstance(each, Mapping) and each and all(isinstance(data, bytes) for data in each.values()):
            for name, data in each.items():  # uploaded files
                yield from split(decode(data, name), name)
        elif isinstance(each, Mapping):
            yield Document(dict(each), Source())
        elif isinstance(each, Iterable) and not isinstance(each, bytes):
            yield from _flatten(each)
        else:
            raise InputError(f"expected a path, YAML text or an object, and found {type(each).__name__}")


def _items(document: Document) -> Iterator[Document]:
    """Open a `List`, a `PodList` or a bare array. The items of a `PodList` need no kind of their own."""
    data, source = document.data, document.source
    kind = data.get("kind") if isinstance(data, dict) else None
    if isinstance(kind, str) and kind.endswith("List") and isinstance(data.get("items") or [], list):
        given = {"kind": kind.removesuffix("List"), "apiVersion": data.get("apiVersion")} if kind != "List" else {}
        items, root = data.get("items") or [], (*source.root, "items")
    elif isinstance(data, list) and len(source.root) < 2:
        given, items, root = {}, data, source.root
    elif isinstance(data, dict) and isinstance(data.get("kubeletconfig"), dict):  # a kubelet's /configz
        inner = {"kind": "KubeletConfiguration", **data["kubeletconfig"]}
        yield Document(inner, replace(source, root=(*source.root, "kubeletconfig")))
        return
    else:
        yield document
        return
    for index, item in enumerate(items):
        if given and isinstance(item, dict) and not item.get("kind"):
            item = item | given
        yield from _items(Document(item, Source(source.file, source.find_line, (*root, index)), document.from_folder))


def _objects(document: Document, release: Release) -> list[Object]:
    data, source = document.data, document.source
    if not isinstance(data, dict) or not data.get("kind"):
        if document.from_folder and not (isinstance(data, dict) and "metadata" in data):
            source.warn("", f"{os.path.basename(source.file)} is not a Kubernetes manifest, and is skipped")
            return []
        like = closest("kind", data) if isinstance(data, dict) and "kind" not in data else None
        hint = f"Did you mean 'kind' for {like!r}?" if like else "A manifest starts with apiVersion and kind."
        raise InputError(source.problem("", "this has no kind, so it is not a Kubernetes object", hint))
    meta = data.get("metadata")
    dumped = isinstance(meta, dict) and bool(
        meta.get("resourceVersion") or (meta.get("uid") and meta.get("creationTimestamp"))
    )
    top = Fields(data, source, dumped)
    kind, version = top.text("kind"), top.text("apiVersion")
    group = version.rpartition("/")[0]
    if kind == "Kustomization":
        top.warn("", "a Kustomization is not applied", "To apply it, pipe `kubectl kustomize DIR` in.")
    if group not in _GROUPS and "." in group:  # a custom resource, even if it shares a name with ours
        return []
    if kind not in KINDS:
        if kind not in _OTHER_KINDS and (like := closest(kind, KINDS, 0.8 if len(kind) > 4 else 0.66)):
            top.fail("kind", f"there is no kind {kind!r}", f"Did you mean {like!r}?")
        return []
    current, reader = KINDS[kind]
    if version in release.removed_apis and kind != "PodPreset":
        top.warn("apiVersion", f"{release.version} no longer serves {kind} as {version}", f"Write {current}.")
    elif version and group not in (current.rpartition("/")[0], "extensions"):
        top.fail("apiVersion", f"there is no {kind} in {version}", f"Write {current}.")
    made = reader(top)
    if isinstance(made, Object) and not made.name and kind not in ("Pod", "KubeletConfiguration"):
        top.child("metadata").fail("name", f"a {kind} needs a name")
    return made if isinstance(made, list) else [made]
