"""The levels below which the kubelet acts."""

from __future__ import annotations

from k8slab.objects.host import Host
from k8slab.objects.kubelet_config import Threshold
from k8slab.objects.release import Feature


def hard_thresholds(host: Host) -> dict[str, Threshold]:
    """The hard threshold on each signal that has one. Upstream: loadConfigFile, then ParseThresholdConfig.

    A kubelet that sets none gets the defaults. Setting one drops all the defaults, unless they are merged.
    0% and 100% switch a threshold off.
    """
    config = host.config
    defaults = {signal: Threshold.parse(text) for signal, text in host.release.eviction_hard.items()}

    if config.hard is None:
        levels = defaults
    elif config.merge_defaults and host.release.has(Feature.MERGE_DEFAULT_EVICTION):
        levels = {**defaults, **config.hard}
    else:
        levels = dict(config.hard)

    return {signal: level for signal, level in levels.items() if not level.off}
