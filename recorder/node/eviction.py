"""Suite `eviction`: rankings, messages, admission under pressure, timings and limits."""

import itertools
import re

from lab import MIB, Node, container, name_of, pod, priority_class, say, statuses, wait_for

FRESH_STATS = "--housekeeping-interval=4s"
CLASSES = {"low": -10, "mid": 100, "high": 5000}
TOLERATION = {"key": "node.kubernetes.io/memory-pressure", "operator": "Exists", "effect": "NoSchedule"}


def clock(line):
    hours, minutes, seconds = re.match(r"\w\d{4} (\d\d):(\d\d):([\d.]+)", line).groups()
    return int(hours) * 3600 + int(minutes) * 60 + float(seconds)


def guest_clock(node):
    return float(node.sh("date +%s.%N")) % 86400


def rankings(node):
    """[(guest time, pod names)] from the kubelet's log."""
    out = []
    for line in node.log("pods ranked for eviction"):
        tail = line.split("pods ranked for eviction")[1]
        out.append((clock(line), re.findall(r'/([\w-]+)"', tail) or re.findall(r"([a-z0-9-]+)_[\w-]+\(", tail)))
    return out


def verdict(status):
    out = {key: status[key] for key in ("phase", "reason", "message") if key in status}
    for condition in status.get("conditions", []):
        if condition["type"] == "DisruptionTarget":
            out["DisruptionTarget"] = {key: condition.get(key) for key in ("status", "reason", "message")}
    ended = {
        c["name"]: c["state"]["terminated"] for c in status.get("containerStatuses", []) if "terminated" in c["state"]
    }
    if ended:
        out["containers"] = {name: {"exitCode": t["exitCode"], "reason": t.get("reason")} for name, t in ended.items()}
    return out


def pressure(node):
    return {key: value for key, value in node.conditions().items() if key.endswith("Pressure")}


def working_sets(node):
    summary = node.summary()
    usage = {
        p["podRef"]["name"]: {
            "memory": p.get("memory", {}).get("workingSetBytes"),
            "containers": {c["name"]: c.get("memory", {}).get("workingSetBytes") for c in p.get("containers") or []},
        }
        for p in summary["pods"]
    }
    return usage, summary["node"]["memory"]["availableBytes"]


def disk_usage(node):
    summary = node.summary()
    return {
        p["podRef"]["name"]: {
            "ephemeral-storage": p.get("ephemeral-storage", {}).get("usedBytes"),
            "containers": {
                c["name"]: {k: c.get(k, {}).get("usedBytes") for k in ("rootfs", "logs")}
                for c in p.get("containers") or []
            },
            "volumes": {v["name"]: v.get("usedBytes") for v in p.get("volume", [])},
        }
        for p in summary["pods"]
    }, summary["node"]["fs"]["availableBytes"]


def hog(node, mib):
    """Hold memory on the node, outside every pod."""
    node.sh(
        f"echo {mib} > /ctl/hog; systemctl -q is-active hog || systemd-run --collect --unit=hog /opt/lab/load "
        "ctl=/ctl/hog"
    )


def scope(node, names):
    return [o for o in node.objects if o["kind"] != "Pod" or name_of(o) in names]


def tenants(rng, count):
    """Pods whose memory use can be changed while they run, with the range (MiB) each may use."""
    shapes = [
        "besteffort",
        "guaranteed",
        "burstable",
        "burstable",
        "besteffort",
        "burstable",
        "cpu-only",
        "guaranteed",
        "two-containers",
        "burstable",
        "critical",
        "guaranteed",
        "burstable",
        "besteffort",
    ][:count]
    rng.shuffle(shapes)
    pods, ranges = [], {}
    for index, shape in enumerate(shapes):
        name, request = f"p{index}-{shape}", rng.randint(30, 110)
        amounts = {"cpu": "50m", "memory": f"{request}Mi"}
        resources = {
            "besteffort": {},
            "cpu-only": {"requests": {"cpu": "50m"}},
            "critical": {},
            "guaranteed": {"requests": amounts, "limits": amounts},
        }.get(shape, {"requests": amounts})
        boxes = [
            container(
                "app", [f"ctl=/ctl/{name}", "noterm"], volumeMounts=[{"name": "ctl", "mountPath": "/ctl"}], **resources
            )
        ]
        if shape == "two-containers":
            boxes.append(
                container("side", [f"mem={rng.randint(10, 30)}"], requests={"memory": f"{rng.randint(5, 50)}Mi"})
            )
        spec = {"volumes": [{"name": "ctl", "hostPath": {"path": "/ctl"}}], "terminationGracePeriodSeconds": 60}
        if shape == "critical":
            spec.update(namespace="kube-system", priorityClassName="system-cluster-critical")
        else:
            priority_class = rng.choice([None, None, None, "low", "mid", "mid", "high"])
            if priority_class:
                spec["priorityClassName"] = priority_class
        pods.append(pod(name, *boxes, **spec))
        ranges[name] = (4, request - 8) if shape == "guaranteed" else (4, 2 * request)
    return pods, ranges


def memory(run, version, driver, count="12"):
    """A soft threshold stays crossed. Each victim ignores SIGTERM, and while it is dying the others change size."""
    rng, count = run.random, int(count)
    threshold, wait, grace = rng.randint(40, 48) * 100, rng.randint(12, 28), rng.randint(17, 20)
    config = {
        "evictionHard": {"memory.available": "100Mi"},
        "evictionSoft": {"memory.available": f"{threshold}Mi"},
        "evictionSoftGracePeriod": {"memory.available": f"{wait}s"},
        "evictionMaxPodGracePeriod": grace,
        "evictionPressureTransitionPeriod": f"{rng.randint(15, 25)}s",
    }
    with Node(run, version, driver, 2, 7168, config, FRESH_STATS) as node:
        for name, value in CLASSES.items():
            node.create(priority_class(name, value))
        pods, ranges = tenants(rng, count)

        def resize():
            sizes = {name: rng.randint(*span) for name, span in ranges.items()}
            node.sh("\n".join(f"echo {mib} > /ctl/{name}" for name, mib in sizes.items()))

        resize()
        node.start(pods)
        node.sleep(10)
        _usage, available = working_sets(node)
        assert not rankings(node) and available > threshold * MIB, "already under pressure"
        hog(node, available // MIB - threshold + 1500)  # more than all the victims will free
        wait_for(lambda: pressure(node)["MemoryPressure"] == "True", "pressure", 90, 0.5)
        raised = guest_clock(node)
        samples, rounds = [], []
        while len(rounds) < count - 3:
            samples = [*samples[-5:], (*working_sets(node), guest_clock(node))]
            ranked = rankings(node)
            if len(ranked) == len(rounds):
                node.sleep(1)
                continue
            at, order = ranked[len(rounds)]
            after = working_sets(node)[0]
            resize()
            before = [s for s in samples if s[2] < at] or [({}, None, 0)]
            rounds.append((at, order, before[-1], after, pressure(node)))
            say("ranked", order)
        hog(node, 0)
        node.sh("for f in /ctl/p*; do echo 0 > $f; done")
        released = guest_clock(node)
        wait_for(lambda: pressure(node)["MemoryPressure"] == "False", "relief", 150, 0.5)
        cleared = guest_clock(node)
        live = node.pods()
        evicted = re.findall(
            r'(?m)^(.*?evicted successfully.*?/|.*?pod )(p\d+-[a-z-]+)(?:"|_.*evicted successfully)',
            "\n".join(node.log("evicted successfully")),
        )
        done = {name: clock(head) for head, name in evicted}
        for index, (at, order, (before, available, _), after, conditions) in enumerate(rounds):
            victim = min((n for n in order if done.get(n, 0) > at), key=done.get)
            drift = [
                abs((before.get(n, {}).get("memory") or 0) - (after.get(n, {}).get("memory") or 0))
                for n in order
                if n != victim
            ]
            if max(drift) > MIB or not all(before.get(n, {}).get("memory") for n in order):
                say("usage was moving; ranking dropped", index, max(drift))
                continue
            node.record(
                "eviction",
                f"{node.cgroup}-memory-rank{index}",
                ["memory", "ranking", "soft"],
                {
                    "ranking": order,
                    "evicted": victim,
                    "status": verdict(live[victim]["status"]),
                    "conditions": conditions,
                },
                {
                    "scenario": "ranking",
                    "signal": "memory.available",
                    "available": available,
                    "usage": {n: before[n] for n in order},
                    "usage_drift": max(drift),
                },
                scope(node, order),
            )
        first = min(done, key=done.get)
        node.record(
            "eviction",
            f"{node.cgroup}-soft-timing",
            ["memory", "soft", "timing"],
            {
                "condition_to_first_eviction_s": round(rounds[0][0] - raised, 1),
                "eviction_to_pod_dead_s": round(done[first] - rounds[0][0], 1),
                "between_evictions_s": [round(b[0] - a[0], 1) for a, b in itertools.pairwise(rounds)],
                "relief_to_condition_false_s": round(cleared - released, 1),
                "status": verdict(live[first]["status"]),
            },
            {"scenario": "timing"},
            scope(node, [first]),
        )


def probes(rng):
    amounts = {"cpu": f"{rng.randint(10, 90)}m", "memory": f"{rng.randint(16, 64)}Mi"}
    return [
        pod("new-besteffort"),
        pod("new-besteffort-high-priority", priorityClassName="high"),
        pod("new-besteffort-tolerating", tolerations=[TOLERATION]),
        pod("new-burstable", container(requests={"cpu": amounts["cpu"]})),
        pod("new-guaranteed", container(limits=amounts)),
        pod("new-tolerating-all", container(requests=amounts), tolerations=[{"operator": "Exists"}]),
        pod("new-critical", namespace="kube-system", priorityClassName="system-cluster-critical"),
    ]


def admission_under(node, rng, label):
    conditions, pods, results = pressure(node), probes(rng), {}
    for obj in pods:
        status = node.admit(obj)
        refused = status["phase"] == "Failed" and "condition" in status.get("message", "")
        results[name_of(obj)] = {"admitted": False, **verdict(status)} if refused else {"admitted": True}
    assert pressure(node) == conditions
    node.record(
        "eviction",
        f"{node.cgroup}-admission-{label}",
        [label, "admission"],
        {"pods": results},
        {"scenario": "admission", "conditions": conditions},
        scope(node, results),
    )
    node.remove(pods)


def drain(node, label, signal, measure, trigger, relieve, pods):
    """Cross a hard threshold with steady pods and record the first ranking and the order in which they go."""
    names = [name_of(p) for p in pods]
    usage, available = measure(node)
    skip = len(rankings(node))
    trigger(available)
    wait_for(lambda: len(rankings(node)) > skip, "a ranking", 120, 0.5)
    wait_for(lambda: all(node.pods()[n]["status"].get("reason") == "Evicted" for n in names), "evictions", 400, 3)
    node.sleep(3)
    ranked, live, conditions = rankings(node)[skip:], node.pods(), pressure(node)
    ended = [clock(line) for line in node.log("evicted successfully") if clock(line) > ranked[0][0]]
    node.record(
        "eviction",
        f"{node.cgroup}-{label}-drain",
        [label, "ranking", "hard"],
        {
            "ranking": ranked[0][1],
            "evicted": ranked[0][1][0],
            "status": verdict(live[ranked[0][1][0]]["status"]),
            "later_rankings": [order for _, order in ranked[1:]],
            "statuses": {n: verdict(live[n]["status"]) for n in names},
            "eviction_to_pod_dead_s": [round(end - at, 1) for (at, _), end in zip(ranked, ended, strict=False)],
            "conditions": conditions,
        },
        {"scenario": "ranking", "signal": signal, "usage": {n: usage[n] for n in names}},
        scope(node, names),
    )
    relieve()
    admission_under(node, node.run.random, label)
    node.remove()


def limits(node, rng):
    size = rng.randint(20, 40)
    low, high, half = f"{size - rng.randint(5, 12)}Mi", f"{size + rng.randint(5, 12)}Mi", f"{size // 2}Mi"
    scratch = {"volumeMounts": [{"name": "scratch", "mountPath": "/scratch"}]}
    pods = [
        pod("storage-over-limit", container(args=[f"disk={size}"], limits={"ephemeral-storage": low})),
        pod(
            "storage-under-limit",
            container(args=[f"disk={size}"], requests={"ephemeral-storage": half}, limits={"ephemeral-storage": high}),
        ),
        pod(
            "storage-container-over",
            container("a", [f"disk={size}"], limits={"ephemeral-storage": low}),
            container("b", limits={"ephemeral-storage": "200Mi"}),
        ),
        pod(
            "storage-unlimited-sibling",
            container("a", limits={"ephemeral-storage": low}),
            container("b", [f"disk={size}"]),
        ),
        pod(
            "emptydir-over",
            container(args=[f"disk={size}", "to=/scratch/blob"], **scratch),
            volumes=[{"name": "scratch", "emptyDir": {"sizeLimit": low}}],
        ),
        pod(
            "oom-never",
            container(args=["wait=4", f"mem={size}"], limits={"memory": low, "cpu": "1"}, requests={"cpu": "10m"}),
            restartPolicy="Never",
        ),
        pod("oom-always", container("a", ["wait=4", f"mem={size}"], limits={"memory": low}), container("b")),
        pod("oom-child", container(args=["wait=4", f"child={size}"], limits={"memory": low}), restartPolicy="Never"),
    ]
    node.start(pods)
    peak = {}

    def finished():
        for name, entry in disk_usage(node)[0].items():
            if (entry["ephemeral-storage"] or 0) >= (peak.get(name, {}).get("ephemeral-storage") or 0):
                peak[name] = entry
        live = node.pods()
        return all(live[name_of(p)]["status"]["phase"] == "Failed" for p in pods[:5] if "under" not in name_of(p))

    try:
        wait_for(finished, "limit evictions", 90, 3)
    except TimeoutError:
        say("not every pod over its limit was evicted")
    live, conditions = node.pods(), pressure(node)
    for obj in pods:
        name = name_of(obj)
        status = live[name]["status"]
        expect = {"status": verdict(status), "conditions": conditions}
        if name.startswith("oom"):
            expect["restarted"] = {c["name"]: c["restartCount"] > 0 for c in statuses(live[name])}
            expect["last_exit"] = {}
            for status in statuses(live[name]):
                ended = status.get("lastState", {}).get("terminated")
                if ended:
                    expect["last_exit"][status["name"]] = {"exitCode": ended["exitCode"], "reason": ended["reason"]}
        setup = (
            {"scenario": "oom"}
            if name.startswith("oom")
            else {"scenario": "storage-limit", "usage": {name: peak.get(name)}}
        )
        node.record(
            "eviction",
            f"{node.cgroup}-{name}",
            ["limit", name],
            expect,
            setup,
            [o for o in node.objects if name_of(o) == name],
        )
    node.remove()


def hard(run, version, driver, parts="limits+memory+disk"):
    rng = run.random
    threshold, disk = rng.randint(24, 28) * 100, rng.randint(22, 25) * 100
    config = {
        "evictionHard": {"memory.available": f"{threshold}Mi", "nodefs.available": f"{disk}Mi"},
        "volumeStatsAggPeriod": "10s",
    }
    with Node(run, version, driver, 2, 4096, config, FRESH_STATS) as node:
        for name, value in CLASSES.items():
            node.create(priority_class(name, value))
        if "limits" in parts:
            limits(node, rng)
        if "memory" in parts:

            def holder(name, mib, spec=None, **resources):
                return pod(name, container(args=[f"mem={mib}", "noterm"], **resources), **(spec or {}))

            ask = rng.randint(40, 60)
            pods = [
                holder("besteffort-small", rng.randint(8, 20)),
                holder("besteffort-high", rng.randint(100, 140), {"priorityClassName": "high"}),
                holder("burstable-far-over", ask + rng.randint(40, 70), requests={"memory": f"{ask}Mi"}),
                holder("burstable-far-under", rng.randint(10, 30), requests={"memory": f"{ask + 90}Mi"}),
                holder(
                    "guaranteed-nearly-full", ask - rng.randint(6, 12), limits={"cpu": "200m", "memory": f"{ask}Mi"}
                ),
                holder(
                    "guaranteed-low",
                    rng.randint(5, 20),
                    {"priorityClassName": "low"},
                    limits={"cpu": "200m", "memory": f"{ask + 30}Mi"},
                ),
            ]
            rng.shuffle(pods)
            node.start(pods)
            node.sleep(15)
            drain(
                node,
                "memory",
                "memory.available",
                working_sets,
                lambda free: hog(node, free // MIB - threshold + 600),
                lambda: hog(node, 0),
                pods,
            )
        if "disk" in parts:

            def writer(name, mib, spec=None, **resources):
                return pod(name, container(args=[f"disk={mib}"], **resources), **(spec or {}))

            ask = rng.randint(20, 40)
            pods = [
                writer("besteffort-small", rng.randint(3, 9)),
                writer("guaranteed-large", rng.randint(50, 70), limits={"cpu": "300m", "memory": "128Mi"}),
                writer("over-request", ask + rng.randint(15, 30), requests={"ephemeral-storage": f"{ask}Mi"}),
                writer(
                    "under-request-low",
                    ask - rng.randint(5, 15),
                    {"priorityClassName": "low"},
                    requests={"ephemeral-storage": f"{ask}Mi"},
                ),
                writer("besteffort-mid", rng.randint(75, 90), {"priorityClassName": "mid"}),
            ]
            rng.shuffle(pods)
            node.start(pods)

            def all_written():
                usage = disk_usage(node)[0]
                return usage and all(
                    (usage.get(name_of(p), {}).get("ephemeral-storage") or 0)
                    >= int(p["spec"]["containers"][0]["args"][0][5:]) * MIB
                    for p in pods
                )

            wait_for(all_written, "disk usage", 420, 5)
            drain(
                node,
                "disk",
                "nodefs.available",
                disk_usage,
                lambda free: node.sh(f"fallocate -l {free - (disk - 500) * MIB} /filler"),
                lambda: (node.sh("rm /filler"), node.import_images()),
                pods,
            )
