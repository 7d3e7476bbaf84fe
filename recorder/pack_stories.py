"""From two recordings of the same stories to one that can be verified.

    uv run python recorder/pack_stories.py FIRST.jsonl SECOND.jsonl > stories.jsonl

`expect` keeps what the inputs decide, and only where both recordings agree.
"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from k8slab.conformance.case import Json
from k8slab.conformance.stories import census, masked

DESCRIBED_FIELDS = ("Status:", "Priority:", "QoS Class:", "Node-Selectors:", "Taints:", "Unschedulable:")
# A refusal's sentence may be the model's own, but it must name the same one of these.
CAUSES = (
    "(NotFound)",
    "(AlreadyExists)",
    "(Forbidden)",
    "--overwrite",
    "--ignore-daemonsets",
    "--delete-emptydir-data",
    "--force",
    "Cannot evict pod as it would violate the pod's disruption budget",
)


def described(text: str) -> Iterator[str]:
    """The lines of a description that bear on placement."""
    for description in re.split(r"(?m)^(?=Name:)", masked(text)):
        yield from (line for line in description.splitlines() if line.startswith(DESCRIBED_FIELDS))
        totals = description.partition("Allocated resources:")[2]
        yield from (line for line in totals.splitlines() if line.startswith(("cpu ", "memory ")))
        failures = set(re.findall(r"FailedScheduling .*?default-scheduler (.*)", description))
        if "Status: Pending" in description and len(failures) == 1:
            yield from failures


def essence(command: str, seen: Json) -> Json:
    """What is compared of one step."""
    output = seen["output"]
    always = {"exit": seen["exit"], "pods": census(seen["pods"])}
    if seen["exit"]:
        return always | {"contains": [cause for cause in CAUSES if cause in output]}
    if command.startswith("drain"):
        return always | {"contains": re.findall(r"node/\S+ drained", output)}
    if command.startswith("describe") and "quota" not in command:
        return always | {"contains": sorted(set(described(output)))}
    return always | {"lines": sorted(masked(output).splitlines())}


def packed(case: Json, again: Json) -> Json:
    steps = []
    for step, *seen in zip(case["action"]["steps"], case["seen"]["steps"], again["seen"]["steps"], strict=True):
        first, second = (essence(step["kubectl"], observation) for observation in seen)
        if first != second:
            print(f"{case['id']}: {step['kubectl']}: the recordings differ: {first} {second}", file=sys.stderr)
        steps.append({key: value for key, value in first.items() if second.get(key) == value})
    return case | {"expect": {"steps": steps}}


def main(first: str, second: str) -> None:
    recordings = [map(json.loads, Path(path).read_text().splitlines()) for path in (first, second)]
    for case, again in zip(*recordings, strict=True):
        print(json.dumps(packed(case, again), separators=(",", ":")))


if __name__ == "__main__":
    main(*sys.argv[1:])
