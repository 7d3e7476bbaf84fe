"""The objects, other than nodes and pods, that the scheduler reads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, TypeVar

from k8slab.objects.meta import Object
from k8slab.objects.policy import Namespace
from k8slab.objects.selectors import Labels

T = TypeVar("T", bound=Object)


class ObjectStore:
    """Objects by kind, by namespace and by name."""

    def __init__(self, objects: Iterable[Object] = ()) -> None:
        self._objects: dict[type, dict[str, Any]] = defaultdict(dict)
        self._indexes: dict[tuple[object, ...], dict[str, Any]] = defaultdict(dict)
        for found in objects:
            self.put(found)

    def put(self, new: Object) -> None:
        if (old := self.get(type(new), new.key)) and old.owner != new.owner:
            self.drop(old)
        self._objects[type(new)][new.key] = new
        for index in _indexes(new):
            self._indexes[index][new.key] = new

    def drop(self, old: Object) -> None:
        for index in _indexes(self._objects[type(old)].pop(old.key)):
            del self._indexes[index][old.key]

    def get(self, kind: type[T], key: str) -> T | None:
        return self._objects[kind].get(key)

    def all(self, kind: type[T], namespace: str | None = None) -> list[T]:
        return list((self._objects[kind] if namespace is None else self._indexes[kind, namespace]).values())

    def owned_by(self, owner: Object, kind: type[T]) -> list[T]:
        return list(self._indexes[kind, owner.namespace, owner.kind, owner.name].values())

    def namespace_labels(self, name: str) -> Labels:
        found = self.get(Namespace, name)
        return {**(found.labels if found else {}), "kubernetes.io/metadata.name": name}


def _indexes(found: Object) -> list[tuple[object, ...]]:
    place = (type(found), found.namespace)
    return [place, (*place, found.owner.kind, found.owner.name)] if found.owner else [place]
