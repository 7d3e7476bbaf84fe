"""One workload, placed afresh under several profiles or releases."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import field, replace

from k8slab.admission.defaults import defaults
from k8slab.admission.policies import Policies
from k8slab.cluster.api import Api, belongs_to_node
from k8slab.cluster.placements import Placements
from k8slab.cluster.scheduling import Scheduler, unbound
from k8slab.core.scheduler.cycle import schedule
from k8slab.core.scheduler.profile import Profile, default_profile
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.meta import changed
from k8slab.objects.pod import Pod, active
from k8slab.objects.release import DEFAULT_RELEASE, RELEASES, Release, as_release
from k8slab.support.arguments import checked
from k8slab.support.errors import Fault, InputError, entry, warning_once
from k8slab.support.frozen import frozen
from k8slab.support.progress_bar import tracked
from k8slab.support.results import Result, counted
from k8slab.support.shapes import Word


@frozen
class Outcome:
    """How one profile placed the workload.

    Attributes:
        placements: Where each pod went.
        nodes_used: How many nodes have a pod, not counting DaemonSet and static pods.
        fill: For `"cpu"` and `"memory"`, the percentage that is requested on each node.
    """

    placements: Placements
    nodes_used: int
    fill: dict[str, list[float]] = field(repr=False)
    recorded: bool = field(default=True, repr=False)  # whether its release is


@frozen
class Comparison(Result):
    """One workload under several profiles. `comparison[name]` is one profile's `Outcome`.

    Attributes:
        outcomes: Each profile's outcome, by the name that it was given.
    """

    outcomes: dict[str, Outcome]

    @checked
    def __getitem__(self, name: Word) -> Outcome:
        return entry("profile called", name, self.outcomes)

    def __iter__(self) -> Iterator[str]:
        return iter(self.outcomes)

    def label(self, name: str) -> str:
        """The name, with a note if the release is not recorded."""
        return name if self.outcomes[name].recorded else f"{name}, not recorded"

    def __str__(self) -> str:
        lines = []
        for name, outcome in self.outcomes.items():
            in_use = f"{counted(outcome.nodes_used, 'node')} of {len(outcome.placements.nodes)} in use"
            pending = f"{counted(len(outcome.placements.pending), 'pod')} Pending"
            fullest = max(outcome.fill["cpu"], default=0)
            lines.append(f"{self.label(name)}: {in_use}, {pending}, the fullest node at {fullest:.0f}% CPU.")
        return "\n".join(lines)


def compare(profiles: Mapping[str, Profile | str], scheduler: Scheduler) -> Comparison:
    """A release's version stands for its default profile."""
    if not profiles:
        hint = f'Write, for example, compare(new="{DEFAULT_RELEASE}", old="{_oldest_release()}").'
        raise InputError(Fault("there is nothing to compare", hint))
    chosen = {name: _as_profile(choice) for name, choice in profiles.items()}
    with warning_once():
        return Comparison({name: _place_afresh(profile, scheduler) for name, profile in chosen.items()})


def _oldest_release() -> str:
    return min(RELEASES, key=lambda version: [int(number) for number in version.split(".")])


def _as_profile(choice: Profile | str) -> Profile:
    if isinstance(choice, Profile):
        return choice
    return default_profile(as_release(choice))


def _place_afresh(profile: Profile, scheduler: Scheduler) -> Outcome:
    """Pods that belong to a node stay. The others queue by priority, so none could preempt another."""
    api = scheduler.api
    profile = replace(profile, preempts=False)

    staying = []
    queue = []
    for pod in _active_pods(api, profile.release):
        if pod.node_name and belongs_to_node(pod):
            staying.append(pod)
        else:
            queue.append(unbound(pod))
    queue.sort(key=lambda pod: (-pod.priority, pod.created or 0))

    nodes = Snapshot(scheduler.nodes.nodes, staying, api.objects, profile.release)
    placed = [_place(pod, nodes, profile, api.seed) for pod in tracked(queue, "Placing pods")]

    placements = Placements(tuple(nodes.nodes), (*staying, *placed))
    nodes_used = {pod.node_name for pod in placed if pod.node_name}
    fill = {resource: _percent_requested(nodes, resource) for resource in ("cpu", "memory")}
    return Outcome(placements, len(nodes_used), fill, profile.release.recorded)


def _active_pods(api: Api, release: Release) -> list[Pod]:
    """The cluster's pods, without any field that this release does not have."""
    pods = [pod for pod in api.pods.values() if active(pod)]
    if release is api.release:
        return pods
    policies = Policies(release)
    return [defaults(pod, policies) for pod in pods]


def _place(pod: Pod, nodes: Snapshot, profile: Profile, seed: int) -> Pod:
    """Schedule one pod, and count it on its node."""
    decision = schedule(pod, nodes, profile, seed)
    # The next search starts where this one stopped.
    nodes.next_start = (nodes.next_start + decision.searched) % max(len(nodes), 1)
    placed = changed(pod, node_name=decision.node or "", message=decision.message)
    if decision.node:
        nodes.add(placed, nodes.position[decision.node])
    return placed


def _percent_requested(nodes: Snapshot, resource: str) -> list[float]:
    allocatable = nodes.allocatable[resource].clip(1)  # never divide by zero
    percentages: list[float] = (100 * nodes.requested[resource] / allocatable).tolist()
    return percentages
