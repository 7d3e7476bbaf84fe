"""`verify`."""

from argparse import Namespace

from k8slab.cli.common import answer, plain
from k8slab.conformance import verification


def verify(options: Namespace) -> int:
    """The status is 1 if the model differs from any recording."""
    checked = verification.verify(*options.files)
    differences = {case.id: case.differences for case in checked.differing}
    table = checked.rows()
    answer(options, {"suites": checked.suites, "differences": differences}, table, f"{plain(table)}\n\n{checked}")
    return 1 if differences else 0
