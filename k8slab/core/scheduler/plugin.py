"""What a filter and a score are. Each looks at all nodes at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, field
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from k8slab.core.scheduler.charts import ChartMaker
from k8slab.core.scheduler.snapshot import Column, Mask, Snapshot
from k8slab.objects.pod import Pod
from k8slab.objects.scheduler_config import PluginArgs
from k8slab.support.frozen import frozen


class Obstacle(Enum):
    """The kind of thing that stands in a pod's way. Logic reads this, and a reason is only for people."""

    OTHER = auto()  # nothing needs to tell it from the rest
    RESOURCE = auto()
    TAINT = auto()
    CORDON = auto()
    NODE_CHOICE = auto()  # the pod's nodeSelector, or its required node affinity
    HOST_PORT = auto()
    POD_AFFINITY = auto()
    POD_ANTI_AFFINITY = auto()  # the pod's own, and not a neighbour's
    SPREAD = auto()
    UNBOUND_CLAIM = auto()
    SUMMARY = auto()  # nothing more: it only sums up the filter's other refusals


class Refusal(NamedTuple):
    """These nodes cannot take the pod, for this reason."""

    nodes: Mask
    reason: str
    obstacle: Obstacle = Obstacle.OTHER
    hopeless: bool | Mask = False  # removing other pods could never help
    whole_pod: bool = False  # the fault is the pod's own, and the reason is the whole message
    resource: str = ""  # which one, if the obstacle is a resource

    def moved_to(self, nodes: Mask) -> Refusal:
        """The same refusal, of other nodes."""
        return self._replace(nodes=nodes)


def as_it_is(raw: Column, top: int) -> Column:
    """For a score that is within the release's range already."""
    return raw


def share_of_best(raw: Column, top: int) -> Column:
    """The highest raw score becomes `top`, and the others keep their proportion. Upstream: DefaultNormalizeScore."""
    highest = int(raw.max())
    if highest <= 0:  # no node has earned anything
        return raw * top
    return raw * top // highest


def fewest_is_best(raw: Column, top: int) -> Column:
    """The same, upside down: the highest raw score becomes 0. Upstream: DefaultNormalizeScore, reversed."""
    return top - share_of_best(raw, top)


@frozen
class Plugin:
    """What a filter and a score both declare."""

    name: str
    _: KW_ONLY
    counterparts: tuple[str, ...] = ()  # its names in other releases, if it has any
    part_of: str = ""  # the plugin's name, if this is only one stage or one variant of it
    # Turns its `args` in a KubeSchedulerConfiguration into keyword arguments of `run`.
    read_arguments: Callable[[PluginArgs], Mapping[str, Any]] | None = None

    # A plugin's own file leaves these out.
    arguments: Mapping[str, Any] = field(default_factory=dict, hash=False)  # what `run` has been given in that way
    local: bool = False  # its file's LOCAL: what it says of a node depends only on the pod and that node
    own_rule: object = None  # the function that a learner wrote

    @property
    def family(self) -> str:
        """The name by which a configuration knows it."""
        if self.part_of:
            return self.part_of
        return self.name


@frozen
class Filter(Plugin):
    """`run` yields a refusal for each reason that it has."""

    run: Callable[[Pod, Snapshot], Iterable[Refusal]]


@frozen
class Score(Plugin):
    """`run` gets the positions of the nodes that fit, and gives a number for each; or None, if it has no view."""

    run: Callable[[Pod, Snapshot, Column], Column | None]
    normalise: Callable[[Column, int], Column] = as_it_is
    _: KW_ONLY
    chart: ChartMaker | None = None
    # A quick test that `run` would give every node 0. Where no working is kept, it then need not run.
    gives_zeros: Callable[[Pod, Snapshot], bool] | None = None
    weight: int = 1  # a release's table or a configuration sets this


def weighted(scores: Column, weight: int) -> Column:
    """Most weights are 1, and even that multiplication takes time."""
    return scores if weight == 1 else scores * weight


def truncated(values: np.typing.ArrayLike) -> Column:
    """Without the fraction, as when Go turns a float into an integer."""
    return np.asarray(values).astype(np.int64)


def rounded(values: np.typing.ArrayLike) -> Column:
    """Halves go up, as in Go. numpy's own rounding sends them to the even neighbour."""
    return truncated(np.floor(np.asarray(values) + 0.5))
