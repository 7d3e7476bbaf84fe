"""Exact amounts such as `500m` and `1.5Gi`. Upstream: apimachinery's `resource.Quantity`."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Annotated

from k8slab.support.arguments import checked
from k8slab.support.errors import Fault, InputError
from k8slab.support.shapes import Wanted, Word, suited

Ki = 2**10
Mi = 2**20
Gi = 2**30
NANO = 10**9  # billionths in one unit
_NANOS_PER_MILLI = 10**6

# Each suffix, with its power of ten or its power of two.
DECIMAL = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
BINARY = {"Ki": 10, "Mi": 20, "Gi": 30, "Ti": 40, "Pi": 50, "Ei": 60}

_FORM = re.compile(
    r"""
    (?P<sign> [-+]? )
    (?P<digits> [0-9]+ \.? [0-9]* | \. [0-9]+ )
    (?: [eE] (?P<exponent> [-+]? [0-9]+ ) | (?P<suffix> [KMGTPE]i | [numkMGTPE]? ) )
    """,
    re.VERBOSE,
)
_LONGEST_TEXT = 100
# Beyond 1e±200, any 100 digits are too large, or round up to one billionth, all the same.
_LARGEST_EXPONENT = 200


def _an_amount(value: object) -> object:
    return suited(value, Quantity | Word | float)


AmountText = Annotated[str | float, Wanted('an amount, such as "500m", 2 or "1Gi"', _an_amount)]


@dataclass(frozen=True, order=True, slots=True)
class Quantity:
    """An exact amount, held as a whole number of billionths. Make one with `Quantity.parse("1.5Gi")`.

    Quantities can be compared and added, and `str()` spells one as Kubernetes does.

    Attributes:
        value: The amount in whole units (bytes, for memory), rounded up.
        milli: The amount in thousandths (millicores, for CPU), rounded up.
    """

    nanos: int = 0
    binary: bool = field(default=False, compare=False)  # written with Ki, Mi, Gi...

    @staticmethod
    @checked
    def parse(text: AmountText | Quantity) -> Quantity:
        """Read an amount as a manifest writes it. Upstream: ParseQuantity.

        Args:
            text: A number with an optional suffix, such as `"500m"`, `"1.5Gi"` or `2`.

        Returns:
            The exact amount. Anything that is no quantity raises `InputError`.

        Example:
            >>> k8slab.Quantity.parse("1.5Gi")
            Quantity(1536Mi)
            >>> k8slab.Quantity.parse("1Ki").value
            1024
            >>> k8slab.Quantity.parse(0.25).milli
            250
        """
        if isinstance(text, Quantity):
            return text
        return _parse(str(text).strip())

    @property
    def value(self) -> int:
        """Whole units (bytes, for memory), rounded up."""
        return (self.nanos + NANO - 1) // NANO

    @property
    def milli(self) -> int:
        """Thousandths (millicores, for CPU), rounded up."""
        return (self.nanos + _NANOS_PER_MILLI - 1) // _NANOS_PER_MILLI

    def stored(self) -> Quantity:
        """The amount that the API server keeps in a pod: rounded up to thousandths."""
        if self.nanos % _NANOS_PER_MILLI == 0:
            return self
        return Quantity(self.milli * _NANOS_PER_MILLI, self.binary)

    def __add__(self, other: Quantity) -> Quantity:
        """A sum is spelt like the first of its parts that is not zero."""
        binary = self.binary if self.nanos else other.binary
        return Quantity(self.nanos + other.nanos, binary)

    def __bool__(self) -> bool:
        return self.nanos != 0

    def __str__(self) -> str:
        """The shortest exact spelling, as Kubernetes writes it."""
        if self.nanos == 0:
            return "0"
        is_whole = self.nanos % NANO == 0
        if self.binary and is_whole and abs(self.value) >= Ki:
            return _binary_spelling(self.value)
        return _decimal_spelling(self.nanos)

    def __repr__(self) -> str:
        return f"Quantity({self})"


Quantities = Mapping[str, Quantity]
Amounts = Mapping[str, int]  # millicores for "cpu"; whole units for every other resource
ZERO = Quantity()


def _binary_spelling(units: int) -> str:
    """With the largest of Ki, Mi, Gi... that leaves a whole number."""
    for suffix, power in reversed(BINARY.items()):
        count, remainder = divmod(units, 2**power)
        if remainder == 0:
            return f"{count}{suffix}"
    return str(units)


def _decimal_spelling(nanos: int) -> str:
    """With the largest of m, k, M... that leaves a whole number."""
    for suffix, power in reversed(DECIMAL.items()):
        count, remainder = divmod(nanos, 10 ** (power + 9))
        if remainder == 0:
            return f"{count}{suffix}"
    return f"{nanos}n"


@lru_cache(maxsize=4096)  # a cluster's pods repeat the same few amounts
def _parse(text: str) -> Quantity:
    parts = _FORM.fullmatch(text) if len(text) <= _LONGEST_TEXT else None
    if parts is None:
        raise InputError(Fault(f"{text[:40]!r} is not a quantity", _spelling_hint(text)))

    suffix = parts["suffix"]
    if parts["exponent"]:
        exponent = max(-_LARGEST_EXPONENT, min(int(parts["exponent"]), _LARGEST_EXPONENT))
        scale = Fraction(10) ** exponent
    elif suffix in BINARY:
        scale = Fraction(2) ** BINARY[suffix]
    else:
        scale = Fraction(10) ** DECIMAL[suffix]

    size = Fraction(parts["digits"]) * scale  # a float could not hold 0.1 exactly
    if size >= 2**63:
        raise InputError(Fault(f"{text} is too large", "A quantity must be below 2^63 (8Ei)."))
    nanos = math.ceil(size * NANO)
    if parts["sign"] == "-":
        nanos = -nanos
    return Quantity(nanos, binary=suffix in BINARY)


def _spelling_hint(text: str) -> str:
    """`1gb` and `512 MiB` get the two spellings that they may have meant."""
    near_miss = re.fullmatch(r"([0-9.]{1,30}) ?([kmgtpe])i?b?", text, re.IGNORECASE)
    if near_miss is None:
        return "Write a number and a unit, such as 500m or 2 for CPU, and 128Mi or 1Gi for memory."
    number = near_miss[1]
    letter = near_miss[2].upper()
    decimal_suffix = letter.replace("K", "k")  # the only one of these that is written in lower case
    return f"Write {number}{letter}i (powers of 1024) or {number}{decimal_suffix} (powers of 1000)."


def cpu_slip(written: object) -> Fault | None:
    """An amount of CPU such as `500Mi` or `500M` is valid, and is millions of CPUs."""
    has_unit_of_size = isinstance(written, str) and written.rstrip().endswith((*BINARY, "M", "G", "T"))
    if not has_unit_of_size:
        return None
    size = Quantity.parse(str(written))
    cause = f"{size} is a size, and as CPU it means {size.value:,} CPUs"
    return Fault(cause, "Write CPU like 2 or 500m. Have CPU and memory changed places?")


def millicores_in(written: str | float | Quantity) -> int:
    """Refuses that slip. In a manifest it is valid, and only earns a warning."""
    slip = cpu_slip(written)
    if slip is not None:
        raise InputError(slip)
    return Quantity.parse(written).milli


def amount(resource: str, quantity: Quantity) -> int:
    """The integer that the scheduler and the kubelet compute with."""
    return quantity.milli if resource == "cpu" else quantity.value


def amounts(quantities: Quantities) -> dict[str, int]:
    """The `amount` of each resource."""
    return {resource: amount(resource, quantity) for resource, quantity in quantities.items()}


def spell(resource: str, number: int) -> str:
    """An amount, spelt exactly: `1500m`, `256Mi`."""
    if resource == "cpu":
        return str(Quantity(number * _NANOS_PER_MILLI))
    return str(Quantity(number * NANO, binary=number % Ki == 0))


def about(resource: str, number: float) -> str:
    """An amount for people to read: `1500m`, `3900Mi`, `16Gi`, `14.2Gi`. It may be rounded."""
    if resource == "cpu":
        return f"{round(number)}m"
    if resource in ("memory", "ephemeral-storage") or resource.startswith("hugepages-"):
        return _about_bytes(number)
    return str(round(number))


def _about_bytes(size: float) -> str:
    if abs(size) < Ki:
        return str(round(size))
    if abs(size) < Mi:
        return f"{round(size / Ki)}Ki"
    mebibytes = round(size / Mi)
    is_whole_gibibytes = mebibytes % 1024 == 0
    if is_whole_gibibytes or abs(size) >= 20 * Gi:
        return f"{round(size / Gi, 1):g}Gi"
    return f"{mebibytes}Mi"
