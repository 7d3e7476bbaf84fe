"""Where everything ends up, with no wait for victims to exit."""

from __future__ import annotations

from k8slab.cluster.api import Api
from k8slab.cluster.cluster import Cluster
from k8slab.cluster.components import Components
from k8slab.cluster.controllers.stateful_pods import holding_up
from k8slab.cluster.loading import with_nodes
from k8slab.objects.meta import Object
from k8slab.objects.pod import Pod
from k8slab.objects.workload import StatefulSet
from k8slab.support.frozen import frozen


@frozen
class PodOutcome:
    pod: Pod
    node: str | None
    message: str  # why it is Pending, cannot start, or was refused
    victims: tuple[Pod, ...] = ()


def place_all(
    objects: list[Object], release: str, nodes: str | None, seed: int, watched: str | None
) -> tuple[Cluster, list[PodOutcome]]:
    """An outcome for each pod that had no node, and for each that a controller made.

    The scheduler keeps its working for the pod that `watched` names, however big the cluster is.
    """
    cluster = Cluster(release, seed)
    components = cluster.components
    components.job_tracker.backs_off = False
    components.scheduler.watch.believes_dump = False
    if watched:
        _namespace, _, name = watched.rpartition("/")
        components.scheduler.watched = name
    components.apply(with_nodes(objects, nodes), preexisting=True)
    _remove_victims(components)
    for stateful_set in components.api.objects.all(StatefulSet):
        _warn_of_pods_held_back(components.api, stateful_set)
    return cluster, _outcomes(components, objects)


def _remove_victims(components: Components) -> None:
    """A victim's replacement may preempt in its turn, so this goes on until no victim is left."""
    victims = _lingering_victims(components)
    while victims:
        for victim in victims:
            components.api.drop_pod(victim)
        components.settle()
        victims = _lingering_victims(components)


def _lingering_victims(components: Components) -> list[Pod]:
    lingering: dict[str, Pod] = {}  # by key, since two pods may have preempted the same one
    for victims in components.scheduler.victims.values():
        for victim in victims:
            if components.api.current(victim):
                lingering[victim.key] = victim
    return list(lingering.values())


def _warn_of_pods_held_back(api: Api, stateful_set: StatefulSet) -> None:
    """A pod that has not been made has no outcome, so its absence needs a word."""
    held = holding_up(api, stateful_set)
    if held is None:
        return
    awaited, unmade = held
    hint = f"{unmade[0]} waits for {awaited.name} to be ready."
    if len(unmade) > 1:
        hint = f"{unmade[0]} and {len(unmade) - 1} more wait for {awaited.name} to be ready."
    cause = f"StatefulSet {stateful_set.title} makes its pods in order, so some are not made yet"
    stateful_set.source.warn("spec.podManagementPolicy", cause, hint)


def _outcomes(components: Components, objects: list[Object]) -> list[PodOutcome]:
    scheduler = components.scheduler
    given_pods = [item for item in objects if isinstance(item, Pod)]
    needed_no_node = {pod.key for pod in given_pods if pod.node_name or pod.finished}

    outcomes = []
    for key, pod in components.api.pods.items():
        # A StatefulSet's new pod has the name of the one that it replaces.
        if key not in needed_no_node or key in scheduler.attempted:
            victims = tuple(scheduler.victims.get(key, ()))
            message = components.attachments.obstacles.get(key, pod.message)
            outcomes.append(PodOutcome(pod, pod.node_name or None, message, victims))
    for refused in components.api.refused.values():
        outcomes.append(PodOutcome(refused.pod, None, f"refused by the API server: {refused.message}"))
    return outcomes
