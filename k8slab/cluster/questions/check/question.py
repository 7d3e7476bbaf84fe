"""The change is applied to one copy of the cluster, and another copy shows what happens without it."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from k8slab.cluster.api import Api
from k8slab.cluster.caveats import warn_of_caveats
from k8slab.cluster.components import Components
from k8slab.cluster.controllers.injection import has_injection
from k8slab.cluster.controllers.pod_maker import as_owner
from k8slab.cluster.copying import copy_of
from k8slab.cluster.questions.check.playing import Play, Plight, Trouble
from k8slab.cluster.questions.check.result import Check
from k8slab.cluster.questions.check.rollout_ends import Ending, Rollout, outdated, rollout_of, wanted_by
from k8slab.cluster.questions.check.submitting import Manifest, manifests_of, submit
from k8slab.cluster.questions.stand_ins import is_stand_in
from k8slab.cluster.questions.trial import trial_copy
from k8slab.cluster.taking_over import Identity, newest, pods_by_owner
from k8slab.core.scheduler.claims import claim_named, claim_names
from k8slab.manifests.kinds import KINDS
from k8slab.manifests.read import Input
from k8slab.objects.meta import Object
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod, active
from k8slab.objects.storage import PersistentVolumeClaim, StorageClass
from k8slab.objects.workload import CronJob, Deployment, Job, Workload
from k8slab.support.errors import noting, warn, warning_once

_HAS_A_RULE = {*KINDS, "Cluster"}  # an omission that is about one of these is only a part of an object


def check(components: Components, change: tuple[Input, ...]) -> Check:
    with warning_once():
        with noting() as omissions:
            manifests = manifests_of(components.api, change)
        trial = trial_copy(components)
        control = copy_of(trial)

        play = Play(trial)
        refusals, changed = _apply(trial, manifests, as_it_was=control.api)
        play.to_the_end()
        blamed, existing = _apportion(play.troubles(), _troubles_until(control, trial.api.clock.now), changed)

        rollouts = _rollouts(trial.api, manifests, [*refusals, *blamed], changed)
        _warn_of_unseen_fields(control.api, rollouts)
        _warn_of_unseen_storage(trial.api, blamed)
        warn_of_caveats(trial.api, [each.item for each in manifests if not has_injection(trial.api, each.item)])
    lasting = {trouble.owner for trouble in [*blamed, *existing]}
    passing = [trouble for owner, trouble in play.passing.items() if owner in changed and owner not in lasting]
    unchecked = tuple(f"{each.kind} {each.name}" for each in omissions if each.kind not in _HAS_A_RULE)
    return Check((*refusals, *blamed), tuple(rollouts), tuple(passing), tuple(existing), unchecked)


def _apply(trial: Components, manifests: list[Manifest], as_it_was: Api) -> tuple[list[Trouble], set[Identity]]:
    """Gives the manifests that are refused, and the workloads and pods that are new or changed."""
    api = trial.api
    pods_of = pods_by_owner(api)
    refusals = []
    changed = set()
    for manifest in manifests:
        item = manifest.item
        identity = item.kind, item.key
        pods = pods_of.get(identity, [])
        before = as_it_was.objects.get(type(item), item.key)
        refusal = submit(trial, manifest, pods)
        after = api.objects.get(type(item), item.key)
        if refusal:
            refusals.append(Trouble(item, Plight.REFUSED, refusal, identity))
        elif isinstance(item, Pod) and not pods:
            changed.add(identity)
        elif isinstance(after, Workload) and _is_changed(api, before, after, pods):
            changed.add(identity)
            if isinstance(after, CronJob):
                _start_next_run(api, after)
    return refusals, changed


def _is_changed(api: Api, before: object, after: Workload, pods: list[Pod]) -> bool:
    """Whether it is to have other pods than it had. A new label on the workload itself is no such change."""
    if isinstance(before, Workload) and not is_stand_in(before) and before.uid == after.uid:
        return (before.template, before.replicas, _holds(before)) != (after.template, after.replicas, _holds(after))
    present = [pod for pod in pods if api.current(pod)]
    running = [pod for pod in present if active(pod)]
    if not running:
        return not present
    old = outdated(api, after, running)
    if 0 < len(old) < len(running):  # a rollout is under way: the manifest is that rollout's, or takes it back
        is_resized = not isinstance(after, Deployment) and len(running) != wanted_by(api, after, running)
        return is_resized or newest(running) in old
    return bool(old) or len(running) != wanted_by(api, after, running)


def _holds(workload: Workload) -> list[object]:
    """The settings that can keep a rollout back, or let one go on."""
    return [getattr(workload, name, None) for name in ("paused", "partition", "strategy")]


def _start_next_run(api: Api, cron_job: CronJob) -> None:
    """A CronJob that is written by hand stands for one run already. One from a dump has only its past runs."""
    if cron_job.dumped or api.objects.owned_by(cron_job, Job):
        size = cron_job.replicas
        run = Job(template=cron_job.template, replicas=size, parallelism=size, completions=size)
        api.put(replace(run, name=f"{cron_job.name}-next", namespace=cron_job.namespace, owner=as_owner(cron_job)))


def _troubles_until(control: Components, time: float) -> Counter[tuple[Identity, Plight]]:
    """How many pods of each workload are in trouble anyway, since their names are random.

    Time alone can bring more, as when a lost node's pods are evicted. So can the retry that any change sets off.
    """
    play = Play(control)
    at_first = Counter((trouble.owner, trouble.plight) for trouble in play.troubles())
    control.scheduler.watch.retry()
    control.run_until(time)
    return at_first | Counter((trouble.owner, trouble.plight) for trouble in play.troubles())


def _apportion(
    troubles: list[Trouble], anyway: Counter[tuple[Identity, Plight]], changed: set[Identity]
) -> tuple[list[Trouble], list[Trouble]]:
    """Those that the change is to blame for, and the others. A workload that is changed has no excuse."""
    excused = anyway.copy()
    blamed, existing = [], []
    for trouble in troubles:
        if trouble.owner not in changed and excused[trouble.owner, trouble.plight] > 0:
            excused[trouble.owner, trouble.plight] -= 1
            existing.append(trouble)
        else:
            blamed.append(trouble)
    return blamed, existing


def _rollouts(api: Api, manifests: list[Manifest], blamed: list[Trouble], changed: set[Identity]) -> list[Rollout]:
    pods_of = pods_by_owner(api)
    workloads = {(each.item.kind, each.item.key): each.item for each in manifests if isinstance(each.item, Workload)}
    rollouts = []
    for identity, written in workloads.items():
        its_troubles = [trouble for trouble in blamed if trouble.owner == identity]
        stored = api.objects.get(type(written), written.key)
        if stored is None or any(trouble.pod is written for trouble in its_troubles):
            rollouts.append(Rollout(written, Ending.REFUSED))
        else:
            rollouts.append(rollout_of(api, stored, pods_of.get(identity, []), its_troubles, identity in changed))
    return rollouts


def _warn_of_unseen_fields(api: Api, rollouts: list[Rollout]) -> None:
    pods_of = pods_by_owner(api)
    for rollout in rollouts:
        pods = pods_of.get((rollout.workload.kind, rollout.workload.key), [])
        if rollout.ending is Ending.UNCHANGED and any(pod.dumped for pod in pods):
            cause = "a dump's probes, envFrom, service accounts and security settings are not read"
            warn(cause, "A workload that is changed only in those counts as unchanged, though it would be rolled.")


def _warn_of_unseen_storage(api: Api, blamed: list[Trouble]) -> None:
    """A dump that lists no claims, or no classes, does not show that one is missing."""
    for trouble in blamed:
        pod = trouble.pod
        if trouble.plight is not Plight.PENDING or not isinstance(pod, Pod):
            continue
        for name in claim_names(pod):
            claim = claim_named(name, pod, api.objects)
            needed: type[Object] = PersistentVolumeClaim if claim is None else StorageClass
            is_listed = any(item.dumped for item in api.objects.all(needed))
            is_a_dump = any(node.dumped for node in api.objects.all(Node))
            if is_a_dump and not is_listed and (claim is None or not claim.volume):
                cause = f"the dump lists no {needed.__name__}, so {trouble.workload} may wait for one that exists"
                warn(cause, "Add pvc, pv and storageclasses to the dump.")
