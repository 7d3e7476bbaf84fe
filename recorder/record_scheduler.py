"""Ask a real kube-scheduler what it does with each case, and write the answer into "expect".

    record_scheduler.py BIN_DIR cases.jsonl recorded.jsonl [--etcd PATH]

Each case gets an emptied API server and a new scheduler process; only the first
scheduling attempt is recorded. docs/recording.md has the format.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, TypeVar

from control_plane import DISABLED_ADMISSION, ApiError, Client, ControlPlane, Json, wait_for

T = TypeVar("T")
CONFIG = "KubeSchedulerConfiguration"
# Level 10 for the files that print scores; a global -v=10 would add a dump of every API call.
LOG_FLAGS = ["-v=4", "--vmodule=schedule_one=10,generic_scheduler=10,resource_allocation=10,interpod_affinity=10"]
APISERVER_FLAGS = ["--watch-cache=false"]  # a new scheduler must never list from a lagging cache
ATTEMPT = "Attempting to schedule pod"
DECIDED = re.compile(r'(?:AssumePodVolumes|Attempting to bind pod).* node[= ]"([^"]+)"|Updating pod condition')
# Where etcd keeps the kinds that a case may hold ("minions" are Nodes).
STORED = [
    "minions",
    "pods",
    "events",
    "priorityclasses",
    "poddisruptionbudgets",
    "persistentvolumes",
    "persistentvolumeclaims",
    "storageclasses",
    "csinodes",
    "csidrivers",
    "services",
    "ipaddresses",
    "replicasets",
    "statefulsets",
    "controllers",
]
INFORMERS_1_16 = 11
AVOID_WEIGHT = 10000
# Fits nowhere. Once the scheduler turns to it, the cycle before it is over.
SENTINEL: Json = {
    "apiVersion": "v1",
    "kind": "Pod",
    "metadata": {"name": "end-of-case", "namespace": "kube-system"},
    "spec": {"nodeSelector": {"no-such": "label"}, "containers": [{"name": "c", "image": "none"}]},
}


def parse_scores(log: str) -> tuple[Json, Json]:
    totals = {n: int(s) for n, s in re.findall(r'final score for pod".* node="(.+?)" score=(\d+)', log)}
    scores: Json = {node: {} for node in totals}
    for plugin, node, score in re.findall(r'Plugin scored node.* plugin="(\w+)" node="(.+?)" score=(\d+)', log):
        scores[node][plugin] = int(score)
    return scores, totals


def parse_scores_1_16(log: str) -> tuple[Json, Json]:
    totals = {n: int(s) for n, s in re.findall(r"Host (\S+) => Score (-?\d+)", log)}
    scores: Json = {node: {} for node in totals}
    for node, name, score in re.findall(r"-> (\S+): (\w+), (?:Score: \(|map of .*,score )(-?\d+)", log):
        scores[node][name.replace("LeastResourceAllocation", "LeastRequestedPriority")] = int(score)
    for node, total in totals.items():
        # Two priorities are never logged, but their weights (10000 and 1) make the remainder unambiguous.
        avoid, image = divmod(total - sum(scores[node].values()), AVOID_WEIGHT)
        if len(scores[node]) != 6 or avoid not in (0, 10) or image > 10:
            raise RuntimeError(f"cannot split the total {total} of {node}: {scores[node]}")
        scores[node] |= {"NodePreferAvoidPodsPriority": avoid * AVOID_WEIGHT, "ImageLocalityPriority": image}
    return scores, totals


def priority_of(pod: Json, classes: Sequence[Json]) -> int:
    name = pod["spec"].get("priorityClassName")
    values = [c["value"] for c in classes if (c["metadata"]["name"] == name if name else c.get("globalDefault"))]
    return int(values[0]) if values else 0


def submit(client: Client, obj: Json, classes: Sequence[Json]) -> Json | None:
    """Create `obj` with its status; None means that admission has not yet seen this case's PriorityClasses."""
    if obj["kind"] == "Namespace" and obj["metadata"]["name"] == "default":
        return client.get(obj)
    try:
        created = client.create(obj)
    except ApiError as error:
        if "no PriorityClass with name" in str(error):
            return None
        raise
    if obj["kind"] == "Pod" and created["spec"]["priority"] != priority_of(obj, classes):
        client.delete(obj)
        return None
    if "status" in obj and obj["kind"] != "Node":  # only a Node keeps its status on create
        client.patch(obj, {"status": obj["status"]}, "status")
    return created


def first_failure(client: Client, uid: str) -> str | None:
    events = client.request("GET", f"/api/v1/events?fieldSelector=involvedObject.uid={uid},reason=FailedScheduling")
    return min(events["items"], key=lambda event: event["eventTime"])["message"] if events["items"] else None


def observe(plane: ControlPlane, case: Json, flags: Sequence[str]) -> Json:
    client, old = plane.client, plane.minor == 16
    *cluster, pod = [o for o in case["objects"] if o["kind"] != CONFIG]
    classes = [o for o in cluster if o["kind"] == "PriorityClass"]

    def wait(probe: Callable[[], T | None], what: str) -> T:
        return wait_for(lambda: plane.check_alive() or probe(), what, timeout=60, step=0.04)

    def attempts() -> list[str]:
        return log.read_text().split(ATTEMPT)[1:]

    for obj in cluster:
        wait(lambda obj=obj: submit(client, obj, classes), "admission")
    log = plane.start_scheduler([*LOG_FLAGS, *flags], next((o for o in case["objects"] if o["kind"] == CONFIG), None))
    marker, count = ("caches populated", INFORMERS_1_16) if old else ("Handlers synced", 1)
    wait(lambda: log.read_text().count(marker) >= count, "the scheduler's caches")
    holders = [o for o in cluster if old and o["kind"] == "Node" and o["status"].get("images")]
    if holders:
        # 1.16 counts an image's holders only when a node changes: stand in for the kubelets' next status update.
        for node in holders:
            client.patch(node, {"metadata": {"annotations": {"heartbeat": "1"}}})
        time.sleep(1)
    uid = wait(lambda: submit(client, pod, classes), "admission")["metadata"]["uid"]
    # The log, not spec.nodeName: a pod with a late-binding claim would wait for a PV controller.
    chosen = wait(lambda: DECIDED.search("".join(attempts()[:1])), "a decision")[1]
    message = None if chosen else wait(lambda: first_failure(client, uid), "the FailedScheduling event")

    if case["suite"] == "preempt":
        client.create(SENTINEL)
        wait(lambda: any(SENTINEL["metadata"]["name"] in a.partition("\n")[0] for a in attempts()), "the next cycle")
        nominated = client.get(pod)["status"].get("nominatedNodeName")
        if nominated and not old:
            wait(lambda: "Async Preemption finished" in log.read_text(), "the evictions")
        pods = [p["metadata"] for p in client.request("GET", "/api/v1/pods")["items"]]
        victims = sorted(f"{p['namespace']}/{p['name']}" for p in pods if "deletionTimestamp" in p)
        return {"nominated": nominated, "victims": victims, "message": message}
    if not chosen:
        return {"feasible": [], "best": [], "node": None, "message": message}
    scores, totals = (parse_scores_1_16 if old else parse_scores)(attempts()[0])
    if not totals:
        return {"feasible": [chosen], "best": [chosen], "node": chosen}
    feasible = sorted(totals)
    return {
        "feasible": feasible,
        "scores": {n: dict(sorted(scores[n].items())) for n in feasible},
        "totals": {n: totals[n] for n in feasible},
        "best": [n for n in feasible if totals[n] == max(totals.values())],
        "node": chosen,
    }


def record(plane: ControlPlane, case: Json, flags: Sequence[str] = ()) -> Json:
    if case["version"] != plane.version:
        raise ValueError(f"{case['id']} is for {case['version']}, but the binaries are {plane.version}")
    try:
        return {**case, "expect": observe(plane, case, flags)}
    finally:
        plane.stop_process("kube-scheduler")
        spaces = [o["metadata"]["name"] for o in case["objects"] if o["kind"] == "Namespace"]
        plane.wipe([*STORED, *(f"namespaces/{name}" for name in spaces if name != "default")])


def open_text(path: Path, mode: str) -> IO[str]:
    return gzip.open(path, mode + "t") if path.suffix == ".gz" else path.open(mode, buffering=1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("bin_dir", "cases", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--etcd", type=Path, help="default: the one in BIN_DIR")
    parser.add_argument("--scheduler-flag", action="append", default=[], help="extra kube-scheduler flag")
    args = parser.parse_args()
    # RuntimeClass: lets a pod state its overhead. NamespaceLifecycle: its cache would outlive a case.
    disabled = [*DISABLED_ADMISSION, "RuntimeClass", "NamespaceLifecycle"]
    failures = 0
    with (
        ControlPlane(args.bin_dir, args.etcd, APISERVER_FLAGS, disabled) as plane,
        open_text(args.cases, "r") as cases,
        open_text(args.output, "w") as output,
    ):
        for case in map(json.loads, cases):
            try:
                print(json.dumps(record(plane, case, args.scheduler_flag), separators=(",", ":")), file=output)
            except (ApiError, TimeoutError, RuntimeError) as error:
                failures += 1
                print(f"{case['id']}: not recorded: {error}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
