"""How each driver names a cgroup."""

from collections.abc import Sequence

from k8slab.objects.host import Host


def path(parts: Sequence[str], driver: str) -> str:
    """cgroupfs makes a folder of each part. systemd repeats a slice's ancestors in its name, with dashes between.

    So `kubepods` and `burstable` give `/kubepods/burstable`, or `/kubepods.slice/kubepods-burstable.slice`.
    Upstream: CgroupName.ToCgroupfs and CgroupName.ToSystemd.
    """
    if driver == "cgroupfs":
        return "/" + "/".join(parts)

    lineage = []
    slices = ""
    for part in parts:
        lineage.append(part.replace("-", "_"))  # to systemd, a dash would begin another level
        slices += f"/{'-'.join(lineage)}.slice"
    return slices


def container_path(pod_path: str, name: str, driver: str) -> str:
    """A real node has the container's 64-digit id where this has its name."""
    if driver == "cgroupfs":
        return f"{pod_path}/{name}"
    return f"{pod_path}/cri-containerd-{name}.scope"


def driver_trouble(host: Host) -> str:
    """What goes wrong when the kubelet and the runtime use different drivers. No recording shows this."""
    runtime_driver = host.node.machine.runtime_driver
    if not runtime_driver or runtime_driver == host.config.driver:
        return ""
    if runtime_driver == "systemd":
        return (
            "The kubelet uses cgroupfs and the runtime uses systemd. The runtime expects a parent of the form "
            '"slice:prefix:name" and is given a path, so it cannot create any sandbox.'
        )
    return (
        "The kubelet uses systemd and the runtime uses cgroupfs. The runtime does not read the kubelet's slice "
        "names as systemd does, so containers land outside their pod's cgroup. The limits of the pod and of "
        "kubepods do not hold them."
    )
