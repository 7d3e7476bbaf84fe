"""A node scores higher if it has the pod's images already."""

from __future__ import annotations

import numpy as np

from k8slab.core.scheduler.charts import ChartRequest, Curve
from k8slab.core.scheduler.plugin import Score, truncated
from k8slab.core.scheduler.snapshot import Column, Snapshot
from k8slab.objects.node import Node
from k8slab.objects.pod import Container, Pod
from k8slab.objects.quantity import Mi
from k8slab.objects.release import Release

SMALL = 23 * Mi
LARGE = 1000 * Mi


def with_tag(image: str) -> str:
    """An image with no tag means `latest`. A colon before the last slash is a registry's port, and no tag."""
    last_part = image.rpartition("/")[2]
    if ":" in last_part:
        return image
    return f"{image}:latest"


def credit(image: str, nodes: Snapshot) -> Column:
    """An image's size, times the share of nodes that hold it. Upstream: scaledImageScore.

    The share keeps the only node that has an image from attracting every copy of the pod.
    """
    name = with_tag(image)
    sizes = nodes.per_node(("image", name), lambda node: node.images.get(name, 0))
    share_of_nodes = np.count_nonzero(sizes) / max(len(nodes), 1)
    return truncated(sizes * share_of_nodes)


def total_credit(images: tuple[str, ...], nodes: Snapshot) -> Column:
    total = nodes.zeros()
    for image in images:
        total += credit(image, nodes)
    return total


def locality(images: tuple[str, ...], nodes: Snapshot) -> Column:
    """0 up to 23 MiB of credit, rising in a straight line to the top at 1000 MiB. Upstream: ImageLocality.Score."""
    enough = LARGE
    if nodes.release.image_score_per_container:
        enough = LARGE * len(images)
    counted = np.clip(total_credit(images, nodes), SMALL, enough)
    return (counted - SMALL) * nodes.release.max_score // (enough - SMALL)


def images_of(pod: Pod, release: Release) -> tuple[str, ...]:
    """A release that scores per container counts the init containers too."""
    containers = pod.all_containers if release.image_score_per_container else pod.containers
    images = [container.image for container in containers]
    if release.scores_image_volumes:
        images += [str(volume.settings.get("reference", "")) for volume in pod.volumes if volume.kind == "image"]
    return tuple(images)


def image_locality(pod: Pod, nodes: Snapshot, fits: Column) -> Column:
    images = images_of(pod, nodes.release)
    scores = nodes.remembered(("locality", images), lambda: locality(images, nodes))
    return scores[fits]


def held_nowhere(pod: Pod, nodes: Snapshot) -> bool:
    """No node has any of the pod's images."""
    held = nodes.remembered("images held", lambda: {image for node in nodes.nodes for image in node.images})
    return not held or held.isdisjoint(map(with_tag, images_of(pod, nodes.release)))


def chart(request: ChartRequest) -> Curve:
    """The score by credit. Every example node holds the image, each at another size, so its size is its credit."""
    release = request.release
    sizes_in_mib = range(1, 1302, 10)
    example_nodes = [Node(name=f"{size:05}", images={"app:1": size * Mi}) for size in sizes_in_mib]
    example_pod = Pod(name="example", containers=(Container("app", image="app:1"),))
    scores = request.scores_on(Snapshot(example_nodes, release=release), example_pod)

    images = images_of(request.pod, release)
    marked_credit = total_credit(images, request.nodes)[request.fits] / Mi
    if release.image_score_per_container and images:
        marked_credit /= len(images)  # the curve is that of one container
    return Curve(
        request.title,
        x_label="credit in MiB: image size × share of nodes with it",
        y_label="score",
        x=list(sizes_in_mib),
        series={"the score": scores},
        marks=request.marks_at(marked_credit.round().tolist()),
    )


LOCAL = True
PLUGINS = [
    Score(
        "ImageLocality", image_locality, chart=chart, gives_zeros=held_nowhere, counterparts=("ImageLocalityPriority",)
    ),
    Score(
        "ImageLocalityPriority", image_locality, chart=chart, gives_zeros=held_nowhere, counterparts=("ImageLocality",)
    ),
]
