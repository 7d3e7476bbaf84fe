"""Suite `namespaces`: who shares what with pause, and what survives a kill."""

import re

from lab import Node, container, name_of, pod, statuses, wait_for

KINDS = ("net", "ipc", "uts", "pid", "mnt", "cgroup", "user")
MODES = {
    "default": {},
    "share-pid": {"shareProcessNamespace": True},
    "host-network": {"hostNetwork": True},
    "host-pid": {"hostPID": True},
    "host-ipc": {"hostIPC": True},
    "host-all": {"hostNetwork": True, "hostPID": True, "hostIPC": True},
    "host-network-share-pid": {"hostNetwork": True, "shareProcessNamespace": True},
    "host-ipc-share-pid": {"hostIPC": True, "shareProcessNamespace": True},
    "privileged": {},
}


def links(node, pids):
    """{pid: {kind: namespace inode}}"""
    out = node.sh("ls -ld " + " ".join(f"/proc/{pid}/ns/*" for pid in pids))
    by_pid = {}
    for pid, kind, inode in re.findall(r"/proc/(\d+)/ns/(\w+) -> \w+:\[(\d+)\]", out):
        by_pid.setdefault(int(pid), {})[kind] = inode
    return by_pid


def members(item):
    return {"pause": item["pause"], **item["containers"]}


def sharing(node, item):
    pids = {"host": 1, **{name: entry["pid"] for name, entry in members(item).items()}}
    inodes = links(node, pids.values())
    groups = {}
    for kind in KINDS:
        by_inode = {}
        for name, pid in pids.items():
            by_inode.setdefault(inodes[pid][kind], []).append(name)
        groups[kind] = sorted(sorted(names) for names in by_inode.values())
    out = node.sh(
        "\n".join(
            f"echo $(grep -E '^(PPid|NSpid)' /proc/{pid}/status) $(nsenter -t {pid} -u cat /proc/sys/kernel/hostname) "
            f"$(cat /proc/$(sed -n 's/^PPid:\\t//p' /proc/{pid}/status)/comm 2>/dev/null)"
            for pid in pids.values()
        )
    )
    rows = {name: line.split() for name, line in zip(pids, out.splitlines(), strict=False)}
    is_one = [n for n in pids if n == "host" or rows[n][-3] == "1"]
    inside = [n for n in pids if n != "host"]
    return {
        "shared": groups,
        "pid1": {
            n: next((o for o in is_one if inodes[pids[o]]["pid"] == inodes[pids[n]]["pid"]), None) for n in inside
        },
        "hostname": {n: rows[n][-2] for n in inside},
        "parent_process": {n: rows[n][-1] for n in inside},
    }


def state(node, name, by_pod):
    live, item = node.pods()[name], by_pod.get(name, {})
    now = {"phase": live["status"]["phase"], "podIP": live["status"].get("podIP"), "containers": {}}
    if "pause" in item:
        pid = item["pause"]["pid"]
        now["sandbox"] = item["pause"]["id"][:12]
        now["netns"] = re.search(r"net:\[(\d+)\]", node.sh(f"readlink /proc/{pid}/ns/net"))[1]
        now["mac"] = (re.search(r"ether (\S+)", node.sh(f"nsenter -t {pid} -n ip link show eth0")) or [None, None])[1]
    for c in statuses(live):
        ((kind, detail),) = c["state"].items()
        entry = {"id": c.get("containerID", "//").split("//")[1][:12], "restartCount": c["restartCount"], "state": kind}
        if kind == "terminated":
            entry.update(exitCode=detail["exitCode"], reason=detail["reason"])
        last = c.get("lastState", {}).get("terminated")
        if last:
            entry.update(lastExitCode=last["exitCode"], lastReason=last["reason"])
        now["containers"][c["name"]] = entry
    return now


def survey(run, version, driver, count="9", parts="share+ports+kills"):
    with Node(run, version, driver) as node:
        if "share" in parts:
            share(node, run.random, int(count))
        if "ports" in parts:
            ports(node, run.random)
        if "kills" in parts:
            kills(node, run.random, int(count))


def share(node, rng, count):
    pods = []
    for mode in rng.sample(list(MODES), min(count, len(MODES))):
        names = rng.sample(["web", "log", "db", "proxy", "cache"], 2)
        extra = {"securityContext": {"privileged": True}} if mode == "privileged" else {}
        pods.append(pod(mode, container(names[0], **extra), container(names[1]), **MODES[mode]))
    node.start(pods)
    by_pod, live = node.processes(), node.pods()
    for obj in node.objects:
        name = name_of(obj)
        status = live[name]["status"]
        expect = {**sharing(node, by_pod[name]), "podIP_is_hostIP": status["podIP"] == status["hostIP"]}
        node.record(
            "namespaces",
            f"{node.cgroup}-{name}",
            ["sharing", node.cgroup, name],
            expect,
            {"scenario": "sharing"},
            [obj],
        )
    node.remove()


def ports(node, rng):
    port, other = (f"={p}" for p in rng.sample(range(2000, 9000), 2))
    late = "wait=8"
    scenes = {
        "same-pod-same-port": [
            pod("clash", container("a", ["listen" + port]), container("b", [late, "listen" + port]))
        ],
        "same-pod-localhost": [
            pod(
                "talk",
                container("a", ["listen" + port]),
                container("b", [late, "listen" + other]),
                container("c", [late, "dial" + port]),
            )
        ],
        "two-pods-same-port": [
            pod("one", container("a", ["listen" + port])),
            pod("two", container("a", [late, "dial" + port]), container("b", ["wait=14", "listen" + port])),
        ],
        "two-host-network-pods": [
            pod("host-one", container("a", ["listen" + port]), hostNetwork=True),
            pod("host-two", container("a", ["wait=60", "listen" + port]), hostNetwork=True),
        ],
    }
    pods = [p for group in scenes.values() for p in group]
    for p in pods:
        p["spec"]["restartPolicy"] = "Never"
    node.start(pods)
    node.sleep(70)
    for scene, group in scenes.items():
        names = [name_of(p) for p in group]
        expect = {"pods": {}}
        for name in names:
            now = state(node, name, {})
            for key, entry in now["containers"].items():
                del entry["id"]
                entry["log"] = node.sh(f"cut -d' ' -f4- /var/log/pods/default_{name}_*/{key}/0.log").strip()
            expect["pods"][name] = {"phase": now["phase"], "containers": now["containers"]}
        node.record(
            "namespaces",
            f"{node.cgroup}-{scene}",
            ["ports", scene],
            expect,
            {"scenario": "ports"},
            [o for o in node.objects if name_of(o) in names],
        )
    node.remove()


def kills(node, rng, count):
    scenes = [
        ("a", {}),
        ("pause", {}),
        ("pause", {"shareProcessNamespace": True}),
        ("pause", {"restartPolicy": "Never"}),
        ("a", {"shareProcessNamespace": True}),
        ("pause", {"restartPolicy": "OnFailure"}),
        ("a", {"restartPolicy": "Never"}),
        ("pause", {"hostNetwork": True}),
    ]
    scenes = scenes if count >= len(scenes) else scenes[:2] + rng.sample(scenes[2:], count // 2)
    targets, pods = {}, []
    for target, spec in scenes:
        name = "-".join(["kill", target, *(k if v is True else v for k, v in spec.items())]).lower()
        init = {"initContainers": [container("init", ["exit=0"])]} if not spec else {}
        pods.append(pod(name, container("a"), container("b"), **init, **spec))
        targets[name] = target
    node.start(pods)
    by_pod = node.processes()
    before = {name: state(node, name, by_pod) for name in targets}
    node.sh("kill -9 " + " ".join(str(members(by_pod[name])[target]["pid"]) for name, target in targets.items()))
    node.sleep(200)  # under emulation the kubelet's status lags far behind a sandbox's death
    history = []

    def quiet():
        live = node.pods()
        history.append([p["status"] for p in live.values()])
        waiting = any("waiting" in c["state"] for p in live.values() for c in statuses(p))
        return not waiting and len(history) > 5 and history[-1] == history[-6]

    wait_for(quiet, "restarts", 240, 4)
    by_pod = node.processes()
    for obj in node.objects:
        name = name_of(obj)
        old, new = before[name], state(node, name, by_pod)
        expect = {
            "before": old,
            "after": new,
            "same_sandbox": old["sandbox"] == new.get("sandbox"),
            "same_podIP": old["podIP"] == new["podIP"],
            "same_interface": old["mac"] == new.get("mac"),
            "events": [
                [e["reason"], e["message"]] for e in node.events(name) if e["reason"] in ("SandboxChanged", "Killing")
            ],
        }
        node.record(
            "namespaces",
            f"{node.cgroup}-{name}",
            ["kill", name],
            expect,
            {"scenario": "kill", "sigkill": targets[name]},
            [obj],
        )
    node.remove()
