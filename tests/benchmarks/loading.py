"""Reading a 20 MB YAML dump into objects, against PyYAML's C loader. Each is a whole process."""

import tempfile
from pathlib import Path

from tests.benchmarks.timing import fact, process

WRITE = """import sys, yaml; from k8slab.classroom.authoring import _Dumper; from tests.benchmarks.dumps import dump
yaml.dump(dump(60, 1930), open(sys.argv[1], 'w'), _Dumper)"""
OURS = "import sys; from k8slab.manifests.read import read; assert len(read(sys.argv[1])) > 1930"
THEIRS = "import gc, sys, yaml; {}yaml.load(open(sys.argv[1], 'rb'), yaml.CSafeLoader)"


def measure():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "dump.yaml")
        process("-c", WRITE, path)
        yield fact("MB", path.stat().st_size / 1e6)
        ours, theirs, no_gc = (
            process("-c", code, path) for code in (OURS, THEIRS.format(""), THEIRS.format("gc.disable(); "))
        )
    yield fact("seconds", ours[0])
    yield "times faster than the C loader", theirs[0] / ours[0], ">=", 4
    yield fact("the same with its garbage collection off", no_gc[0] / ours[0])
    yield "our memory over its", ours[1] / theirs[1], "<=", 0.333
