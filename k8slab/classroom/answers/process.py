"""Running a notebook's functions in a process of their own."""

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

from k8slab.classroom.answers import calling
from k8slab.classroom.answers.reading import Program
from k8slab.classroom.problem import Implement

Task = tuple[Implement, Program]


def run_functions(tasks: Sequence[Task], seconds: float) -> list[list[Any]]:
    """The outputs for each task. If one ends the process, the rest get a new one."""
    outputs: list[list[Any]] = []
    while len(outputs) < len(tasks):
        outputs += _in_a_process(tasks[len(outputs) :], seconds)
        if len(outputs) < len(tasks):
            outputs.append([{"error": "the time limit, or a crash"}])
    return outputs


def _in_a_process(tasks: Sequence[Task], seconds: float) -> list[list[Any]]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        job, results = Path(folder, "job.json"), Path(folder, "results.jsonl")
        described = [{**vars(program), "inputs": problem.inputs} for problem, program in tasks]
        job.write_text(json.dumps({"seconds": seconds, "tasks": described}), encoding="utf-8")
        _run([sys.executable, "-I", calling.__file__, str(job), str(results)], folder, seconds * len(tasks) + 5)
        outputs = []
        with suppress(OSError, ValueError, TypeError, RecursionError):
            for line in results.read_text(encoding="utf-8").splitlines()[: len(tasks)]:
                outputs.append(list(json.loads(line)))
        return outputs


def _run(command: list[str], folder: str, seconds: float) -> None:
    environment = {name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ}
    environment["OPENBLAS_NUM_THREADS"] = "1"
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    ) as process:
        try:
            process.wait(seconds)
        except subprocess.TimeoutExpired:
            pass
        finally:
            if sys.platform != "win32":
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)  # with whatever it started
            process.kill()
