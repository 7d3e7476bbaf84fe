"""`k8slab report` on 1,000 nodes and 30,000 pods, against a tenth of that."""

import tempfile
from pathlib import Path

from tests.benchmarks.timing import fact, process

WRITE = """import json, sys; from tests.benchmarks.dumps import dump
json.dump(dump(int(sys.argv[2]), 30 * int(sys.argv[2])), open(sys.argv[1], 'w'))"""


def measure():
    with tempfile.TemporaryDirectory() as folder:
        path, out, runs = Path(folder, "dump.json"), Path(folder, "report.html"), []
        for nodes in (100, 1000):
            process("-c", WRITE, path, nodes)
            runs.append(process("-m", "k8slab", "report", path, "--out", out))
        yield "kB of JSON for each pod", path.stat().st_size / 30_000_000, ">=", 8
        yield fact("kB in the report", out.stat().st_size / 1000)
    small, big = runs
    yield fact("seconds", big[0])
    yield "time over a tenth's", big[0] / small[0], "<=", 12
    yield "memory over a tenth's", big[1] / small[1], "<=", 12
    yield "MiB", big[1], "<=", 2048
