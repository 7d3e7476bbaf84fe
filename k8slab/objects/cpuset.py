"""Sets of CPU numbers, as Linux writes them: `0,2-3`."""

import re
from collections.abc import Iterable

from k8slab.support.errors import Fault, InputError

_RUN = re.compile(r"(?P<first>[0-9]{1,4})(?:-(?P<last>[0-9]{1,4}))?")  # 2, or 2-3


def parse_cpus(text: str) -> frozenset[int]:
    """`0,2-3` is the CPUs 0, 2 and 3."""
    cpus: set[int] = set()
    for part in text.replace(" ", "").split(","):
        if not part:
            continue
        run = _parse_run(part)
        if not run:
            raise InputError(Fault(f"{text!r} is not a list of CPUs", "Write it like 0,2-3."))
        cpus.update(run)
    return frozenset(cpus)


def _parse_run(text: str) -> list[int]:
    """The numbers in `2` or `2-3`. There are none in anything else, nor in a run that goes backwards."""
    match = _RUN.fullmatch(text)
    if match is None:
        return []
    first = int(match["first"])
    last = first if match["last"] is None else int(match["last"])
    return list(range(first, last + 1))


def spell_cpus(cpus: Iterable[int]) -> str:
    """The CPUs 0, 2 and 3 are `0,2-3`."""
    runs: list[list[int]] = []
    for cpu in sorted(cpus):
        if runs and cpu == runs[-1][-1] + 1:
            runs[-1].append(cpu)
        else:
            runs.append([cpu])
    return ",".join(_spell_run(run) for run in runs)


def _spell_run(run: list[int]) -> str:
    if len(run) == 1:
        return str(run[0])
    return f"{run[0]}-{run[-1]}"
