"""What makes a pod invalid, in the parts that the model knows. Upstream: ValidatePodSpec."""

from __future__ import annotations

from collections.abc import Iterator

from k8slab.admission import valid_placement, valid_resources
from k8slab.admission.policies import INVALID, Policies, Refused
from k8slab.admission.valid_names import Fault, labels, name, one_of
from k8slab.objects.pod import Container, Pod
from k8slab.support.errors import suggest


def validation(pod: Pod, policies: Policies) -> Pod:
    faults = [*_pod(pod), *valid_resources.pod_level(pod), *valid_placement.placement(pod, policies.release)]
    if faults:
        raise Refused(INVALID, *(pod.source.problem(*fault) for fault in faults))
    return pod


def _pod(pod: Pod) -> Iterator[Fault]:
    yield from name("metadata.name", pod.name, dots=True)
    yield from name("metadata.namespace", pod.namespace)
    yield from labels("metadata.labels", pod.labels)
    yield from one_of("spec.restartPolicy", pod.restart_policy, ("Always", "OnFailure", "Never"))
    if pod.hostname:
        yield from name("spec.hostname", pod.hostname)
    if pod.host_pid and pod.share_process_namespace:
        yield "spec.securityContext.shareProcessNamespace", "it cannot go with hostPID", "Choose one."
    if pod.deadline_seconds is not None and pod.deadline_seconds < 1:
        yield "spec.activeDeadlineSeconds", "it must be at least 1", ""
    if not pod.containers:
        yield "spec.containers", "a pod needs at least one container", ""
    volumes = [volume.name for volume in pod.volumes]
    for index, volume in enumerate(volumes):
        yield from name(f"spec.volumes[{index}].name", volume, taken=volumes[:index])
    taken: list[str] = []
    ports: set[object] = set()
    for key, group in (("containers", pod.containers), ("initContainers", pod.init_containers)):
        for index, container in enumerate(group):
            at = f"spec.{key}[{index}]"
            yield from name(f"{at}.name", container.name, taken=taken)
            yield from _container(at, container, volumes)
            yield from _ports(at, container, pod.host_network, ports if key == "containers" else set())
            taken.append(container.name)


def _container(at: str, container: Container, volumes: list[str]) -> Iterator[Fault]:
    if not container.image or container.image != container.image.strip():
        yield f"{at}.image", "a container needs an image, with no spaces around it", ""
    yield from valid_resources.resources(f"{at}.resources", container.requests, container.limits)
    for index, variable in enumerate(container.env):
        if not variable.get("name"):
            yield f"{at}.env[{index}].name", "a variable needs a name", ""
    paths = [mount["mountPath"] for mount in container.mounts]
    for index, mount in enumerate(container.mounts):
        if mount["name"] not in volumes:
            hint = suggest(mount["name"], volumes) or "Add it under spec.volumes."
            yield f"{at}.volumeMounts[{index}].name", f"the pod has no volume {mount['name']!r}", hint
        if not paths[index] or paths[index] in paths[:index]:
            yield f"{at}.volumeMounts[{index}].mountPath", "each mount needs a path of its own", ""


def _ports(container_at: str, container: Container, host_network: bool, taken: set[object]) -> Iterator[Fault]:
    for index, port in enumerate(container.ports):
        at = f"{container_at}.ports[{index}]"
        yield from one_of(f"{at}.protocol", port.protocol, ("TCP", "UDP", "SCTP"))
        if not 1 <= port.container_port <= 65535:
            yield f"{at}.containerPort", "a port must be from 1 to 65535", ""
        if not 0 <= port.host_port <= 65535:
            yield f"{at}.hostPort", "a port must be from 1 to 65535", ""
        if host_network and port.host_port != port.container_port:
            for key in ("hostPort", "containerPort"):  # releases differ in which one they blame
                yield f"{at}.{key}", "with hostNetwork, hostPort and containerPort must be equal", ""
        if port.host_port and (claim := (port.protocol, port.host_ip, port.host_port)) in taken:
            yield f"{at}.hostPort", f"the pod asks for host port {port.host_port} twice", ""
        elif port.host_port:
            taken.add(claim)
