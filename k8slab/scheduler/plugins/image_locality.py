"""A node scores higher if it has the pod's images already."""

from __future__ import annotations

import numpy as np

from k8slab.objects.pod import Pod
from k8slab.objects.quantity import Mi
from k8slab.scheduler.plugin import Score, truncated
from k8slab.scheduler.snapshot import Column, Snapshot

SMALL, LARGE = 23 * Mi, 1000 * Mi


def credit(image: str, nodes: Snapshot) -> Column:
    """An image's size, times the share of nodes that hold it. So one node does not attract every copy."""
    name = image if ":" in image.rpartition("/")[2] else f"{image}:latest"
    sizes = nodes.each(("image", name), lambda node: node.images.get(name, 0))
    return nodes.fact(("credit", name), lambda: truncated(sizes * (np.count_nonzero(sizes) / len(nodes))))


def image_locality(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
    """0 up to 23 MiB of credit, rising in a straight line to the top. Upstream: ImageLocality.Score."""
    per_container = nodes.release.image_score_per_container
    containers = pod.all_containers if per_container else pod.containers
    large = LARGE * (len(containers) if per_container else 1)
    total = sum((credit(container.image, nodes)[fits] for container in containers), 0 * fits)
    return np.maximum(np.minimum(total, large) - SMALL, 0) * nodes.release.max_score // (large - SMALL)


PLUGINS = [
    Score("ImageLocality", image_locality, counterpart="ImageLocalityPriority"),
    Score("ImageLocalityPriority", image_locality, counterpart="ImageLocality"),
]
