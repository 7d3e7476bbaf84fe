"""A pod, and a workload's pod template."""

from __future__ import annotations

from k8slab.cluster.api import Api
from k8slab.kubectl.descriptions import layout
from k8slab.kubectl.descriptions.containers import containers, resources
from k8slab.kubectl.descriptions.layout import Lines, beside, date, fields, indented, labels, section
from k8slab.kubectl.printing import duration, moment, selector
from k8slab.manifests.write import Json

# For each common kind of volume: its type in kubectl's words, and the title, field and default of each setting.
_VOLUMES: dict[str, tuple[str, list[tuple[str, str, object]]]] = {
    "configMap": (
        "ConfigMap (a volume populated by a ConfigMap)",
        [("Name", "name", ""), ("Optional", "optional", False)],
    ),
    "emptyDir": (
        "EmptyDir (a temporary directory that shares a pod's lifetime)",
        [("Medium", "medium", ""), ("SizeLimit", "sizeLimit", "<unset>")],
    ),
    "hostPath": (
        "HostPath (bare host directory volume)",
        [("Path", "path", ""), ("HostPathType", "type", "")],
    ),
    "persistentVolumeClaim": (
        "PersistentVolumeClaim (a reference to a PersistentVolumeClaim in the same namespace)",
        [("ClaimName", "claimName", ""), ("ReadOnly", "readOnly", False)],
    ),
    "secret": (
        "Secret (a volume populated by a Secret)",
        [("SecretName", "secretName", ""), ("Optional", "optional", False)],
    ),
}


def pod(api: Api, document: Json) -> Lines:
    """Upstream: describePod."""
    spec, status = document["spec"], document["status"]
    lines = layout.identity(document) + _placement(spec, status) + layout.labels_and_annotations(document)
    lines += _progress(document, api.time) + layout.controlled_by(document)
    lines += fields({"NominatedNodeName": status.get("nominatedNodeName")})
    if spec.get("resources"):
        lines += section("Resources", resources(spec["resources"]))
    lines += containers(spec, status)
    conditions = [f"{condition['type']} \t{condition['status']}" for condition in status.get("conditions", [])]
    if conditions:
        lines += section("Conditions", ["Type\tStatus", *conditions])
    lines += _volumes(spec, name_indent="  ") + fields({"QoS Class": status.get("qosClass")})
    return lines + _node_rules(spec) + _spread(spec)


def template(written: Json) -> Lines:
    """Upstream: DescribePodTemplate."""
    metadata, spec = written["metadata"], written["spec"]
    lines = labels("Labels", metadata.get("labels"))
    if metadata.get("annotations"):
        lines += layout.annotation_lines(metadata)
    lines += fields({"Service Account": spec.get("serviceAccountName")})
    lines += containers(spec, {}, name_indent=" ") + _volumes(spec, name_indent=" ") + _spread(spec)
    lines += fields({"Priority Class Name": spec.get("priorityClassName")})
    return section("Pod Template", lines + _node_rules(spec))


def _placement(spec: Json, status: Json) -> Lines:
    node = f"{spec['nodeName']}/{status.get('hostIP', '')}" if "nodeName" in spec else "<none>"
    return fields(
        {
            "Priority": spec.get("priority", 0),
            "Priority Class Name": spec.get("priorityClassName"),
            "Runtime Class Name": spec.get("runtimeClassName"),
            "Service Account": spec.get("serviceAccountName"),
            "Node": node,
            "Start Time": date(status.get("startTime")),
        }
    )


def _progress(document: Json, now: float) -> Lines:
    status = document["status"]
    deadline = document["metadata"].get("deletionTimestamp")
    if deadline and status["phase"] not in ("Succeeded", "Failed"):
        overdue = now - moment(deadline)
        lasts = duration(overdue) if overdue > -2 else "<invalid>"  # kubectl's word for a date that is yet to come
        grace = document["metadata"].get(
            "deletionGracePeriodSeconds", document["spec"]["terminationGracePeriodSeconds"]
        )
        lines = fields({"Status": f"Terminating (lasts {lasts})", "Termination Grace Period": f"{grace}s"})
    else:
        lines = fields({"Status": status["phase"]})
    lines += fields({"Reason": status.get("reason"), "Message": status.get("message"), "IP": status.get("podIP", "")})
    return lines + section("IPs", fields({"IP": status.get("podIP")}))


def _volumes(spec: Json, name_indent: str) -> Lines:
    if not spec.get("volumes"):
        return section("Volumes", [])
    lines = ["Volumes:"]
    for volume in spec["volumes"]:
        lines.append(f"{name_indent}{volume['name']}:")
        for kind in volume.keys() - {"name"}:
            lines += indented(_source(kind, volume[kind]), name_indent + name_indent)
    return lines


def _source(kind: str, settings: Json) -> Lines:
    words, shown = _VOLUMES.get(kind, (kind[:1].upper() + kind[1:], []))
    return fields({"Type": words} | {title: settings.get(field, default) for title, field, default in shown})


def _node_rules(spec: Json) -> Lines:
    tolerations = sorted(spec.get("tolerations", []), key=lambda toleration: toleration.get("key", ""))
    return labels("Node-Selectors", spec.get("nodeSelector")) + beside(
        "Tolerations", list(map(_toleration, tolerations))
    )


def _toleration(toleration: Json) -> str:
    """`gpu=yes:NoSchedule`, or `node.kubernetes.io/not-ready:NoExecute op=Exists for 300s`."""
    text = str(toleration.get("key", ""))
    if "value" in toleration:
        text += f"={toleration['value']}"
    if "effect" in toleration:
        text += f":{toleration['effect']}"
    if toleration.get("operator") == "Exists":
        text += " op=Exists"
    if "tolerationSeconds" in toleration:
        text += f" for {toleration['tolerationSeconds']}s"
    return text.strip()


def _spread(spec: Json) -> Lines:
    sentences = []
    for rule in spec.get("topologySpreadConstraints", []):
        sentence = (
            f"{rule.get('topologyKey')}:{rule.get('whenUnsatisfiable')} when max skew {rule['maxSkew']} is exceeded"
        )
        if "labelSelector" in rule:
            sentence += f" for selector {selector(rule['labelSelector'])}"
        sentences.append(sentence)
    return beside("Topology Spread Constraints", sorted(sentences)) if sentences else []
