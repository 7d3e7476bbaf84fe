"""What every rule's answer has in common."""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence


class Result:
    """An answer that carries its working. `str()` explains it, and a notebook shows that text."""

    def __init_subclass__(cls) -> None:
        cls.__repr__ = Result.__repr__  # type: ignore[method-assign]  # or @dataclass would list every field

    def __str__(self) -> str:
        raise NotImplementedError

    def __repr__(self) -> str:
        """The type, and the start of the explanation."""
        first_line = str(self).strip().partition("\n")[0]
        return f"<{type(self).__name__}: {textwrap.shorten(printable(first_line), 90, placeholder=' ...')}>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """A notebook would break a long sentence in the middle of a word. A table's rows are left whole."""
        lines = str(self).split("\n")
        wrap = textwrap.TextWrapper(104, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False).fill
        return {"text/plain": "\n".join(line if "   " in line.strip() else wrap(line) for line in lines)}


class SelfDescribing(Result, ABC):
    """A result from a layer above the views, which therefore says itself what its table and its chart hold."""

    @abstractmethod
    def rows(self) -> list[dict[str, object]]: ...

    @abstractmethod
    def bars(self) -> tuple[str, Mapping[str, float], str]:
        """A title, a number for each bar, and their unit."""


def listed(names: Iterable[object], none: str = "none") -> str:
    """`a, b and c`."""
    words = [str(name) for name in names]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]])) or none


def counted(number: int, noun: str) -> str:
    """`1 node`, `2 nodes`."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def printable(text: object) -> str:
    """With control characters spelt out, so that a name cannot move a terminal's cursor."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in str(text))


def aligned(rows: Sequence[Mapping[str, object]]) -> str:
    """A table in plain text, with the keys as its heading."""
    if not rows:
        return ""
    heading = list(dict.fromkeys(key for row in rows for key in row))
    cells = [heading, *([str(row.get(key, "")) for key in heading] for row in rows)]
    widths = [max(len(line[index]) for line in cells) for index in range(len(heading))]
    return "\n".join("   ".join(map(str.ljust, line, widths)).rstrip() for line in cells)
