"""`kubectl rollout`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from k8slab.cluster import resources, rollouts
from k8slab.cluster.controllers.deployment_progress import TIMED_OUT
from k8slab.cluster.controllers.notes import Revision
from k8slab.cluster.rollouts import Rollable
from k8slab.cluster.status.workloads import workload_status
from k8slab.cluster.waiting import wait_until
from k8slab.kubectl import flags
from k8slab.kubectl.call import Call, Failure, verb
from k8slab.kubectl.flags import Flag, switch
from k8slab.kubectl.targets import targets
from k8slab.manifests.write import Json
from k8slab.objects.meta import Object
from k8slab.objects.workload import DaemonSet, Deployment, StatefulSet

_CHOOSING = (flags.SELECTOR, flags.FILENAME)


class _Standing(NamedTuple):
    """How far a rollout has come."""

    message: str
    is_over: bool = False


def _chosen(call: Call) -> list[Object]:
    """A kind alone means all of that kind."""
    items = targets(call, call.arguments, must_name=False)
    if not items and not call.exit:
        call.say(f"No resources found in {call.namespace} namespace.")
    return items


def _group_of(item: Object) -> str:
    """`.apps`, or nothing for a kind of the core group."""
    return resources.prefix_of(item.kind).removeprefix(item.kind.lower())


def _rollable(call: Call, missing_tool: str) -> Iterator[Rollable]:
    for item in _chosen(call):
        if not isinstance(item, Rollable):
            raise Failure(f"no {missing_tool} has been implemented for {item.kind}{_group_of(item)}")
        yield item


def _refuse(call: Call, item: Object, why: str) -> None:
    call.complain(f'error: {resources.plural_of(item.kind)}{_group_of(item)} "{item.name}" {why}')


@verb("rollout status", "KIND/NAME", switch("watch", "w", default=True), flags.TIMEOUT, *_CHOOSING)
def status(call: Call) -> None:
    """Let time pass until a rollout is over, and say how far it has come."""
    timeout = call.timeout
    for workload in _rollable(call, "status viewer"):
        look = partial(_look, call, workload, [])
        if not call.flags["watch"]:
            look()
        elif not wait_until(call.components, look, timeout):
            call.say_if_gave_up()
            raise Failure("timed out waiting for the condition")


def _look(call: Call, workload: Rollable, said: list[str]) -> bool:
    """Print how the rollout stands, if that is news. Gives whether it is over."""
    counts = workload_status(call.api, workload)
    if isinstance(workload, Deployment):
        standing = _deployment_standing(workload, counts)
    elif workload.strategy != "RollingUpdate":
        raise Failure("rollout status is only available for RollingUpdate strategy type")
    elif isinstance(workload, StatefulSet):
        standing = _stateful_set_standing(workload, counts)
    else:
        standing = _daemon_set_standing(workload, counts)
    if standing.message not in said[-1:]:
        said.append(standing.message)
        call.say(standing.message)
    return standing.is_over


def _deployment_standing(deployment: Deployment, counts: Json) -> _Standing:
    """Upstream: DeploymentStatusViewer."""
    if any(condition["reason"] == TIMED_OUT for condition in counts["conditions"]):
        raise Failure(f'deployment "{deployment.name}" exceeded its progress deadline')
    updated = counts.get("updatedReplicas", 0)
    old = counts.get("replicas", 0) - updated
    available = counts.get("availableReplicas", 0)
    waiting = f'Waiting for deployment "{deployment.name}" rollout to finish'
    if updated < deployment.replicas:
        return _Standing(f"{waiting}: {updated} out of {deployment.replicas} new replicas have been updated...")
    if old:
        return _Standing(f"{waiting}: {old} old replicas are pending termination...")
    if available < updated:
        return _Standing(f"{waiting}: {available} of {updated} updated replicas are available...")
    return _Standing(f'deployment "{deployment.name}" successfully rolled out', is_over=True)


def _stateful_set_standing(stateful_set: StatefulSet, counts: Json) -> _Standing:
    """The partition defaults to 0, so every rollout is a partitioned one. Upstream: StatefulSetStatusViewer."""
    unready = stateful_set.replicas - counts.get("readyReplicas", 0)
    updated = counts.get("updatedReplicas", 0)
    wanted = stateful_set.replicas - stateful_set.partition
    if unready > 0:
        return _Standing(f"Waiting for {unready} pods to be ready...")
    if updated < wanted:
        waiting = "Waiting for partitioned roll out to finish"
        return _Standing(f"{waiting}: {updated} out of {wanted} new pods have been updated...")
    return _Standing(f"partitioned roll out complete: {updated} new pods have been updated...", is_over=True)


def _daemon_set_standing(daemon_set: DaemonSet, counts: Json) -> _Standing:
    """Upstream: DaemonSetStatusViewer."""
    wanted = counts["desiredNumberScheduled"]
    updated = counts.get("updatedNumberScheduled", 0)
    available = counts.get("numberAvailable", 0)
    waiting = f'Waiting for daemon set "{daemon_set.name}" rollout to finish'
    if updated < wanted:
        return _Standing(f"{waiting}: {updated} out of {wanted} new pods have been updated...")
    if available < wanted:
        return _Standing(f"{waiting}: {available} of {wanted} updated pods are available...")
    return _Standing(f'daemon set "{daemon_set.name}" successfully rolled out', is_over=True)


@verb("rollout history", "KIND/NAME", *_CHOOSING)
def history(call: Call) -> None:
    """List the versions of a workload's template that are still kept."""
    for workload in _rollable(call, "history viewer"):
        revisions = rollouts.revisions(call.api, workload)
        call.report(workload, "")
        call.say("REVISION  CHANGE-CAUSE" if revisions else "No rollout history found.")
        for revision in revisions:
            call.say(f"{revision.number:<8}  {revision.cause or '<none>'}")
        call.say("")


@verb("rollout undo", "KIND/NAME", Flag("to-revision", default=0), *_CHOOSING)
def undo(call: Call) -> None:
    """Go back to the template before this one, or to that of --to-revision."""
    for workload in _rollable(call, "rollbacker"):
        revision = _revision_meant(call, workload)
        if isinstance(workload, Deployment) and workload.paused:
            advice = "resume it first with 'kubectl rollout resume' and try again"
            raise Failure(f"you cannot rollback a paused deployment; {advice}")
        if rollouts.has_template_of(workload, revision):
            call.report(workload, f"skipped rollback (current template already matches revision {revision.number})")
        else:
            rollouts.roll_back(call.api, workload, revision)
            call.report(workload, "rolled back")


def _revision_meant(call: Call, workload: Rollable) -> Revision:
    revisions = rollouts.revisions(call.api, workload)
    number = call.flags["to-revision"]
    if number:
        for revision in revisions:
            if revision.number == number:
                return revision
        raise Failure(f"unable to find specified revision {number} in history")
    if len(revisions) > 1:
        return revisions[-2]
    if isinstance(workload, Deployment):
        raise Failure(f'no rollout history found for deployment "{workload.name}"')
    raise Failure("no last revision to roll back to")


@verb("rollout restart", "KIND/NAME", *_CHOOSING)
def restart(call: Call) -> None:
    """Replace all of a workload's pods, as an update would."""
    for item in _chosen(call):
        if not isinstance(item, Rollable):
            _refuse(call, item, "restarting is not supported")
        elif isinstance(item, Deployment) and item.paused:
            _refuse(call, item, "can't restart paused deployment (run rollout resume first)")
        else:
            rollouts.restart(call.components, item)
            call.report(item, "restarted")


@verb("rollout pause", "deployment/NAME", *_CHOOSING)
def pause(call: Call) -> None:
    """Hold a Deployment's rollout where it is. Changes to its template wait."""
    for item in _chosen(call):
        if not isinstance(item, Deployment):
            _refuse(call, item, "pausing is not supported")
        elif item.paused:
            _refuse(call, item, "is already paused")
        else:
            rollouts.set_paused(call.components, item, paused=True)
            call.report(item, "paused")


@verb("rollout resume", "deployment/NAME", *_CHOOSING)
def resume(call: Call) -> None:
    """Let a paused Deployment go on."""
    for item in _chosen(call):
        if not isinstance(item, Deployment):
            _refuse(call, item, "resuming is not supported")
        elif not item.paused:
            _refuse(call, item, "is not paused")
        else:
            rollouts.set_paused(call.components, item, paused=False)
            call.report(item, "resumed")
