"""A pod, written back as the manifest of the parts that the model knows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from k8slab.manifests.placement import PREFERRED, REQUIRED
from k8slab.objects.placement import Affinity, NodeTerm, PodTerm, Spread, Toleration
from k8slab.objects.pod import Container, Pod, Port, Resources
from k8slab.objects.quantity import Quantities
from k8slab.objects.selectors import NOTHING, Requirement, Selector

Json = dict[str, Any]


def _stated(**fields: Any) -> Json:
    return {key: value for key, value in fields.items() if value or value is _EMPTY or type(value) is int}


_EMPTY: Json = {}  # an empty map that means something, and so is kept


def manifest(pod: Pod) -> Json:
    """It holds the values of environment variables, which may be secrets."""
    spec = _stated(
        initContainers=[_container(container) for container in pod.init_containers],
        containers=[_container(container) for container in pod.containers],
        resources=pod.resources and _resources(pod.resources),
        overhead=_spelt(pod.overhead),
        volumes=[{"name": volume.name, volume.kind: dict(volume.settings)} for volume in pod.volumes],
        runtimeClassName=pod.runtime_class,
        restartPolicy=pod.restart_policy != "Always" and pod.restart_policy,
        terminationGracePeriodSeconds=None if pod.grace_seconds == 30 else pod.grace_seconds,
        activeDeadlineSeconds=pod.deadline_seconds,
        nodeName=pod.node_name,
        nodeSelector=dict(pod.node_selector),
        affinity=_affinity(pod.affinity),
        tolerations=[_toleration(toleration) for toleration in pod.tolerations],
        topologySpreadConstraints=[_spread(constraint) for constraint in pod.spread],
        schedulingGates=[{"name": gate} for gate in pod.gates],
        schedulerName=pod.scheduler_name != "default-scheduler" and pod.scheduler_name,
        priorityClassName=pod.priority_class,
        priority=pod.stated_priority,
        preemptionPolicy=pod.preemption_policy,
        hostname=pod.hostname,
        hostNetwork=pod.host_network,
        hostPID=pod.host_pid,
        hostIPC=pod.host_ipc,
        shareProcessNamespace=pod.share_process_namespace,
    )
    meta = _stated(name=pod.name, namespace=pod.namespace, labels=dict(pod.labels), annotations=dict(pod.annotations))
    return {"apiVersion": "v1", "kind": "Pod", "metadata": meta, "spec": spec}


def _spelt(quantities: Quantities) -> Mapping[str, str]:
    return {resource: str(quantities[resource]) for resource in sorted(quantities)}


def _resources(owner: Container | Resources) -> Json:
    return _stated(requests=_spelt(owner.requests), limits=_spelt(owner.limits))


def _container(container: Container) -> Json:
    return _stated(
        name=container.name,
        image=container.image,
        restartPolicy=container.sidecar and "Always",
        resources=_resources(container),
        ports=[_port(port) for port in container.ports],
        env=[dict(variable) for variable in container.env],
        volumeMounts=[dict(mount) for mount in container.mounts],
    )


def _port(port: Port) -> Json:
    protocol = port.protocol != "TCP" and port.protocol
    return _stated(
        name=port.name,
        containerPort=port.container_port,
        hostPort=port.host_port or None,
        hostIP=port.host_ip,
        protocol=protocol,
    )


def _toleration(t: Toleration) -> Json:
    return _stated(key=t.key, operator=t.operator, value=t.value, effect=t.effect, tolerationSeconds=t.seconds)


def _tests(tests: tuple[Requirement, ...]) -> list[Json]:
    return [_stated(key=test.key, operator=test.operator, values=list(test.values)) for test in tests]


def _selector(selector: Selector | None) -> Json | None:
    if selector is None or selector == NOTHING:
        return None
    return _stated(matchLabels=dict(selector.labels), matchExpressions=_tests(selector.expressions)) or _EMPTY


def _node_term(term: NodeTerm) -> Json:
    return _stated(matchExpressions=_tests(term.expressions), matchFields=_tests(term.fields))


def _pod_term(term: PodTerm) -> Json:
    return _stated(
        labelSelector=_selector(term.selector),
        topologyKey=term.topology_key,
        namespaces=list(term.namespaces),
        namespaceSelector=_selector(term.namespace_selector),
        matchLabelKeys=list(term.match_label_keys),
        mismatchLabelKeys=list(term.mismatch_label_keys),
    )


def _pod_terms(required: tuple[PodTerm, ...], preferred: tuple[PodTerm, ...]) -> Json:
    weighted = [{"weight": term.weight, "podAffinityTerm": _pod_term(term)} for term in preferred]
    return _stated(**{REQUIRED: [_pod_term(term) for term in required], PREFERRED: weighted})


def _affinity(affinity: Affinity) -> Json:
    terms = affinity.node_required
    required = terms is not None and {"nodeSelectorTerms": [_node_term(term) for term in terms]}
    preferred = [{"weight": term.weight, "preference": _node_term(term)} for term in affinity.node_preferred]
    return _stated(
        nodeAffinity=_stated(**{REQUIRED: required, PREFERRED: preferred}),
        podAffinity=_pod_terms(affinity.pod_required, affinity.pod_preferred),
        podAntiAffinity=_pod_terms(affinity.anti_required, affinity.anti_preferred),
    )


def _spread(spread: Spread) -> Json:
    return _stated(
        topologyKey=spread.topology_key,
        maxSkew=spread.max_skew,
        whenUnsatisfiable=spread.when_unsatisfiable,
        labelSelector=_selector(spread.selector),
        minDomains=spread.min_domains,
        nodeAffinityPolicy=spread.node_affinity_policy != "Honor" and spread.node_affinity_policy,
        nodeTaintsPolicy=spread.node_taints_policy != "Ignore" and spread.node_taints_policy,
        matchLabelKeys=list(spread.match_label_keys),
    )


def changes(old: Pod, new: Pod) -> list[tuple[str, str, str]]:
    """Each field that differs, with its old and its new value. A variable's value is never shown."""
    if old == new:
        return []
    before, after = dict(_leaves("", manifest(old))), dict(_leaves("", manifest(new)))
    fields = [field for field in {**after, **before} if before.get(field) != after.get(field)]
    return [(field, before.get(field, ""), after.get(field, "")) for field in fields]


def _leaves(path: str, value: Any) -> Iterator[tuple[str, str]]:
    if path.endswith("]") and path.rpartition("[")[0].endswith(".env"):
        yield path, f"{value.get('name')}=(hidden)"
    elif path.endswith("]") and path.rpartition("[")[0].endswith((".tolerations", ".volumeMounts")):
        yield path, ", ".join(f"{key}: {item}" for key, item in value.items())
    elif isinstance(value, dict) and value:
        for key, item in value.items():
            yield from _leaves(f"{path}.{key}" if path else key, item)
    elif isinstance(value, list) and value:
        for index, item in enumerate(value):
            yield from _leaves(f"{path}[{index}]", item)
    else:
        yield path, str(value)
