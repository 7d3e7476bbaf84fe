"""Kubelet flags, as typed on a command line."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from k8slab.manifests.fields import Fields
from k8slab.manifests.kubelet import kubelet_config
from k8slab.manifests.usage import pairs
from k8slab.objects.kubelet_config import KubeletConfig
from k8slab.support.errors import Fault, InputError, Source, closest, warning_once

_PLACE = "kubelet flags"  # a message gives it in place of a file
_SOURCE = Source(_PLACE).about("KubeletConfiguration", "")


@dataclass
class _Flag:
    name: str  # without its dashes
    value: str | None


def _integer(text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,18}", text):
        raise InputError(f"{text[:40]!r} is not a whole number")
    return int(text)


def _boolean(text: str) -> bool:
    if text.lower() in ("true", "t", "1"):
        return True
    if text.lower() in ("false", "f", "0"):
        return False
    raise InputError(f"{text[:40]!r} is neither true nor false")


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _levels(text: str) -> dict[str, str]:
    """`memory.available<100Mi,nodefs.available<10%` as a map."""
    without_spaces = re.sub(r"\s*<\s*", "<", text)
    return pairs(without_spaces, sign="<")


def _gates(text: str) -> dict[str, bool]:
    return {gate: _boolean(setting) for gate, setting in pairs(text).items()}


# Each flag's field in a KubeletConfiguration, and the parser of its value.
FLAGS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "system-reserved": ("systemReserved", pairs),
    "kube-reserved": ("kubeReserved", pairs),
    "reserved-cpus": ("reservedSystemCPUs", str),
    "enforce-node-allocatable": ("enforceNodeAllocatable", _words),
    "system-reserved-cgroup": ("systemReservedCgroup", str),
    "kube-reserved-cgroup": ("kubeReservedCgroup", str),
    "max-pods": ("maxPods", _integer),
    "pods-per-core": ("podsPerCore", _integer),
    "cgroup-driver": ("cgroupDriver", str),
    "fail-cgroupv1": ("failCgroupV1", _boolean),
    "cgroup-root": ("cgroupRoot", str),
    "cgroups-per-qos": ("cgroupsPerQOS", _boolean),
    "pod-max-pids": ("podPidsLimit", _integer),
    "cpu-cfs-quota": ("cpuCFSQuota", _boolean),
    "cpu-cfs-quota-period": ("cpuCFSQuotaPeriod", str),
    "cpu-manager-policy": ("cpuManagerPolicy", str),
    "cpu-manager-policy-options": ("cpuManagerPolicyOptions", pairs),
    "eviction-hard": ("evictionHard", _levels),
    "eviction-soft": ("evictionSoft", _levels),
    "eviction-soft-grace-period": ("evictionSoftGracePeriod", pairs),
    "eviction-max-pod-grace-period": ("evictionMaxPodGracePeriod", _integer),
    "eviction-minimum-reclaim": ("evictionMinimumReclaim", pairs),
    "eviction-pressure-transition-period": ("evictionPressureTransitionPeriod", str),
    "image-gc-high-threshold": ("imageGCHighThresholdPercent", _integer),
    "image-gc-low-threshold": ("imageGCLowThresholdPercent", _integer),
    "feature-gates": ("featureGates", _gates),
}


@warning_once()
def with_flags(base: KubeletConfig, text: str) -> KubeletConfig:
    """A flag replaces the whole of its field in the configuration file. Repeated map flags add up."""
    fields: dict[str, Any] = {}
    for flag in _split(text):
        if flag.name not in FLAGS:
            _mention_unknown(flag.name)
            continue
        key, value = _as_field(flag)
        if key in fields and isinstance(value, dict):
            fields[key].update(value)
        else:
            fields[key] = value
    source = _SOURCE if fields else base.source
    return kubelet_config(Fields({**base.written, **fields}, source))


def _mention_unknown(name: str) -> None:
    """A near miss is refused. Anything else may be one of the kubelet's many other flags."""
    is_about_eviction = name.startswith("evict")  # the model has every such flag, so this one cannot be real
    meant = closest(name, FLAGS, cutoff=0 if is_about_eviction else 0.9)
    if meant:
        raise InputError(Fault("unknown flag", f"Did you mean --{meant}?", field=f"--{name}", file=_PLACE))
    _SOURCE.warn("", f"the kubelet flag --{name} is not modelled, so the answer leaves it out")


def _as_field(flag: _Flag) -> tuple[str, Any]:
    """The field that a flag sets, and its value. It is checked alone, so that a mistake can name the flag."""
    key, parser = FLAGS[flag.name]
    try:
        if flag.value is not None:
            value = parser(flag.value)
        elif parser is _boolean:
            value = True  # a switch needs no value
        else:
            raise InputError("it needs a value")
        kubelet_config(Fields({key: value}, _SOURCE))
    except InputError as error:
        raise InputError(replace(error.problems[0], field=f"--{flag.name}", file=_PLACE)) from None
    return key, value


def _split(text: str) -> list[_Flag]:
    """A value follows its flag after `=` or a space."""
    flags: list[_Flag] = []
    for word in _shell_words(text):
        if re.match(r"--?[a-z]", word):
            name, equals, value = word.lstrip("-").partition("=")
            flags.append(_Flag(name.replace("_", "-"), value if equals else None))
        elif flags and flags[-1].value is None:
            flags[-1].value = word
        else:
            hint = "A flag starts with --, and its value holds no spaces."
            raise InputError(Fault(f"cannot read {word[:40]!r}", hint, file=_PLACE))
    return flags


def _shell_words(text: str) -> list[str]:
    """The words as a shell would split them, without the kubelet's own name in front."""
    joined = re.sub(r"\\\s*\n", " ", text)  # a backslash continues a line
    try:
        words = shlex.split(joined, comments=True)
    except ValueError as error:
        raise InputError(Fault(str(error).lower(), file=_PLACE)) from None
    if words and words[0].endswith("kubelet") and not words[0].startswith("-"):
        return words[1:]
    return words
