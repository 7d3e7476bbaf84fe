"""What happened, and which component did it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, overload

from k8slab.objects.duration import clock
from k8slab.support.results import Result


class Event(NamedTuple):
    time: float  # seconds since the cluster was made
    component: str
    reason: str
    kind: str
    name: str
    message: str
    node: str = ""
    via: str = ""  # the interface that the component called: CRI, CNI, CSI or etcd
    condition: str = ""  # of a ConditionChanged event: which of the node's conditions, such as MemoryPressure

    def __str__(self) -> str:
        return f"{clock(self.time):>7}  {self.component}: {self.reason} {self.name}. {self.message}".rstrip()


@dataclass(frozen=True)
class Events(Result, Sequence[Event]):
    """A sequence of events, oldest first."""

    items: tuple[Event, ...]

    @overload
    def __getitem__(self, index: int) -> Event: ...
    @overload
    def __getitem__(self, index: slice) -> Events: ...
    def __getitem__(self, index: int | slice) -> Event | Events:
        return Events(self.items[index]) if isinstance(index, slice) else self.items[index]

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Event]:
        return iter(self.items)

    def only(self, *reasons: str) -> Events:
        """Those with one of these reasons, or by one of these components."""
        return Events(tuple(event for event in self if event.reason in reasons or event.component in reasons))

    def about(self, name: str) -> Events:
        """Those about an object whose name starts so."""
        return Events(tuple(event for event in self if event.name.startswith(name)))

    def __str__(self) -> str:
        return "\n".join(map(str, self)) or "No events."
