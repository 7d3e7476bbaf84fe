import os
import subprocess
import sys
import time


def cpu(work, repeat=1):
    """The least CPU time of several runs."""
    times = []
    for _ in range(repeat):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def process(*arguments):
    """The seconds and the peak MiB of a new Python process. Linux only."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, arguments
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def fact(what, value):
    return what, value, "", 0
