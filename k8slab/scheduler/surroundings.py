"""The objects, other than nodes and pods, that the scheduler reads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, TypeVar

from k8slab.objects.meta import Object
from k8slab.objects.policy import Namespace
from k8slab.objects.selectors import Labels

T = TypeVar("T", bound=Object)


class Surroundings:
    """Objects by kind, by namespace and by name."""

    def __init__(self, objects: Iterable[Object] = ()) -> None:
        self._objects: dict[type, dict[str, Any]] = defaultdict(dict)
        self._by_namespace: dict[tuple[type, str], dict[str, Any]] = defaultdict(dict)
        for found in objects:
            self.put(found)

    def put(self, found: Object) -> None:
        self._objects[type(found)][found.key] = found
        self._by_namespace[type(found), found.namespace][found.key] = found

    def drop(self, found: Object) -> None:
        del self._objects[type(found)][found.key], self._by_namespace[type(found), found.namespace][found.key]

    def get(self, kind: type[T], key: str) -> T | None:
        return self._objects[kind].get(key)

    def all(self, kind: type[T], namespace: str | None = None) -> list[T]:
        return list((self._objects[kind] if namespace is None else self._by_namespace[kind, namespace]).values())

    def namespace_labels(self, name: str) -> Labels:
        found = self.get(Namespace, name)
        return {**(found.labels if found else {}), "kubernetes.io/metadata.name": name}
