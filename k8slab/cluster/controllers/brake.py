"""The node controller's brake: when many nodes seem lost at once, the fault is more likely the network's."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from k8slab.cluster.clock import Clock, Lane
from k8slab.objects.node import OLD_REGION, OLD_ZONE, REGION, ZONE, Node

NORMAL_PACE = 10.0  # seconds from one node's NoExecute taint to the next, in one zone: --node-eviction-rate
SLOW_PACE = 100.0  # --secondary-node-eviction-rate
STOPPED = math.inf
UNHEALTHY_SHARE = 0.55  # --unhealthy-zone-threshold
LARGE_ZONE = 50  # --large-cluster-size-threshold


def pace_for(nodes: int, down: int) -> float:
    """A zone that is wholly down has probably failed, so its pods should move. Upstream: ComputeZoneState."""
    is_partly_down = 2 < down < nodes and down / nodes >= UNHEALTHY_SHARE
    if not is_partly_down:
        return NORMAL_PACE
    return SLOW_PACE if nodes > LARGE_ZONE else STOPPED


def is_down(node: Node) -> bool:
    return node.conditions.get("Ready") != "True"


def _zone_key(node: Node) -> tuple[str, str]:
    """Nodes that name no zone are one zone together."""
    labels = node.labels
    return labels.get(REGION) or labels.get(OLD_REGION, ""), labels.get(ZONE) or labels.get(OLD_ZONE, "")


@dataclass
class _ZoneLine:
    """One zone's nodes, by name."""

    key: tuple[str, str]
    nodes: set[str] = field(default_factory=set)
    down: set[str] = field(default_factory=set)
    waiting: dict[str, None] = field(default_factory=dict)  # for their taint; a set that keeps its order
    pace: float = NORMAL_PACE
    last_turn: float = -math.inf


class Brake:
    """Lost nodes take turns to get their NoExecute taint. `wake` is called with a node's name when its turn comes."""

    def __init__(self, clock: Clock, wake: Callable[[str], None]) -> None:
        self._clock = clock
        self._wake = wake
        self._zones: dict[tuple[str, str], _ZoneLine] = {}

    @property
    def all_down(self) -> bool:
        return all(len(zone.down) == len(zone.nodes) for zone in self._zones.values())

    @property
    def down(self) -> list[str]:
        return sorted(name for zone in self._zones.values() for name in zone.down)

    def follow(self, old: Node | None, new: Node | None) -> None:
        """A node that is still down, and in the same zone, keeps its place in the line."""
        if old is not None:
            zone = self._zone_of(old)
            zone.nodes.discard(old.name)
            zone.down.discard(old.name)
            if new is None or not is_down(new) or _zone_key(new) != zone.key:
                zone.waiting.pop(old.name, None)
        if new is not None:
            zone = self._zone_of(new)
            zone.nodes.add(new.name)
            if is_down(new):
                zone.down.add(new.name)
        self._clock.soon(Lane.CONTROLLER, "brake", self._adjust_all)

    def lets_through(self, node: Node) -> bool:
        """Is it this node's turn? If not, it waits in line. Upstream: doNoExecuteTaintingPass."""
        zone = self._zone_of(node)
        zone.waiting[node.name] = None
        self._adjust(zone)
        if zone.pace == STOPPED or next(iter(zone.waiting)) != node.name:
            return False
        if self._clock.now < zone.last_turn + zone.pace:
            return False
        zone.last_turn = self._clock.now
        self.leave_line(node)
        return True

    def leave_line(self, node: Node) -> None:
        zone = self._zone_of(node)
        zone.waiting.pop(node.name, None)
        self._adjust(zone)

    def _zone_of(self, node: Node) -> _ZoneLine:
        key = _zone_key(node)
        if key not in self._zones:
            self._zones[key] = _ZoneLine(key)
        return self._zones[key]

    def _adjust_all(self) -> None:
        for zone in self._zones.values():
            self._adjust(zone)

    def _adjust(self, zone: _ZoneLine) -> None:
        """Set the zone's pace, and the timer for its next turn. Upstream: handleDisruption."""
        pace = pace_for(len(zone.nodes), len(zone.down))
        if zone.down and self.all_down:
            pace = STOPPED
        if zone.pace == STOPPED:
            zone.last_turn = self._clock.now  # no turn is saved up during a stop
        zone.pace = pace

        timer = ("brake", zone.key)
        if zone.waiting and pace != STOPPED:
            first = next(iter(zone.waiting))
            self._clock.at(zone.last_turn + pace, timer, partial(self._wake, first), Lane.CONTROLLER)
        else:
            self._clock.cancel(timer)
