"""The pods that wait for the scheduler, by their keys."""

from __future__ import annotations

import heapq
from collections import OrderedDict
from dataclasses import dataclass

from k8slab.cluster.scheduling_verdicts import NoNode
from k8slab.objects.pod import Pod


@dataclass(eq=False)
class _QueuedRow:
    """Twins that follow each other in the queue move as one, however many they are. Most rows are a single pod."""

    keys: OrderedDict[str, None]
    priority: int
    waits_for_others: bool  # another pod's arrival could help it
    verdict: NoNode | None = None  # what they were all told last; None if they may differ


def _row_of_one(pod: Pod, verdict: NoNode | None = None) -> _QueuedRow:
    waits_for_others = bool(pod.affinity.pod_required or pod.spread)
    return _QueuedRow(OrderedDict({pod.key: None}), pod.priority, waits_for_others, verdict)


class SchedulingQueue:
    """A pod is either in line to be tried, or set aside until the cluster changes."""

    def __init__(self) -> None:
        self._rows: dict[str, _QueuedRow] = {}  # by the key of each pod
        self._line: list[tuple[int, int, _QueuedRow]] = []  # a heap, so the lowest entry is next
        self._in_line = 0  # pods
        self._tickets = 0
        # These two are sets that keep their order.
        self._set_aside: dict[_QueuedRow, None] = {}
        self._waiting_for_others: dict[_QueuedRow, None] = {}

    def __len__(self) -> int:
        """How many are in line."""
        return self._in_line

    @property
    def any_waits_for_others(self) -> bool:
        """Whether another pod's arrival could help any that is set aside."""
        return bool(self._waiting_for_others)

    def verdict_on(self, key: str) -> NoNode | None:
        """What the pod and the rest of its row were told last."""
        row = self._rows.get(key)
        return None if row is None else row.verdict

    # Into the line

    def push(self, pod: Pod) -> None:
        """A pod that is in line already keeps its place."""
        key = pod.key
        self.stop_waiting(key)
        if key not in self._rows:
            self._rows[key] = _row_of_one(pod)
            self._line_up(self._rows[key])

    def push_waiting(self, only_for_others: bool = False) -> None:
        """All that are set aside; or only those that another pod's arrival could help."""
        rows = self._waiting_for_others if only_for_others else self._set_aside
        for row in list(rows):
            self._take_up(row)
            self._line_up(row)

    def _line_up(self, row: _QueuedRow) -> None:
        """Higher priority first, then first come. Upstream: PrioritySort."""
        self._tickets += 1
        self._in_line += len(row.keys)
        heapq.heappush(self._line, (-row.priority, self._tickets, row))

    # Out of the line

    def first(self) -> str:
        _, _, row = self._line[0]
        return next(iter(row.keys))

    def first_has_verdict(self) -> bool:
        _, _, row = self._line[0]
        return row.verdict is not None

    def pop(self) -> str:
        _, _, row = self._line[0]
        key, _ = row.keys.popitem(last=False)
        del self._rows[key]
        self._in_line -= 1
        if not row.keys:
            heapq.heappop(self._line)
        return key

    def set_aside(self, pod: Pod, verdict: NoNode | None = None) -> None:
        if pod.key not in self._rows:
            self._rows[pod.key] = _row_of_one(pod, verdict)
            self._put_down(self._rows[pod.key])

    def set_first_row_aside(self, verdict: NoNode) -> None:
        _, _, row = heapq.heappop(self._line)
        self._in_line -= len(row.keys)
        row.verdict = verdict
        self._put_down(row)

    def _put_down(self, row: _QueuedRow) -> None:
        last = next(reversed(self._set_aside), None)
        if last is not None and row.verdict is not None and last.verdict is row.verdict:
            self._take_up(last)
            row = self._joined(last, row)
        self._set_aside[row] = None
        if row.waits_for_others:
            self._waiting_for_others[row] = None

    def _take_up(self, row: _QueuedRow) -> None:
        del self._set_aside[row]
        self._waiting_for_others.pop(row, None)

    def _joined(self, front: _QueuedRow, back: _QueuedRow) -> _QueuedRow:
        """The pods of the shorter row move to the longer one."""
        if len(front.keys) >= len(back.keys):
            for key in back.keys:
                front.keys[key] = None
                self._rows[key] = front
            return front
        for key in reversed(front.keys):
            back.keys[key] = None
            back.keys.move_to_end(key, last=False)
            self._rows[key] = back
        return back

    # A pod changes while it waits

    def stop_waiting(self, key: str) -> None:
        """One that is in line stays there, and is looked at when its turn comes."""
        row = self._rows.get(key)
        if row is None:
            return
        if row not in self._set_aside:
            self.tell_apart(key)
            return
        del self._rows[key]
        del row.keys[key]
        if not row.keys:
            self._take_up(row)

    def tell_apart(self, key: str) -> None:
        """This pod may no longer be the twin of the others in its row."""
        if key in self._rows:
            self._rows[key].verdict = None
