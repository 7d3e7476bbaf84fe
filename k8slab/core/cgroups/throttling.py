"""A CPU limit is a budget for each period. No recording shows this; it follows the kernel's documentation."""

from __future__ import annotations

import math
from collections.abc import Iterator

from k8slab.core.cgroups.formulas import quota
from k8slab.objects.duration import seconds
from k8slab.objects.parameters import ShortTime
from k8slab.objects.quantity import AmountText, millicores_in
from k8slab.support.arguments import checked
from k8slab.support.errors import Fault, InputError
from k8slab.support.frozen import frozen
from k8slab.support.results import Result, counted

NEGLIGIBLE = 1e-9  # milliseconds; less than this is only an error of rounding
_MOST_PERIODS = 10_000


@frozen
class Period:
    """One period of a burst, in milliseconds by the clock."""

    start: float
    ran: float
    throttled: float


def periods(work: float, side_by_side: int, budget: float, length: float) -> Iterator[Period]:
    """A burst of work, period by period, in milliseconds. Upstream: account_cfs_rq_runtime, in Linux.

    All running threads draw on one budget. When it is gone they wait for the next period, and nothing is carried over.
    """
    start = 0.0
    work_left = work
    while work_left > NEGLIGIBLE:
        most_possible = side_by_side * length  # if every thread ran for the whole period
        spent = min(work_left, budget, most_possible)
        ran = spent / side_by_side  # the more threads run at once, the sooner it is spent
        work_left -= spent

        finished = work_left <= NEGLIGIBLE
        throttled = 0 if finished else length - ran
        yield Period(start, ran, throttled)
        start += length


@frozen
class Throttling(Result):
    """One burst of work under a limit. Times are in milliseconds.

    Attributes:
        latency: The time from the start until the last thread is done.
        periods: Each period of the burst, with its `start`, how long the threads `ran`, and how long they were
            `throttled`.
    """

    limit: int  # millicores; 0 is no limit
    threads: int
    side_by_side: int  # how many of the threads can run at once
    work: float  # for each thread
    length: float  # of one period
    periods: tuple[Period, ...]

    @property
    def latency(self) -> float:
        last = self.periods[-1]
        return last.start + last.ran

    @property
    def unthrottled(self) -> float:
        """The latency that there would be with no limit."""
        return self.work * self.threads / self.side_by_side

    def __str__(self) -> str:
        limit = f"a limit of {self.limit}m" if self.limit else "no limit"
        take, they_are, need = ("takes", "It is", "needs") if self.threads == 1 else ("take", "They are", "need")
        latency = round(self.latency, 2)
        text = f"With {limit}, {counted(self.threads, 'thread')} of {self.work:g} ms {take} {latency:g} ms."
        stalls = [period for period in self.periods if period.throttled > NEGLIGIBLE]
        if stalls:
            how_often = counted(len(stalls), "period")
            text += f" {they_are} throttled in {how_often}, and {need} only {self.unthrottled:g} ms."
        return text


@checked
def throttling(
    limit: AmountText | None, *, threads: int = 1, work: ShortTime = "20ms", cores: int = 8, period: ShortTime = "100ms"
) -> Throttling:
    """How long a burst of work takes under a CPU limit, if it starts just as a period does.

    Args:
        limit: The container's CPU limit, such as `"500m"` or `2`. None and 0 are no limit.
        threads: How many threads have work to do.
        work: The CPU time that each thread needs.
        cores: How many cores the node has, and so how many threads can run at once.
        period: The length of one period, from 1ms to 1s.

    Returns:
        The `latency` in milliseconds, and what happens in each of the `periods`.

    Example:
        >>> print(k8slab.throttling("500m", threads=8, work="20ms"))
        With a limit of 500m, 8 threads of 20 ms take 301.25 ms. They are throttled in 3 periods, and need only 20 ms.
    """
    millicores = millicores_in(limit) if limit else 0
    work_per_thread = seconds(work) * 1000
    length = seconds(period) * 1000
    side_by_side = min(threads, cores)
    if side_by_side < 1 or millicores < 0 or work_per_thread < 1e-3 or not 1 <= length <= 1000:
        raise InputError("threads, cores and work must be above zero, and a period from 1ms to 1s")

    total_work = threads * work_per_thread
    budget = _budget(millicores, length)
    done_per_period = min(budget, side_by_side * length)
    if total_work / done_per_period > _MOST_PERIODS:
        cause = f"this work is past the limit of {_MOST_PERIODS:,} periods"
        raise InputError(Fault(cause, "Ask for less. A time in m is minutes, and one in ms milliseconds."))

    burst = tuple(periods(total_work, side_by_side, budget, length))
    return Throttling(millicores, threads, side_by_side, work_per_thread, length, burst)


def _budget(millicores: int, length: float) -> float:
    """The quota for a period of this length. Both are in milliseconds here, where the kernel has microseconds."""
    if millicores == 0:
        return math.inf
    microseconds = quota(millicores, period=round(length * 1000))
    return microseconds / 1000
