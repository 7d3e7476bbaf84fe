"""`k8slab.load` of a Deployment with 200,000 replicas, against one with 20,000. Each has a node for 100 pods."""

import gc
import re
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import k8slab
from k8slab.classroom import authoring
from tests.benchmarks.timing import fact

_SMALL_RUNS_ON_EACH_SIDE = 3


def _peak_mib():
    """Not `ru_maxrss`, which a new process inherits from the one that started it."""
    status = Path("/proc/self/status").read_text()
    return int(re.search(r"VmHWM:\s+(\d+) kB", status)[1]) / 1024


def _load(replicas):
    deployment = authoring.deployment(replicas, authoring.sized("web", 100))
    return k8slab.load(deployment, nodes=f"{replicas // 100}x16:64Gi:3")


def _cost(replicas):
    """The CPU-seconds and the MiB that loading adds. Starting Python and importing count for neither."""
    _load(300)
    mib_before = _peak_mib()
    start = time.process_time()
    cluster = _load(replicas)
    gc.collect()  # `load` puts this off, so it is a part of the cost
    seconds = time.process_time() - start
    mib = _peak_mib() - mib_before
    assert sum(pod.phase == "Running" for pod in cluster.pods) == replicas
    return seconds, mib


def _cost_in_new_process(replicas):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_cost, replicas).result()


def measure():
    """The small load runs on both sides of the big one, so that a slow minute of the machine falls on both."""
    small_costs = [_cost_in_new_process(20_000) for _ in range(_SMALL_RUNS_ON_EACH_SIDE)]
    seconds, mib = _cost_in_new_process(200_000)
    small_costs += [_cost_in_new_process(20_000) for _ in range(_SMALL_RUNS_ON_EACH_SIDE)]
    small_seconds, small_mib = map(statistics.mean, zip(*small_costs, strict=True))
    yield fact("CPU-seconds", seconds)
    yield fact("MiB", mib)
    yield "time over a tenth's", seconds / small_seconds, "<=", 12
    yield "memory over a tenth's", mib / small_mib, "<=", 12
