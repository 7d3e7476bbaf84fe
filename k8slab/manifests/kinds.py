"""The kinds of object that the model knows, and how one manifest becomes an object."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import Any

from k8slab.manifests import kubelet, nodes, other_kinds, pods, policies, profiles, storage, usage, workloads
from k8slab.manifests.documents import Document
from k8slab.manifests.fields import Fields
from k8slab.manifests.skipping import skipped
from k8slab.objects.meta import Object, changed
from k8slab.objects.release import Release
from k8slab.support.errors import InputError, closest, noting

# Each kind's current API version, and its reader.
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
    "HorizontalPodAutoscaler": ("autoscaling/v2", workloads.autoscaler),
    "PriorityClass": ("scheduling.k8s.io/v1", policies.priority_class),
    "PodDisruptionBudget": ("policy/v1", policies.budget),
    "RuntimeClass": ("node.k8s.io/v1", policies.runtime_class),
    "PodPreset": ("settings.k8s.io/v1alpha1", policies.pod_preset),
    "StorageClass": ("storage.k8s.io/v1", storage.storage_class),
    "CSINode": ("storage.k8s.io/v1", storage.csi_node),
    "PodMetrics": ("metrics.k8s.io/v1beta1", usage.pod_metrics),
    "NodeMetrics": ("metrics.k8s.io/v1beta1", usage.node_metrics),
    "KubeletConfiguration": ("kubelet.config.k8s.io/v1beta1", kubelet.kubelet_config),
    "KubeSchedulerConfiguration": ("kubescheduler.config.k8s.io/v1", profiles.profiles),
}
_WITHOUT_A_BODY = ("Pod", "PodMetrics", "NodeMetrics", "KubeletConfiguration")
_OLD_GROUP = "extensions"  # the first home of several kinds


def _group(api_version: str) -> str:
    """`apps` for `apps/v1`. The group of plain `v1` is empty."""
    return api_version.rpartition("/")[0]


_GROUPS = {_group(api_version) for api_version, _ in KINDS.values()}


def objects_in(document: Document, release: Release) -> list[Object]:
    """Usually one object, and one for each profile of a scheduler. Each carries what reading it left out.

    A kind that is not modelled gives a `Skipped`, or nothing if it is known to be irrelevant.
    """
    with noting() as ledger:
        objects = _read(document, release)
    if not ledger:
        return objects
    if not objects:
        return [skipped(document.source, ledger)]
    return [changed(item, omissions=tuple(ledger)) for item in objects]


def _read(document: Document, release: Release) -> list[Object]:
    data = document.data
    if document.is_empty_file:
        file = document.source.file
        hint = "Did the command that wrote it fail?"
        document.source.about("File", file).warn("", f"{os.path.basename(file)} is empty, so it adds nothing", hint)
        return []
    if not isinstance(data, dict) or not data.get("kind"):
        _complain_of_no_kind(document)
        return []

    kind = Fields(data, document.source).text("kind")
    top = Fields(data, document.source.about(kind, _title(data)), dumped=_is_dumped(data))
    api_version = top.text("apiVersion")
    if is_custom(api_version) or kind not in KINDS:  # a custom kind may share a name with one of ours
        if is_custom(api_version):
            _refuse_if_group_is_mistyped(top, kind, api_version)
        else:
            _refuse_if_misspelt(top, kind)
        other_kinds.report(top, kind, _group(api_version))
        return []

    current_version, reader = KINDS[kind]
    _check_version(top, current_version, release)
    parsed = reader(top)
    if isinstance(parsed, list):
        return parsed
    # A pod's name is checked at admission, and a kubelet's configuration has none.
    if not parsed.name and kind not in ("Pod", "KubeletConfiguration"):
        top.child("metadata").fail("name", f"a {kind} needs a name")
    if kind in _WITHOUT_A_BODY:
        return [parsed]
    return [changed(parsed, body=_body(data))]


def _title(data: dict[str, Any]) -> str:
    """As `Object.title`, for a manifest that has yet to be checked."""
    meta = data.get("metadata")
    if not isinstance(meta, dict):
        return ""
    name = meta.get("name") or meta.get("generateName")
    namespace = meta.get("namespace")
    if not isinstance(name, str):
        return ""
    return f"{namespace}/{name}" if isinstance(namespace, str) and namespace not in ("", "default") else name


def _body(data: dict[str, Any]) -> dict[str, Any]:
    """What has to be kept of a manifest to write it back. A pod template is written back from what was read of it."""
    body = {key: value for key, value in data.items() if key not in ("apiVersion", "kind", "metadata", "status")}
    spec = body.get("spec")
    if isinstance(spec, dict):
        body["spec"] = _without_template(spec)
        job = spec.get("jobTemplate")
        if isinstance(job, dict) and isinstance(job.get("spec"), dict):
            body["spec"]["jobTemplate"] = job | {"spec": _without_template(job["spec"])}
    return body


def _without_template(spec: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in spec.items() if key != "template"}


def _complain_of_no_kind(document: Document) -> None:
    """A folder may hold other YAML, which earns a warning. Anything else without a kind is refused."""
    source = document.source
    keys = document.data.keys() if isinstance(document.data, dict) else ()
    if document.from_folder and "metadata" not in keys:
        cause = f"{os.path.basename(source.file)} is not a Kubernetes manifest, and is skipped"
        source.about("File", source.file).warn("", cause)
        return
    misspelt = None if "kind" in keys else closest("kind", keys)
    hint = f"Did you mean 'kind' for {misspelt!r}?" if misspelt else "A manifest starts with apiVersion and kind."
    if any(str(key).lower().startswith("error") for key in keys):
        hint = "It looks like an error that kubectl printed. Mend that first, and save its output again."
    raise InputError(source.problem("", "this has no kind, so it is not a Kubernetes object", hint))


def _is_dumped(data: dict[str, Any]) -> bool:
    """Does it have the fields that only an API server writes?"""
    meta = data.get("metadata")
    if not isinstance(meta, dict):
        return False
    if meta.get("resourceVersion"):
        return True
    return bool(meta.get("uid") and meta.get("creationTimestamp"))


def is_custom(api_version: str) -> bool:
    """The group of a custom resource is a domain."""
    group = _group(api_version)
    return "." in group and group not in _GROUPS


def _bare(name: str) -> str:
    """Without its case, or anything but letters and digits. Some of the rest cannot be seen."""
    return re.sub("[^a-z0-9]", "", name.lower())


def _refuse_if_group_is_mistyped(top: Fields, kind: str, api_version: str) -> None:
    """With a stray space or a capital letter, one of our groups looks like that of a custom resource."""
    for known_kind, (current_version, _) in KINDS.items():
        if _bare(kind) == _bare(known_kind) and _bare(_group(api_version)) == _bare(_group(current_version)):
            top.fail("apiVersion", f"there is no {known_kind} in {api_version!r}", f"Write {current_version}.")


def _refuse_if_misspelt(top: Fields, kind: str) -> None:
    """A list that is sound has been opened already, so one that comes here has a mistake in its kind or its items."""
    if kind in other_kinds.IRRELEVANT_KINDS or kind in other_kinds.EFFECT_OF:
        return
    if kind.endswith("List"):
        misspelt = None if "items" in top else closest("items", map(str, top.data))
        hint = f"Did you mean 'items' for {misspelt!r}?" if misspelt else "Start each item with a dash."
        top.fail("items", f"a {kind} needs a list of items", hint)
    name = _bare(kind)
    cutoff = 0.8 if len(name) > 4 else 0.66  # one wrong letter is a large part of a short name
    meant = closest(name, [*KINDS, "List", *(f"{known}List" for known in KINDS if "items" in top)], cutoff)
    if meant:
        top.fail("kind", f"there is no kind {kind!r}", f"Did you mean {meant!r}?")


def _check_version(top: Fields, current_version: str, release: Release) -> None:
    """A version that the release has dropped earns a warning. A group or version that never had the kind is refused."""
    kind = top.text("kind")
    api_version = top.text("apiVersion")
    if not api_version:
        return
    hint = f"Write {current_version}."
    if api_version in release.removed_apis and kind != "PodPreset":  # admission explains what became of those
        top.warn("apiVersion", f"{release.version} no longer serves {kind} as {api_version}", hint, left_out=False)
    elif api_version == current_version:
        return
    elif _group(api_version) not in (_group(current_version), _OLD_GROUP) or not _could_exist(api_version):
        top.fail("apiVersion", f"there is no {kind} in {api_version}", hint)


def _could_exist(api_version: str) -> bool:
    """Beside its current version, a kind may have had v1. Only a named group has had others, on trial."""
    group, _, version = api_version.rpartition("/")
    on_trial = re.fullmatch(r"v\d+(alpha|beta)\d+", version) is not None
    return version == "v1" or (on_trial and bool(group))
