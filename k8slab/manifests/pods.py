"""Reading a Pod, or a pod template."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from k8slab.manifests import placement, schema
from k8slab.manifests.behaviour import delay, exit_code, listeners
from k8slab.manifests.fields import Fields
from k8slab.manifests.meta import metadata
from k8slab.manifests.pod_status import status_fields
from k8slab.manifests.units import SIZES, lacks_a_unit, unit_hint, warn_of_cpu_as_size
from k8slab.manifests.usage import stated_usage
from k8slab.objects.meta import changed
from k8slab.objects.placement import Affinity
from k8slab.objects.pod import (
    RESTART_POLICIES,
    Container,
    Disk,
    Pod,
    Port,
    ResizePolicy,
    Resources,
    RestartRule,
    Volume,
)
from k8slab.objects.quantity import NANO, Mi, Quantities
from k8slab.support.errors import closest

# Each kind of network disk, and the field that identifies one.
_DISK_IDS = {
    "gcePersistentDisk": "pdName",
    "awsElasticBlockStore": "volumeID",
    "azureDisk": "diskName",
    "iscsi": "iqn",
    "rbd": "image",
}
# The reader looks at these three only to warn of them, so they are kept as they are written.
_READ_OF_A_SPEC = schema.POD_SPEC.read - {"hostUsers", "schedulingGroup", "workloadRef"}
_DEVICE_CLASS = "deviceclass.resource.kubernetes.io/"
_NOTHING_UNREAD: Mapping[str, Any] = {}
_NO_AFFINITY = Affinity()  # one for all the pods that have none


def pod(top: Fields, part: schema.ManifestPart = schema.POD) -> Pod:
    """Read the pod's own fields, and then the annotations that say what its programs do."""
    top.only(part)
    spec = top.child("spec").only(schema.POD_SPEC)
    warn_of_gang(spec, "workloadRef", "schedulingGroup")
    if spec.data.get("hostUsers") is False:
        spec.warn("hostUsers", "user namespaces are not modelled, so the answer leaves them out")
    plain_pod = _plain_pod(top, spec)

    # These are wanted only later, and a mistake in them should be reported at once.
    stated_usage(plain_pod)
    delay(plain_pod, "startup")
    delay(plain_pod, "shutdown")
    delay(plain_pod, "runtime")
    exit_code(plain_pod)
    return changed(plain_pod, listeners=tuple(listeners(plain_pod)))


def warn_of_gang(spec: Fields, *keys: str) -> None:
    for key in keys:
        if spec.data.get(key):
            spec.warn(key, "gang scheduling is not modelled, so each pod is placed by itself")


def _plain_pod(top: Fields, spec: Fields) -> Pod:
    return Pod(
        **metadata(top),
        **status_fields(top.child("status"), spec),
        terminating="deletionTimestamp" in top.child("metadata"),
        containers=tuple(_container(fields, init=False) for fields in spec.children("containers")),
        init_containers=tuple(_container(fields, init=True) for fields in spec.children("initContainers")),
        resources=_resources(spec) if "resources" in spec else None,
        overhead=spec.quantities("overhead"),
        volumes=volumes(spec),
        runtime_class=spec.text("runtimeClassName"),
        restart_policy=spec.text("restartPolicy", default="Always"),
        grace_seconds=spec.integer("terminationGracePeriodSeconds", default=30),
        deadline_seconds=spec.optional_integer("activeDeadlineSeconds"),
        node_name=spec.text("nodeName"),
        node_selector=spec.labels("nodeSelector"),
        affinity=placement.affinity(spec) if "affinity" in spec else _NO_AFFINITY,
        tolerations=placement.tolerations(spec),
        spread=tuple(placement.spread(fields) for fields in spec.children("topologySpreadConstraints")),
        gates=tuple(gate.text("name") for gate in spec.children("schedulingGates")),
        scheduler_name=spec.text("schedulerName", default="default-scheduler"),
        priority_class=spec.text("priorityClassName"),
        stated_priority=spec.optional_integer("priority", low=-(2**31), high=2**31 - 1),
        preemption_policy=spec.text("preemptionPolicy"),
        hostname=spec.text("hostname"),
        host_network=spec.flag("hostNetwork"),
        host_pid=spec.flag("hostPID"),
        host_ipc=spec.flag("hostIPC"),
        share_process_namespace=spec.flag("shareProcessNamespace"),
        unread=_unread(spec, _READ_OF_A_SPEC),
    )


def _unread(fields: Fields, read: frozenset[str]) -> Mapping[str, Any]:
    """Such as a command or a probe: a change to one starts a rollout, so they are kept. A dump's are too bulky."""
    if fields.dumped:
        return kept_of_a_dump(fields.data)
    if fields.data.keys() <= read:
        return _NOTHING_UNREAD
    return {key: value for key, value in fields.data.items() if key not in read}


def kept_of_a_dump(container: Mapping[str, Any]) -> Mapping[str, Any]:
    """Of the fields that no rule reads, the two that a new manifest most often changes."""
    return {key: container[key] for key in ("command", "args") if container.get(key)} or _NOTHING_UNREAD


def _container(fields: Fields, init: bool) -> Container:
    fields.only(schema.CONTAINER)
    resources = _resources(fields)
    own_policy = fields.choice("restartPolicy", RESTART_POLICIES, default="") if "restartPolicy" in fields else ""
    is_sidecar = init and own_policy == "Always"
    return Container(
        name=fields.text("name"),
        image=fields.text("image"),
        requests=resources.requests,
        limits=resources.limits,
        ports=tuple(_port(port) for port in fields.children("ports")),
        sidecar=is_sidecar,
        restart_policy="" if is_sidecar else own_policy,
        restart_rules=tuple(_restart_rule(rule) for rule in fields.children("restartPolicyRules")),
        resize_policies=tuple(_resize_policy(policy) for policy in fields.children("resizePolicy")),
        mounts=mounts(fields),
        env=env(fields),
        unread=_unread(fields, schema.CONTAINER.read),
    )


def _restart_rule(rule: Fields) -> RestartRule:
    rule.only(schema.RESTART_RULE)
    exit_codes = rule.child("exitCodes").only(schema.EXIT_CODES)
    return RestartRule(rule.text("action"), exit_codes.text("operator"), exit_codes.integers("values"))


def _resize_policy(policy: Fields) -> ResizePolicy:
    policy.only(schema.RESIZE_POLICY)
    return ResizePolicy(policy.text("resourceName"), policy.text("restartPolicy"))


def _port(port: Fields) -> Port:
    port.only(schema.PORT)
    return Port(
        container_port=port.integer("containerPort"),
        host_port=port.integer("hostPort"),
        protocol=port.text("protocol", default="TCP"),
        host_ip=port.text("hostIP"),
        name=port.text("name"),
    )


def _resources(parent: Fields) -> Resources:
    fields = parent.child("resources").only(schema.RESOURCES)
    return Resources(requests=_amounts(fields, "requests"), limits=_amounts(fields, "limits"))


def _amounts(resources: Fields, side: str) -> Quantities:
    """`memory: 400m` is valid, and less than one byte. It earns a warning, as does `memory: 400`."""
    quantities = resources.quantities(side)
    warn_of_cpu_as_size(resources.child(side))
    for resource in quantities:
        if resource.startswith(_DEVICE_CLASS):
            resources.child(side).warn(resource, "dynamic resources are not modelled, so this is an extended resource")
    for resource in SIZES:
        is_tiny = resource in quantities and 0 < quantities[resource].nanos < Mi * NANO
        if not is_tiny:
            continue
        written = resources.child(side)
        text = str(written.data[resource])
        if text.endswith("m"):
            size = quantities[resource].nanos / NANO
            written.warn(resource, f"{text} is {size:g} bytes", unit_hint(text), left_out=False)
        elif lacks_a_unit(text) and not resources.dumped:
            written.warn(resource, f"{text} is next to no {resource}", unit_hint(text), left_out=False)
    return quantities


def env(parent: Fields) -> tuple[Mapping[str, Any], ...]:
    """The environment variables, checked and then kept as they are written."""
    return tuple(_variable(variable).data for variable in parent.children("env"))


def _variable(variable: Fields) -> Fields:
    """A slip can turn a value into a key, as in `{value: a,b}`, or into a name. No message may repeat it."""
    if not variable.data.keys() <= schema.VARIABLE.fields:
        variable = _without_stray_keys(variable)
    variable.only(schema.VARIABLE)
    if "=" in variable.text("name"):
        variable.fail("name", "a variable's name cannot hold =", "Put what follows it under `value`.")
    variable.text("value")  # refuses a number that lacks its quotes
    return variable


def _without_stray_keys(variable: Fields) -> Fields:
    """Only a field's name, or a slip for one, is safe to show."""
    kept = {}
    for key, value in variable.data.items():
        is_a_slip = str(key).isalpha() and closest(str(key), schema.VARIABLE.fields, cutoff=0.8) is not None
        if key in schema.FIELD_NAMES or is_a_slip:
            kept[key] = value
        else:
            hint = "Write `name: NAME` and `value: VALUE`, with the value in quotes."
            variable.warn("", "a variable has an unknown field, which is ignored", hint)
    return Fields(kept, variable.source, variable.dumped, variable.path)


def mounts(parent: Fields) -> tuple[Mapping[str, Any], ...]:
    """The volume mounts as they are written, except that each is sure to have a name and a path."""
    entries = [mount.only(schema.MOUNT) for mount in parent.children("volumeMounts")]
    return tuple({**mount.data, "name": mount.text("name"), "mountPath": mount.text("mountPath")} for mount in entries)


def volumes(parent: Fields) -> tuple[Volume, ...]:
    return tuple(_volume(volume) for volume in parent.children("volumes"))


def _volume(fields: Fields) -> Volume:
    fields.only(schema.VOLUME)
    kind = _volume_kind(fields)
    if kind == "ephemeral":
        fields.warn("ephemeral", "an ephemeral volume's claim is not modelled, so the answer leaves it out")
    settings = fields.child(kind)
    if kind == "emptyDir":
        settings.only(schema.EMPTY_DIR)
    has_size_limit = kind == "emptyDir" and "sizeLimit" in settings
    return Volume(
        name=fields.text("name"),
        kind=kind,
        settings=settings.data,
        claim=settings.text("claimName") if kind == "persistentVolumeClaim" else "",
        disk=disk(fields),
        size_limit=settings.quantity("sizeLimit") if has_size_limit else None,
    )


def _volume_kind(volume: Fields) -> str:
    """The one field beside the name. A volume with none is an emptyDir."""
    kinds = [key for key in volume.data if key != "name" and key in volume]
    if not kinds:
        return "emptyDir"
    if len(kinds) > 1 and not volume.dumped:
        volume.fail(kinds[1], f"a volume has one source, and this one has {' and '.join(kinds)}")
    return kinds[0]


def disk(parent: Fields) -> Disk | None:
    """The network disk that a volume or a PersistentVolume names, if any."""
    for kind, id_field in _DISK_IDS.items():
        if kind not in parent:
            continue
        settings = parent.child(kind)
        disk_id = settings.text(id_field)
        if kind == "rbd":  # an image's name is unique only within its pool
            pool = settings.text("pool", default="rbd")
            disk_id = f"{pool}/{disk_id}"
        return Disk(kind, disk_id, read_only=settings.flag("readOnly"), monitors=settings.texts("monitors"))
    return None
