"""Calling a student's function. Run as a script, it does so under limits. It is no sandbox."""

from __future__ import annotations

import json
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

MEMORY = 2**30


class OutOfTime(BaseException):
    """Not an Exception, so that a student's `except Exception` does not swallow it."""


def outputs_of(function: Callable[..., object], inputs: Sequence[Sequence[Any]]) -> list[Any]:
    """Each result as JSON would hold it, up to the first exception."""
    outputs: list[Any] = []
    for arguments in inputs:
        try:
            result = function(*arguments)
            outputs.append(None if result is Ellipsis else json.loads(json.dumps(result, default=_plain)))
        except Exception as error:
            return [*outputs, {"error": f"{type(error).__name__}: {error}"[:200]}]
    return outputs


def _plain(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def _define(statements: Sequence[str], function: str) -> Any:
    """As in a notebook, a statement that fails does not stop the others. Its error counts if there is no function."""
    scope: dict[str, Any] = {"__name__": "answer", "display": print}
    errors = []
    for statement in statements:
        try:
            exec(statement, scope)
        except Exception as error:
            errors.append(error)
    try:
        return eval(function, scope)
    except NameError as error:
        raise [*errors, error][0] from None


def _expire(*_: object) -> None:
    raise OutOfTime


def main(job_file: str, results_file: str) -> None:
    """One line of results for each task, written at once, so that a later crash loses none."""
    with open(job_file, encoding="utf-8") as file:
        job = json.load(file)
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # macOS refuses this limit
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        signal.signal(signal.SIGALRM, _expire)
    with open(results_file, "w", encoding="utf-8") as results:
        for task in job["tasks"]:
            if sys.platform != "win32":
                signal.setitimer(signal.ITIMER_REAL, job["seconds"])
            try:
                outputs = outputs_of(_define(task["statements"], task["function"]), task["inputs"])
            except OutOfTime:
                outputs = [{"error": "the time limit"}]
            except BaseException as error:
                outputs = [{"error": f"{type(error).__name__}: {error}"[:200]}]
            if sys.platform != "win32":
                signal.setitimer(signal.ITIMER_REAL, 0)
            print(json.dumps(outputs), file=results, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
