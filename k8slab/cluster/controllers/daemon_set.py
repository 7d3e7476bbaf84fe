"""One pod on each suitable node. Upstream: the DaemonSet controller."""

from __future__ import annotations

import heapq
from dataclasses import replace

from k8slab.cluster.api import Api
from k8slab.cluster.controllers.daemon_survey import DaemonSurvey, target
from k8slab.cluster.controllers.nodes import PREFIX
from k8slab.cluster.controllers.notes import RevisionHistory
from k8slab.cluster.controllers.pod_maker import Variant, make_pods, remove_pod
from k8slab.cluster.controllers.replica_set import adopt_orphans
from k8slab.cluster.controllers.revisions import REVISION_HASH, record_history
from k8slab.core.scheduler.plugins.node_affinity import chooses
from k8slab.objects.meta import changed
from k8slab.objects.node import Node
from k8slab.objects.placement import NodeTerm, Toleration
from k8slab.objects.pod import Pod, active
from k8slab.objects.selectors import Requirement
from k8slab.objects.workload import DaemonSet, share_of

# The effects of the taints that keep a new pod off a node, and of those that also remove a running one.
_KEEP_OFF = ("NoSchedule", "NoExecute")
_DRIVE_OUT = ("NoExecute",)


def reconcile(api: Api, daemon_set: DaemonSet) -> None:
    """Delete the pods that have no place or are out of date, and make one for each suitable node that has none."""
    adopt_orphans(api, daemon_set)
    history = record_history(api, daemon_set)
    labels = {**daemon_set.template.labels, REVISION_HASH: history.revisions[-1].digest}
    template = tolerant(changed(daemon_set.template, labels=labels))
    survey = _survey_of(api, daemon_set, history, template)
    names, survey.changed = survey.changed, set()  # on the other nodes, all is as it was left

    for pod in survey.pods_for(names):
        if not pod.terminating and not _may_stay(api, pod, template):
            remove_pod(api, daemon_set, pod)
    _remove_doubles(api, daemon_set, survey.pods_for(names))
    if daemon_set.strategy == "RollingUpdate":
        _rolling_update(api, daemon_set, survey)

    unserved = {name for name in names | survey.changed if name in survey.suitable and not survey.is_served(name)}
    nodes = [node for node in api.objects.all(Node) if node.name in unserved] if unserved else []
    all_made = make_pods(api, daemon_set, [_tied_to(node, template) for node in nodes], template)
    if not all_made:
        survey.changed |= unserved


def _survey_of(api: Api, daemon_set: DaemonSet, history: RevisionHistory, template: Pod) -> DaemonSurvey:
    survey = api.census.follower_of(daemon_set)
    if isinstance(survey, DaemonSurvey) and survey.daemon_set is daemon_set and survey.history == history:
        return survey
    survey = DaemonSurvey(api, daemon_set, history, suits=lambda node: belongs_on(template, node, _KEEP_OFF))
    api.census.add_follower(daemon_set, survey)
    return survey


def _remove_doubles(api: Api, daemon_set: DaemonSet, pods: list[Pod]) -> None:
    """Of several pods for one node, the oldest stays. Upstream: podsShouldBeOnNode."""
    served = set()
    for pod in sorted(filter(active, pods), key=lambda pod: pod.created or 0):
        if target(pod) in served:
            remove_pod(api, daemon_set, pod)
        served.add(target(pod))


def _rolling_update(api: Api, daemon_set: DaemonSet, survey: DaemonSurvey) -> None:
    """Delete old pods, as long as few enough nodes are without a ready one. Upstream: rollingUpdate."""
    allowed = max(share_of(len(survey.suitable), daemon_set.max_unavailable, round_up=True), 1)
    spare = max(allowed - len(survey.unavailable), 0)

    # An old pod that is not ready goes at once, since losing it costs nothing.
    not_ready = [survey.old_unready[number] for number in sorted(survey.old_unready)]
    ready = [survey.old_ready[number] for number in heapq.nsmallest(spare, survey.old_ready)]
    for pod in not_ready + ready:
        remove_pod(api, daemon_set, pod)


def suitable_nodes(api: Api, daemon_set: DaemonSet) -> list[Node]:
    template = tolerant(daemon_set.template)
    return [node for node in api.objects.all(Node) if belongs_on(template, node, _KEEP_OFF)]


def tolerant(template: Pod) -> Pod:
    """A daemon stays on a node that is in trouble, and may start on one. Upstream: AddOrUpdateDaemonPodTolerations."""
    stays_despite = ["not-ready", "unreachable"]
    starts_despite = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"]
    if template.host_network:
        starts_despite.append("network-unavailable")

    added = [Toleration(PREFIX + name, "Exists", effect="NoExecute") for name in stays_despite]
    added += [Toleration(PREFIX + name, "Exists", effect="NoSchedule") for name in starts_despite]
    # These take the place of the template's own for the same taints, even of those with a time limit.
    kept = [toleration for toleration in template.tolerations if toleration._replace(seconds=None) not in added]
    return changed(template, tolerations=(*kept, *added))


def belongs_on(pod: Pod, node: Node, effects: tuple[str, ...]) -> bool:
    """The pod names no other node, chooses this one, and tolerates its taints. Upstream: NodeShouldRunDaemonPod."""
    if pod.node_name and pod.node_name != node.name:
        return False
    if not chooses(pod, node):
        return False
    return all(pod.tolerates(taint) for taint in node.taints if taint.effect in effects)


def _may_stay(api: Api, pod: Pod, template: Pod) -> bool:
    if pod.finished:
        return False
    node = api.objects.get(Node, target(pod))
    if node is None:
        return pod.dumped  # a dump may leave out a node that does exist
    return belongs_on(template, node, _DRIVE_OUT)


def _tied_to(node: Node, template: Pod) -> Variant:
    """The controller only ties a pod to its node, with an affinity. The scheduler still has to place it."""
    only_this_node = NodeTerm(fields=(Requirement("metadata.name", "In", (node.name,)),))
    return {"affinity": replace(template.affinity, node_required=(only_this_node,))}
