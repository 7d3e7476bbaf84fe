"""The clock jumps over time in which nothing happens."""

import k8slab
from k8slab.classroom import authoring
from tests.benchmarks.timing import cpu


def quiet(duration):
    cluster = k8slab.load(authoring.deployment(300, authoring.sized("web", 100, 100)), nodes="20x4:16Gi")
    return cpu(lambda: cluster.run(duration))


def measure():
    hour, minute = (min(quiet(duration) for _ in range(5)) for duration in ("1h", "1m"))
    yield "an hour over a minute, 20 nodes and 300 pods", hour / minute, "<=", 2
