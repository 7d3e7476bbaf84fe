"""The `metadata` that every object has."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import ClassVar

from k8slab.objects.errors import Source
from k8slab.objects.selectors import Labels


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
