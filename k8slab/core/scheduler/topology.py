"""Nodes grouped by a label. The nodes that agree on it, such as those of one zone, are a *domain*."""

from __future__ import annotations

from itertools import zip_longest

import numpy as np

from k8slab.core.scheduler.snapshot import Column, Snapshot
from k8slab.objects.node import Node

NO_DOMAIN = 0


def domains_of(nodes: Snapshot, label: str) -> Column:
    """Nodes that agree on a label get the same number, from 1. A node without the label gets NO_DOMAIN."""
    numbers: dict[str | None, int] = {None: NO_DOMAIN}

    def domain(node: Node) -> int:
        value = node.labels.get(label)
        return numbers.setdefault(value, len(numbers))

    return nodes.per_node(("domains", label), domain)


def zones_of(nodes: Snapshot) -> Column:
    """The same for a node's region and zone together. Upstream: GetZoneKey."""
    region_labels, zone_labels = nodes.release.zone_labels
    numbers = {("", ""): NO_DOMAIN}

    def domain(node: Node) -> int:
        region = first_label(node, region_labels)
        zone = first_label(node, zone_labels)
        return numbers.setdefault((region, zone), len(numbers))

    return nodes.per_node("zones", domain)


def first_label(node: Node, spellings: tuple[str, ...]) -> str:
    """The value of a label that has several spellings. It is empty if the node has none of them."""
    for key in spellings:
        if key in node.labels:
            return node.labels[key]
    return ""


def per_domain(counts: Column, domains: Column) -> Column:
    """For each node, the sum of `counts` over its whole domain."""
    sums = np.bincount(domains, weights=counts).astype(np.int64)
    return sums[domains]


def count_domains(domains: Column) -> int:
    """How many different domains these are."""
    return int(np.count_nonzero(np.bincount(domains)))


def search_order(nodes: Snapshot, start: int) -> Column:
    """Every node once, from the `start`th in the order of `_zone_by_zone` and round again to the one before it."""
    twice_over = nodes.remembered("search order", lambda: np.tile(_zone_by_zone(nodes), 2))
    return twice_over[start : start + len(nodes)]


def _zone_by_zone(nodes: Snapshot) -> Column:
    """One node from each zone in turn, so that a sample is never all from one zone. Upstream: nodeTree.list."""
    by_zone: dict[int, list[int]] = {}
    for index, zone in enumerate(zones_of(nodes).tolist()):
        by_zone.setdefault(zone, []).append(index)
    order = []
    for one_from_each in zip_longest(*by_zone.values()):
        order += [index for index in one_from_each if index is not None]  # None is a zone that has run out
    return np.array(order, dtype=np.int64)
