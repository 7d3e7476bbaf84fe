"""Reading a Pod, or a pod template."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from k8slab.manifests import placement
from k8slab.manifests.behaviour import delay, listeners
from k8slab.manifests.fields import Fields
from k8slab.manifests.meta import metadata
from k8slab.manifests.usage import stated_usage
from k8slab.objects.meta import changed
from k8slab.objects.placement import Affinity
from k8slab.objects.pod import Container, Disk, Pod, Port, Resources, Volume
from k8slab.objects.quantity import NANO, Mi, Quantities

_DISK_IDS = {
    "gcePersistentDisk": "pdName",
    "awsElasticBlockStore": "volumeID",
    "azureDisk": "diskName",
    "iscsi": "iqn",
    "rbd": "image",
}
_NO_AFFINITY = Affinity()


def pod(top: Fields, struct: str = "a pod") -> Pod:
    spec = top.only(struct).child("spec").only("the pod's spec")
    spec.unmodelled("resourceClaims")
    if spec.data.get("hostUsers") is False:
        spec.warn("hostUsers", "user namespaces are not modelled, so the answer leaves them out")
    result = Pod(
        **metadata(top),
        **_status(top.child("status")),
        terminating="deletionTimestamp" in top.child("metadata"),
        containers=tuple(_container(c, init=False) for c in spec.children("containers")),
        init_containers=tuple(_container(c, init=True) for c in spec.children("initContainers")),
        resources=_resources(spec) if "resources" in spec else None,
        overhead=spec.quantities("overhead"),
        volumes=volumes(spec),
        runtime_class=spec.text("runtimeClassName"),
        restart_policy=spec.text("restartPolicy", "Always"),
        grace_seconds=spec.integer("terminationGracePeriodSeconds", 30),
        deadline_seconds=spec.optional_integer("activeDeadlineSeconds"),
        node_name=spec.text("nodeName"),
        node_selector=spec.labels("nodeSelector"),
        affinity=placement.affinity(spec) if "affinity" in spec else _NO_AFFINITY,
        tolerations=placement.tolerations(spec),
        spread=tuple(map(placement.spread, spec.children("topologySpreadConstraints"))),
        gates=tuple(gate.text("name") for gate in spec.children("schedulingGates")),
        scheduler_name=spec.text("schedulerName", "default-scheduler"),
        priority_class=spec.text("priorityClassName"),
        stated_priority=spec.optional_integer("priority", -(2**31), 2**31 - 1),
        preemption_policy=spec.text("preemptionPolicy"),
        hostname=spec.text("hostname"),
        host_network=spec.flag("hostNetwork"),
        host_pid=spec.flag("hostPID"),
        host_ipc=spec.flag("hostIPC"),
        share_process_namespace=spec.flag("shareProcessNamespace"),
    )
    stated_usage(result), delay(result, "startup"), delay(result, "shutdown")  # find mistakes now
    return changed(result, listeners=tuple(listeners(result)))


def _status(status: Fields) -> dict[str, Any]:
    ready = [c for c in status.children("conditions") if (c.text("type"), c.text("status")) == ("Ready", "True")]
    restarts = [container.integer("restartCount") for container in status.children("containerStatuses")]
    return {
        "phase": status.text("phase", "Pending"),
        "reason": status.text("reason"),
        "started": status.time("startTime"),
        "nominated_node": status.text("nominatedNodeName"),
        "ip": status.text("podIP"),
        "ready_since": (ready[0].time("lastTransitionTime") or 0.0) if ready else None,
        "restarts": max(restarts, default=0),
    }


def _container(fields: Fields, init: bool) -> Container:
    resources = _resources(fields.only("a container"))
    return Container(
        name=fields.text("name"),
        image=fields.text("image"),
        requests=resources.requests,
        limits=resources.limits,
        ports=tuple(_port(port.only("a port")) for port in fields.children("ports")),
        sidecar=init and fields.choice("restartPolicy", ("Always", "OnFailure", "Never"), "Never") == "Always",
        mounts=mounts(fields),
        env=env(fields),
    )


def _port(port: Fields) -> Port:
    return Port(
        port.integer("containerPort"),
        port.integer("hostPort"),
        port.text("protocol", "TCP"),
        port.text("hostIP"),
        port.text("name"),
    )


def _resources(parent: Fields) -> Resources:
    fields = parent.child("resources").only("resources")
    return Resources(_amounts(fields, "requests"), _amounts(fields, "limits"))


def _amounts(resources: Fields, side: str) -> Quantities:
    values = resources.quantities(side)
    written = resources.child(side)
    for name in ("memory", "ephemeral-storage"):
        if name in values and 0 < values[name].nanos < Mi * NANO and str(written.data[name]).endswith("m"):
            text = written.data[name]
            hint = f"Lower-case m means thousandths. Did you mean {text[:-1]}Mi?"
            written.warn(name, f"{text} is {values[name].nanos / NANO:g} bytes", hint)
    return values


def env(parent: Fields) -> tuple[Mapping[str, Any], ...]:
    variables = [variable.only("a variable") for variable in parent.children("env")]
    for variable in variables:
        variable.text("name"), variable.text("value")
    return tuple(variable.data for variable in variables)


def mounts(parent: Fields) -> tuple[Mapping[str, Any], ...]:
    found = [mount.only("a mount") for mount in parent.children("volumeMounts")]
    return tuple({**m.data, "name": m.text("name"), "mountPath": m.text("mountPath")} for m in found)


def volumes(parent: Fields) -> tuple[Volume, ...]:
    return tuple(_volume(volume.only("a volume")) for volume in parent.children("volumes"))


def _volume(fields: Fields) -> Volume:
    kinds = [key for key in fields.data if key != "name" and key in fields] or ["emptyDir"]
    if len(kinds) > 1 and not fields.dumped:
        fields.fail(kinds[1], f"a volume has one source, and this one has {' and '.join(kinds)}")
    if kinds[0] == "ephemeral":
        fields.warn("ephemeral", "an ephemeral volume's claim is not modelled, so the answer leaves it out")
    settings = fields.child(kinds[0])
    limited = kinds[0] == "emptyDir" and "sizeLimit" in settings.only("emptyDir")
    return Volume(
        name=fields.text("name"),
        kind=kinds[0],
        settings=settings.data,
        claim=settings.text("claimName") if kinds[0] == "persistentVolumeClaim" else "",
        disk=disk(fields),
        size_limit=settings.quantity("sizeLimit") if limited else None,
    )


def disk(parent: Fields) -> Disk | None:
    """The network disk that a volume or a PersistentVolume names, if any."""
    for kind, key in _DISK_IDS.items():
        if kind in parent:
            source = parent.child(kind)
            pool = f"{source.text('pool', 'rbd')}/" if kind == "rbd" else ""
            return Disk(kind, pool + source.text(key), source.flag("readOnly"), source.texts("monitors"))
    return None
