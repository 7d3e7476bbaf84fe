"""A CPU limit is a budget for each period. No recording shows this; it follows the kernel's documentation."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from k8slab.core.cgroups.formulas import quota
from k8slab.objects.duration import seconds
from k8slab.objects.quantity import Quantity
from k8slab.support.errors import InputError
from k8slab.support.results import Result, counted

_MOST_PERIODS = 10_000


@dataclass(frozen=True)
class Period:
    """Milliseconds."""

    start: float
    ran: float  # by the clock
    throttled: float


def periods(work: float, side_by_side: int, budget: float, length: float) -> Iterator[Period]:
    """All running threads draw on one budget. When it is gone they wait, and nothing is carried over."""
    start = 0.0
    while work > 1e-9:
        spent = min(work, budget, side_by_side * length)
        ran, work = spent / side_by_side, work - spent
        yield Period(start, ran, throttled=length - ran if work > 1e-9 else 0)
        start += length


@dataclass(frozen=True)
class Throttling(Result):
    """One burst of work under a limit. Times are in milliseconds."""

    limit: int  # millicores; 0 is no limit
    threads: int
    side_by_side: int
    work: float  # for each thread
    length: float
    periods: tuple[Period, ...]

    @property
    def latency(self) -> float:
        return self.periods[-1].start + self.periods[-1].ran

    @property
    def unthrottled(self) -> float:
        return self.work * self.threads / self.side_by_side

    def __str__(self) -> str:
        stalls = sum(period.throttled > 1e-9 for period in self.periods)
        limit = f"a limit of {self.limit}m" if self.limit else "no limit"
        text = f"With {limit}, {counted(self.threads, 'thread')} of {self.work:g} ms take {self.latency:g} ms."
        cost = f" They are throttled in {counted(stalls, 'period')}, and need only {self.unthrottled:g} ms."
        return text + cost * bool(stalls)


def throttling(
    limit: str | float | None, *, threads: int = 1, work: str = "20ms", cores: int = 8, period: str = "100ms"
) -> Throttling:
    """How long `threads` threads take, if each needs `work` of CPU time and all start with a period."""
    millicores, each, length = Quantity.parse(limit or 0).milli, seconds(work) * 1000, seconds(period) * 1000
    if min(threads, cores) < 1 or millicores < 0 or each < 1e-3 or not 1 <= length <= 1000:
        raise InputError("threads, cores and work must be above zero, and a period from 1ms to 1s")
    side_by_side = min(threads, cores)
    budget = quota(millicores, round(length * 1000)) / 1000 if millicores else float("inf")
    if threads * each / min(budget, side_by_side * length) > _MOST_PERIODS:
        raise InputError(f"this work is past the limit of {_MOST_PERIODS:,} periods")
    found = tuple(periods(threads * each, side_by_side, budget, length))
    return Throttling(millicores, threads, side_by_side, each, length, found)
