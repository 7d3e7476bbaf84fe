"""Reading the objects that make pods, and Services."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from k8slab.manifests import placement, pods
from k8slab.manifests.fields import Fields
from k8slab.manifests.meta import metadata
from k8slab.objects import workload as kinds
from k8slab.objects.pod import Volume
from k8slab.objects.selectors import NOTHING, Selector

MAX_REPLICAS = 200_000


def _common(top: Fields, spec: Fields, plain_selector: bool = False) -> dict[str, Any]:
    meta = metadata(top)
    if "template" not in spec.only("a workload's spec"):
        spec.fail("template", "the pod template is missing")
    written = spec.child("template")
    template = pods.pod(Fields(written.data, top.source.inside(written.path), top.dumped), "a pod template")
    if "selector" not in spec:
        selector = Selector.of(template.labels) if template.labels else NOTHING
    else:
        selector = Selector.of(spec.labels("selector")) if plain_selector else placement.selector(spec, "selector")
        if not selector.matches(template.labels) and not top.dumped:
            spec.fail("selector", "it does not match the template's labels", "Give the template those labels.")
    template = replace(template, name=meta["name"], namespace=meta["namespace"], dumped=False)
    replicas = spec.integer("replicas", 1, 0, MAX_REPLICAS)
    return {**meta, "template": template, "selector": selector, "replicas": replicas}


def replica_set(top: Fields) -> kinds.ReplicaSet:
    return kinds.ReplicaSet(**_common(top, top.child("spec")))


def replication_controller(top: Fields) -> kinds.ReplicationController:
    return kinds.ReplicationController(**_common(top, top.child("spec"), plain_selector=True))


def daemon_set(top: Fields) -> kinds.DaemonSet:
    return kinds.DaemonSet(**_common(top, top.child("spec")))


def stateful_set(top: Fields) -> kinds.StatefulSet:
    """Each claim template gives the pod a volume of that name."""
    spec = top.child("spec")
    common = _common(top, spec)
    names = tuple(claim.child("metadata").text("name") for claim in spec.children("volumeClaimTemplates"))
    own = [volume for volume in common["template"].volumes if volume.name not in names]
    template = replace(common["template"], volumes=(*own, *(Volume(n, "persistentVolumeClaim") for n in names)))
    first = spec.child("ordinals").integer("start", low=0)
    return kinds.StatefulSet(**common | {"template": template}, first_ordinal=first, claim_templates=names)


def deployment(top: Fields) -> kinds.Deployment:
    top.child("spec").unmodelled("paused")
    strategy = top.child("spec").child("strategy")
    rolling = strategy.child("rollingUpdate").only("rollingUpdate")
    surge, unavailable = rolling.share("maxSurge"), rolling.share("maxUnavailable")
    if surge in (0, "0%") and unavailable in (0, "0%"):
        rolling.fail("maxUnavailable", "with maxSurge also 0, no rollout could start", "Raise one of them.")
    return kinds.Deployment(
        **_common(top, top.child("spec")),
        strategy=strategy.choice("type", ("RollingUpdate", "Recreate"), "RollingUpdate"),
        max_surge="25%" if surge is None else surge,
        max_unavailable="25%" if unavailable is None else unavailable,
    )


def _at_once(spec: Fields) -> int:
    """How many pods a Job runs side by side."""
    parallelism = spec.integer("parallelism", 1, 0, MAX_REPLICAS)
    return 0 if spec.flag("suspend") else min(parallelism, spec.integer("completions", parallelism, 0))


def job(top: Fields) -> kinds.Job:
    spec = top.child("spec")
    conditions = top.child("status").children("conditions")
    over = any(c.text("type") in ("Complete", "Failed") and c.text("status") == "True" for c in conditions)
    return replace(kinds.Job(**_common(top, spec)), replicas=0 if over else _at_once(spec))


def cron_job(top: Fields) -> kinds.CronJob:
    spec = top.child("spec").child("jobTemplate").child("spec")
    suspended = top.child("spec").flag("suspend")
    return replace(kinds.CronJob(**_common(top, spec)), replicas=0 if suspended else _at_once(spec))


def service(top: Fields) -> kinds.Service:
    spec = top.child("spec")
    ports = []
    for port in spec.children("ports"):
        named = isinstance(port.data.get("targetPort"), str)
        target = port.text("targetPort") if named else port.integer("targetPort")
        ports.append(kinds.ServicePort(port.integer("port"), target or port.integer("port")))
    labels = spec.labels("selector")
    return kinds.Service(
        **metadata(top),
        selector=Selector.of(labels) if labels else NOTHING,
        ports=tuple(ports),
        publish_not_ready=spec.flag("publishNotReadyAddresses"),
    )
