"""Kubelet flags, as typed on a command line."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from k8slab.manifests.fields import Fields
from k8slab.manifests.kubelet import kubelet_config
from k8slab.manifests.usage import pairs
from k8slab.objects.kubelet_config import KubeletConfig
from k8slab.support.errors import Fault, InputError, Source, closest, warn

_PLACE = "kubelet flags"


def _integer(text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,18}", text):
        raise InputError(f"{text[:40]!r} is not a whole number")
    return int(text)


def _boolean(text: str) -> bool:
    if text.lower() not in ("true", "false", "t", "f", "1", "0"):
        raise InputError(f"{text[:40]!r} is neither true nor false")
    return text.lower() in ("true", "t", "1")


def _levels(text: str) -> dict[str, str]:
    return pairs(re.sub(r"\s*<\s*", "<", text), "<")


FLAGS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "system-reserved": ("systemReserved", pairs),
    "kube-reserved": ("kubeReserved", pairs),
    "reserved-cpus": ("reservedSystemCPUs", str),
    "enforce-node-allocatable": ("enforceNodeAllocatable", lambda text: text.replace(",", " ").split()),
    "system-reserved-cgroup": ("systemReservedCgroup", str),
    "kube-reserved-cgroup": ("kubeReservedCgroup", str),
    "max-pods": ("maxPods", _integer),
    "pods-per-core": ("podsPerCore", _integer),
    "cgroup-driver": ("cgroupDriver", str),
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
    "feature-gates": ("featureGates", lambda text: {k: _boolean(v) for k, v in pairs(text).items()}),
}


def with_flags(base: KubeletConfig, text: str) -> KubeletConfig:
    """A flag replaces the whole of its field in the configuration file. Repeated map flags add up."""
    fields: dict[str, Any] = {}
    for name, value in _split(text):
        if name not in FLAGS:
            if like := closest(name, FLAGS, 0.9):
                raise InputError(Fault("unknown flag", f"Did you mean --{like}?", f"--{name}", _PLACE))
            warn(f"the kubelet flag --{name} is not modelled, so the answer leaves it out")
            continue
        key, parser = FLAGS[name]
        try:
            if value is None and parser is not _boolean:
                raise InputError("it needs a value")
            parsed = parser("true" if value is None else value)
            fields[key] = fields.get(key, {}) | parsed if isinstance(parsed, dict) else parsed
            kubelet_config(Fields({key: parsed}, Source(_PLACE)))
        except InputError as error:
            raise InputError(replace(error.problems[0], field=f"--{name}", file=_PLACE)) from None
    return kubelet_config(Fields({**base.written, **fields}, Source(_PLACE) if fields else base.source))


def _split(text: str) -> list[tuple[str, str | None]]:
    try:
        words = shlex.split(re.sub(r"\\\s*\n", " ", text), comments=True)
    except ValueError as error:
        raise InputError(Fault(str(error).lower(), file=_PLACE)) from None
    if words and words[0].endswith("kubelet") and not words[0].startswith("-"):
        words = words[1:]
    flags: list[tuple[str, str | None]] = []
    for word in words:
        if re.match(r"--?[a-z]", word):
            name, equals, value = word.lstrip("-").partition("=")
            flags.append((name.replace("_", "-"), value if equals else None))
        elif flags and flags[-1][1] is None:
            flags[-1] = flags[-1][0], word
        else:
            hint = "A flag starts with --, and its value holds no spaces."
            raise InputError(Fault(f"cannot read {word[:40]!r}", hint, file=_PLACE))
    return flags
