"""The text of a cgroup's files, each with its derivation."""

from __future__ import annotations

from dataclasses import dataclass

from k8slab.core.cgroups import formulas
from k8slab.core.cgroups.settings import Settings
from k8slab.objects.host import Host
from k8slab.objects.quantity import about


@dataclass(frozen=True)
class File:
    text: str
    why: str


@dataclass(frozen=True)
class Controls:
    """What the kernel enforces on one cgroup. A limit of 0 is no limit."""

    weight: int  # shares in v1
    quota: int
    period: int
    memory: int
    files: dict[str, File]


def controls(settings: Settings, level: str, host: Host, exclusive: bool = False) -> Controls:
    """`exclusive` says that the container, or one in the pod, has CPUs of its own."""
    weight, weight_file = _weight(settings, host.cgroup)
    quota, period, why = _quota(settings, level, host, exclusive)
    memory = formulas.whole_pages(settings.memory_limit, host.node.machine.page_size)
    files = dict([weight_file])
    if host.cgroup == "v2":
        files["cpu.max"] = File(f"{quota or 'max'} {period}", why)
    else:
        files["cpu.cfs_quota_us"] = File(str(quota or -1), why)
        files["cpu.cfs_period_us"] = File(str(period), "the length of one period, in microseconds")
    files |= [_memory(settings, memory, level, host)]
    if level in ("container", "pause"):
        if host.cgroup == "v2":
            group = level == "container" and not host.config.single_process_oom_kill
            why = "an OOM kill takes all of its processes" if group else "an OOM kill takes one process"
            files["memory.oom.group"] = File(str(int(group)), why)
    else:
        source = "podPidsLimit" if level == "pod" else f"{settings.whose} process ids"
        files["pids.max"] = File(str(settings.pids or "max"), source if settings.pids else "no limit on processes")
    return Controls(weight, quota, period, memory or min(settings.memory_limit, 1), files)


def _weight(settings: Settings, version: str) -> tuple[int, tuple[str, File]]:
    name = "cpu.weight" if version == "v2" else "cpu.shares"
    if settings.request is None:
        value, why = 100 if version == "v2" else 1024, "the kernel's default"
    else:
        value = formulas.shares(settings.request)
        why = f"{settings.whose} CPU, {settings.request}m, × 1024 // 1000 = {settings.request * 1024 // 1000} shares"
        if not settings.request:
            why = "no CPU request, so the minimum of 2 shares"
        elif value != settings.request * 1024 // 1000:
            why += f", held to {value}"
        if version == "v2":
            why += f"; 1 + ({value} − 2) × 9999 // 262142"
            value = formulas.weight(value)
    return value, (name, File(str(value), why))


def _quota(settings: Settings, level: str, host: Host, exclusive: bool) -> tuple[int, int, str]:
    config = host.config
    period = config.cfs_period if config.cfs_quota and level == "container" else formulas.USUAL_PERIOD
    if not settings.cpu_limit:
        return 0, period, "not every container has a CPU limit" if level == "pod" else "no CPU limit"
    if not config.cfs_quota:
        return 0, period, "cpuCFSQuota is false, so CPU limits are not enforced"
    period = config.cfs_period
    if exclusive and host.release.exclusive_cpus_lift_quota:
        return 0, period, "exclusive CPUs need no quota"
    quota = formulas.quota(settings.cpu_limit, period)
    why = f"{settings.whose} CPU limit, {settings.cpu_limit}m, × {period} µs // 1000"
    why += ", raised to the minimum" * (quota != settings.cpu_limit * period // 1000)
    if level == "pod" and config.driver == "systemd" and formulas.systemd_quota(quota, period) != quota:
        return formulas.systemd_quota(quota, period), period, f"{why}, rounded up by systemd to a whole percent"
    return quota, period, why


def _memory(settings: Settings, limit: int, level: str, host: Host) -> tuple[str, File]:
    name = "memory.max" if host.cgroup == "v2" else "memory.limit_in_bytes"
    if not settings.memory_limit:
        unlimited = "max" if host.cgroup == "v2" else str(formulas.whole_pages(2**63 - 1, host.node.machine.page_size))
        return name, File(unlimited, "not every container has a memory limit" if level == "pod" else "no memory limit")
    what = "memory limit" if level in ("pod", "container") else "memory"
    cut = ", cut to whole pages" * (limit != settings.memory_limit)
    return name, File(str(limit), f"{settings.whose} {what}, {about('memory', settings.memory_limit)}{cut}")
