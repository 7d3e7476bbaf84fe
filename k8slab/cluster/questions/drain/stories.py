"""Following each pod on a trial copy, and the pods that take its place."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from k8slab.cluster.api import Api, belongs_to_node
from k8slab.cluster.components import Components
from k8slab.cluster.controllers.job_progress import progress_of
from k8slab.cluster.questions.trial import top_workload
from k8slab.objects.pod import Pod, active
from k8slab.objects.workload import CronJob, Job, StatefulSet, Workload

Post = tuple[str, str]  # what a pod is one of: any pod with the same post can take its place


@dataclass(eq=False)
class Story:
    """One pod, and those that take its place one after another."""

    first: Pod
    latest: Pod  # the last that had a node, as it was last seen
    followed: bool = False  # whether the drain or the loss is what disturbs it
    moves: int = 0
    vacant: bool = False  # the latest has been told to go, and none has taken its place
    has_been_ready: bool = False  # said of the latest replacement
    preempted_by: Story | None = None
    moves_when_preempted: int = 0
    waited_for: list[str] = field(default_factory=list)  # the nodes that had to come back before it had a place

    @property
    def is_over(self) -> bool:
        """Whether there is nothing more to wait for."""
        if belongs_to_node(self.first) or self.first.owner is None or self.latest.phase == "Succeeded":
            return True
        return not self.vacant and self.has_been_ready


class Stories:
    """A controller only counts its pods. So the next of them to get a node takes the place that fell vacant first."""

    def __init__(self, trial: Components) -> None:
        self.api = trial.api
        self.followed: list[Story] = []
        self._victims = trial.scheduler.victims
        self._by_uid: dict[str, Story] = {}
        self._vacancies: dict[Post, list[Story]] = defaultdict(list)
        self.api.pod_watchers.append(self._pod_changed)

    def follow(self, pod: Pod) -> Story:
        story = self._story_of(pod)
        if not story.followed:
            story.followed = True
            self.followed.append(story)
        return story

    def follows(self, pod: Pod) -> bool:
        return pod.uid in self._by_uid and self._by_uid[pod.uid].followed

    def post_of(self, pod: Pod) -> Post:
        """A StatefulSet's pod is replaced only under its own name. A pod with no controller has no equal."""
        workload = top_workload(self.api, pod)
        if workload is None:
            return "uid", pod.uid
        if isinstance(workload, StatefulSet):
            return "name", pod.key
        return workload.kind, workload.key

    def _story_of(self, pod: Pod) -> Story:
        if pod.uid not in self._by_uid:
            self._by_uid[pod.uid] = Story(first=pod, latest=pod)
        return self._by_uid[pod.uid]

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        was_in_place = old is not None and _is_in_place(old)
        is_in_place = new is not None and _is_in_place(new)
        if new is not None and is_in_place and not was_in_place:
            self._arrive(new)
        if new is not None and new.uid in self._by_uid:
            self._update(self._by_uid[new.uid], new)
        if old is not None and was_in_place and not is_in_place:
            self._leave(new or old)

    def _arrive(self, pod: Pod) -> None:
        vacancies = self._vacancies[self.post_of(pod)]
        if not vacancies:
            return
        story = vacancies.pop(0)
        story.latest = pod
        story.moves += 1
        story.vacant = False
        story.has_been_ready = False
        self._by_uid[pod.uid] = story

    def _update(self, story: Story, pod: Pod) -> None:
        if story.latest.uid == pod.uid:
            story.latest = pod
            story.has_been_ready |= pod.ready and story.moves > 0

    def _leave(self, pod: Pod) -> None:
        if pod.phase == "Succeeded":
            return
        story = self._story_of(pod)
        story.vacant = True
        preemptor = self._followed_preemptor_of(pod)
        if preemptor is not None:
            story.preempted_by = preemptor
            story.moves_when_preempted = story.moves
        if preemptor is not None or self._job_has_failed_over_another(pod):
            self.follow(pod)
        self._vacancies[self.post_of(pod)].append(story)

    def _followed_preemptor_of(self, victim: Pod) -> Story | None:
        """A pod that was Pending for reasons of its own may preempt too, and is none of our business."""
        for key, victims in self._victims.items():
            if victims[-1].uid == victim.uid:
                return self._followed_vacancy_for(self.api.pods[key])
        return None

    def _job_has_failed_over_another(self, pod: Pod) -> bool:
        """A Job that fails deletes the rest of its pods, wherever they are."""
        return has_failed(self.api, top_workload(self.api, pod)) and self._followed_vacancy_for(pod) is not None

    def _followed_vacancy_for(self, pod: Pod) -> Story | None:
        vacancies = self._vacancies[self.post_of(pod)]
        return next((story for story in vacancies if story.followed), None)


def has_failed(api: Api, workload: Workload | None) -> bool:
    """Only a Job can fail."""
    return isinstance(workload, Job | CronJob) and progress_of(api, workload).verdict == "Failed"


def _is_in_place(pod: Pod) -> bool:
    return bool(pod.node_name) and active(pod)
