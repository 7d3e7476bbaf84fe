"""A reader's call is checked once, at the public surface, against the function's own signature."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, KeysView, Mapping, Sequence
from functools import cache, wraps
from inspect import Parameter
from typing import Any, TypeVar, cast

from k8slab.support.errors import BadCall, Fault, closest
from k8slab.support.shapes import Unsuitable, described, in_words, items_of, suited

Public = TypeVar("Public", bound=Callable[..., Any])


def checked(public: Public) -> Public:
    """A decorator for a public function, method or class: each argument is made to suit its annotation, or refused.

    A call from within k8slab goes straight through, so the model pays for no check.
    """
    if isinstance(public, type):
        public.__init__ = checked(public.__init__)  # type: ignore[misc]
        return cast(Public, public)
    return checked_with_spellings()(public)


def checked_with_spellings(**spellings: str) -> Callable[[Public], Public]:
    """The same. With `member="container"`, the function takes `member=` as if it were `container=`."""

    def decorate(function: Public) -> Public:
        @wraps(function)
        def front(*arguments: Any, **keywords: Any) -> Any:
            if _is_called_by_k8slab():
                return function(*arguments, **keywords)
            name = _name_of(function)
            call = _checked_call(name, _signature_of(function), arguments, _respelt(name, keywords, spellings))
            return function(*call.args, **call.kwargs)

        return cast(Public, front)

    return decorate


def call_for_reader(function: Callable[..., object], keywords: Mapping[str, object]) -> object:
    """Call a function with values that the reader chose. If it is a public one, they are checked."""
    return function(**keywords)


def _is_called_by_k8slab() -> bool:
    """Whether the function that asks this was called from one of k8slab's own modules."""
    try:
        caller = sys._getframe(2)  # noqa: SLF001
    except ValueError:  # a new thread can start with the call itself
        return False
    if caller.f_code is call_for_reader.__code__:
        return False
    return str(caller.f_globals.get("__name__")).startswith("k8slab.")


def _name_of(function: Callable[..., Any]) -> str:
    """As a message names it: `load()`, `Cluster()` or `Requests[...]`."""
    owner, _, name = function.__qualname__.rpartition(".")
    if name == "__getitem__":
        return f"{owner}[...]"
    return f"{owner}()" if name == "__init__" else f"{name}()"


def _respelt(name: str, keywords: dict[str, Any], spellings: Mapping[str, str]) -> dict[str, Any]:
    for other_spelling, keyword in spellings.items():
        if other_spelling in keywords and keyword in keywords:
            raise BadCall(Fault(f"{name} takes {keyword} or {other_spelling}, and not both"))
    return {spellings.get(keyword, keyword): value for keyword, value in keywords.items()}


def checked_options(name: str, function: Callable[..., Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """The same check, of the keywords that a public function hands on to `function`, after its first argument."""
    _, *parameters = _signature_of(function).parameters.values()
    return dict(_checked_call(name, inspect.Signature(parameters), (), options).arguments)


def _checked_call(
    name: str, signature: inspect.Signature, arguments: Sequence[Any], keywords: Mapping[str, Any]
) -> inspect.BoundArguments:
    """`name` is what a message calls the function."""
    call = _bound(name, signature, arguments, keywords)
    for key, given in call.arguments.items():
        parameter = signature.parameters[key]
        shape = parameter.annotation
        if parameter.kind is Parameter.VAR_POSITIONAL:
            items = given if shape is object else _spread(given)
            call.arguments[key] = tuple(_suited(name, f"one of the {key}", each, shape) for each in items)
        elif parameter.kind is Parameter.VAR_KEYWORD:
            call.arguments[key] = {keyword: _suited(name, keyword, each, shape) for keyword, each in given.items()}
        else:
            call.arguments[key] = _suited(name, key, given, shape, parameter.default)
    return call


@cache
def _signature_of(function: Callable[..., Any]) -> inspect.Signature:
    """With its annotations worked out. That waits for the first call, so that no import is slowed."""
    signature = inspect.signature(function)
    parameters = [each.replace(annotation=_shape_of(each, function)) for each in signature.parameters.values()]
    return inspect.Signature(parameters)


def _shape_of(parameter: Parameter, function: Callable[..., Any]) -> Any:
    if parameter.annotation is Parameter.empty:
        return Any
    if not isinstance(parameter.annotation, str):
        return parameter.annotation
    try:
        return eval(parameter.annotation, function.__globals__)
    except NameError:  # a type from a library that is slow to load. The function checks that argument when it has it
        return Any


def _bound(
    name: str, signature: inspect.Signature, arguments: Sequence[Any], keywords: Mapping[str, Any]
) -> inspect.BoundArguments:
    parameters = signature.parameters.values()
    takes_any_keyword = any(each.kind is Parameter.VAR_KEYWORD for each in parameters)
    known = [each.name for each in parameters if each.kind is not Parameter.VAR_POSITIONAL and each.name != "self"]
    for keyword in keywords:
        if keyword not in known and not takes_any_keyword:
            meant = closest(keyword, known)
            hint = f"Did you mean {meant}=?" if meant else _usage(signature)
            raise BadCall(Fault(f"{name} has no keyword {keyword}=", hint))
    try:
        return signature.bind(*arguments, **keywords)
    except TypeError as error:  # Python's own words name the parameter, and never a value
        raise BadCall(Fault(f"{name}: {error}", _usage(signature))) from None


def _usage(signature: inspect.Signature) -> str:
    """`It takes (name, cpu=..., memory=...).`"""
    forms: dict[object, str] = {Parameter.VAR_POSITIONAL: "{}...", Parameter.VAR_KEYWORD: "NAME=..."}
    words = []
    for parameter in signature.parameters.values():
        is_a_keyword = parameter.kind is Parameter.KEYWORD_ONLY or parameter.default is not Parameter.empty
        usual_form = "{}=..." if is_a_keyword else "{}"
        if parameter.name != "self":
            words.append(forms.get(parameter.kind, usual_form).format(parameter.name))
    return f"It takes ({', '.join(words)})." if words else "It takes no arguments."


def _spread(arguments: Sequence[Any]) -> list[Any]:
    """Where any number of arguments may be given, a list stands for its items."""
    items: list[Any] = []
    for argument in arguments:
        items += items_of(argument) if isinstance(argument, list | tuple | set | KeysView) else [argument]
    return items


def _suited(name: str, key: str, value: object, shape: Any, default: object = Parameter.empty) -> Any:
    try:
        return suited(value, shape)
    except Unsuitable:
        if value is None and default is not Parameter.empty:  # it means that the argument is left out
            return default
        raise BadCall(Fault(f"{name}: {key} cannot be {described(value)}", f"Give {in_words(shape)}.")) from None
