"""Reading a KubeletConfiguration."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from k8slab.manifests import settings
from k8slab.manifests.fields import Fields
from k8slab.manifests.units import SIZES, is_next_to_nothing, unit_hint
from k8slab.objects.cpuset import parse_cpus
from k8slab.objects.kubelet_config import SIGNALS, KubeletConfig, Threshold
from k8slab.objects.meta import Object
from k8slab.objects.quantity import ZERO, amounts
from k8slab.support.errors import suggest

_RESERVABLE = ("cpu", "memory", "ephemeral-storage", "pid")
_MODELLED_CPU_OPTIONS = ("full-pcpus-only", "strict-cpu-reservation")


def kubelet_config(top: Fields) -> KubeletConfig:
    """Start from the defaults, and read the settings topic by topic."""
    _mention_the_rest(top)
    config = KubeletConfig(source=top.source, written=top.data, longest_back_off=_longest_back_off(top))
    config = _with_reservations(config, top)
    config = _with_cgroup_settings(config, top)
    return _with_eviction_settings(config, top)


def _with_reservations(config: KubeletConfig, top: Fields) -> KubeletConfig:
    return replace(
        config,
        system_reserved=_reserved(top, "systemReserved"),
        kube_reserved=_reserved(top, "kubeReserved"),
        reserved_cpus=_reserved_cpus(top),
        enforce=top.texts("enforceNodeAllocatable") if "enforceNodeAllocatable" in top else config.enforce,
        system_cgroup=top.text("systemReservedCgroup"),
        kube_cgroup=top.text("kubeReservedCgroup"),
        max_pods=_max_pods(top),
        pods_per_core=top.integer("podsPerCore", low=0),
    )


def _with_cgroup_settings(config: KubeletConfig, top: Fields) -> KubeletConfig:
    driver = top.choice("cgroupDriver", ("cgroupfs", "systemd"), default="cgroupfs")
    pids_limit = top.optional_integer("podPidsLimit")
    cpu_options = top.child("cpuManagerPolicyOptions")
    return replace(
        config,
        driver=driver,
        fail_cgroup_v1=top.flag("failCgroupV1") if "failCgroupV1" in top else None,
        pod_pids_limit=pids_limit if pids_limit else config.pod_pids_limit,  # 0 means the default
        cfs_quota=top.flag("cpuCFSQuota", default=True),
        cfs_period=round(top.duration("cpuCFSQuotaPeriod", default=0.1) * 1e6),  # microseconds
        single_process_oom_kill=top.flag("singleProcessOOMKill"),
        cpu_policy=top.choice("cpuManagerPolicy", ("none", "static"), default="none"),
        full_cores_only=cpu_options.text("full-pcpus-only").lower() == "true",
        strict_cpu_reservation=cpu_options.text("strict-cpu-reservation").lower() == "true",
    )


def _with_eviction_settings(config: KubeletConfig, top: Fields) -> KubeletConfig:
    grace = _by_signal(top, "evictionSoftGracePeriod")
    transition_period = top.duration("evictionPressureTransitionPeriod")
    if transition_period == 0:  # 0s means the default
        transition_period = config.transition_period
    return replace(
        config,
        hard=_thresholds(top, "evictionHard") if "evictionHard" in top else None,
        merge_defaults=top.flag("mergeDefaultEvictionSettings"),
        soft=_thresholds(top, "evictionSoft"),
        soft_grace={signal: grace.duration(signal) for signal in grace.data},
        max_pod_grace=top.integer("evictionMaxPodGracePeriod"),
        minimum_reclaim=_levels(top, "evictionMinimumReclaim"),
        transition_period=transition_period,
        image_gc_high=top.integer("imageGCHighThresholdPercent", default=config.image_gc_high, low=0, high=100),
        image_gc_low=top.integer("imageGCLowThresholdPercent", default=config.image_gc_low, low=0, high=100),
    )


def _mention_the_rest(top: Fields) -> None:
    """Like the kubelet, let an unknown field pass. But say so, as for one that would change an answer."""
    top.only(settings.KUBELET)
    gates = top.child("featureGates")
    for gate, setting in gates.data.items():
        is_off_anyway = gate == "MemoryQoS" and not setting
        if gate not in settings.IRRELEVANT_GATES and not is_off_anyway:
            gates.warn(str(gate), f"the feature gate {gate} is not modelled, so the answer leaves it out")
    if top.child("memorySwap").text("swapBehavior", default="NoSwap") != "NoSwap":
        top.unmodelled("memorySwap")
    cpu_options = top.child("cpuManagerPolicyOptions")
    for option in cpu_options.data:
        if option not in _MODELLED_CPU_OPTIONS:
            cpu_options.unmodelled(option)


def _reserved(top: Fields, key: str) -> dict[str, int]:
    reserved = amounts(top.quantities(key))
    for resource, amount in reserved.items():
        if resource not in _RESERVABLE:
            top.child(key).fail(resource, f"{resource!r} cannot be reserved", suggest(resource, _RESERVABLE))
        if amount < 0:
            top.child(key).fail(resource, "a reservation cannot be negative")
        written = top.child(key).data[resource]
        if resource in SIZES and is_next_to_nothing(written):
            top.child(key).warn(resource, f"{written} reserves next to nothing", unit_hint(written), left_out=False)
    return reserved


def _reserved_cpus(top: Fields) -> frozenset[int]:
    if top.data.get("reservedSystemCPUs") in (None, ""):
        return frozenset()
    return top.parsed("reservedSystemCPUs", lambda value: parse_cpus(str(value)))  # a single CPU is a number


def _max_pods(top: Fields) -> int | None:
    """0 counts as left out."""
    max_pods = top.optional_integer("maxPods", low=0, high=2**31)
    return None if max_pods == 0 else max_pods


def _longest_back_off(top: Fields) -> int | None:
    """The model's waits are whole seconds."""
    back_off = top.child("crashLoopBackOff")
    if "maxContainerRestartPeriod" not in back_off:
        return None
    seconds = back_off.duration("maxContainerRestartPeriod")
    if not 1 <= seconds <= 300:
        back_off.fail("maxContainerRestartPeriod", "it must be set between 1s and 300s")
    return round(seconds)


def _by_signal(top: Fields, key: str) -> Fields:
    """A map whose keys must be eviction signals."""
    fields = top.child(key)
    for signal in fields.data:
        if signal not in SIGNALS and not signal.startswith("containerfs."):
            fields.fail(signal, f"{signal!r} is not an eviction signal", suggest(signal, SIGNALS))
    fields.unmodelled("containerfs.available", "containerfs.inodesFree")
    return fields


def _levels(top: Fields, key: str) -> dict[str, Threshold]:
    """An amount or a percentage for each signal."""
    fields = _by_signal(top, key)
    for signal, written in fields.data.items():
        counts_bytes = signal in SIGNALS and signal.endswith(".available") and signal != "pid.available"
        if counts_bytes and is_next_to_nothing(written):
            fields.warn(signal, f"{written} is next to no bytes", f"{unit_hint(written)} Or add a %.", left_out=False)
    return {signal: fields.parsed(signal, Threshold.parse) for signal in fields.data if signal in SIGNALS}


def _thresholds(top: Fields, key: str) -> dict[str, Threshold]:
    """Levels at which to evict, which an amount of zero cannot be."""
    levels = _levels(top, key)
    for signal, level in levels.items():
        if level.quantity == ZERO:
            top.child(key).fail(signal, "a threshold must be above zero", "To switch it off, write 0%.")
    return levels


def merged(base: KubeletConfig, objects: Iterable[Object]) -> KubeletConfig:
    """Each later file changes the earlier ones field by field, as in the kubelet's `--config-dir`."""
    drop_ins = [item for item in objects if isinstance(item, KubeletConfig)]
    config = base
    for drop_in in drop_ins:
        if config.written:
            fields = _overlaid(config.written, drop_in.written)
            config = kubelet_config(Fields(fields, drop_in.source))
        else:
            config = drop_in
    return config


def _overlaid(earlier: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    """Two maps are merged key by key. Any other value is replaced."""
    fields = dict(earlier)
    for key, new in later.items():
        old = earlier.get(key)
        if isinstance(old, Mapping) and isinstance(new, Mapping):
            fields[key] = {**old, **new}
        else:
            fields[key] = new
    return fields
