"""Ask a real API server about each quantity or admission case and write down its answer.

    unshare -n sh -c 'ip link set lo up && python3 record_admission.py BIN_DIR IN OUT [IN OUT ...]'

IN and OUT are gzipped JSONL; an `expect` already in IN is replaced. See docs/recording.md.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
import subprocess
import sys
import time

from control_plane import ApiError, Client, ControlPlane, Json, wait_for

OLD_FLAGS = [
    "--runtime-config=settings.k8s.io/v1alpha1=true",
    "--enable-admission-plugins=PodPreset,RuntimeClass",
    "--feature-gates=PodOverhead=true",
]
SETTLE = 0.2  # seconds for the admission plugins' caches to see a new object


def start_controllers(plane: ControlPlane, name: str, flags: list[str]) -> None:
    """Start a kube-controller-manager that listens on no port and stops with `plane`."""
    quiet = ["--secure-port=0", *(["--port=0"] if plane.minor < 20 else [])]
    command = [f"{plane.bin_dir}/kube-controller-manager", f"--kubeconfig={plane.kubeconfig}", *quiet, *flags]
    with (plane.dir / f"{name}.log").open("wb") as log:
        plane.processes[name] = subprocess.Popen(command, stdout=log, stderr=log)


def write_cases(path: str, cases: list[Json]) -> None:
    text = "".join(json.dumps(case, separators=(",", ":")) + "\n" for case in cases)
    with open(path, "wb") as out:
        out.write(gzip.compress(text.encode(), mtime=0))
    print(f"{path}: {len(cases)} cases", flush=True)


def record_quantity(client: Client, text: str) -> Json:
    """Store `text` where it is only parsed (an autoscaler's status), then as a container's request."""
    scaler = {
        "apiVersion": "autoscaling/v2",
        "kind": "HorizontalPodAutoscaler",
        "metadata": {"name": "probe"},
        "spec": {"maxReplicas": 1, "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "x"}},
    }
    pod = {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "probe"},
        "spec": {"containers": [{"name": "c", "image": "x", "resources": {"requests": {"cpu": text, "memory": text}}}]},
    }
    metric = {"type": "External", "external": {"metric": {"name": "m"}, "current": {"value": text}}}
    stored = client.create(scaler)
    try:
        client.request("PUT", client.path(scaler) + "/status", {**stored, "status": {"currentMetrics": [metric]}})
        canonical = client.get(scaler)["status"]["currentMetrics"][0]["external"]["current"]["value"]
    except ApiError as error:
        assert error.code == 400, error
        return {"accepted": False, "message": error.status["message"]}
    finally:
        client.delete(scaler)
    try:
        requests = client.create(pod)["spec"]["containers"][0]["resources"]["requests"]
    except ApiError as error:
        assert error.code == 422, error
        return {"accepted": True, "canonical": canonical, "inContainer": None}
    client.delete(pod)
    assert requests["cpu"] == requests["memory"], requests
    return {"accepted": True, "canonical": canonical, "inContainer": requests["cpu"]}


def admitted(pod: Json) -> Json:
    spec = pod["spec"]
    cut = {key: spec[key] for key in ("resources", "overhead", "volumes") if key in spec}
    for key in ("initContainers", "containers"):
        if key in spec:
            cut[key] = [{k: c[k] for k in ("name", "resources", "env", "volumeMounts") if k in c} for c in spec[key]]
    if "annotations" in pod["metadata"]:
        cut["annotations"] = pod["metadata"]["annotations"]
    return {"admitted": True, "qosClass": pod["status"]["qosClass"], "priority": spec["priority"], "pod": cut}


def submit(client: Client, pod: Json, dry_run: bool) -> Json:
    query = "?fieldValidation=Strict" + ("&dryRun=All" if dry_run else "")  # 1.16 ignores fieldValidation
    try:
        return admitted(client.request("POST", client.collection(pod) + query, pod))
    except ApiError as error:
        message = error.status["message"]
        fields = [cause["field"] for cause in error.status.get("details", {}).get("causes", [])]
        fields += re.findall(r'unknown field "([^"]+)"', message)
        return {"admitted": False, "code": error.code, "fields": sorted(set(fields)), "message": message}


def kubectl_refusal(plane: ControlPlane, pod: Json) -> Json | None:
    """1.16's server drops unknown fields in silence; there the schema check is kubectl's."""
    command = [plane.bin_dir / "kubectl", f"--kubeconfig={plane.kubeconfig}", f"--cache-dir={plane.dir}/cache"]
    run = subprocess.run(
        [*command, "create", "--dry-run", "-f", "-"],
        input=json.dumps(pod),
        text=True,
        capture_output=True,
        env={"HOME": str(plane.dir)},
    )
    if run.returncode == 0:
        return None
    refusals = re.findall(
        r'ValidationError\(Pod\.?([^)]*)\): (?:(?:unknown|missing required) field "([^"]+)")?', run.stderr
    )
    assert refusals, run.stderr
    fields = sorted({".".join(filter(None, parts)) for parts in refusals})
    return {"admitted": False, "code": None, "fields": fields, "message": run.stderr.strip()}


def create_context(client: Client, objects: list[Json]) -> None:
    """Create `objects` in order, and write back what the cluster added that admission depends on."""
    for obj in objects:
        obj["metadata"].pop("resourceVersion", None)
        if obj["kind"] == "ResourceQuota":
            time.sleep(SETTLE)
        stored = client.create({k: v for k, v in obj.items() if k != "status"})
        if obj["kind"] == "Pod":
            client.patch(obj, {"status": obj["status"]}, "status")
        elif obj["kind"] == "PodPreset":
            obj["metadata"]["resourceVersion"] = stored["metadata"]["resourceVersion"]
        elif obj["kind"] == "ResourceQuota":
            wait_for(lambda: client.get(obj)["status"].get("used"), "the quota controller")
            obj["status"] = client.get(obj)["status"]
        time.sleep(SETTLE if obj["kind"] in ("PriorityClass", "RuntimeClass") else 0)


def record_admission(plane: ControlPlane, case: Json) -> Json | None:
    """The server's answer, or None if it gave different answers to the same question."""
    client, (*context, pod) = plane.client, case["objects"]
    create_context(client, context)
    time.sleep(SETTLE if len(context) > 1 else 0.02)
    kinds = [obj["kind"] for obj in context if obj["kind"] != "Pod"]
    tries = 2 if len(set(kinds)) == len(kinds) else 40  # two objects of a kind are visited in no fixed order
    answers = [submit(client, pod, dry_run=n < tries) for n in range(tries + 1)]
    refusal = kubectl_refusal(plane, pod) if plane.minor < 25 and "strict" in case["tags"] else None
    for obj in reversed(case["objects"]):
        if obj["kind"] != "Namespace" and (obj is not pod or answers[-1]["admitted"]):
            client.delete(obj)
    time.sleep(SETTLE if {"PriorityClass", "RuntimeClass"} & set(kinds) else 0)
    if any({**answer, "message": ""} != {**answers[-1], "message": ""} for answer in answers):
        return None
    return refusal or answers[-1]


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("bin_dir")
    cli.add_argument("files", nargs="+", metavar="IN OUT")
    cli.add_argument("--etcd", help="the etcd binary, if BIN_DIR has none")
    args = cli.parse_args()
    plane = ControlPlane(args.bin_dir, args.etcd, disabled_admission=["ServiceAccount"])
    plane.apiserver_flags += OLD_FLAGS if plane.minor < 20 else []
    with plane:
        start_controllers(plane, "quota", ["--controllers=resourcequota", "--leader-elect=false"])
        for source, target in zip(args.files[::2], args.files[1::2], strict=True):
            with gzip.open(source, "rt") as lines:
                cases = [json.loads(line) for line in lines]
            answered = []
            for case in cases:
                assert case["version"] == plane.version, case["id"]
                expect = (
                    record_quantity(plane.client, case["text"]) if "text" in case else record_admission(plane, case)
                )
                if expect is None:
                    print(f"{case['id']} {case['tags']}: left out, the answer varies", file=sys.stderr)
                else:
                    answered.append({**case, "expect": expect})
            write_cases(target, answered)


if __name__ == "__main__":
    main()
