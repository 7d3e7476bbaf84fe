"""What a filter and a score are. Each looks at all nodes at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from k8slab.core.scheduler.snapshot import Column, Mask, Snapshot
from k8slab.objects.pod import Pod


class Refusal(NamedTuple):
    """These nodes cannot take the pod, for this reason."""

    nodes: Mask
    reason: str
    hopeless: bool | Mask = False  # removing other pods could never help
    whole_pod: bool = False  # the fault is the pod's own, and the reason is the whole message


@dataclass(frozen=True)
class Filter:
    name: str
    run: Callable[[Pod, Snapshot], Iterable[Refusal]]
    counterpart: str = ""  # its name in the other release
    local: bool = False  # it reads only the pod, and each node's own facts and totals


def as_it_is(raw: Column, top: int) -> Column:
    return raw


def share_of_best(raw: Column, top: int) -> Column:
    """The highest raw score becomes `top`. Upstream: DefaultNormalizeScore."""
    return raw * top // max(int(raw.max()), 1)


def fewest_is_best(raw: Column, top: int) -> Column:
    """The same, upside down: the highest raw score becomes 0."""
    return top - share_of_best(raw, top)


@dataclass(frozen=True)
class Score:
    """`run` gets the positions of the nodes that fit, and gives a number for each; or None, if it has no view."""

    name: str
    run: Callable[[Pod, Snapshot, Column], Column | None]
    normalise: Callable[[Column, int], Column] = as_it_is
    counterpart: str = ""
    weight: int = 1
    local: bool = False


def truncated(values: np.typing.ArrayLike) -> Column:
    return np.asarray(values).astype(np.int64)


def rounded(values: np.typing.ArrayLike) -> Column:
    """Halves go up, as in Go. numpy's own rounding sends them to the even neighbour."""
    return truncated(np.floor(np.asarray(values) + 0.5))
