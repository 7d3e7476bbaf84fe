"""Choosing a view by the type of a result, and by name."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Any, Generic, TypeVar

from k8slab.support.errors import Fault, InputError, look_up

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


class Views(Generic[T]):
    """The first view that is registered for a type is its usual one."""

    def __init__(self, verb: str, package: str = "") -> None:
        self.verb = verb
        self._package = package
        self._registered: dict[type, dict[str, Callable[..., T]]] = {}

    @cached_property
    def known(self) -> dict[type, dict[str, Callable[..., T]]]:
        if self._package:
            for module in pkgutil.iter_modules(import_module(self._package).__path__):
                import_module(f"{self._package}.{module.name}")
        return self._registered

    def of(self, kind: type, name: str = "") -> Callable[[F], F]:
        def register(view: F) -> F:
            self._registered.setdefault(kind, {})[name] = view
            return view

        return register

    def __call__(self, result: object, view: str | None = None, **options: Any) -> T:
        views = next((self.known[kind] for kind in type(result).__mro__ if kind in self.known), None)
        if views is None:
            raise InputError(Fault(f"there is no {self.verb} of a {type(result).__name__}", "Try print()."))
        chosen = next(iter(views.values())) if view is None else look_up(f"such {self.verb}:", view, views)
        return chosen(result, **options)
