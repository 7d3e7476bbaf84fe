"""Amounts that are valid, and seldom what was meant: a small size with no unit, and CPU with a size's unit."""

from __future__ import annotations

from k8slab.manifests.fields import Fields
from k8slab.objects.quantity import Mi, cpu_slip
from k8slab.support.errors import Fault, InputError

SIZES = ("memory", "ephemeral-storage")


def lacks_a_unit(written: object) -> bool:
    """Whether it is a bare number, and too small a size for any node or program."""
    try:
        return 0 < float(str(written)) < Mi
    except ValueError:
        return False


def is_in_thousandths(written: object) -> bool:
    """`500m`, which as a size is half a byte."""
    return str(written).endswith("m") and lacks_a_unit(str(written).removesuffix("m"))


def is_next_to_nothing(written: object) -> bool:
    return lacks_a_unit(written) or is_in_thousandths(written)


def unit_hint(written: object) -> str:
    if str(written).endswith("m"):
        return f"Lower-case m means thousandths. Did you mean {str(written).removesuffix('m')}Mi?"
    return f"A bare number is bytes. Did you mean {written}Mi or {written}Gi?"


def check_node_memory(written: object) -> None:
    """For `memory=` and `--nodes`. In a manifest or in `capacity=`, such a size is valid, and only earns a warning."""
    number = str(written).removesuffix("m")  # thousandths of a byte
    if is_next_to_nothing(written):
        hint = f"A bare number is bytes, and m is thousandths. Write {number}Gi or {number}Mi."
        raise InputError(Fault(f"{written} is too little memory for a node", hint))


def warn_of_cpu_as_size(amounts: Fields) -> None:
    slip = cpu_slip(amounts.data.get("cpu"))
    if slip is not None:
        amounts.warn("cpu", slip.cause, slip.hint, left_out=False)
