"""A node scores higher if it has the pod's images already."""

from __future__ import annotations

import numpy as np

from k8slab.core.scheduler.plugin import Score, truncated
from k8slab.core.scheduler.snapshot import Column, Snapshot
from k8slab.objects.pod import Pod
from k8slab.objects.quantity import Mi

SMALL, LARGE = 23 * Mi, 1000 * Mi


def credit(image: str, nodes: Snapshot) -> Column:
    """An image's size, times the share of nodes that hold it. So one node does not attract every copy."""
    name = image if ":" in image.rpartition("/")[2] else f"{image}:latest"
    sizes = nodes.each(("image", name), lambda node: node.images.get(name, 0))
    return truncated(sizes * (np.count_nonzero(sizes) / max(len(nodes), 1)))


def locality(images: tuple[str, ...], nodes: Snapshot) -> Column:
    """0 up to 23 MiB of credit, rising in a straight line to the top. Upstream: ImageLocality.Score."""
    large = LARGE * (len(images) if nodes.release.image_score_per_container else 1)
    total = sum((credit(image, nodes) for image in images), nodes.zeros())
    return (np.clip(total, SMALL, large) - SMALL) * nodes.release.max_score // (large - SMALL)


def image_locality(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
    containers = pod.all_containers if nodes.release.image_score_per_container else pod.containers
    images = tuple([container.image for container in containers])
    return nodes.fact(("locality", images), lambda: locality(images, nodes))[fits]


LOCAL = True
PLUGINS = [
    Score("ImageLocality", image_locality, counterpart="ImageLocalityPriority"),
    Score("ImageLocalityPriority", image_locality, counterpart="ImageLocality"),
]
