"""The levels below which the kubelet acts."""

from __future__ import annotations

from k8slab.objects.host import Host
from k8slab.objects.kubelet_config import Threshold
from k8slab.objects.release import Feature


def hard_thresholds(host: Host) -> dict[str, Threshold]:
    """Setting one threshold drops all the defaults, unless they are merged. 0% and 100% switch one off."""
    config = host.config
    defaults = {signal: Threshold.parse(text) for signal, text in host.release.eviction_hard.items()}
    merges = config.merge_defaults and host.release.has(Feature.MERGE_DEFAULT_EVICTION)
    levels = defaults if config.hard is None else {**(defaults if merges else {}), **config.hard}
    return {signal: level for signal, level in levels.items() if not level.off}
