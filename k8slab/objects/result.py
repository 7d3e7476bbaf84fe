"""What every rule's answer has in common."""

from collections.abc import Iterable


class Result:
    """An answer that carries its working. `str()` explains it, and a notebook shows that text."""

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": str(self)}


def listed(names: Iterable[object], none: str = "none") -> str:
    """`a, b and c`."""
    words = [str(name) for name in names]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]])) or none


def counted(number: int, noun: str) -> str:
    """`1 node`, `2 nodes`."""
    return f"{number} {noun}{'s' * (number != 1)}"
