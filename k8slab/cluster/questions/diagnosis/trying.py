"""Making a change on a copy of the cluster. Admission, the controllers, the scheduler and the kubelets do the rest."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from k8slab.admission.stages import admit
from k8slab.cluster.api import Api
from k8slab.cluster.components import Components
from k8slab.cluster.controllers.volumes import bind_claims_soon
from k8slab.cluster.controllers.workloads import owner_of
from k8slab.cluster.questions.diagnosis.findings import Suggestion
from k8slab.cluster.questions.trial import trial_copy
from k8slab.cluster.waiting import wait_until
from k8slab.manifests.read import read
from k8slab.manifests.write import Json
from k8slab.objects.meta import Object, changed
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod, active, without_status
from k8slab.objects.storage import PersistentVolume, PersistentVolumeClaim
from k8slab.objects.workload import ReplicaSet, ReplicationController
from k8slab.support.errors import unheard


@contextmanager
def trying(components: Components) -> Iterator[Components]:
    """A copy to make one change on. What goes wrong there is no news of the cluster itself, so it is not said."""
    trial = trial_copy(components)
    with unheard():
        yield trial


def suggestion_if_it_starts(
    components: Components, old: Pod, change: str, new: Pod, added: tuple[Object, ...] = ()
) -> Iterator[Suggestion]:
    """The change as a suggestion, if the pod then gets a node and starts there. `new` may be `old` itself."""
    with trying(components) as trial:
        started = outcome_of(trial, old, new, added)
    if started is not None and has_started(started):
        yield Suggestion(change, started.node_name, new, added)


def outcome_of(trial: Components, old: Pod, new: Pod, added: Iterable[Object] = ()) -> Pod | None:
    """Apply the objects, and put the new pod in the old one's place. Gives what becomes of it, unless it is refused."""
    api = trial.api
    store_all(trial, added)
    stored = api.current(old) if new is old else None  # an unchanged pod keeps its place in the queue
    if stored is None:
        stored = _create_instead(api, old, new)
    trial.settle()
    if stored is None:
        return None
    _wait_for_victims(trial, stored)
    return api.current(stored)


def has_started(pod: Pod | None) -> bool:
    return pod is not None and pod.phase == "Running" and not pod.terminating


def made_from(api: Api, manifest: Json) -> Object:
    return read(manifest, release=api.release)[0]


def store_all(trial: Components, objects: Iterable[Object]) -> None:
    """Nothing reacts to them until the trial settles."""
    api = trial.api
    for item in objects:
        if isinstance(item, Node) and item.name in trial.kubelets.by_name:
            trial.kubelets.update(item)
        elif isinstance(item, Node):
            trial.kubelets.register(trial.kubelets.plan(item, trial.kubelets.config))
        else:
            api.put(item)
        if isinstance(item, PersistentVolumeClaim | PersistentVolume):
            bind_claims_soon(api)


def _create_instead(api: Api, old: Pod, new: Pod) -> Pod | None:
    """The pod is made before any controller notices the gap, so none makes another."""
    place_holder = _place_holder(api, old)
    if place_holder is not None:
        api.drop_pod(place_holder)
    # A Job would count the old pod's end as a failure, and a controller that has no gap would delete the new one.
    is_wanted = place_holder is not None or not old.finished
    keeps_owner = is_wanted and old.owner is not None and old.owner.kind not in ("Job", "CronJob")
    uid = "" if old.node_name else old.uid  # which breaks a tie between nodes
    fresh = changed(without_status(new), uid=uid, created=None, owner=old.owner if keeps_owner else None)

    policies = api.policies()
    admission = admit(fresh, replace(policies, off=policies.off | _stages_behind(new)))
    if admission.pod is None:
        return None
    return api.create_pod(changed(admission.pod, dumped=False))


def _place_holder(api: Api, pod: Pod) -> Pod | None:
    """The pod itself; or, if it has failed, the one that its controller has made in its stead."""
    owner = owner_of(api, pod)
    if pod.finished and isinstance(owner, ReplicaSet | ReplicationController):
        return max(filter(active, api.owned_by(owner)), key=lambda sibling: sibling.created or 0, default=None)
    return api.pods.get(pod.key)


def _stages_behind(pod: Pod) -> set[str]:
    """A pod that was admitted once has all that these stages give, though the input may lack what they consult."""
    stages = set()
    if pod.uid:
        stages |= {"PodPreset", "RuntimeClass"}
    if pod.uid and pod.stated_priority is not None:
        stages.add("PriorityClass")
    if pod.dumped:
        stages.add("Validation")
    return stages


def _wait_for_victims(trial: Components, pod: Pod) -> None:
    def has_stopped_waiting() -> bool:
        current = trial.api.current(pod)
        return current is None or not current.nominated_node

    victims = trial.scheduler.victims.get(pod.key, [])
    if victims and not has_stopped_waiting():
        wait_until(trial, has_stopped_waiting, timeout=max(victim.grace_seconds for victim in victims) + 1)
