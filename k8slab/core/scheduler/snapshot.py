"""The scheduler's cache: every fact is a column, with one entry for each node."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from k8slab.core.scheduler.demand import Demand, demand
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.release import DEFAULT, Release
from k8slab.objects.store import ObjectStore

Column: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]
Places: TypeAlias = Counter[int]  # a node's position -> how many pods there
T = TypeVar("T")
# Says under which keys to file a pod, and with what detail: for example a port, and the address it is bound to.
Marker: TypeAlias = Callable[[Pod], Iterable[tuple[Hashable, T]]]


class Snapshot:
    """Nodes in order of name, and running totals of the pods on them."""

    def __init__(
        self,
        nodes: Iterable[Node],
        pods: Iterable[Pod] = (),
        others: ObjectStore | None = None,
        release: Release = DEFAULT,
    ) -> None:
        self.nodes = sorted(nodes, key=lambda node: node.name)
        self.names = tuple(node.name for node in self.nodes)
        self.position = {name: index for index, name in enumerate(self.names)}
        self.others, self.release = others or ObjectStore(), release
        self.allocatable: dict[str, Column] = defaultdict(self.zeros)
        self.requested: dict[str, Column] = defaultdict(self.zeros)
        self.padded: dict[str, Column] = defaultdict(self.zeros)  # with stand-ins for missing requests
        self.pods: list[dict[str, Pod]] = [{} for _ in self.nodes]
        self.priorities: Counter[int] = Counter()
        self.nominated: dict[str, Pod] = {}  # waiting for their victims to exit
        self.next_start = 0  # where the next search of a big cluster begins
        self.changes, self.last_added = 0, -1  # how often a pod has come or gone, and where the last one came
        self._demands: dict[str, Demand] = {}
        self._last: tuple[Pod, object, Demand] | None = None
        self._facts: dict[Hashable, Any] = {}
        self._files: dict[Marker[Any], dict[Hashable, dict[Any, Places]]] = {}
        for index, node in enumerate(self.nodes):
            for resource, number in (node.allocatable or node.capacity).items():
                self.allocatable[resource][index] = number
        for pod in pods:
            if pod.node_name in self.position and not pod.finished:
                self.add(pod, self.position[pod.node_name])

    def __len__(self) -> int:
        return len(self.nodes)

    def zeros(self) -> Column:
        return np.zeros(len(self.nodes), dtype=np.int64)

    def everywhere(self, value: bool = True) -> Mask:
        return (np.ones if value else np.zeros)(len(self.nodes), np.bool_)

    def demand(self, pod: Pod) -> Demand:
        """The last answer is kept: each plugin asks about the same pod, and the next is often its twin."""
        if self._last is None or self._last[0] is not pod:
            shape = ([c.requests for c in pod.containers], pod.init_containers, pod.resources, pod.overhead)
            same = self._last is not None and self._last[1] == shape
            self._last = pod, shape, self._last[2] if self._last and same else demand(pod, self.release)
        return self._last[2]

    def add(self, pod: Pod, index: int, known: Demand | None = None) -> None:
        self.pods[index][pod.key] = pod
        self._demands[pod.key] = known or self.demand(pod)
        self._count(pod, index, self._demands[pod.key], +1)

    def remove(self, pod: Pod, index: int) -> Demand:
        known = self._demands.pop(pod.key)
        self._count(self.pods[index].pop(pod.key), index, known, -1)
        return known

    def update(self, pod: Pod, index: int) -> None:
        """The pod's status has changed."""
        self.add(pod, index, self.remove(pod, index))

    @contextmanager
    def supposing(self, index: int, without: Iterable[Pod] = (), plus: Iterable[Pod] = ()) -> Iterator[None]:
        """Within this block one node has lost some pods and gained others."""
        gone, come = [(pod, self.remove(pod, index)) for pod in without], list(plus)
        for pod in come:
            self.add(pod, index)
        try:
            yield
        finally:
            for pod in come:
                self.remove(pod, index)
            for pod, known in gone:
                if pod.key not in self.pods[index]:  # the block may have put it back itself
                    self.add(pod, index, known)

    def _count(self, pod: Pod, index: int, known: Demand, sign: int) -> None:
        self.changes, self.last_added = self.changes + 1, index if sign > 0 else -1
        self.requested["pods"][index] += sign
        self.priorities[pod.priority] += sign
        for totals, own in ((self.requested, known.held), (self.padded, known.held_padded)):
            for resource, number in own.items():
                totals[resource][index] += sign * number
        for marker in self._files:
            self._file(marker, pod, index, sign)

    def filed(self, marker: Marker[T], key: Hashable) -> Mapping[T, Places]:
        """Where the pods are that `marker` files under `key`, by detail. It is kept up to date from now on."""
        if marker not in self._files:
            self._files[marker] = {}
            for index, pods in enumerate(self.pods):
                for pod in pods.values():
                    self._file(marker, pod, index, +1)
        return self._files[marker].get(key, {})

    def _file(self, marker: Marker[Any], pod: Pod, index: int, sign: int) -> None:
        for key, detail in marker(pod):
            details = self._files[marker].setdefault(key, {})
            places = details.get(detail) or details.setdefault(detail, Counter())
            places[index] += sign
            if not places[index]:
                del places[index]
                if not places:
                    del details[detail]

    def column(self, *many: Places) -> Column:
        counts = self.zeros()
        for places in many:
            size = len(places)
            counts[np.fromiter(places, np.intp, size)] += np.fromiter(places.values(), np.int64, size)
        return counts

    def fact(self, key: Hashable, work_out: Callable[[], T]) -> T:
        """Something that depends only on the nodes, worked out once."""
        if key not in self._facts:
            if len(self._facts) * len(self.nodes) > 20_000_000:
                self._facts.clear()
            self._facts[key] = work_out()
        return self._facts[key]  # type: ignore[no-any-return]

    def where(self, key: Hashable, test: Callable[[Node], object]) -> Mask:
        return self.fact(key, lambda: np.array([bool(test(node)) for node in self.nodes], dtype=np.bool_))

    def each(self, key: Hashable, measure: Callable[[Node], int]) -> Column:
        return self.fact(key, lambda: np.array([measure(node) for node in self.nodes], dtype=np.int64))

    def domains(self, label: str) -> Column:
        """Nodes that agree on a label get the same number, from 1. A node without the label gets 0."""
        numbers: dict[str | None, int] = {None: 0}
        return self.each(("domains", label), lambda node: numbers.setdefault(node.labels.get(label), len(numbers)))

    def zones(self) -> Column:
        """The same for a node's region and zone together."""
        numbers = {("", ""): 0}

        def zone(node: Node) -> int:
            region, name = (
                next((node.labels[key] for key in keys if key in node.labels), "") for keys in self.release.zone_labels
            )
            return numbers.setdefault((region, name), len(numbers))

        return self.each("zones", zone)

    def search_order(self) -> Column:
        """One node from each zone in turn, so that a sample is never all from one zone. Upstream: nodeTree.

        It is written out twice, so that a search can start anywhere and run on.
        """

        def interleave() -> Column:
            by_zone: dict[int, list[int]] = defaultdict(list)
            for index, zone in enumerate(self.zones().tolist()):
                by_zone[zone].append(index)
            return np.array([i for row in zip_longest(*by_zone.values()) for i in row if i is not None] * 2, np.int64)

        return self.fact("search order", interleave)


def per_domain(counts: Column, domains: Column) -> Column:
    """For each node, the sum of `counts` over its whole domain."""
    return np.bincount(domains, counts).astype(np.int64)[domains]
