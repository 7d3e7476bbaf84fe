"""Suite `kubelet-admission`: pods that do not fit, and preemption by critical pods."""

from eviction import CLASSES, verdict
from lab import Node, container, name_of, pod, priority_class, wait_for

CRITICAL = {"namespace": "kube-system", "priorityClassName": "system-cluster-critical"}


def millicores(text):
    return int(text[:-1]) if text.endswith("m") else int(text) * 1000


def idle(name, spec=None, **resources):
    """Admission only counts requests, so the image is one that never starts: that saves emulated time."""
    return pod(name, container(image="lab.invalid/absent:1", **resources), **(spec or {}))


def arrive(node, name, tags, obj):
    """Admit one pod and record what happened to it and to the pods that were already there."""
    active = [n for n, p in node.pods().items() if p["status"]["phase"] != "Failed"]
    status = node.admit(obj)
    node.sleep(2)

    def victims():
        live = node.pods()
        killed = [
            e["involvedObject"]["name"]
            for e in node.events()
            if e["reason"] == "Preempting" and e["involvedObject"]["name"] in active
        ]
        killed = killed or [n for n in active if live[n]["status"]["phase"] == "Failed"]
        return all(live[n]["status"]["phase"] == "Failed" for n in killed) and [
            {n: verdict(live[n]["status"]) for n in killed}
        ]

    (preempted,) = wait_for(victims, "victims", 90, 1)
    refused = status["phase"] == "Failed"
    node.record(
        "kubelet-admission",
        name,
        tags,
        {
            "allocatable": node.status()["allocatable"],
            "admitted": not refused,
            **({"status": verdict(status)} if refused else {}),
            "preempted": list(preempted),
            "preempted_status": preempted,
        },
        {"arriving": name_of(obj)},
        [o for o in node.objects if o["kind"] != "Pod" or name_of(o) in (*active, name_of(obj))],
    )


def fit(run, version, driver, rounds="3"):
    rng = run.random
    config = {
        "kubeReserved": {"cpu": f"{rng.randint(10, 30)}0m", "memory": f"{rng.randint(100, 300)}Mi"},
        "evictionHard": {"memory.available": f"{rng.randint(50, 150)}Mi"},
        "maxPods": 8,
    }
    with Node(run, version, driver, 2, 4096, config) as node:
        fit_on(node, rng, int(rounds))


def fit_on(node, rng, rounds):
    for name, value in CLASSES.items():
        node.create(priority_class(name, value))
    cpus = millicores(node.status()["allocatable"]["cpu"])
    for index in range(rounds):
        used = {"cpu": 0, "memory": 0}
        shapes = [
            "besteffort",
            "guaranteed",
            "guaranteed",
            "burstable",
            "burstable",
            "burstable",
            rng.choice(["burstable", "guaranteed"]),
        ]
        rng.shuffle(shapes)
        for slot, shape in enumerate(shapes):
            cpu, memory = rng.randint(8, 27) * 10, rng.randint(15, 55) * 10
            amounts = {"cpu": f"{cpu}m", "memory": f"{memory}Mi"}
            resources = {"besteffort": {}, "burstable": {"requests": amounts}, "guaranteed": {"limits": amounts}}[shape]
            if resources:
                used = {"cpu": used["cpu"] + cpu, "memory": used["memory"] + memory}
            chosen = rng.choice([None, "low", "high"])
            node.admit(idle(f"r{index}-{shape}{slot}", chosen and {"priorityClassName": chosen}, **resources))
        free = cpus - used["cpu"]

        def step(name, tags, spec=None, **requests):
            arrive(node, f"round{index + 1}-{name}", tags, idle(f"r{index}-{name}", spec, requests=requests))

        over = {"cpu": f"{free + rng.randint(1, 200)}m", "memory": f"{3900 - used['memory'] + rng.randint(1, 99)}Mi"}
        if index == 0:
            step("cpu", ["reject"], cpu=f"{free + 1}m")
            step("memory", ["reject"], memory=over["memory"])
            step("both", ["reject"], **over)
            step("storage", ["reject"], **{"ephemeral-storage": f"{rng.randint(5, 20)}Gi"})
            step("high-priority", ["reject"], {"priorityClassName": "high"}, cpu=over["cpu"])
            step("critical-too-large", ["reject", "critical"], CRITICAL, cpu=f"{cpus + rng.randint(1, 500)}m")
            step("exact-fit", ["fits"], cpu=f"{free}m")
            step("ninth-pod", ["reject", "max-pods"])
            step("critical-ninth-pod", ["preempt", "max-pods"], CRITICAL)
            free = 0
        step("critical-a", ["preempt"], CRITICAL, cpu=f"{free + rng.randint(30, 330)}m")
        step(
            "critical-b",
            ["preempt"],
            CRITICAL,
            cpu=f"{rng.randint(100, 250)}m",
            memory=f"{3700 - used['memory'] + rng.randint(300, 700)}Mi",
        )
        step(
            "critical-c",
            ["preempt"],
            {**CRITICAL, "priorityClassName": "system-node-critical"},
            cpu=f"{rng.randint(200, 450)}m",
        )
        node.remove()
