"""Pods with fixed names, made, removed and updated in order. Upstream: the StatefulSet controller."""

from __future__ import annotations

from k8slab.cluster.api import Api
from k8slab.cluster.controllers.notes import Agenda, RevisionHistory, Visit, forget, recall, remember
from k8slab.cluster.controllers.pod_maker import adopt, refusal_key, remove_pod
from k8slab.cluster.controllers.revisions import is_up_to_date, record_history
from k8slab.cluster.controllers.stateful_pods import holder_of, make_claims, make_numbered, ordinal_of, pod_name
from k8slab.objects.meta import changed
from k8slab.objects.pod import Pod, active
from k8slab.objects.workload import StatefulSet

# The goals of a visit to a pod.
_READY, _GONE, _UPDATED = "ready", "gone", "updated"


def reconcile(api: Api, stateful_set: StatefulSet) -> None:
    """Visit the pods in turn, and stop at the first that has to be waited for. Upstream: updateStatefulSet.

    A name is free only when its last holder is gone. So a pod on a lost node is never replaced.
    """
    history = recall(api, RevisionHistory, stateful_set)
    agenda = recall(api, Agenda, stateful_set)
    if history is None or agenda is None:
        _adopt_orphans(api, stateful_set)
        history = record_history(api, stateful_set)
        agenda = _start_afresh(api, stateful_set, history)

    done = agenda.done
    while done < len(agenda.visits) and _visit(api, stateful_set, history, agenda.visits[done]):
        done += 1
    remember(api, stateful_set, changed(agenda, done=done))
    if done == len(agenda.visits):
        _settle_revision(api, stateful_set, history)


def notice(api: Api, stateful_set: StatefulSet, pod: Pod | None = None) -> None:
    """Something has changed. The agenda still holds if that is only the pod that is being waited for."""
    agenda = recall(api, Agenda, stateful_set)
    if pod is not None and agenda is not None and agenda.done < len(agenda.visits):
        awaited = pod_name(stateful_set, agenda.visits[agenda.done].ordinal)
        if pod.name == awaited:
            return
    forget(api, stateful_set, Agenda)


def _adopt_orphans(api: Api, stateful_set: StatefulSet) -> None:
    for pod in api.orphans(stateful_set.namespace):
        has_the_name = ordinal_of(stateful_set, pod) is not None
        if has_the_name and not pod.terminating and stateful_set.selector.matches(pod.labels):
            adopt(api, stateful_set, pod)


def _start_afresh(api: Api, stateful_set: StatefulSet, history: RevisionHistory) -> Agenda:
    """Pods are made from the bottom up. Then spare ones go, and then old ones are replaced, from the top down."""
    wanted = stateful_set.ordinals
    spare = _spare_ordinals(api, stateful_set)
    if all(holder_of(api, stateful_set, ordinal) for ordinal in wanted):
        api.refused.pop(refusal_key(stateful_set), None)

    visits = []
    if stateful_set.ordered:
        visits += [Visit(ordinal, _READY) for ordinal in wanted]
        visits += [Visit(ordinal, _GONE) for ordinal in reversed(spare)]
    else:
        _scale_at_once(api, stateful_set, history, spare)
    if stateful_set.strategy == "RollingUpdate":
        visits += [Visit(ordinal, _UPDATED) for ordinal in reversed(wanted[stateful_set.partition :])]
    return Agenda(visits=tuple(visits))


def _spare_ordinals(api: Api, stateful_set: StatefulSet) -> list[int]:
    ordinals = [ordinal_of(stateful_set, pod) for pod in api.owned_by(stateful_set)]
    return sorted(ordinal for ordinal in ordinals if ordinal is not None and ordinal not in stateful_set.ordinals)


def _scale_at_once(api: Api, stateful_set: StatefulSet, history: RevisionHistory, spare: list[int]) -> None:
    """With `podManagementPolicy: Parallel`, no pod waits for another."""
    for ordinal in reversed(spare):
        _remove(api, stateful_set, holder_of(api, stateful_set, ordinal))
    for pod in api.owned_by(stateful_set):
        _mend(api, stateful_set, pod)
    missing = [ordinal for ordinal in stateful_set.ordinals if holder_of(api, stateful_set, ordinal) is None]
    make_numbered(api, stateful_set, history, missing)


def _visit(api: Api, stateful_set: StatefulSet, history: RevisionHistory, visit: Visit) -> bool:
    """Take one pod a step towards the goal. Gives whether it is there already."""
    pod = holder_of(api, stateful_set, visit.ordinal)
    if visit.goal == _GONE:
        if pod is not None and not _waits_for_a_lower_pod(api, stateful_set, pod):
            _remove(api, stateful_set, pod)
        return pod is None

    if pod is not None:
        if pod.owner is None or (pod.owner.kind, pod.owner.name) != (stateful_set.kind, stateful_set.name):
            return False  # a stranger has the name
        # A pod that never becomes ready stops an ordered set before this, even once the template is put right.
        if visit.goal == _UPDATED and not is_up_to_date(pod, history):
            _remove(api, stateful_set, pod)
        elif active(pod) and pod.ready:
            return True
        else:
            _mend(api, stateful_set, pod)
    if holder_of(api, stateful_set, visit.ordinal) is None:
        make_numbered(api, stateful_set, history, [visit.ordinal])
    return False


def _waits_for_a_lower_pod(api: Api, stateful_set: StatefulSet, pod: Pod) -> bool:
    """A spare pod that is not ready goes only if it is the lowest such. Upstream: processCondemned."""
    if pod.ready or pod.terminating:
        return False
    spare = [holder_of(api, stateful_set, ordinal) for ordinal in _spare_ordinals(api, stateful_set)]
    unready = [other.name for other in spare if other is not None and not other.ready]
    return unready[0] != pod.name


def _mend(api: Api, stateful_set: StatefulSet, pod: Pod) -> None:
    """A pod that has finished gives up its name. One that waits gets back any claim that was deleted."""
    if pod.finished:
        _remove(api, stateful_set, pod)
    elif pod.phase == "Pending" and not pod.terminating and not pod.dumped:
        make_claims(api, stateful_set, pod.name)


def _remove(api: Api, stateful_set: StatefulSet, pod: Pod | None) -> None:
    if pod is not None and not pod.terminating:
        remove_pod(api, stateful_set, pod)


def _settle_revision(api: Api, stateful_set: StatefulSet, history: RevisionHistory) -> None:
    """An update is over when every pod has had it and is ready. Upstream: completeRollingUpdate."""
    latest = history.revisions[-1]
    if stateful_set.strategy != "RollingUpdate" or history.settled.digest == latest.digest:
        return
    updated = [pod for pod in api.owned_by(stateful_set) if pod.ready and is_up_to_date(pod, history)]
    if len(updated) >= stateful_set.replicas:
        remember(api, stateful_set, changed(history, settled=latest))
