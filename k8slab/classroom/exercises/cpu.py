"""Chapter 8."""

from __future__ import annotations

from k8slab.classroom.authoring import amounts, container, grid, kubelet, node, pod, running, shown, sized, text, told
from k8slab.classroom.problem import Fix, Goal, Mistake, Predict, Problem
from k8slab.classroom.registry import new_exercise
from k8slab.core.cgroups.throttling import throttling
from k8slab.support.dice import Dice


@new_exercise("08-share", "Who gets what?")
def share(dice: Dice) -> Problem | None:
    mine = dice.between(250, 750, 250)
    theirs = dice.between(250, 1000, 250)
    cores = dice.pick([2000, 4000])
    modest = dice.between(100, 200, 100)
    has_whole_answer = (cores - modest) * mine % (mine + theirs) == 0
    if not has_whole_answer:
        return None
    pods = []
    rows = []
    for name, request, wants in [("a", mine, cores), ("b", theirs, cores), ("c", 250, modest)]:
        pods.append(sized(name, request, notes={"usage": f"cpu={wants}m"}))
        appetite = "all it can get" if wants == cores else f"{wants}m"
        rows.append((name, f"{request}m", appetite))
    sharing = running(node(cpu=cores), *pods).nodes["node-1"].cpu("v1")
    return Predict(
        question=f"Three Burstable pods with no limits share {cores}m, under cgroup v1. How much does `a` get?"
        + grid(["pod", "requests", "wants"], rows),
        answer=round(sharing["a/app"].gets),
        form="cpu",
        hints=[
            "`c` wants less than its part, so it gets what it wants.",
            "The other two split the rest in the ratio of their requests.",
        ],
        working=f"({cores}m − {modest}m) × {mine} / ({mine} + {theirs}).",
        mistakes=[
            Mistake("a request is a ceiling", mine, "A request is a weight. Only a limit is a ceiling."),
            Mistake("idle CPU is kept", cores * mine // (mine + theirs + 250), "What `c` leaves is handed on."),
        ],
    )


@new_exercise("08-latency", "How long does it take?")
def latency(dice: Dice) -> Problem:
    limit = dice.pick([200, 400, 600])
    threads = dice.pick([2, 4, 5])
    work = dice.pick([35, 45, 55])
    throttled = throttling(f"{limit}m", threads=threads, work=f"{work}ms")
    return Predict(
        question=f"A container is limited to {limit}m, on a node with 8 free cores. As a period of 100 ms begins, "
        f"{threads} threads each start {work} ms of work. After how many milliseconds are they done?",
        answer=throttled.latency,
        form="number",
        hints=[
            f"Each period allows {limit // 10} ms of CPU time, for all threads together.",
            "Count the full periods. In the last, the threads share what is left.",
        ],
        working=f"There are {threads * work} ms of work. {len(throttled.periods) - 1} full periods pass, and the rest "
        f"takes {throttled.periods[-1].ran:g} ms.",
        mistakes=[
            Mistake(
                "each thread has its own quota",
                throttling(f"{limit}m", work=f"{work}ms").latency,
                "The threads share one budget.",
            )
        ],
    )


@new_exercise("08-exclusive", "Whose cores?")
def exclusive(dice: Dice) -> Problem:
    policy = dice.pick(["static", "static", "static", "none"])
    sizes = {"db": dice.pick([1000, 2000, 3000]), "cache": dice.pick([1000, 1500, 2000, 2500])}
    limits = {name: amounts(cpu, 512) for name, cpu in sizes.items()}
    cache_requests = dice.pick([None, None, None, amounts(memory=256)])  # the last makes the pod Burstable
    manifest = pod("store", container("db", limits=limits["db"]), container("cache", cache_requests, limits["cache"]))
    config = kubelet(cpuManagerPolicy=policy, kubeReserved=amounts(1000))
    cpusets = running(node(cpu=8000), config, manifest).nodes["node-1"].cpusets()
    return Predict(
        question=f"The kubelet has `cpuManagerPolicy: {policy}`. How many CPUs do this pod's containers get to "
        f"themselves, in all?{shown(manifest)}",
        answer=sum(len(cpus) for cpus in cpusets.exclusive.values()),
        form="number",
        hints=[
            "It takes the static policy, and a Guaranteed pod.",
            "Then each container with a whole number of CPUs gets them.",
        ],
        working=told(cpusets),
        mistakes=[
            Mistake(
                "whole CPUs are enough",
                sum(cpu // 1000 for cpu in sizes.values()),
                "Check the policy, the class, and each container's number.",
            )
        ],
    )


@new_exercise("08-unthrottle", "Stop the throttling")
def unthrottle(dice: Dice) -> Problem:
    threads = dice.between(3, 8)
    work = dice.pick([10, 20, 25])
    asked = dice.between(100, 200, 50)
    needed = threads * work * 10

    def manifest(request: int, limit: int) -> str:
        return text(pod("quotes", container("app", amounts(request), amounts(limit))))

    return Fix(
        question=f"Once a second, {threads} threads each need {work} ms, and the node has cores to spare. Policy "
        "says that every container has a CPU limit.",
        start=manifest(asked, 250),
        solution=manifest(asked, needed),
        editable=["* spec.containers.app.resources.*.cpu"],
        goals=[
            Goal(f"the work takes {work} ms", f"latency:{threads}:{work}ms", "quotes/app", "<=", work),
            Goal("there is still a CPU limit", "container limit:cpu", "quotes/app", ">=", 1),
            Goal("the limit is no higher than it has to be", "container limit:cpu", "quotes/app", "<=", needed),
        ],
        hints=["All the work must fit in the budget of one period.", "A limit of 1000m is 100 ms in each period."],
        working=f"{threads} × {work} ms is {threads * work} ms in one period, which is {needed}m.",
        mistakes=[
            Mistake("the request lifts the throttle", manifest(250, 250), "Only the limit throttles."),
            Mistake("deleting the limit", manifest(asked, 0), "That works, but the policy forbids it."),
        ],
    )
