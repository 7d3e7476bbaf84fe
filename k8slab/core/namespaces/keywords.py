"""A second spelling for a keyword argument."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")


def also_spelt(
    keyword: str, other_spelling: str
) -> Callable[[Callable[Parameters, Returned]], Callable[Parameters, Returned]]:
    """A decorator: the function takes `other_spelling=` as if it were `keyword=`. Its signature shows only one."""

    def decorate(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
        @wraps(function)
        def with_either_spelling(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Returned:
            if other_spelling in keywords:
                if keyword in keywords:
                    raise TypeError(f"{function.__name__}() takes {keyword!r} or {other_spelling!r}, and not both")
                keywords[keyword] = keywords.pop(other_spelling)
            return function(*arguments, **keywords)

        return with_either_spelling

    return decorate
