"""The `metadata` that every object has."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from k8slab.objects.selectors import Labels
from k8slab.support.errors import Source


@dataclass(frozen=True)
class Owner:
    """The controller that made an object."""

    kind: str
    name: str
    uid: str = ""


@dataclass(frozen=True, kw_only=True)
class Object:
    namespaced: ClassVar[bool] = True

    name: str = ""
    namespace: str = "default"
    labels: Labels = field(default_factory=dict)
    annotations: Labels = field(default_factory=dict, repr=False)
    uid: str = ""
    owner: Owner | None = None
    created: float | None = None  # seconds since 1970
    dumped: bool = False  # read back from a real API server, which has admitted it already
    source: Source = field(default=Source(), compare=False, repr=False)

    def but(self, **changes: Any) -> Self:
        """Like `dataclasses.replace`, and ten times as fast. A pod is copied at every step of its life."""
        copy = object.__new__(type(self))
        copy.__dict__.update(self.__dict__, **changes)
        assert len(copy.__dict__) == len(self.__dict__), f"not all of {list(changes)} are fields"
        return copy

    @property
    def kind(self) -> str:
        return type(self).__name__

    @property
    def key(self) -> str:
        """`namespace/name`, which is unique within a kind."""
        return f"{self.namespace}/{self.name}" if self.namespaced else self.name

    @property
    def title(self) -> str:
        """The key, without the namespace where that is `default`."""
        return self.name if self.namespace == "default" else self.key
