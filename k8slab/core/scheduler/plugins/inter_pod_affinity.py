"""A pod wants to be near some pods, or away from them."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from k8slab.core.scheduler.groups import Group, members
from k8slab.core.scheduler.plugin import Filter, Refusal, Score, truncated
from k8slab.core.scheduler.snapshot import Column, Mask, Snapshot, per_domain
from k8slab.objects.pod import Pod


class Wish(NamedTuple):
    """One affinity term of one pod."""

    kind: str
    group: Group
    topology_key: str
    weight: int  # negative for anti-affinity


def wishes(pod: Pod) -> Iterator[tuple[Hashable, Wish]]:
    affinity = pod.affinity
    for kind, terms, sign in (
        ("must be near", affinity.pod_required, +1),
        ("must be apart", affinity.anti_required, -1),
        ("prefers", affinity.pod_preferred, +1),
        ("prefers", affinity.anti_preferred, -1),
    ):
        for term in terms:
            group = Group.of(term, pod)
            yield group.anchor, Wish(kind, group, term.topology_key, sign * term.weight)


def near(counts: Column, topology_key: str, nodes: Snapshot) -> Column:
    """For each node, the pods in its domain. A node without the label is near nothing."""
    domains = nodes.domains(topology_key)
    return per_domain(counts, domains) * (domains > 0)


def wishes_about(pod: Pod, nodes: Snapshot, *kinds: str) -> Iterator[tuple[Wish, Column]]:
    """The terms of bound pods that select this pod; and for each node, how many of their owners are near."""
    for anchor in (None, *pod.labels.items()):
        for wish, places in nodes.filed(wishes, anchor).items():
            if wish.kind in kinds and wish.group.holds(pod.namespace, pod.labels, nodes):
                yield wish, near(nodes.column(places), wish.topology_key, nodes)


def lacks_company(pod: Pod, nodes: Snapshot) -> Iterator[Mask]:
    """Required affinity counts only pods that match all of its terms at once."""
    if terms := pod.affinity.pod_required:
        groups = [Group.of(term, pod) for term in terms]
        company = [near(members(nodes, *groups), term.topology_key, nodes) for term in terms]
        matches_itself = all(group.holds(pod.namespace, pod.labels, nodes) for group in groups)
        if not matches_itself or any(counts.any() for counts in company):
            yield from (counts == 0 for counts in company)
        elif nodes.release.first_of_group_needs_label:  # the first pod of its group has to start somewhere
            yield from (nodes.domains(term.topology_key) == 0 for term in terms)


def avoids_neighbour(pod: Pod, nodes: Snapshot) -> Iterator[Mask]:
    for term in pod.affinity.anti_required:
        yield near(members(nodes, Group.of(term, pod)), term.topology_key, nodes) > 0


def avoided_by_neighbour(pod: Pod, nodes: Snapshot) -> Iterator[Mask]:
    for _, owners in wishes_about(pod, nodes, "must be apart"):
        yield owners > 0


_CHECKS = {
    "affinity": (lacks_company, "node(s) didn't match pod affinity rules"),
    "anti-affinity": (avoids_neighbour, "node(s) didn't match pod anti-affinity rules"),
    "existing": (avoided_by_neighbour, "node(s) didn't satisfy existing pods anti-affinity rules"),
}


def inter_pod_affinity(pod: Pod, nodes: Snapshot) -> Iterator[Refusal]:
    """Three checks. A node reports the first that it fails. Upstream: InterPodAffinity.Filter."""
    failed: Mask | None = None
    for name in nodes.release.affinity_order:
        check, reason = _CHECKS[name]
        for mask in check(pod, nodes):
            yield Refusal(mask if failed is None else mask & ~failed, reason, hopeless=name == "affinity")
            failed = mask if failed is None else mask | failed
    if failed is not None and (general := nodes.release.wording["any affinity"]):
        yield Refusal(failed, general)


def attraction(pod: Pod, nodes: Snapshot, fits: Column, hard_weight: int = 1) -> Column | None:
    """Each nearby pod adds a term's weight: this pod's terms about it, and its terms about this pod."""
    pulls = [
        (wish.weight, near(members(nodes, wish.group), wish.topology_key, nodes))
        for _, wish in wishes(pod)
        if wish.kind == "prefers"
    ]
    for wish, owners in wishes_about(pod, nodes, "prefers", "must be near"):
        pulls.append((wish.weight if wish.kind == "prefers" else hard_weight, owners))
    if not any(weight and pods.any() for weight, pods in pulls):
        return None
    return sum((weight * pods[fits] for weight, pods in pulls), 0 * fits)


def attraction_priority(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
    """The same, but 0 where no term applies. Upstream: CalculateInterPodAffinityPriority."""
    sums = attraction(pod, nodes, fits)
    return 0 * fits if sums is None else sums


def stretch(raw: Column, top: int) -> Column:
    """The lowest sum becomes 0, and the highest `top`. Upstream: InterPodAffinity.NormalizeScore."""
    return _between(raw, int(raw.min()), int(raw.max()), top)


def stretch_from_zero(raw: Column, top: int) -> Column:
    """1.16 widens the range to include 0."""
    return _between(raw, min(int(raw.min()), 0), max(int(raw.max()), 0), top)


def _between(raw: Column, low: int, high: int, top: int) -> Column:
    return truncated(top * ((raw - low) / max(high - low, 1)))


PLUGINS = [
    Filter("InterPodAffinity", inter_pod_affinity, "MatchInterPodAffinity"),
    Filter("MatchInterPodAffinity", inter_pod_affinity, "InterPodAffinity"),
    Score("InterPodAffinity", attraction, stretch, "InterPodAffinityPriority"),
    Score("InterPodAffinityPriority", attraction_priority, stretch_from_zero, "InterPodAffinity"),
]
