"""Suite `cfs`: the measured CPU split between busy containers that are pinned to one CPU."""

from lab import Node, container, name_of, pod

WINDOW = 15


def counters(node):
    if node.cgroup == "v2":
        tree = node.read_cgroups(["cpu.stat"])
    else:
        tree = node.read_cgroups(["cpu.stat", "cpuacct.usage"], controller="cpu,cpuacct")
    out = {}
    for path, files in tree.items():
        stat = {key: int(value) for key, value in (line.split() for line in files["cpu.stat"].splitlines())}
        seconds = stat["usage_usec"] / 1e6 if node.cgroup == "v2" else int(files["cpuacct.usage"]) / 1e9
        out[path] = (seconds, stat.get("nr_periods", 0), stat.get("nr_throttled", 0))
    return out, float(node.sh("date +%s.%N"))


def scenes(rng):
    def busy(name="app", loops=1, **resources):
        return container(
            name,
            ["gate=/ctl/go", f"cpu={loops}", "pin=1"],
            volumeMounts=[{"name": "ctl", "mountPath": "/ctl"}],
            **resources,
        )

    def ask(low, high):
        return {"cpu": f"{rng.randint(low, high)}0m"}

    def fixed(low, high):
        return {**ask(low, high), "memory": "64Mi"}

    return {
        "requests": [
            pod("small", busy(requests=ask(10, 25))),
            pod("large", busy(requests=ask(40, 90))),
            pod("threads", busy(loops=3, requests=ask(26, 39))),
        ],
        "classes": [
            pod("besteffort", busy()),
            pod("burstable", busy(requests=ask(20, 50))),
            pod("guaranteed", busy(limits=fixed(100, 120))),
        ],
        "limit-binds": [pod("capped", busy(requests=ask(25, 30), limits=ask(30, 40))), pod("besteffort", busy())],
        "idle-neighbour": [
            pod("idle", container(requests=ask(60, 80))),
            pod("burstable", busy(requests=ask(10, 20))),
            pod("guaranteed", busy(limits=fixed(80, 95))),
        ],
        "within-pod": [
            pod("pair", busy("a", requests=ask(10, 20)), busy("b", requests=ask(40, 60))),
            pod("single", busy(requests=ask(30, 60))),
        ],
    }


def split_on(node, rng, count):
    options = scenes(rng)
    for name in rng.sample(list(options), count):
        pods = options[name]
        for p in pods:
            p["spec"]["volumes"] = [{"name": "ctl", "hostPath": {"path": "/ctl"}}]
        node.start(pods)
        by_pod, tree = node.processes(), node.cgroups()
        node.sh("touch /ctl/go")
        node.sleep(4)
        first, began = counters(node)
        node.sleep(WINDOW)
        last, ended = counters(node)
        node.sh("rm /ctl/go")
        used = {}
        for p in pods:
            for key, entry in by_pod[name_of(p)]["containers"].items():
                seconds, periods, throttled = (
                    b - a for a, b in zip(first[entry["cgroup"]], last[entry["cgroup"]], strict=False)
                )
                used[f"{name_of(p)}/{key}"] = {
                    "cpu_seconds": round(seconds, 3),
                    "nr_periods": periods,
                    "nr_throttled": throttled,
                    "cgroup": entry["cgroup"],
                }
        total = sum(entry["cpu_seconds"] for entry in used.values())
        for entry in used.values():
            entry["share"] = round(entry["cpu_seconds"] / total, 4)
        weights = {path: {k: v for k, v in files.items() if k.startswith("cpu.")} for path, files in tree.items()}
        node.record(
            "cfs",
            f"{node.cgroup}-{name}",
            [node.cgroup, name],
            {"containers": used, "cgroups": weights},
            {"cpus": 1, "window_s": round(ended - began, 1)},
        )
        node.remove()


def split(run, version, driver, count="5"):
    with Node(run, version, driver, 2) as node:
        split_on(node, run.random, int(count))
