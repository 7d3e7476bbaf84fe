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
        wrapper = textwrap.TextWrapper(104, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False)
        lines = []
        for line in str(self).split("\n"):
            is_a_table_row = "   " in line.strip()
            lines.append(line if is_a_table_row else wrapper.fill(line))
        return {"text/plain": "\n".join(lines)}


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
    if len(words) <= 1:
        return "".join(words) or none
    return f"{', '.join(words[:-1])} and {words[-1]}"


def counted(number: int, noun: str) -> str:
    """`1 node`, `2 nodes`."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def printable(text: object) -> str:
    """With control characters spelt out, so that a name cannot move a terminal's cursor."""
    return "".join(letter if letter.isprintable() or letter == "\n" else repr(letter)[1:-1] for letter in str(text))


def aligned(rows: Sequence[Mapping[str, object]]) -> str:
    """A table in plain text, with the keys as its heading."""
    if not rows:
        return ""
    heading = list(dict.fromkeys(key for row in rows for key in row))
    lines = [heading]
    for row in rows:
        lines.append([str(row.get(key, "")) for key in heading])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    padded = ["   ".join(map(str.ljust, line, widths)) for line in lines]
    return "\n".join(line.rstrip() for line in padded)
