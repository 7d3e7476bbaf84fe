"""How the scheduler follows the cluster: each change updates its cache, and may put waiting pods in line again."""

from __future__ import annotations

from k8slab.cluster.api import Api
from k8slab.cluster.clock import Lane, Task
from k8slab.cluster.scheduling_queue import SchedulingQueue
from k8slab.cluster.scheduling_verdicts import StandingVerdicts
from k8slab.core.scheduler.snapshot import Snapshot
from k8slab.objects.meta import Object, last_known
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.usage import PodMetrics
from k8slab.objects.workload import Workload


class SchedulerWatch:
    """It asks the clock for `work` whenever pods are in line. Upstream: addAllEventHandlers."""

    def __init__(self, api: Api, queue: SchedulingQueue, verdicts: StandingVerdicts, work: Task) -> None:
        self.believes_dump = True  # a pod that a real scheduler could not place waits until something changes
        self._just_loaded: list[Pod] = []  # such pods, while the rest of their dump is taking effect
        self._api = api
        self._queue = queue
        self._verdicts = verdicts
        self._work = work
        self._cache: Snapshot | None = None
        api.pod_watchers.append(self._pod_changed)
        api.watchers.append(self._object_changed)
        api.at_rest.append(self._set_loaded_aside)

    def nodes(self) -> Snapshot:
        """The cache. It is built when it is first needed, and again after a node has joined or left."""
        if self._cache is None:
            api = self._api
            self._cache = Snapshot(api.objects.all(Node), api.pods.values(), api.objects, api.release)
            self._cache.nominated = {key: pod for key, pod in api.pods.items() if _awaits_nominated_node(pod)}
        return self._cache

    def retry(self, only_for_others: bool = False) -> None:
        """Try again every pod that has had to wait; or only those that another pod's arrival could help."""
        self._queue.push_waiting(only_for_others)
        if len(self._queue) > 0:
            self._work_soon()

    def _work_soon(self) -> None:
        self._api.clock.soon(Lane.SCHEDULER, "schedule", self._work)

    def _object_changed(self, old: Object | None, new: Object | None) -> None:
        subject = last_known(old, new)
        self._verdicts.forget_all()
        if isinstance(new, Node) and old is not None and self._cache is not None:
            self._cache.update_node(new)
            self._cache.next_start = 0  # the order of the search depends on the nodes, so it starts afresh
        elif isinstance(subject, Node):
            self._cache = None  # one has joined or left, which changes the length of every column
        if not isinstance(subject, Workload | PodMetrics):  # those two never make room for a pod
            self.retry()

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        """A change may touch three things: the pod's place in the queue, its nomination, and the room that it holds."""
        if new is not None and not new.node_name:
            self._waits(old, new)
        elif old is not None and not old.node_name:
            self._queue.stop_waiting(old.key)

        if _has_nomination(old) or _has_nomination(new):
            self._nomination_changed(old, new)

        if old is not None and _holds_room(old):
            if new is not None and _holds_room(new):
                self._stayed(old, new)
            else:
                self._left(old, was_deleted=new is None)
        elif new is not None and _holds_room(new):
            self._arrived(new)

    # The queue

    def _waits(self, old: Pod | None, new: Pod) -> None:
        """A pod with no node is put in line if it is new, or has been edited."""
        if old is not None:
            self._queue.tell_apart(old.key)
        if new.finished:
            return
        if old is None and self.believes_dump and new.failed_attempt is not None:
            self._just_loaded.append(new)
        elif old is None or _was_edited(old, new):
            self._queue.push(new)
            self._work_soon()

    def _set_loaded_aside(self) -> None:
        """Loading a dump changes nothing in the cluster that it describes, so only a later change earns a retry."""
        for pod in self._just_loaded:
            current = self._api.current(pod)
            if current is not None and not current.node_name:
                self._queue.set_aside(current)
        self._just_loaded.clear()

    # Nominations

    def _nomination_changed(self, old: Pod | None, new: Pod | None) -> None:
        """A nominated pod counts on its node. If it gives that up or is edited, there may be room for another."""
        if self._cache is not None and old is not None:
            self._cache.nominated.pop(old.key, None)
        if self._cache is not None and new is not None and _awaits_nominated_node(new):
            self._cache.nominated[new.key] = new
        self._verdicts.forget_all()

        gave_it_up = not _has_nomination(new)
        was_edited = old is not None and new is not None and _was_edited(old, new)
        if gave_it_up or was_edited:
            self.retry()

    # Room on the nodes. The cache leaves out a pod whose node it does not know.

    def _arrived(self, pod: Pod) -> None:
        nodes = self._cache
        if nodes is not None and pod.node_name in nodes.position:
            nodes.add(pod, nodes.position[pod.node_name])
        self._verdicts.forget_all()
        if self._queue.any_waits_for_others:
            self.retry(only_for_others=True)

    def _stayed(self, old: Pod, new: Pod) -> None:
        """Most often only its status has changed. An edit of its requests or its labels may have made room."""
        was_edited = _was_edited(old, new)
        nodes = self._cache
        if nodes is not None and new.node_name in nodes.position:
            index = nodes.position[new.node_name]
            if was_edited:  # its demand must be worked out afresh
                nodes.remove(old, index)
                nodes.add(new, index)
            else:
                nodes.update(new, index)
        self._verdicts.forget_all()
        if was_edited:
            self.retry()

    def _left(self, pod: Pod, was_deleted: bool) -> None:
        nodes = self._cache
        index = None
        if nodes is not None and pod.node_name in nodes.position:
            index = nodes.position[pod.node_name]
            nodes.remove(pod, index)
        if was_deleted and pod.terminating and index is not None:
            self._verdicts.terminated(pod, index)
        else:
            self._verdicts.forget_all()
        self.retry()


def _holds_room(pod: Pod) -> bool:
    return pod.node_name != "" and not pod.finished


def _has_nomination(pod: Pod | None) -> bool:
    return pod is not None and pod.nominated_node != ""


def _awaits_nominated_node(pod: Pod) -> bool:
    return pod.nominated_node != "" and pod.node_name == ""


def _was_edited(old: Pod, new: Pod) -> bool:
    """Has anything changed that can change in a stored pod, and that a plugin reads?"""
    return _editable_parts(old) != _editable_parts(new)


def _editable_parts(pod: Pod) -> tuple[object, ...]:
    demand = (pod.containers, pod.init_containers, pod.pending_resize)
    return demand, pod.labels, pod.tolerations, pod.gates, pod.node_selector, pod.affinity
