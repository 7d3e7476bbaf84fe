"""`verify`."""

from argparse import Namespace

from k8slab.cli.common import answer, plain
from k8slab.conformance import verification


def verify(options: Namespace) -> int:
    found = verification.verify(*options.files)
    differences = {each.id: each.differences for each in found.differing}
    answer(
        options, {"suites": found.suites, "differences": differences}, found.rows(), f"{plain(found.rows())}\n\n{found}"
    )
    return int(bool(found.differing))
