"""What happened, and which component did it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, overload

from k8slab.objects.duration import clock
from k8slab.support.results import Result


class Event(NamedTuple):
    """One thing that happened.

    Attributes:
        time: Seconds since the cluster was made.
        component: Who did it, such as `scheduler` or `kubelet`.
        reason: What happened, in one word, such as `Scheduled`.
        name: The object that it happened to.
        message: The same in a sentence.
    """

    time: float
    component: str
    reason: str
    kind: str  # of the object
    name: str
    message: str
    node: str = ""  # where it happened
    via: str = ""  # the interface that the component called: CRI, CNI, CSI or etcd
    condition: str = ""  # of a ConditionChanged event: which of the node's conditions, such as MemoryPressure

    def __str__(self) -> str:
        return f"{clock(self.time):>7}  {self.component}: {self.reason} {self.name}. {self.message}".rstrip()


@dataclass(frozen=True)
class Events(Result, Sequence[Event]):
    """A sequence of events, oldest first. An index gives one `Event`, and a slice gives `Events`."""

    items: tuple[Event, ...]

    @overload
    def __getitem__(self, index: int) -> Event: ...
    @overload
    def __getitem__(self, index: slice) -> Events: ...
    def __getitem__(self, index: int | slice) -> Event | Events:
        if isinstance(index, slice):
            return Events(self.items[index])
        return self.items[index]

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Event]:
        return iter(self.items)

    def only(self, *reasons: str) -> Events:
        """Narrow the events down to some reasons or components.

        Args:
            *reasons: Reasons such as `"Evicted"`, or components such as `"scheduler"`.

        Returns:
            The events that have one of these reasons, or come from one of these components.

        Example:
            >>> print(k8slab.scenario("healing").events.only("ScalingReplicaSet"))
            0s  deployment-controller: ScalingReplicaSet web. Scaled up replica set web-56bc7qn2k from 0 to 3
        """
        return Events(tuple(event for event in self if event.reason in reasons or event.component in reasons))

    def about(self, name: str) -> Events:
        """Narrow the events down to one object, or to a workload and its pods.

        Args:
            name: The start of an object's name. Outside `default`, that begins with the namespace: `shop/web`.

        Returns:
            The events about the objects whose names start so.

        Example:
            >>> cluster = k8slab.scenario("empty")
            >>> cluster.apply(k8slab.pod("web"), k8slab.pod("db"))
            >>> [event.reason for event in cluster.events.about("db")]
            ['Applied', 'Stored', 'Scheduled', 'SandboxCreated', 'AddressAssigned', 'Pulled', 'Started', 'Ready']
        """
        return Events(tuple(event for event in self if event.name.startswith(name)))

    def __str__(self) -> str:
        if not self.items:
            return "No events."
        return "\n".join(str(event) for event in self)
