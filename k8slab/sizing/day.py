"""A day of usage, and what can be asked of it."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from k8slab.objects.host import Host
from k8slab.objects.parameters import Seed
from k8slab.objects.quantity import AmountText, Mi
from k8slab.sizing import made_up
from k8slab.sizing.challenge import Judgement, judgement
from k8slab.sizing.fleet import host_of_size
from k8slab.sizing.played import PlayedDay
from k8slab.sizing.playing import DayPlayer
from k8slab.sizing.service import MOMENTS_PER_HOUR, Appetite, ServiceUsage, mean, percentile
from k8slab.sizing.sizes import SizeSettings, read_sizes
from k8slab.support.arguments import checked
from k8slab.support.errors import Fault, InputError, warn
from k8slab.support.results import Result, listed
from k8slab.support.shapes import LowerWord, Wanted, suited

if TYPE_CHECKING:
    import pandas as pd

_NODE_CPU = 4
_NODE_MEMORY = "8Gi"
_PERCENTILE = 'a number from 0 to 100, or "mean"'

Percentile = Annotated[float | str, Wanted(_PERCENTILE, lambda value: suited(value, float | LowerWord))]


@checked
def day_of_usage(
    usage: str | os.PathLike[str] | pd.DataFrame | None = None,
    *,
    seed: Seed = 0,
    node_cpu: AmountText = _NODE_CPU,
    node_memory: AmountText = _NODE_MEMORY,
) -> DayOfUsage:
    """What some services use over a day, to try requests and limits on.

    Args:
        usage: A CSV file's path or a DataFrame, with the columns `time`, `service`, `cpu` and `memory`, and perhaps
            `replicas`. A row is what one pod used, in CPUs and bytes, or as in a manifest. Left out, five services
            are made up.
        seed: Decides the made-up day. One seed always gives one day.
        node_cpu: How many CPUs each node has.
        node_memory: How much memory each node has. The last 512Mi are the kubelet's eviction threshold.

    Returns:
        The day, in moments of ten minutes. `k8slab.plot` and `k8slab.table` show it.

    Example:
        >>> print(k8slab.day_of_usage())
        24 hours of made-up usage (seed 0), for queue, web, reports, cache and search.
    """
    host = host_of_size(node_cpu, node_memory)
    if usage is None:
        return DayOfUsage(made_up.first_day(seed), host, seed)

    from k8slab.sizing.measured import measured  # here, because pandas is slow to load

    return DayOfUsage(measured(usage, host), host, seed=None)


@dataclass(frozen=True)
class DayOfUsage(Result):
    """What each service would use if nothing held it back. Get one from `k8slab.day_of_usage`."""

    services: Sequence[ServiceUsage]
    host: Host
    seed: int | None  # None if it was measured

    @property
    def label(self) -> str:
        return "your own usage" if self.seed is None else f"made-up usage (seed {self.seed})"

    def __str__(self) -> str:
        hours = self.services[0].moments / MOMENTS_PER_HOUR
        return f"{round(hours, 1):g} hours of {self.label}, for {listed(service.name for service in self.services)}."

    @checked
    def requests_at(self, cpu: Percentile, memory: Percentile) -> dict[str, Any]:
        """Let every service request the same percentile of its own usage.

        Args:
            cpu: A percentile from 0 to 100, where 100 is the peak; or `"mean"`.
            memory: The same, for memory.

        Returns:
            Settings for `play`, rounded up to whole millicores and Mi. They have no limits.

        Example:
            >>> k8slab.day_of_usage().requests_at(cpu=90, memory=100)["queue"]
            {'requests': {'cpu': '...m', 'memory': '1515Mi'}}
        """
        _warn_of_fraction(cpu)
        _warn_of_fraction(memory)
        settings = {}
        for service in self.services:
            millicores = math.ceil(_level(service.cpu, cpu, "cpu"))
            mebibytes = math.ceil(_level(service.memory, memory, "memory") / Mi)
            settings[service.name] = {"requests": {"cpu": f"{millicores}m", "memory": f"{mebibytes}Mi"}}
        return settings

    @checked
    def play(self, *settings: SizeSettings) -> PlayedDay:
        """Play the day with some requests and limits, on as many nodes as the requests need.

        Args:
            *settings: YAML text, open files or dicts. Under a service's name go its `requests` and `limits`, and
                perhaps an `autoscaler` with `minReplicas`, `maxReplicas` and `averageUtilization`. A later number
                replaces an earlier one.

        Returns:
            The `node_hours` paid for, the `kills`, the `evictions`, and how much of each service's work `waited`.

        Example:
            >>> day = k8slab.day_of_usage()
            >>> peaks = day.requests_at(cpu=100, memory=100)
            >>> day.play(peaks).kills
            0
            >>> day.play(peaks, "cache: {requests: {memory: 2Gi}, limits: {memory: 2Gi}}").kills
            3
        """
        sizes = read_sizes(settings, [service.name for service in self.services])
        return DayPlayer(self.services, sizes, self.host).play(self.label)

    @checked
    def challenge(self, *settings: SizeSettings) -> Judgement:
        """Judge some settings on a second made-up day, which is up to 10% busier and is never shown.

        To win: at most 5 nodes, no kill, no eviction, and at most 0.5% of each service's work waits. Each memory
        limit equals its request, and there is no autoscaler. The nodes always have 4 CPUs and 8Gi.

        Args:
            *settings: As for `play`.

        Returns:
            Whether they have `won`, and their `faults`.

        Example:
            >>> day = k8slab.day_of_usage()
            >>> day.challenge(day.requests_at(cpu="mean", memory="mean")).won
            False
        """
        if self.seed is None:
            hint = "Load another day of your own, and play the same settings on it."
            raise InputError(Fault("only made-up usage has a second day", hint))
        second_day = DayOfUsage(made_up.second_day(self.seed), host_of_size(_NODE_CPU, _NODE_MEMORY), self.seed)
        return judgement(second_day.play(*settings))


def _level(appetite: Appetite, which: float | str, resource: str) -> float:
    if which == "mean":
        return mean(appetite.undisturbed)
    if isinstance(which, str) or not 0 <= which <= 100:
        raise InputError(Fault(f"{which!r} is no percentile", f"Give {_PERCENTILE}.", resource))
    return percentile(appetite.undisturbed, float(which))


def _warn_of_fraction(which: float | str) -> None:
    if not isinstance(which, str) and 0 < which < 1:
        hint = f"Percentiles go from 0 to 100. Did you mean {100 * which:g}?"
        warn(f"the percentile {which:g} is next to the lowest usage", hint, left_out=False)
