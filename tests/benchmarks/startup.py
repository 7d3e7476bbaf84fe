"""`k8slab schedule` on one small file, against importing its two libraries."""

import statistics

from k8slab.support import files
from tests.benchmarks.timing import process


def measure():
    ours, base = ("-m", "k8slab", "schedule", files.SCENARIOS / "healing.yaml"), ("-c", "import numpy, yaml")
    yield (
        "over importing numpy and yaml",
        statistics.median(process(*ours)[0] / process(*base)[0] for _ in range(21)),
        "<=",
        2,
    )
