"""Lengths of time as Kubernetes writes them: `90s`, `1m30s`."""

import math
import re

from k8slab.support.errors import Fault, InputError

_UNITS = {"h": 3600.0, "m": 60.0, "s": 1.0, "ms": 1e-3, "us": 1e-6, "µs": 1e-6, "ns": 1e-9}
_PART = r"([0-9]{1,12}(?:\.[0-9]{1,12})?)(ms|us|µs|ns|h|m|s)"


def seconds(duration: str | float) -> float:
    """`"1m30s"` is 90. A bare number is already in seconds."""
    if isinstance(duration, int | float):
        if duration >= 0 and math.isfinite(duration):
            return float(duration)
    elif re.fullmatch(f"0|(?:{_PART})+", text := str(duration).strip()):
        return float(sum(float(number) * _UNITS[unit] for number, unit in re.findall(_PART, text)))
    raise InputError(Fault(f"{duration!r} is not a duration", "Write it like 30s, 5m or 1h30m."))


def clock(time: float) -> str:
    """90 is `1m30s`."""
    minutes, rest = divmod(round(time, 1), 60)
    hours, minutes = divmod(int(minutes), 60)
    parts = [(hours, "h"), (minutes, "m"), (round(rest, 1), "s")]
    return "".join(f"{number:g}{unit}" for number, unit in parts if number) or "0s"
