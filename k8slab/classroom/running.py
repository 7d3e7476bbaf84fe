"""Marking a notebook's functions in a process of their own."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from k8slab.classroom import runner
from k8slab.classroom.problem import Implement


def run_functions(tasks: Sequence[tuple[Implement, str]], seconds: float) -> list[list[Any]]:
    """The outputs for each problem and its code. If one ends the process, the rest get a new one."""
    found: list[list[Any]] = []
    while rest := tasks[len(found) :]:
        outputs = _in_a_process(rest, seconds)
        found += outputs + [[{"error": "the time limit, or a crash"}]] * (len(outputs) < len(rest))
    return found


def _in_a_process(tasks: Sequence[tuple[Implement, str]], seconds: float) -> list[list[Any]]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        job, results = Path(folder, "job.json"), Path(folder, "results.jsonl")
        listed = [{"code": code, "function": problem.function, "inputs": problem.inputs} for problem, code in tasks]
        job.write_text(json.dumps({"seconds": seconds, "tasks": listed}), encoding="utf-8")
        quiet = subprocess.DEVNULL
        environment = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ} | {
            "OPENBLAS_NUM_THREADS": "1"
        }
        command = [sys.executable, "-I", runner.__file__, str(job), str(results)]
        with subprocess.Popen(
            command, cwd=folder, env=environment, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        ) as process:
            try:
                process.wait(seconds * len(tasks) + 5)
            except subprocess.TimeoutExpired:
                pass
            finally:
                if sys.platform != "win32":
                    with suppress(ProcessLookupError, PermissionError):
                        os.killpg(process.pid, signal.SIGKILL)  # with whatever it started
                process.kill()
        found = []
        with suppress(OSError, ValueError, TypeError, RecursionError):
            for line in results.read_text(encoding="utf-8").splitlines()[: len(tasks)]:
                found.append(list(json.loads(line)))
        return found
