"""Where everything ends up, with no wait for victims to exit."""

from __future__ import annotations

from dataclasses import dataclass

from k8slab.cluster.cluster import Cluster
from k8slab.cluster.loading import with_nodes
from k8slab.objects.meta import Object
from k8slab.objects.pod import Pod


@dataclass(frozen=True)
class PodOutcome:
    pod: Pod
    node: str | None
    message: str  # why it is Pending, or was refused
    victims: tuple[Pod, ...] = ()


def place_all(
    objects: list[Object], release: str, nodes: str | None, seed: int, watched: str | None
) -> tuple[Cluster, list[PodOutcome]]:
    """An outcome for each pod that had no node, and for each that a controller made."""
    cluster = Cluster(release, seed)
    api, scheduler = cluster._api, cluster._scheduler
    scheduler.watched = watched and watched.rpartition("/")[2]
    cluster._take_in((with_nodes(objects, nodes),), preexisting=True)
    while leaving := [v for victims in scheduler.victims.values() for v in victims if api.current(v)]:
        for victim in {victim.key: victim for victim in leaving}.values():
            api.drop_pod(victim)
        cluster._settle()
    bound = {pod.key for pod in objects if isinstance(pod, Pod) and (pod.node_name or pod.finished)}
    made = [pod for pod in cluster.pods if pod.key not in bound or pod.key in scheduler.attempted]
    outcomes = [
        PodOutcome(pod, pod.node_name or None, pod.message, tuple(scheduler.victims.get(pod.key, ()))) for pod in made
    ]
    refused = [PodOutcome(pod, None, f"refused by the API server: {why}") for pod, why in api.refused.values()]
    return cluster, outcomes + refused
