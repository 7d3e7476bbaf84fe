"""Who gets the CPU, when, and which one."""

from __future__ import annotations

from k8slab.core.cgroups.cpu_manager import CpuMap
from k8slab.core.cgroups.cpu_sharing import CpuShares
from k8slab.core.cgroups.throttling import Throttling
from k8slab.objects.quantity import about
from k8slab.views.rows import Rows, rows


@rows.of(CpuShares)
def _shares(found: CpuShares) -> Rows:
    return [
        {
            "container": name,
            "weight": s.cgroup.controls.weight,
            "wants": about("cpu", s.wants),
            "gets": about("cpu", s.gets),
            "held by": s.held_by,
        }
        for name, s in found.shares.items()
    ]


@rows.of(CpuMap)
def _cpus(found: CpuMap) -> Rows:
    owners = {cpu: "/".join(key) for key, cpus in found.exclusive.items() for cpu in cpus}
    return [
        {
            "cpu": c.id,
            "core": c.core,
            "socket": c.socket,
            "use": owners.get(c.id, "reserved" if c.id in found.reserved else "shared"),
        }
        for c in found.host.topology.cpus
    ]


@rows.of(Throttling)
def _throttling(found: Throttling) -> Rows:
    return [{"period starts (ms)": p.start, "runs (ms)": p.ran, "throttled (ms)": p.throttled} for p in found.periods]
