"""How each pod's story has ended. This only reads the trial copy, and decides nothing."""

from __future__ import annotations

from k8slab.cluster.api import belongs_to_node
from k8slab.cluster.components import Components
from k8slab.cluster.controllers.nodes import patience, sheds_pods
from k8slab.cluster.controllers.pod_maker import refusal_key
from k8slab.cluster.controllers.workloads import owner_of
from k8slab.cluster.evicting import EvictionRefusal
from k8slab.cluster.names import pods_of
from k8slab.cluster.questions.drain.stories import Stories, Story, has_failed
from k8slab.cluster.questions.trial import top_workload
from k8slab.objects.pod import Pod, active
from k8slab.objects.workload import Job, StatefulSet, Workload
from k8slab.support.errors import warn
from k8slab.support.frozen import frozen
from k8slab.support.results import listed

# From the worst to the best.
OUTCOMES = ("blocked", "lost", "stuck", "refused", "Pending", "unready", "ended", "moved", "stays")
HARMLESS = ("ended", "moved", "stays")

Ending = tuple[str, str]  # an outcome, and the reason


@frozen
class Fate:
    """What becomes of one pod.

    Attributes:
        pod: The pod.
        outcome: `moved`, `unready`, `Pending`, `refused`, `blocked`, `lost`, `stuck`, `ended` or `stays`.
        detail: The reason, in words.
        node: Where its replacement goes, if it is `moved` or `unready`.
        preempted_by: The pod whose replacement preempts it, if any.
        waited_for: The nodes that had to come back from their drain before its replacement had a place.
    """

    pod: Pod
    outcome: str
    detail: str
    node: str | None = None
    preempted_by: Pod | None = None
    waited_for: tuple[str, ...] = ()


@frozen
class PlayedTrial:
    """A trial copy on which the drain or the loss has been played."""

    before: Components
    trial: Components
    stories: Stories
    refusals: dict[str, EvictionRefusal]  # by the uid of a pod that could not be evicted
    has_control_plane: bool

    def fates(self) -> tuple[Fate, ...]:
        return tuple(self._fate_of(story) for story in self.stories.followed)

    def _fate_of(self, story: Story) -> Fate:
        outcome, reason = self._ending_of(story)
        sentences = [reason]
        preemptor = None if story.preempted_by is None else self._as_given(story.preempted_by.first)
        if preemptor is not None:
            victim = "an earlier replacement" if story.moves_when_preempted else "it"
            sentences.insert(0, f"{preemptor.title} preempts {victim}.")
        if outcome == "moved":
            sentences += self._caveats_on(story)
        node = story.latest.node_name if outcome in ("moved", "unready") else None
        waited_for = () if story.vacant else tuple(story.waited_for)
        return Fate(self._as_given(story.first), outcome, " ".join(sentences), node, preemptor, waited_for)

    def _as_given(self, pod: Pod) -> Pod:
        """On the trial copy, a stand-in may have become its owner."""
        given = self.before.api.current(pod)
        return given if given is not None and given.node_name else pod

    def _ending_of(self, story: Story) -> Ending:
        pod = story.latest
        if pod.uid in self.refusals and not story.vacant:
            return "blocked", _why_blocked(story, self.refusals[pod.uid])
        if belongs_to_node(pod):
            return self._of_a_nodes_own(story)
        if pod.phase == "Succeeded" and not story.moves:
            return "ended", "It finishes its work before it can be evicted."
        if pod.owner is None:
            return "lost", "No controller owns it, so nothing replaces it."
        if story.vacant:
            return self._of_a_vacancy(pod)
        if story.moves:
            return self._of_a_replacement(story)
        return "stuck", self._why_never_evicted(pod)

    def _is_on_dead_node(self, pod: Pod) -> bool:
        kubelet = self.trial.kubelets.of(pod)
        return kubelet is None or not kubelet.alive

    def _of_a_nodes_own(self, story: Story) -> Ending:
        if story.preempted_by is not None and story.vacant:
            return "Pending", "Its DaemonSet's next pod can run on no other node."
        if story.preempted_by is not None:
            return self._of_a_replacement(story)
        if not self._is_on_dead_node(story.latest):
            return "stays", "It belongs to this node."
        kind = "static pod" if story.latest.static else "DaemonSet's pod"
        return "lost", f"A {kind} dies with its node, and no other node takes it."

    def _why_never_evicted(self, pod: Pod) -> str:
        if not self.has_control_plane:
            return "It dies with its node, and no control plane is left to replace it."
        node = self.trial.kubelets.by_name[pod.node_name].node
        if not sheds_pods(node):
            return "So many nodes are down that the node controller evicts nothing, and it is never replaced."
        seconds = patience(pod, node)
        if seconds is None:
            return "It tolerates a lost node for ever, so it is never replaced."
        return f"It tolerates a lost node for {seconds:,.0f} seconds, and is not replaced until then."

    def _of_a_replacement(self, story: Story) -> Ending:
        pod = story.latest
        goes = f"Its replacement goes to {pod.node_name}"
        if story.has_been_ready or pod.phase == "Succeeded":
            return "moved", f"{goes}."
        if pod.key in self.trial.attachments.obstacles:
            return "unready", f"{goes}, and {self.trial.attachments.obstacles[pod.key]}."
        if self._is_on_dead_node(pod):
            return "unready", f"{goes}, which is down."
        return "unready", f"{goes}, and does not become ready."

    def _caveats_on(self, story: Story) -> list[str]:
        caveats = []
        if story.waited_for:
            caveats.append(f"It is Pending during the drain of {listed(story.waited_for)}.")
        if story.moves > 1:
            caveats.append(f"It is replaced {story.moves} times in all.")
        if self.trial.kubelets.by_name[story.latest.node_name].node.unschedulable:
            caveats.append("That node is cordoned, which does not keep this pod off.")
        if story.first.dumped and not story.first.ready:
            caveats.append("It was not ready, so its replacement may not be either.")
        return caveats + self._caveats_on_owner(story)

    def _caveats_on_owner(self, story: Story) -> list[str]:
        given = self._as_given(story.first)
        if given.owner is None or owner_of(self.before.api, given) is not None:
            return []
        if given.owner != story.first.owner:
            return [f"That is only if its {given.owner.kind} acts as a ReplicaSet would."]
        if given.owner.kind == "Job":
            return ["Its Job is not in the input, and would fail instead if its backoffLimit is used up."]
        return []

    def _of_a_vacancy(self, pod: Pod) -> Ending:
        """The pod has been told to go, and no other has got a node in its place."""
        api = self.trial.api
        workload = top_workload(api, pod)
        if workload is None:
            return "lost", "Its controller is gone, so nothing replaces it."
        if has_failed(api, workload):
            return "lost", _why_job_fails(workload)

        post = self.stories.post_of(pod)
        unplaced = [other for other in pods_of(api, workload) if active(other) and not other.node_name]
        replacements = [other for other in unplaced if self.stories.post_of(other) == post]
        if replacements:
            return "Pending", replacements[-1].message
        if isinstance(workload, StatefulSet) and api.current(pod) is not None:
            return "stuck", "A StatefulSet's pod stays Terminating until the node is back or deleted."

        refused = api.refused.get(refusal_key(owner_of(api, pod) or workload))
        if refused is not None:
            self._warn_if_still_charged(pod)
            return "refused", f"The API server refuses its replacement: {refused.message}"
        if pod.phase == "Failed":
            return "stuck", f"Its replacements fail on {pod.node_name}: {pod.message or pod.reason}"
        if isinstance(workload, StatefulSet):
            return "stuck", "Its StatefulSet makes pods in order, and waits for an earlier one that is not ready."
        return "ended", f"Its {workload.kind} wants no pod in its place."

    def _warn_if_still_charged(self, pod: Pod) -> None:
        if self.trial.api.current(pod) is not None:
            cause = "a pod that stays Terminating goes on counting against its quota here"
            warn(cause, "A real quota stops counting it some minutes after its grace period, and may then admit one.")


def _why_blocked(story: Story, refusal: EvictionRefusal) -> str:
    reason = f"The budget {refusal.budgets[0].title} allows no more disruptions."
    if refusal.is_final:
        reason = "More than one budget covers it, and the eviction API refuses such a pod."
    if story.moves:
        return f"Its replacement goes to {story.latest.node_name}, and is held there. {reason}"
    return reason


def _why_job_fails(job: Workload) -> str:
    limit = f"its backoffLimit of {job.backoff_limit}" if isinstance(job, Job) else "its backoffLimit"
    return f"The Job {job.title} fails: an evicted pod counts as a failure, and that takes it past {limit}."
