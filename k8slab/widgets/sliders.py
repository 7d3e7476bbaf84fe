"""From `(low, high, step)` to a slider: of whole numbers, of fractions, or of amounts with a unit.

Each follows the drag. No work queues up: while the kernel is busy, ipywidgets holds back all but the latest value.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from math import isfinite
from typing import Any

import ipywidgets

from k8slab.objects.duration import clock, seconds
from k8slab.objects.quantity import NANO, Quantity
from k8slab.support.errors import Fault, InputError, warn

MOST_STOPS = 2000  # the browser is sent each stop of a slider with units
_MILLI = NANO // 1000
_FLOAT_DIGITS = 12  # beyond these, a browser's sum of steps is noise

Written = str | float


@dataclass(frozen=True)
class _Scale:
    """Between what a person writes, and a whole number of billionths."""

    read: Callable[[Written], int]
    spell: Callable[[int], str]


def is_range(spec: object) -> bool:
    """`(low, high)` or `(low, high, step)`."""
    if not isinstance(spec, tuple) or len(spec) not in (2, 3):
        return False
    return all(isinstance(part, int | float | str) for part in spec)


def slider(spec: tuple[Any, ...], start: Any) -> Any:
    """It starts at `start`, or at its low end if that is None."""
    if start is None:
        start = spec[0]
    if all(isinstance(part, int) for part in spec):
        return _of_whole_numbers(start, *spec)
    if len(spec) == 2:
        raise InputError(Fault("it has no step", 'Write it like (0, 1, 0.05) or ("100Mi", "4Gi", "100Mi").'))
    if any(isinstance(part, str) for part in spec):
        return _of_amounts(start, *spec)
    return _of_fractions(start, *spec)


def tidy(fraction: float) -> float:
    """0.15, where three steps of 0.05 came to 0.15000000000000002."""
    return round(fraction, _FLOAT_DIGITS)


def _of_whole_numbers(start: int, low: int, high: int, step: int = 1) -> Any:
    _check(low, high, step)
    return ipywidgets.IntSlider(start, low, high, step)


def _of_fractions(start: float, low: float, high: float, step: float) -> Any:
    if not all(map(isfinite, (low, high, step))):
        raise InputError("its ends and its step must be finite")
    _check(low, high, step)
    decimals = max(_decimals_of(low), _decimals_of(high), _decimals_of(step))
    return ipywidgets.FloatSlider(start, min=low, max=high, step=step, readout_format=f".{decimals}f")


def _of_amounts(start: Written, low: Written, high: Written, step: Written) -> Any:
    """The high end and the start are stops too, even if no whole number of steps leads to them."""
    scale = _scale_of(low, high, step)
    lowest = scale.read(low)
    highest = scale.read(high)
    stride = scale.read(step)
    _check(lowest, highest, stride)
    if (highest - lowest) // stride > MOST_STOPS:
        raise InputError(Fault(f"it would have more than {MOST_STOPS} stops", "Give it a larger step."))

    stops = {amount: scale.spell(amount) for amount in range(lowest, highest, stride)}
    stops[lowest] = str(low)
    stops[highest] = str(high)
    first = min(max(scale.read(start), lowest), highest)
    stops.setdefault(first, scale.spell(first))
    return ipywidgets.SelectionSlider(options=[stops[amount] for amount in sorted(stops)], value=stops[first])


def _check(low: float, high: float, step: float) -> None:
    if low > high:
        raise InputError(Fault("its low end is above its high end", "Write (low, high, step)."))
    if step <= 0:
        raise InputError(Fault("its step must be above zero", "Write (low, high, step)."))
    if step > high > low > 0:
        hint = "A tuple is (low, high, step). For a menu of three, write a list, in square brackets."
        warn("a slider's step is larger than its high end", hint, left_out=False)


def _decimals_of(number: float) -> int:
    exponent = Decimal(str(number)).as_tuple().exponent
    return max(0, -int(exponent))


def _scale_of(*parts: Written) -> _Scale:
    written = [str(part) for part in parts if str(part) != "0"]  # zero needs no unit
    if any(text.endswith(("s", "h")) for text in written):
        return _Scale(_read_duration, _spell_duration)
    if all(text.endswith("m") for text in written):  # minutes or millicores: the m stays, so that either is right
        return _Scale(_read_quantity, _spell_thousandths)
    binary = any(Quantity.parse(text).binary for text in written)
    return _Scale(_read_quantity, lambda nanos: str(Quantity(nanos, binary)))


def _read_quantity(written: Written) -> int:
    return Quantity.parse(written).nanos


def _read_duration(written: Written) -> int:
    return round(seconds(written) * NANO)


def _spell_thousandths(nanos: int) -> str:
    return f"{Decimal(nanos) / _MILLI:f}m"


def _spell_duration(nanos: int) -> str:
    is_whole_tenths = nanos % (NANO // 10) == 0  # which is as fine as a clock reads
    if nanos >= NANO and is_whole_tenths:
        return clock(nanos / NANO)
    return f"{_spell_thousandths(nanos)}s"
