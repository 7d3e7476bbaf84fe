"""The marks that a teacher types into the gradebook."""

from __future__ import annotations

import re
import unicodedata
from fractions import Fraction

_DECIMAL = r"[0-9]{1,9}\.?[0-9]{0,20}|\.[0-9]{1,20}"
_MARK = re.compile(rf"(?P<sign>[-+]?)((?P<whole>[0-9]+) +(?=.*/))?(?P<above>{_DECIMAL})( */ *(?P<below>{_DECIMAL}))?")


def _parts(cell: str) -> re.Match[str] | None:
    text = re.sub(r"(?<=\d)(?=[¼½¾⅓⅔])", " ", cell)  # 1½ is not 11/2
    text = unicodedata.normalize("NFKC", text).replace("\N{FRACTION SLASH}", "/").replace(",", ".")
    return _MARK.fullmatch(text.strip())


def number(cell: str) -> float | None:
    """From `2`, `.5`, `1,5`, `1/2` or `1 1/2`. None for anything else."""
    parts = _parts(cell)
    if not parts or Fraction(parts["below"] or 1) == 0:
        return None
    size = int(parts["whole"] or 0) + Fraction(parts["above"]) / Fraction(parts["below"] or 1)
    return float(-size if parts["sign"] == "-" else size)


def same(one: str, other: str) -> bool:
    """A spreadsheet may have saved 1.5 as `1,50`."""
    return one == other or (number(one) is not None and number(one) == number(other))


def what_is_wrong(cell: str, points: float) -> str:
    mark = number(cell)
    if mark is None:
        return f"{cell!r} is not a number"
    if not 0 <= mark <= round(points, 4):
        return f"{cell} is not between 0 and {points:g}"
    return ""


def what_is_doubtful(cell: str, points: float) -> str:
    """Out of 10 points, `7/10` may well mean 7."""
    parts = _parts(cell)
    if parts and parts["below"] and float(parts["below"]) == points != 1:
        return f"{cell} is read as {number(cell):.4g}, and not as {parts['above']} of {points:g} points"
    return ""


def cell_name(column: int, row: int) -> str:
    """As a spreadsheet shows it. Column 0 is A."""
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters = chr(ord("A") + letter) + letters
        column -= 1
    return f"{letters}{row}"
