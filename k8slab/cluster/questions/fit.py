"""How many more copies of a pod fit."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from k8slab.admission.quota import copies_allowed
from k8slab.cluster.scheduling import Scheduler
from k8slab.core.scheduler.cycle import schedule
from k8slab.core.scheduler.filtering import filter_nodes, unavailable
from k8slab.core.scheduler.plugins.node_ports import host_ports
from k8slab.core.scheduler.profile import Profile
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.meta import changed
from k8slab.objects.pod import Pod
from k8slab.support.progress_bar import tracked
from k8slab.support.results import Result


@dataclass(frozen=True)
class Fit(Result):
    pod: Pod
    copies: int
    room: dict[str, int]  # on each node, whatever a quota allows
    stopped_by: str

    def __str__(self) -> str:
        many = "1 more copy" if self.copies == 1 else f"{self.copies} more copies"
        return f"There is room for {many} of {self.pod.title}. The next is stopped by: {self.stopped_by}"


def fit(pod: Pod, scheduler: Scheduler) -> Fit:
    api, profile = scheduler.api, replace(scheduler.profile_for(pod), preempts=False)
    nodes = Snapshot(scheduler.nodes.nodes, api.pods.values(), api.objects, api.release)
    nodes.nominated = dict(scheduler.nodes.nominated)
    copy = changed(pod, name=f"{pod.name}+", gates=())
    affinity = pod.affinity
    entangled = affinity.pod_required or affinity.anti_required or pod.spread or any(host_ports(pod))
    simple = not (entangled or nodes.nominated or any(v.claim or v.disk for v in pod.volumes))
    placed = _by_division(copy, nodes, profile) if simple else _one_by_one(copy, nodes, profile)
    filtering = filter_nodes(copy, nodes, profile)
    stop = filtering.pods_own_fault() or unavailable(len(nodes), filtering.counts())
    allowed, quota = copies_allowed(pod, api.policies())
    room = {name: placed[name] for name in nodes.names}
    if allowed < placed.total():
        return Fit(pod, int(allowed), room, f"the ResourceQuota {quota}.")
    return Fit(pod, placed.total(), room, stop)


def _by_division(pod: Pod, nodes: Snapshot, profile: Profile) -> Counter[str]:
    """Copies that compete only for resources: on each node, what is free over what one takes."""
    demand = nodes.demand(pod)
    copies = nodes.allocatable["pods"] - nodes.requested["pods"]
    for resource, held in demand.held.items():
        if held:
            free = nodes.allocatable[resource] - nodes.requested[resource]
            copies = np.minimum(copies, (free - demand.asked[resource]) // held + 1)
    copies = np.maximum(copies, 0) * filter_nodes(pod, nodes, profile).fits
    for resource, held in {**demand.held, "pods": 1}.items():
        nodes.requested[resource] += held * copies
    return Counter(dict(zip(nodes.names, copies.tolist(), strict=True)))


def _one_by_one(pod: Pod, nodes: Snapshot, profile: Profile) -> Counter[str]:
    placed: Counter[str] = Counter()
    for number in tracked(count(), "Placing copies"):
        copy = changed(pod, name=f"{pod.name}{number}")
        node = schedule(copy, nodes, profile).node
        if node is None or len(nodes.pods[nodes.position[node]]) >= nodes.allocatable["pods"][nodes.position[node]]:
            break
        nodes.add(copy, nodes.position[node])
        placed[node] += 1
    return placed
