"""Reading a KubeletConfiguration."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from k8slab.manifests.fields import Fields
from k8slab.objects.cpuset import parse_cpus
from k8slab.objects.kubelet_config import SIGNALS, KubeletConfig, Threshold
from k8slab.objects.meta import Object
from k8slab.objects.quantity import Quantity, amounts
from k8slab.support.errors import closest, suggest

_RESERVABLE = ("cpu", "memory", "ephemeral-storage", "pid")
_MODELLED = (
    "systemReserved", "kubeReserved", "reservedSystemCPUs", "enforceNodeAllocatable", "systemReservedCgroup",
    "kubeReservedCgroup", "maxPods", "podsPerCore", "cgroupDriver", "podPidsLimit", "cpuCFSQuota",
    "cpuCFSQuotaPeriod", "singleProcessOOMKill", "cpuManagerPolicy", "cpuManagerPolicyOptions", "evictionHard",
    "mergeDefaultEvictionSettings", "evictionSoft", "evictionSoftGracePeriod", "evictionMaxPodGracePeriod",
    "evictionMinimumReclaim", "evictionPressureTransitionPeriod",
)  # fmt: skip
_NEUTRAL = {"cgroupsPerQOS": True, "cgroupRoot": "/", "topologyManagerPolicy": "none", "memoryManagerPolicy": "None"}


def kubelet_config(top: Fields) -> KubeletConfig:
    _mention_the_rest(top)
    options = top.child("cpuManagerPolicyOptions")
    options.unmodelled(*(key for key in options.data if key not in ("full-pcpus-only", "strict-cpu-reservation")))
    grace = _by_signal(top, "evictionSoftGracePeriod")
    return KubeletConfig(
        source=top.source,
        written=top.data,
        system_reserved=_reserved(top, "systemReserved"),
        kube_reserved=_reserved(top, "kubeReserved"),
        reserved_cpus=top.parsed("reservedSystemCPUs", lambda text: parse_cpus(str(text)))
        if top.data.get("reservedSystemCPUs") not in (None, "")
        else frozenset(),
        enforce=top.texts("enforceNodeAllocatable") if "enforceNodeAllocatable" in top else ("pods",),
        system_cgroup=top.text("systemReservedCgroup"),
        kube_cgroup=top.text("kubeReservedCgroup"),
        max_pods=top.optional_integer("maxPods", 0, 2**31) or None,
        pods_per_core=top.integer("podsPerCore", low=0),
        driver=top.choice("cgroupDriver", ("cgroupfs", "systemd"), "cgroupfs"),
        pod_pids_limit=top.optional_integer("podPidsLimit") or -1,
        cfs_quota=top.flag("cpuCFSQuota", True),
        cfs_period=round(top.duration("cpuCFSQuotaPeriod", 0.1) * 1e6),
        single_process_oom_kill=top.flag("singleProcessOOMKill"),
        cpu_policy=top.choice("cpuManagerPolicy", ("none", "static"), "none"),
        full_cores_only=options.text("full-pcpus-only").lower() == "true",
        strict_cpu_reservation=options.text("strict-cpu-reservation").lower() == "true",
        hard=_thresholds(top, "evictionHard") if "evictionHard" in top else None,
        merge_defaults=top.flag("mergeDefaultEvictionSettings"),
        soft=_thresholds(top, "evictionSoft"),
        soft_grace={signal: grace.duration(signal) for signal in grace.data},
        max_pod_grace=top.integer("evictionMaxPodGracePeriod"),
        minimum_reclaim=_thresholds(top, "evictionMinimumReclaim"),
        transition_period=top.duration("evictionPressureTransitionPeriod") or 300,  # 0s means the default
    )


def _mention_the_rest(top: Fields) -> None:
    """Like the kubelet, let an unknown field pass. But say so if it looks like one that we model."""
    for key, value in top.data.items():
        if key not in _MODELLED and (like := closest(key, _MODELLED, 0.9)):
            top.warn(key, f"unknown field {key!r} is ignored", f"Did you mean {like!r}?")
        elif key in _NEUTRAL and value not in (_NEUTRAL[key], "", None):
            top.warn(key, f"{key} is not modelled, so the answer leaves it out")
    top.unmodelled("qosReserved", "reservedMemory")
    top.child("featureGates").unmodelled("MemoryQoS")
    if top.child("memorySwap").text("swapBehavior", "NoSwap") != "NoSwap":
        top.unmodelled("memorySwap")


def _reserved(top: Fields, key: str) -> dict[str, int]:
    reserved = amounts(top.quantities(key))
    for resource, number in reserved.items():
        if resource not in _RESERVABLE:
            top.child(key).fail(resource, f"{resource!r} cannot be reserved", suggest(resource, _RESERVABLE))
        if number < 0:
            top.child(key).fail(resource, "a reservation cannot be negative")
    return reserved


def _by_signal(top: Fields, key: str) -> Fields:
    fields = top.child(key)
    for signal in fields.data:
        if signal not in SIGNALS and not signal.startswith("containerfs."):
            fields.fail(signal, f"{signal!r} is not an eviction signal", suggest(signal, SIGNALS))
    fields.unmodelled("containerfs.available", "containerfs.inodesFree")
    return fields


def _thresholds(top: Fields, key: str) -> dict[str, Threshold]:
    fields = _by_signal(top, key)
    found = {signal: fields.parsed(signal, Threshold.parse) for signal in fields.data if signal in SIGNALS}
    for signal, level in found.items():
        if level.quantity == Quantity() and key != "evictionMinimumReclaim":
            fields.fail(signal, "a threshold must be above zero", "To switch it off, write 0%.")
    return found


def merged(base: KubeletConfig, objects: Iterable[Object]) -> KubeletConfig:
    """Each later file changes the earlier ones field by field, as in the kubelet's `--config-dir`."""
    for drop_in in (found for found in objects if isinstance(found, KubeletConfig)):
        fields: dict[str, Any] = dict(base.written)
        for key, value in drop_in.written.items():
            old = fields.get(key)
            fields[key] = {**old, **value} if isinstance(old, Mapping) and isinstance(value, Mapping) else value
        base = kubelet_config(Fields(fields, drop_in.source)) if base.written else drop_in
    return base
