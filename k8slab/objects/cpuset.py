"""Sets of CPU numbers, as Linux writes them: `0,2-3`."""

import re
from collections.abc import Iterable
from itertools import groupby

from k8slab.support.errors import Fault, InputError


def parse_cpus(text: str) -> frozenset[int]:
    cpus: set[int] = set()
    for part in filter(None, text.replace(" ", "").split(",")):
        match = re.fullmatch(r"([0-9]{1,4})(?:-([0-9]{1,4}))?", part)
        if not match or int(match[2] or match[1]) < int(match[1]):
            raise InputError(Fault(f"{text!r} is not a list of CPUs", "Write it like 0,2-3."))
        cpus.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return frozenset(cpus)


def spell_cpus(cpus: Iterable[int]) -> str:
    runs = [[cpu for _, cpu in run] for _, run in groupby(enumerate(sorted(cpus)), lambda x: x[1] - x[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
