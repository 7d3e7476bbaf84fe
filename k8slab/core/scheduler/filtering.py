"""Running the filters, and wording what they said."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from k8slab.core.scheduler.plugin import Refusal
from k8slab.core.scheduler.plugins.volume_binding import UNBOUND
from k8slab.core.scheduler.profile import Profile
from k8slab.core.scheduler.snapshot import Mask, Snapshot
from k8slab.objects.pod import Pod
from k8slab.objects.release import Release


@dataclass(frozen=True)
class Filtering:
    """What every filter said about every node. Upstream stops at a node's first refusal."""

    release: Release
    refusals: Mapping[str, list[Refusal]]  # by filter, in the order in which they run
    fits: Mask

    def reported(self) -> Iterator[tuple[str, Refusal]]:
        """Each refusal, cut down to the nodes that no earlier filter has refused."""
        before = refused = np.zeros_like(self.fits)
        together, previous = self.release.reported_together, ""
        for name, refusals in self.refusals.items():
            if not {name, previous} <= together:
                before = refused
            for refusal in refusals:
                yield name, refusal._replace(nodes=refusal.nodes & ~before)
                refused = refused | refusal.nodes
            previous = name

    def reasons(self, index: int) -> list[str]:
        return list(dict.fromkeys(refusal.reason for _, refusal in self.reported() if refusal.nodes[index]))

    def hopeless(self) -> Mask:
        """Where removing pods could not help."""
        mask = np.zeros_like(self.fits)
        for _, refusal in self.reported():
            mask |= refusal.nodes & refusal.hopeless
        return mask

    def counts(self) -> Counter[str]:
        masks: dict[str, Mask] = {}
        for _, refusal in self.reported():
            masks[refusal.reason] = masks.get(refusal.reason, False) | refusal.nodes
        return +Counter({reason: int(mask.sum()) for reason, mask in masks.items()})

    def pods_own_fault(self) -> str:
        """The whole message, if the fault is the pod's and not the nodes'."""
        for _, refusal in self.reported():
            if not refusal.whole_pod:
                continue
            if refusal.reason != UNBOUND or self.release.checks_claims_first:
                return self.release.wording["whole pod"].format(nodes=len(self.fits), reason=refusal.reason)
            if times := int(refusal.nodes.sum()):  # 1.16 finds this on each node that gets so far
                return UNBOUND + f" (repeated {times} times)" * (times > 1)
        return ""


def unavailable(total: int, reasons: Mapping[str, int]) -> str:
    """The entries sort as text, count included, so 10 comes before 2. Upstream: FitError.Error."""
    entries = sorted(f"{count} {reason}" for reason, count in reasons.items() if count)
    return f"0/{total} nodes are available: {', '.join(entries)}."


def run_filters(pod: Pod, nodes: Snapshot, profile: Profile) -> Filtering:
    """Ask each filter about all nodes at once. Upstream shares the nodes among sixteen workers instead."""
    refusals: dict[str, list[Refusal]] = {}
    refused = nodes.everywhere(False)
    for plugin in profile.filters:
        refusals[plugin.name] = list(plugin.run(pod, nodes))
        for refusal in refusals[plugin.name]:
            refused |= refusal.nodes
    return Filtering(profile.release, refusals, fits=~refused)


def filter_nodes(pod: Pod, nodes: Snapshot, profile: Profile, only: int | None = None) -> Filtering:
    """A node must also fit with the pods that are nominated to it, unless their priority is lower."""
    found = run_filters(pod, nodes, profile)
    waiting: dict[int, list[Pod]] = {}
    for other in nodes.nominated.values():
        index = nodes.position.get(other.nominated_node)
        if index is not None and only in (None, index) and other.priority >= pod.priority and other.key != pod.key:
            waiting.setdefault(index, []).append(other)
    for index, others in waiting.items():
        with nodes.supposing(index, plus=others):
            crowded = run_filters(pod, nodes, profile)
        here = np.arange(len(nodes)) == index
        for name, refusals in crowded.refusals.items():
            found.refusals[name].extend(r._replace(nodes=here) for r in refusals if r.nodes[index])
        found.fits[index] &= crowded.fits[index]
    return found
