"""Exact amounts such as `500m` and `1.5Gi`. Models apimachinery's `resource.Quantity`."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from k8slab.support.errors import Fault, InputError

Ki, Mi, Gi = 2**10, 2**20, 2**30
NANO = 10**9
DECIMAL = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
BINARY = {"Ki": 10, "Mi": 20, "Gi": 30, "Ti": 40, "Pi": 50, "Ei": 60}
_FORM = re.compile(r"([-+]?)([0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE]([-+]?[0-9]+)|([KMGTPE]i|[numkMGTPE]?))")


@dataclass(frozen=True, order=True, slots=True)
class Quantity:
    """An amount, held as a whole number of billionths. Make one with `Quantity.parse("1.5Gi")`."""

    nanos: int = 0
    binary: bool = field(default=False, compare=False)  # written with Ki, Mi, Gi...

    @staticmethod
    def parse(text: str | float | Quantity) -> Quantity:
        return text if isinstance(text, Quantity) else _parse(str(text).strip())

    @property
    def value(self) -> int:
        """Whole units (bytes, for memory), rounded up."""
        return -(-self.nanos // NANO)

    @property
    def milli(self) -> int:
        """Thousandths (millicores, for CPU), rounded up."""
        return -(-self.nanos // 10**6)

    def stored(self) -> Quantity:
        """The amount that the API server keeps in a pod: rounded up to thousandths."""
        return Quantity(self.milli * 10**6, self.binary) if self.nanos % 10**6 else self

    def __add__(self, other: Quantity) -> Quantity:
        return Quantity(self.nanos + other.nanos, self.binary if self.nanos else other.binary)

    def __bool__(self) -> bool:
        return self.nanos != 0

    def __str__(self) -> str:
        """The shortest exact spelling, as Kubernetes writes it."""
        if not self.nanos:
            return "0"
        if self.binary and self.nanos % NANO == 0 and abs(self.value) >= Ki:
            unit = next((u for u in reversed(BINARY) if self.value % 2 ** BINARY[u] == 0), "")
            return f"{self.value >> BINARY.get(unit, 0)}{unit}"
        unit = next(u for u in reversed(DECIMAL) if self.nanos % 10 ** (DECIMAL[u] + 9) == 0)
        return f"{self.nanos // 10 ** (DECIMAL[unit] + 9)}{unit}"

    def __repr__(self) -> str:
        return f"Quantity({self})"


Quantities = Mapping[str, Quantity]
Amounts = Mapping[str, int]  # millicores for "cpu"; whole units for every other resource
ZERO = Quantity()


@lru_cache(maxsize=4096)
def _parse(text: str) -> Quantity:
    match = _FORM.fullmatch(text) if len(text) <= 100 else None
    if not match:
        raise InputError(Fault(f"{text[:40]!r} is not a quantity", _spelling_hint(text)))
    sign, digits, exponent, unit = match.groups()
    # Beyond 1e±200, any 100 digits are too large, or round up to one billionth, all the same.
    power = max(-200, min(200, int(exponent))) if exponent else DECIMAL.get(unit, 0)
    exact = Fraction(digits) * Fraction(10) ** power * 2 ** BINARY.get(unit, 0)
    if exact >= 2**63:
        raise InputError(Fault(f"{text} is too large", "A quantity must be below 2^63 (8Ei)."))
    return Quantity(math.ceil(exact * NANO) * (-1 if sign == "-" else 1), unit in BINARY)


def _spelling_hint(text: str) -> str:
    if match := re.fullmatch(r"([0-9.]{1,30}) ?([kmgtpe])i?b?", text, re.IGNORECASE):
        number, letter = match[1], match[2].upper()
        decimal = letter.replace("K", "k")
        return f"Write {number}{letter}i (powers of 1024) or {number}{decimal} (powers of 1000)."
    return "Write a number and a unit, such as 500m or 2 for CPU, and 128Mi or 1Gi for memory."


def amount(resource: str, quantity: Quantity) -> int:
    """The integer that the scheduler and the kubelet compute with."""
    return quantity.milli if resource == "cpu" else quantity.value


def amounts(quantities: Quantities) -> dict[str, int]:
    return {resource: amount(resource, quantity) for resource, quantity in quantities.items()}


def spell(resource: str, number: int) -> str:
    """An amount, spelt exactly: `1500m`, `256Mi`."""
    if resource == "cpu":
        return str(Quantity(number * 10**6))
    return str(Quantity(number * NANO, binary=number % Ki == 0))


def about(resource: str, number: float) -> str:
    """An amount for people to read: `1500m`, `3900Mi`, `16Gi`, `14.2Gi`. It may be rounded."""
    if resource == "cpu":
        return f"{round(number)}m"
    if resource not in ("memory", "ephemeral-storage") and not resource.startswith("hugepages-"):
        return str(round(number))
    if abs(number) >= Mi and (round(number / Mi) % Ki == 0 or abs(number) >= 20 * Gi):
        return f"{round(number / Gi, 1):g}Gi"
    unit = "Mi" if abs(number) >= Mi else "Ki" if abs(number) >= Ki else ""
    return f"{round(number / 2 ** BINARY.get(unit, 0))}{unit}"
