"""Suite `cpumanager`: which CPUs the static policy hands out."""

import json
import re

from eviction import verdict
from lab import Node, container, name_of, pod, wait_for


def topology(node):
    text = node.sh(
        "cd /sys/devices/system/cpu; grep '' cpu*/topology/core_id cpu*/topology/physical_package_id; ls -d cpu*/node*"
    )
    cpus = {}
    for cpu, key, value in re.findall(r"cpu(\d+)/(?:topology/)?(core_id|physical_package_id|node):?(\d+)", text):
        cpus.setdefault(int(cpu), {"cpu": int(cpu)})[{"core_id": "core", "node": "numa"}.get(key, "socket")] = int(
            value
        )
    return [cpus[cpu] for cpu in sorted(cpus)]


def checkpoint(node):
    return json.loads(node.sh("cat /var/lib/kubelet/cpu_manager_state"))


def whole(name, *cpus, **spec):
    return pod(
        name, *(container("abc"[i], limits={"cpu": str(n), "memory": "64Mi"}) for i, n in enumerate(cpus)), **spec
    )


def cpusets(node):
    """What the kernel holds for each container once the kubelet's reconciler has caught up."""
    seen = []

    def steady():
        tree = node.read_cgroups(["cpuset.cpus"], controller="cpuset" if node.cgroup == "v1" else "")
        seen.append(tree)
        return len(seen) > 2 and seen[-1] == seen[-3]

    wait_for(steady, "steady cpusets", 120, 3)
    return seen[-1]


def sequence(node, name, plan):
    """`plan` holds pods to admit and names of pods to delete."""
    steps, shared, results, submitted = [], [], {}, []
    start = checkpoint(node)["defaultCpuSet"]
    for item in plan:
        if isinstance(item, str):
            gone = [o for o in node.objects if name_of(o) == item]
            node.remove(gone)
            node.sleep(4)
            steps.append({"delete": item})
        else:
            node.admit(item)
            submitted.append(node.objects[-1])
            if node.version == "1.16":  # there, CPUs are taken when the container starts
                node.settle([item])
            steps.append({"admit": name_of(item)})
        shared.append(checkpoint(node)["defaultCpuSet"])
    node.settle([o for o in node.objects if o["kind"] == "Pod"])
    tree, by_pod, limits = cpusets(node), node.processes(), node.cgroups()
    quota = "cpu.max" if node.cgroup == "v2" else "cpu.cfs_quota_us"
    for key, live in node.pods().items():
        results[key] = {"qosClass": live["status"].get("qosClass"), **verdict(live["status"])}
        if key in by_pod:
            results[key]["cpuset"] = {n: tree[e["cgroup"]]["cpuset.cpus"] for n, e in by_pod[key]["containers"].items()}
            results[key]["pause_cpuset"] = tree.get(by_pod[key]["pause"]["cgroup"], {}).get("cpuset.cpus")
            results[key]["quota"] = {
                "pod": limits[by_pod[key]["cgroup"]][quota],
                "containers": {n: limits[e["cgroup"]][quota] for n, e in by_pod[key]["containers"].items()},
            }
    node.record(
        "cpumanager",
        name,
        ["static", node.cgroup],
        {
            "allocatable": node.status()["allocatable"],
            "shared_pool_at_start": start,
            "shared_pool_after_step": shared,
            "shared_pool": checkpoint(node)["defaultCpuSet"],
            "pods": results,
        },
        {"topology": topology(node), "steps": steps},
        submitted,
    )
    node.remove()


def static(run, version, driver, total="8", rounds="2"):
    """Uses the first `total` CPUs of the guest. Every round restarts the kubelet with another reservation."""
    rng = run.random
    total = int(total)
    base = {"cpuManagerPolicy": "static", "cpuManagerReconcilePeriod": "3s"}
    options = [
        {"kubeReserved": {"cpu": f"{rng.randint(2, 9)}00m"}},
        {"reservedSystemCPUs": ",".join(map(str, sorted(rng.sample(range(total), 2))))},
        {"kubeReserved": {"cpu": f"{rng.randint(6, 9)}00m"}, "systemReserved": {"cpu": f"{rng.randint(5, 9)}00m"}},
        {"reservedSystemCPUs": str(rng.randrange(total)), "cpuManagerPolicyOptions": {"full-pcpus-only": "true"}},
    ]
    options = [o for o in options if version != "1.16" or "reservedSystemCPUs" not in o][: int(rounds)]
    with Node(run, version, driver, total, 4096, {**base, **options[0]}) as node:
        for index, option in enumerate(options):
            if index:
                node.sh("systemctl stop kubelet; rm /var/lib/kubelet/cpu_manager_state")
                node.start_kubelet({**base, **option})
            sizes, room = [], total - (3 if index in (0, 3) else 4)
            while room:
                sizes.append(rng.choice([n for n in (1, 1, 2, 2, 3, 4) if n <= room]))
                room -= sizes[-1]
            plan = [whole(f"whole{i}", n) for i, n in enumerate(sizes)]
            others = [
                [whole("fractional", f"1{rng.randint(1, 9)}00m"), pod("besteffort")],
                [whole("mixed", "1000m", f"{rng.randint(2, 8)}00m")],
                [pod("burstable-whole", container(requests={"cpu": "1"}, limits={"cpu": "1"}))],
                [whole("two-halves", "500m", "500m")],
            ][index]
            for other in others:
                plan.insert(rng.randint(0, len(plan)), other)
            if index != 3:
                victim = rng.randrange(len(sizes))
                again = whole("after-delete", sizes[victim])
                if index == 2:
                    again["spec"]["initContainers"] = [
                        container("init", ["exit=0"], limits={"cpu": "1", "memory": "64Mi"})
                    ]
                plan += [f"whole{victim}", again]
            plan.append(whole("too-many", rng.randint(3, 4)))
            sequence(node, f"{node.cgroup}-{total}cpu-round{index + 1}", plan)
