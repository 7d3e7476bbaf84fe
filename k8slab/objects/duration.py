"""Lengths of time as Kubernetes writes them: `90s`, `1m30s`."""

import math
import re

from k8slab.support.errors import Fault, InputError

_SECONDS_IN = {"h": 3600.0, "m": 60.0, "s": 1.0, "ms": 1e-3, "us": 1e-6, "µs": 1e-6, "ns": 1e-9}
_PART = r"([0-9]{1,12}(?:\.[0-9]{1,12})?)(ms|us|µs|ns|h|m|s)"  # a number and its unit
_DURATION = f"0|(?:{_PART})+"  # only zero may go without a unit


def seconds(duration: str | float) -> float:
    """`"1m30s"` is 90. A bare number is already in seconds."""
    if isinstance(duration, int | float):
        if duration < 0 or not math.isfinite(duration):
            raise _not_a_duration(duration)
        return float(duration)

    text = str(duration).strip()
    if not re.fullmatch(_DURATION, text):
        raise _not_a_duration(duration)
    parts = [float(number) * _SECONDS_IN[unit] for number, unit in re.findall(_PART, text)]
    return float(sum(parts))


def _not_a_duration(written: object) -> InputError:
    return InputError(Fault(f"{written!r} is not a duration", "Write it like 100ms, 30s, 5m or 1h30m."))


def clock(time: float) -> str:
    """90 is `1m30s`. A unit of which there is none is left out."""
    all_minutes, spare_seconds = divmod(round(time, 1), 60)
    hours, minutes = divmod(int(all_minutes), 60)
    counts = {"h": hours, "m": minutes, "s": round(spare_seconds, 1)}
    parts = [f"{count:g}{unit}" for unit, count in counts.items() if count]
    if not parts:
        return "0s"
    return "".join(parts)
