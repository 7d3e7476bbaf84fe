"""Watch the real 1.34 kube-controller-manager at work on fake nodes (about seven minutes).

    unshare -n sh -c 'ip link set lo up && python3 record_controllers.py BIN_DIR OUT.jsonl.gz'

No kubelet runs: this script renews the node leases and writes the pod statuses. See docs/recording.md.
"""

from __future__ import annotations

import itertools
import re
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from typing import Any

from control_plane import Client, ControlPlane, Json, wait_for
from record_admission import start_controllers, write_cases

CONTROLLERS = [
    "deployment",
    "replicaset",
    "statefulset",
    "node-lifecycle",
    "taint-eviction",
    "endpointslice",
    "pod-garbage-collector",
]
HEALTHY = {"Ready": "True", "MemoryPressure": "False", "DiskPressure": "False", "PIDPressure": "False"}
ROLLOUTS = [
    (1, "25%", "25%"),
    (3, "25%", "25%"),
    (4, "25%", "25%"),
    (10, "25%", "25%"),
    (3, 0, 1),
    (5, 2, 1),
    (6, 0, "50%"),
    (4, "100%", 0),
    (4, 0, "10%"),
    (7, "30%", "30%"),
]
CROWD = {
    "a-old": {"node": "a", "ready": 90000},
    "a-mid": {"node": "a", "ready": 9000},
    "a-new": {"node": "a", "ready": 900},
    "b-older": {"node": "b", "ready": 900000},
    "b-newest": {"node": "b", "ready": 90},
}
SCALE_DOWNS: dict[str, tuple[dict[str, Json], list[int]]] = {  # pods, then the sizes to scale to
    "state": (
        {
            "ready": {"node": "a"},
            "unready": {"node": "b", "ready": None},
            "unknown": {"node": "c", "ready": None, "phase": "Unknown"},
            "pending": {"node": "d", "ready": None, "phase": "Pending"},
            "unbound": {"node": None, "ready": None, "phase": "Pending"},
        },
        [4, 3, 2, 1],
    ),
    "cost": (
        {
            "cheap": {"node": "a", "cost": -5, "ready": 90000},
            "plain": {"node": "b"},
            "dear": {"node": "b", "cost": 9, "ready": 9},
            "dear-unready": {"node": "c", "cost": 99, "ready": None},
        },
        [3, 2, 1],
    ),
    "crowding-stepwise": (CROWD, [4, 3, 2, 1]),
    "crowding-at-once": (CROWD, [2]),
    "ready-time": (
        {
            "day": {"node": "a", "ready": 86400, "restarts": 9},
            "minute": {"node": "b", "ready": 60},
            "hour": {"node": "c", "ready": 3600},
        },
        [2, 1],
    ),
    "restarts": (
        {"none": {"node": "a"}, "many": {"node": "b", "restarts": 7}, "few": {"node": "c", "restarts": 2}},
        [2, 1],
    ),
    "qos-is-no-factor": (
        {"besteffort": {"node": "a", "ready": 86400}, "guaranteed": {"node": "b", "ready": 60, "guaranteed": True}},
        [1],
    ),
}
beating: set[str] = set()  # nodes whose lease is being renewed
last_beat: dict[str, float] = {}
addresses = (f"10.1.{n // 250}.{n % 250 + 1}" for n in itertools.count())


def stamp(at: float, micro: bool = False) -> str:
    return datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%dT%H:%M:%S" + (".%fZ" if micro else "Z"))


def make(kind: str, name: str, space: str | None = None, labels: Json | None = None, **spec: Any) -> Json:
    api = {
        "Deployment": "apps/v1",
        "ReplicaSet": "apps/v1",
        "StatefulSet": "apps/v1",
        "Lease": "coordination.k8s.io/v1",
    }
    meta = {k: v for k, v in {"name": name, "namespace": space, "labels": labels}.items() if v}
    if kind == "Pod":
        spec = {"containers": [{"name": "app", "image": "app:1"}], **spec}
    return {
        "apiVersion": api.get(kind, "v1"),
        "kind": kind,
        "metadata": meta,
        "spec": {k: v for k, v in spec.items() if v is not None},
    }


def workload(kind: str, name: str, space: str, replicas: int, pod_spec: Json, **spec: Any) -> Json:
    template = {"metadata": {"labels": {"app": name}}, "spec": make("Pod", name, **pod_spec)["spec"]}
    return make(
        kind, name, space, replicas=replicas, selector={"matchLabels": {"app": name}}, template=template, **spec
    )


def case(topic: str, name: str, objects: list[Json], action: Json, expect: Json) -> Json:
    return {
        "id": f"{topic}-{name}",
        "suite": "controllers",
        "version": "1.34",
        "tags": [topic],
        "objects": objects,
        "action": {"scenario": topic, **action},
        "expect": expect,
    }


def pods(api: Client, space: str) -> list[Json]:
    return [
        {**p, "apiVersion": "v1", "kind": "Pod"}
        for p in api.request("GET", f"/api/v1/namespaces/{space}/pods")["items"]
    ]


def is_ready(pod: Json) -> bool:
    return any(c["type"] == "Ready" and c["status"] == "True" for c in pod["status"].get("conditions", []))


def report(
    api: Client, pod: Json, ready_at: float | None, phase: str = "Running", restarts: int = 0, ip: bool = True
) -> Json:
    """Write the status that a kubelet would, and return it."""
    since = {"lastTransitionTime": stamp(ready_at)} if ready_at else {}
    status: Json = {
        "phase": phase,
        "conditions": [{"type": "Ready", "status": str(bool(ready_at)), **since}],
        "containerStatuses": [
            {"name": "app", "image": "app:1", "imageID": "", "ready": bool(ready_at), "restartCount": restarts}
        ],
    }
    status |= {"podIP": next(addresses)} if ip else {}
    api.patch(pod, {"status": status}, "status")
    return status


def set_conditions(api: Client, node: Json, change: dict[str, str]) -> None:
    now, room = stamp(time.time()), {"cpu": "8", "memory": "16Gi", "pods": "110"}
    conditions = [
        {"type": k, "status": v, "lastHeartbeatTime": now, "lastTransitionTime": now}
        for k, v in (HEALTHY | change).items()
    ]
    api.patch(node, {"status": {"conditions": conditions, "capacity": room, "allocatable": room}}, "status")


def taints(api: Client, node: Json) -> list[str]:
    return sorted(f"{t['key']}:{t['effect']}" for t in api.get(node)["spec"].get("taints", []))


def add_node(api: Client, name: str, pool: str = "main") -> Json:
    node = make("Node", name, labels={"pool": pool})
    api.create(node)
    api.create(
        make(
            "Lease",
            name,
            "kube-node-lease",
            holderIdentity=name,
            leaseDurationSeconds=40,
            renewTime=stamp(time.time(), True),
        )
    )
    beating.add(name)
    set_conditions(api, node, {})
    wait_for(lambda: not taints(api, node), "a new node to lose its not-ready taint")
    return node


def heartbeats(api: Client) -> None:
    while True:
        for name in list(beating):
            last_beat[name] = time.time()
            api.patch(make("Lease", name, "kube-node-lease"), {"spec": {"renewTime": stamp(last_beat[name], True)}})
        time.sleep(10)


def settled(look: Callable[[], Any], quiet: float = 1.0) -> Any:
    """What `look` returns once it has stayed the same for `quiet` seconds."""
    seen = look()
    while True:
        time.sleep(quiet)
        now = look()
        if now == seen:
            return seen
        seen = now


def rollouts(api: Client) -> Iterator[Json]:
    for n, (replicas, surge, unavailable) in enumerate(ROLLOUTS):
        space = api.create(make("Namespace", f"roll-{n}"))["metadata"]["name"]
        deployment = workload(
            "Deployment",
            "web",
            space,
            replicas,
            {"nodeName": "a", "terminationGracePeriodSeconds": 0},
            strategy={"rollingUpdate": {"maxSurge": surge, "maxUnavailable": unavailable}},
        )

        def sizes(space: str = space) -> Json:
            sets = api.request("GET", f"/apis/apps/v1/namespaces/{space}/replicasets")["items"]
            by_image = {s["spec"]["template"]["spec"]["containers"][0]["image"]: s for s in sets}
            return {
                "old": by_image["app:1"]["spec"]["replicas"],
                "new": by_image["app:2"]["spec"]["replicas"],
                "newReady": by_image["app:2"]["status"].get("readyReplicas", 0),
            }

        api.create(deployment)
        wait_for(lambda: len(pods(api, space)) == replicas, "the first pods")
        for pod in pods(api, space):
            report(api, pod, time.time())
        wait_for(lambda: api.get(deployment)["status"].get("availableReplicas") == replicas, "the first rollout")
        api.patch(deployment, {"spec": {"template": {"spec": {"containers": [{"name": "app", "image": "app:2"}]}}}})
        wait_for(lambda: api.get(deployment)["status"]["observedGeneration"] == 2, "the new ReplicaSet")
        steps = [settled(sizes)]
        while True:
            waiting = [p for p in pods(api, space) if not is_ready(p)]
            if not waiting:
                break
            report(api, waiting[0], time.time())
            steps.append(settled(sizes))
        assert steps[-1] == {"old": 0, "new": replicas, "newReady": replicas}, steps
        yield case("rollout", f"{n:02}", [deployment], {"setImage": "app:2"}, {"steps": steps})


def scale_downs(api: Client) -> Iterator[Json]:
    for name, (members, targets) in SCALE_DOWNS.items():
        space, now, objects = api.create(make("Namespace", name))["metadata"]["name"], time.time(), []
        for pod_name, facts in members.items():
            pod = make(
                "Pod",
                pod_name,
                space,
                {"app": "web"},
                nodeName=facts["node"],
                schedulerName="nobody",
                terminationGracePeriodSeconds=0,
            )
            if "cost" in facts:
                pod["metadata"]["annotations"] = {"controller.kubernetes.io/pod-deletion-cost": str(facts["cost"])}
            if "guaranteed" in facts:
                pod["spec"]["containers"][0]["resources"] = {"limits": {"cpu": "100m", "memory": "64Mi"}}
            pod["metadata"]["creationTimestamp"] = api.create(pod)["metadata"]["creationTimestamp"]
            age = facts.get("ready", 600)
            objects.append(
                {
                    **pod,
                    "status": report(
                        api, pod, age and now - age, facts.get("phase", "Running"), facts.get("restarts", 0)
                    ),
                }
            )
        time.sleep(1)
        owner, left, removed = workload("ReplicaSet", "web", space, len(members), {}), set(members), []
        api.create(owner)
        wait_for(lambda: api.get(owner)["status"]["replicas"] == len(members), "adoption")
        for target in targets:
            api.patch(owner, {"spec": {"replicas": target}})
            wait_for(lambda: len(pods(api, space)) == target, "the scale-down")
            removed.append(sorted(left - {p["metadata"]["name"] for p in pods(api, space)}))
            left -= set(removed[-1])
        yield case("scale-down", name, [*objects, owner], {"now": stamp(now), "scaleTo": targets}, {"removed": removed})


def conditions(api: Client) -> Iterator[Json]:
    for kind, value in [
        ("MemoryPressure", "True"),
        ("DiskPressure", "True"),
        ("PIDPressure", "True"),
        ("NetworkUnavailable", "True"),
        ("Ready", "False"),
    ]:
        name = kind.lower()
        node, _ = add_node(api, name, name), api.create(make("Namespace", name))
        set_conditions(api, node, {kind: value})
        time.sleep(16 if kind == "Ready" else 2)
        tainted, small = taints(api, node), {"cpu": "100m", "memory": "64Mi"}
        probes = [
            make(
                "Pod",
                qos,
                name,
                nodeSelector={"pool": name},
                containers=[{"name": "app", "image": "app:1", "resources": wants}],
            )
            for qos, wants in [
                ("besteffort", {}),
                ("burstable", {"requests": small}),
                ("guaranteed", {"limits": small}),
            ]
        ]
        for probe in probes:
            api.create(probe)
        wait_for(lambda: all(p["status"].get("conditions") for p in pods(api, name)), "the scheduler")
        placed = [p["metadata"]["name"] for p in pods(api, name) if p["spec"].get("nodeName")]
        set_conditions(api, node, {})
        time.sleep(8 if kind == "Ready" else 2)
        yield case(
            "condition",
            name,
            [node, *probes],
            {"condition": kind, "status": value},
            {"taints": tainted, "scheduled": placed, "taintsAfterRecovery": taints(api, node)},
        )


def endpoints(api: Client, space: str, service: str) -> Json:
    selector = f"kubernetes.io/service-name={service}"
    query = f"/apis/discovery.k8s.io/v1/namespaces/{space}/endpointslices?labelSelector={selector}"
    return {
        e["targetRef"]["name"]: {**e["conditions"], "ports": [p["port"] for p in s["ports"] or []]}
        for s in api.request("GET", query)["items"]
        for e in s["endpoints"] or []
    }


def services(api: Client) -> Iterator[Json]:
    web, objects = {"app": "web", "tier": "front"}, []
    for space in ("shop", "elsewhere"):
        api.create(make("Namespace", space))
    for name in [
        "ready",
        "unready",
        "no-ip",
        "pending-with-ip",
        "succeeded",
        "failed",
        "terminating",
        "extra-label",
        "half-match",
        "foreign",
        "named-port",
    ]:
        labels = {"extra-label": {**web, "v": "2"}, "half-match": {"app": "web"}}.get(name, web)
        pod = make("Pod", name, "elsewhere" if name == "foreign" else "shop", labels, nodeName="b")
        if name == "named-port":
            pod["spec"]["containers"][0]["ports"] = [{"name": "http", "containerPort": 8080}]
        api.create(pod)
        phase = {"no-ip": "Pending", "pending-with-ip": "Pending", "succeeded": "Succeeded", "failed": "Failed"}.get(
            name, "Running"
        )
        status = report(
            api, pod, time.time() if phase == "Running" and name != "unready" else None, phase, ip=name != "no-ip"
        )
        if name == "terminating":
            pod["metadata"]["deletionTimestamp"] = api.request("DELETE", api.path(pod))["metadata"]["deletionTimestamp"]
        objects.append({**pod, "status": status})
    variants: dict[str, Json] = {
        "plain": {},
        "one-label": {"selector": {"app": "web"}},
        "no-selector": {"selector": None},
        "publish-not-ready": {"publishNotReadyAddresses": True},
        "named-port": {"ports": [{"port": 80, "targetPort": "http"}]},
    }
    for name, change in variants.items():
        service = make("Service", name, "shop", **{"selector": web, "ports": [{"port": 80}], **change})
        api.create(service)
        time.sleep(2)
        yield case(
            "endpoints",
            name,
            [*objects, service],
            {},
            {"endpoints": dict(sorted(endpoints(api, "shop", name).items()))},
        )


def node_loss(api: Client) -> list[Json]:
    node, here = add_node(api, "lost", "loss"), {"nodeSelector": {"pool": "loss"}}

    def bear(**more: int) -> Json:
        return {
            **here,
            "tolerations": [
                {"key": "node.kubernetes.io/unreachable", "operator": "Exists", "effect": "NoExecute", **more}
            ],
        }

    objects = [
        make("Namespace", "loss"),
        workload("Deployment", "default", "loss", 1, here),
        workload("Deployment", "forever", "loss", 1, bear()),
        workload("Deployment", "short", "loss", 1, bear(tolerationSeconds=20)),
        workload("StatefulSet", "stateful", "loss", 1, bear(tolerationSeconds=20)),
        make("Pod", "bare", "loss", {"app": "bare"}, **bear(tolerationSeconds=20)),
        make("Service", "default", "loss", selector={"app": "default"}, ports=[{"port": 80}]),
    ]
    for obj in objects:
        api.create(obj)
    wait_for(lambda: sum("nodeName" in p["spec"] for p in pods(api, "loss")) == 5, "five placed pods")
    first = {p["metadata"]["uid"]: p for p in pods(api, "loss")}
    for pod in first.values():
        report(api, pod, time.time())
    spare = add_node(api, "spare", "loss")
    time.sleep(11)

    def facts() -> set[str]:
        now = {f"node taint {t}" for t in taints(api, node)} | {
            f"node {c['type']}={c['status']}" for c in api.get(node)["status"]["conditions"]
        }
        for p in pods(api, "loss"):
            who = ("pod " if p["metadata"]["uid"] in first else "replacement ") + p["metadata"]["labels"]["app"]
            now |= {
                f"{who} phase={p['status']['phase']}",
                f"{who} ready={is_ready(p)}",
                f"{who} node={p['spec'].get('nodeName')}",
            }
            now |= {f"{who} terminating"} if "deletionTimestamp" in p["metadata"] else set()
        return now | {f"endpoint default ready={e['ready']}" for e in endpoints(api, "loss", "default").values()}

    seen, timeline = facts(), []
    beating.discard("lost")
    while time.time() - last_beat["lost"] < 400:
        now = facts()
        timeline += [
            {"seconds": round(time.time() - last_beat["lost"]), "event": f}
            for f in sorted(now - seen)
            if not f.endswith("node=None")
        ]
        seen = now
        time.sleep(1)
    added = next(p["spec"]["tolerations"] for p in first.values() if p["metadata"]["labels"]["app"] == "default")
    return [
        case(
            "node-loss",
            "one",
            [node, spare, *objects],
            {"stopRenewing": "lost", "watchSeconds": 400},
            {"defaultTolerations": added, "seconds": milestones(timeline)},
        )
    ]


def milestones(timeline: list[Json]) -> Json:
    """Seconds from the last heartbeat to each step that a model must reproduce."""
    return {
        e["event"]: e["seconds"]
        for e in timeline
        if re.search("node Ready|node taint|endpoint|terminating|node=", e["event"])
    }


def elections(api: Client, plane: ControlPlane) -> list[Json]:
    """Two more managers with stock election settings; the leader is stopped four times."""
    lease, cases, flags = (
        make("Lease", "kube-controller-manager", "kube-system"),
        [],
        ["--controllers=ttl-after-finished-controller"],
    )
    start_controllers(plane, "candidate-0", flags)
    wait_for(
        lambda: any(
            i["metadata"]["name"] == "kube-controller-manager"
            for i in api.request("GET", api.collection(lease))["items"]
        ),
        "a leader",
        step=1,
    )
    for n, stop in enumerate([signal.SIGKILL] * 3 + [signal.SIGTERM]):
        start_controllers(plane, f"candidate-{n + 1}", flags)
        renewals = sorted({time.sleep(0.5) or api.get(lease)["spec"]["renewTime"] for _ in range(24 + n)})  # type: ignore[func-returns-value]
        before, stopped = api.get(lease)["spec"], time.time()
        plane.processes[f"candidate-{n}"].send_signal(stop)
        wait_for(
            lambda: api.get(lease)["spec"].get("holderIdentity") not in (before["holderIdentity"], "", None),
            "a new leader",
            step=0.5,
        )
        plane.stop_process(f"candidate-{n}")
        after, at = api.get(lease)["spec"], lambda text: datetime.fromisoformat(text).timestamp()
        cases.append(
            case(
                "election",
                str(n),
                [],
                {"signal": stop.name},
                {
                    "leaseDurationSeconds": before["leaseDurationSeconds"],
                    "renewEverySeconds": round((at(renewals[-1]) - at(renewals[0])) / (len(renewals) - 1), 1),
                    "takeoverSeconds": round(at(after["acquireTime"]) - stopped, 1),
                },
            )
        )
    plane.stop_process("candidate-4")
    return cases


def main(bin_dir: str, out: str) -> None:
    with ControlPlane(bin_dir, disabled_admission=["ServiceAccount"]) as plane:
        api, connect = plane.client, lambda: Client(plane.client.port, plane.client.token)
        start_controllers(
            plane,
            "controllers",
            ["--leader-elect=false", "--controllers=" + ",".join(f"{c}-controller" for c in CONTROLLERS)],
        )
        plane.start_scheduler()
        threading.Thread(target=heartbeats, args=[connect()], daemon=True).start()
        for name in "abcd":
            add_node(api, name)
        pool = ThreadPoolExecutor()
        loss = pool.submit(node_loss, connect())
        cases = [
            *rollouts(api),
            *scale_downs(api),
            *services(api),
            *conditions(api),
            *elections(api, plane),
            *loss.result(),
        ]
        write_cases(out, cases)


if __name__ == "__main__":
    main(*sys.argv[1:])
