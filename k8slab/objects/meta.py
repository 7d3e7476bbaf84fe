"""The `metadata` that every object has."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from k8slab.objects.selectors import Labels
from k8slab.support.errors import Omission, Source
from k8slab.support.frozen import frozen, frozen_with_keywords

__all__ = ["Object", "Owner", "Skipped", "changed", "last_known"]


@frozen
class Owner:
    """The controller that made an object."""

    kind: str
    name: str
    uid: str = ""
    adopted: bool = field(default=False, compare=False, repr=False)  # it found the object, and did not make it


@frozen_with_keywords
class Object:
    """What pods, nodes and every other kind have in common. None of them changes: `changed` makes a copy."""

    namespaced: ClassVar[bool] = True  # False for a kind that belongs to the whole cluster, such as Node

    name: str = ""
    namespace: str = "default"
    labels: Labels = field(default_factory=dict)
    annotations: Labels = field(default_factory=dict, repr=False)
    uid: str = ""
    owner: Owner | None = None
    created: float | None = None  # seconds since 1970
    dumped: bool = False  # read back from a real API server, which has admitted it already
    source: Source = field(default=Source(), compare=False, repr=False)  # the file that it came from
    # Its manifest as it was written, without the metadata, the status or a pod template. A pod has `unread` instead.
    body: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    omissions: tuple[Omission, ...] = field(default=(), compare=False, repr=False)  # what reading it left out

    def __repr__(self) -> str:
        return f"<{self.kind} {self.title}>"

    @property
    def kind(self) -> str:
        """`Pod`, `Node`, `Deployment`..."""
        return type(self).__name__

    @property
    def key(self) -> str:
        """`namespace/name`, which is unique within a kind."""
        return f"{self.namespace}/{self.name}" if self.namespaced else self.name

    @property
    def title(self) -> str:
        """The key, without the namespace where that is `default`."""
        return self.name if self.namespace == "default" else self.key


class Skipped(Object):
    """It stands where a manifest or a file was not read, and carries the `omissions` to a cluster. It is not stored."""


T = TypeVar("T", bound=Object)


def last_known(old: T | None, new: T | None) -> T:
    """For a watcher: the object as it is, or as it was if it has been deleted."""
    if new is not None:
        return new
    assert old is not None, "a change has an old state or a new one"
    return old


if TYPE_CHECKING:
    from dataclasses import replace as changed  # so that the type checker holds each change against its field
else:

    def changed(original: Object, /, **changes: object) -> Object:
        """Like `dataclasses.replace`, and ten times as fast. A pod is copied at every step of its life."""
        values = original.__dict__ | changes
        assert len(values) == len(original.__dict__), f"not all of {list(changes)} are fields"
        copy = object.__new__(type(original))
        object.__setattr__(copy, "__dict__", values)
        return copy
