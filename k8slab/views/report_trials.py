"""The report's sections that play something on a copy of the cluster. The bigger that is, the less they try."""

from __future__ import annotations

from dataclasses import replace

from k8slab.cluster.api import belongs_to_node
from k8slab.cluster.cluster import Cluster
from k8slab.cluster.controllers.brake import is_down
from k8slab.cluster.controllers.kinds import SCALABLE
from k8slab.cluster.questions.drain import Drain, zone_of
from k8slab.cluster.questions.drain.fates import HARMLESS
from k8slab.cluster.questions.fit_shortcut import compete_only_for_resources
from k8slab.cluster.questions.slips import written_as
from k8slab.cluster.questions.trial import Allowance
from k8slab.cluster.questions.worries.result import Risk, Worries, command
from k8slab.core.qos.requests import described, effective_requests, pod_requests
from k8slab.objects.pod import Pod, active
from k8slab.support.errors import InputError
from k8slab.views.rows import Row, Rows, rows

Facts = dict[str, object]  # what the template needs for one section

_MOST_WORKLOADS = 5
_MOST_LOSSES = 10


def room(cluster: Cluster) -> Facts:
    """How many more pods fit, for each of the workloads that have the most."""
    pods_of: dict[str, list[Pod]] = {}
    for pod in cluster.pods:
        if active(pod) and not belongs_to_node(pod):
            pods_of.setdefault(written_as(pod, cluster.components.api), []).append(pod)

    allowance = Allowance(cluster.components, _MOST_WORKLOADS)
    table: Rows = []
    untried: Rows = []
    weightless = []
    for workload in sorted(pods_of, key=lambda workload: _dullness(pods_of[workload])):
        pod = pods_of[workload][-1]
        if not any(pod_requests(pod).values()):
            weightless.append(workload)
        elif allowance.is_left and allowance.spend(placing=_copies_to_place(cluster, pod)):
            try:
                fit = cluster.fit(pod)
            except InputError as error:  # a pod that runs already may be one that this release would not take
                table.append(_room_row(workload, pod, 0, f"the API server: {error.problems[0].cause}."))
                continue
            if fit.requests_nothing:  # its workload's template has changed since this pod was made
                weightless.append(workload)
            else:
                table.append(_room_row(workload, fit.pod, fit.copies, fit.stopped_by))
        else:
            untried.append({"not tried": workload, "command": _typed("fit", pod.key)})
    return {"rows": table, "untried": untried, "weightless": [{"requests nothing": name} for name in weightless]}


def _room_row(workload: str, pod: Pod, copies: int, stopped_by: str) -> Row:
    requests = described(effective_requests(pod).total)
    return {"of": workload, "each requests": requests, "more copies": copies, "the next is stopped by": stopped_by}


def _dullness(pods: list[Pod]) -> tuple[bool, int]:
    """What can be scaled comes first, and then what has the most pods."""
    owner = pods[0].owner
    is_scalable = owner is not None and any(owner.kind == kind.__name__ for kind in SCALABLE)
    return not is_scalable, -len(pods)


def _copies_to_place(cluster: Cluster, pod: Pod) -> int:
    """At most. Copies that compete only for resources are counted by division, and others are placed one by one."""
    scheduler = cluster.components.scheduler
    nodes = scheduler.nodes
    is_stateful = pod.owner is not None and pod.owner.kind == "StatefulSet"
    if not is_stateful and compete_only_for_resources(pod, nodes, scheduler.profile_for(pod)):
        return 0
    requests = effective_requests(pod)
    needs = {"pods": 1, "cpu": requests["cpu"], "memory": requests["memory"]}
    free = {resource: (nodes.allocatable[resource] - nodes.requested[resource]).clip(0) for resource in needs}
    return min(int((free[resource] // need).sum()) for resource, need in needs.items() if need)


def losses(cluster: Cluster, worries: Worries) -> Facts:
    """A node that the control plane cannot spare is lost; the busiest is drained, and lost; then each zone is lost."""
    nodes = list(cluster.nodes.values())
    busiest = max(nodes, key=lambda node: (not is_down(node.node), len(node.pods)))
    pods_in = {node.name: len(node.pods) for node in nodes}
    pods_in_zone: dict[str, int] = {}
    for node in nodes:
        zone = zone_of(node.node)
        if zone:
            pods_in_zone[zone] = pods_in_zone.get(zone, 0) + len(node.pods)

    plays = [(worry.subject.name, True) for worry in worries.items if worry.trouble is Risk.CONTROL_PLANE]
    plays += [(busiest.name, False), (busiest.name, True)]
    if len(pods_in_zone) > 1:
        plays += [(zone, True) for zone in sorted(pods_in_zone)]
    pods_in = pods_in_zone | pods_in

    allowance = Allowance(cluster.components, _MOST_LOSSES)
    played = []
    untried: Rows = []
    for place, lost in dict.fromkeys(plays):
        if allowance.spend(placing=pods_in[place]):
            played.append(_aftermath(cluster.drain(place, lost)))
        elif lost:
            untried.append({"not tried": f"the loss of {place}", "command": _typed("drain", "--lost", place)})
        else:
            untried.append({"not tried": f"the drain of {place}", "command": _typed("drain", place)})
    return {"busiest": busiest.name, "played": played, "untried": untried}


def _aftermath(drain: Drain) -> Facts:
    in_trouble = tuple(fate for fate in drain.fates if fate.outcome not in HARMLESS)
    return {
        "summary": drain.summary,
        "is_outage": bool(drain.outage),
        "notes": drain.notes,
        "rows": rows(replace(drain, fates=in_trouble)),
    }


def _typed(*words: str) -> str:
    return command("k8slab", *words, "FILE").strip("`")
