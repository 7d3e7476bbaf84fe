"""How each driver names a cgroup."""

from collections.abc import Sequence

from k8slab.objects.host import Host


def path(parts: Sequence[str], driver: str) -> str:
    """systemd repeats a slice's ancestors in its name, with dashes between. Upstream: CgroupName.ToSystemd."""
    if driver == "cgroupfs":
        return "/" + "/".join(parts)
    words = [part.replace("-", "_") for part in parts]
    return "".join(f"/{'-'.join(words[: depth + 1])}.slice" for depth in range(len(words)))


def container_path(pod_path: str, name: str, driver: str) -> str:
    """A real node has the container's 64-digit id where this has its name."""
    return f"{pod_path}/{name}" if driver == "cgroupfs" else f"{pod_path}/cri-containerd-{name}.scope"


def driver_trouble(host: Host) -> str:
    """What goes wrong when the kubelet and the runtime use different drivers. No recording shows this."""
    kubelet, runtime = host.config.driver, host.node.machine.runtime_driver or host.config.driver
    if kubelet == runtime:
        return ""
    if runtime == "systemd":
        return (
            "The kubelet uses cgroupfs and the runtime uses systemd. The runtime expects a parent of the form "
            '"slice:prefix:name" and is given a path, so it cannot create any sandbox.'
        )
    return (
        "The kubelet uses systemd and the runtime uses cgroupfs. The runtime does not read the kubelet's slice "
        "names as systemd does, so containers land outside their pod's cgroup. The limits of the pod and of "
        "kubepods do not hold them."
    )
