"""Virtual time. The clock jumps from one event to the next, so a quiet hour costs nothing."""

from __future__ import annotations

import heapq
from collections import OrderedDict
from collections.abc import Callable, Hashable
from enum import IntEnum
from itertools import count

from k8slab.support.progress_bar import ProgressBar

Task = Callable[[], object]


class Lane(IntEnum):
    """Within one instant, work in an earlier lane is done first."""

    KUBELET = 0
    CONTROLLER = 1
    DEPLOYMENT = 2  # it reads what the ReplicaSet controller has done
    SCHEDULER = 3  # last, so that it sees every new pod and can take them by priority


class Clock:
    def __init__(self) -> None:
        self.now = 0.0
        self.paused: set[Lane] = set()
        self._lanes: dict[Lane, OrderedDict[Hashable, Task]] = {lane: OrderedDict() for lane in Lane}
        self._heap: list[tuple[float, int, Hashable]] = []
        self._timers: dict[Hashable, tuple[float, int, Lane, Task]] = {}
        self._numbers = count()

    def soon(self, lane: Lane, key: Hashable, task: Task) -> None:
        """Do this before time moves on. Tasks with one key are done once."""
        self._lanes[lane][key] = task

    def at(self, time: float, key: Hashable, task: Task, lane: Lane = Lane.KUBELET) -> None:
        """Set a timer. It replaces any other with this key."""
        time, number = max(time, self.now), next(self._numbers)
        self._timers[key] = time, number, lane, task
        heapq.heappush(self._heap, (time, number, key))

    def due(self, key: Hashable) -> float | None:
        return self._timers[key][0] if key in self._timers else None

    def cancel(self, key: Hashable) -> None:
        self._timers.pop(key, None)

    @property
    def idle(self) -> bool:
        return not self._timers

    def settle(self) -> None:
        """Do all the work that takes no time."""
        with ProgressBar("Steps taken") as progress:
            while tasks := next((t for lane, t in self._lanes.items() if t and lane not in self.paused), None):
                tasks.popitem(last=False)[1]()
                progress.step()

    def run(self, seconds: float) -> None:
        start, end = self.now, self.now + seconds
        self.settle()
        with ProgressBar("Running the clock", int(seconds)) as progress:
            while self._heap and self._heap[0][0] <= end:
                time, number, key = heapq.heappop(self._heap)
                if key in self._timers and self._timers[key][1] == number:
                    _, _, lane, task = self._timers.pop(key)
                    self.now = time
                    self.soon(lane, key, task)
                    self.settle()
                    progress.step(int(time - start))
        self.now = end
