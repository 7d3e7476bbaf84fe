"""Chapter 9."""

from __future__ import annotations

from k8slab.classroom.authoring import Json, amounts, container, grid, names, node, pod, running, sized, text, write
from k8slab.classroom.problem import Explain, Fix, Goal, Mistake, Predict, Problem
from k8slab.classroom.registry import new_exercise
from k8slab.core.cgroups.oom import OomRanking
from k8slab.core.namespaces.restarts import back_off
from k8slab.objects.quantity import Mi
from k8slab.objects.release import DEFAULT_RELEASE
from k8slab.support.dice import Dice


def _kernel(capacity: int, *pods: Json, release: str = DEFAULT_RELEASE) -> OomRanking:
    return running(node(memory=capacity), *pods, release=release).nodes["node-1"].oom()


def _adjustment(request: int, capacity: int) -> int:
    """A Burstable container's oom_score_adj in 1.34, from MiB."""
    manifest = sized("p", 100, request, nodeName="node-1")
    ranking = _kernel(capacity, manifest, release="1.34")
    return next(process.adjust for process in ranking.processes if process.container == "app")


@new_exercise("09-adjust", "Work out oom_score_adj")
def adjust(dice: Dice) -> Problem:
    capacity = dice.pick([4000, 8000, 10_000])
    asked = dice.between(200, 1800, 200)
    return Predict(
        question=f"A container in a Burstable pod requests {asked}Mi and is limited to {2 * asked}Mi. The node has "
        f"{capacity}Mi. What is its `oom_score_adj`?",
        answer=_adjustment(asked, capacity),
        form="number",
        hints=["Start at 1000.", "Take away the request, in thousandths of the node."],
        working=f"1000 − 1000 × {asked} // {capacity}.",
        mistakes=[Mistake("the limit sets the adjustment", _adjustment(2 * asked, capacity), "The request sets it.")],
    )


@new_exercise("09-victim", "Whom does the kernel kill?")
def victim(dice: Dice) -> Problem | None:
    asked = {}
    used = {}
    for name in names(dice, 3):
        asked[name] = dice.pick([0, 500, 1000, 2000, 3000])
        used[name] = dice.between(300, 3000, 300)
    pods = [sized(name, 0, asked[name], notes={"usage": f"memory={used[name]}Mi"}) for name in asked]
    ranking = _kernel(10_000, *pods)
    first, second = ranking.processes[:2]
    lead = first.score(ranking.limit) - second.score(ranking.limit)
    if lead < 5 or not first.pod:  # too close to call on paper, or one of the host's programs
        return None
    rows = []
    for name in asked:
        request = f"{asked[name]}Mi" if asked[name] else "nothing"
        rows.append((name, request, f"{used[name]}Mi"))
    scores = [(process.name, process.adjust, round(process.score(ranking.limit))) for process in ranking.processes]
    biggest = max(used, key=lambda name: used[name])
    least_asked = min(asked, key=lambda name: asked[name])
    return Predict(
        question="A node of 10000Mi runs out of memory. Each pod has one process and no limits. Which pod's is killed?"
        + grid(["pod", "requests", "uses"], rows),
        answer=first.pod.name,
        choices=list(asked),
        hints=[
            "Find each `oom_score_adj`.",
            "Add what the process uses, in thousandths of the node. The highest goes.",
        ],
        working=grid(["process", "oom_score_adj", "score"], scores[:3]),
        mistakes=[
            Mistake("the biggest is killed", biggest, "The adjustment counts as well as the size."),
            Mistake("ranking by QoS class", least_asked, "The size counts as well as the adjustment."),
        ],
    )


@new_exercise("09-back-off", "The wait to restart")
def wait(dice: Dice) -> Problem:
    crashes = dice.between(3, 9)
    waits = [back_off(crash) for crash in range(1, crashes + 1)]
    return Predict(
        question=f"A container crashes as soon as it starts. It has just crashed {crashes} times in a row. How long "
        "has it waited in all, by the time that it next starts?",
        answer=sum(waits),
        form="seconds",
        hints=["The first restart is immediate. The second waits 10 seconds.", "Each wait doubles, up to 300 seconds."],
        working=" + ".join(map(str, waits)) + " seconds.",
        mistakes=[Mistake("the wait is constant", 10 * (crashes - 1), "The wait doubles each time.")],
    )


@new_exercise("09-limit", "Stop the OOM kills")
def limit(dice: Dice) -> Problem:
    used = dice.between(300, 900, 50)
    cache = dice.between(400, 800, 100)

    def manifest(request: int, most: int) -> str:
        notes = {"usage": f"memory={used}Mi, cache={cache}Mi"}
        return text(pod("web", container("app", amounts(memory=request), amounts(memory=most)), notes=notes))

    return Fix(
        question=f"This program holds {used}Mi of its own, and reads files that fill {cache}Mi of page cache. It is "
        "OOMKilled again and again.",
        context=text(node()),
        start=manifest(128, 256),
        solution=manifest(128, used + 50),
        editable=["* spec.containers.app.resources.*.memory"],
        script=[["run", "5s"]],
        goals=[
            Goal("it is not killed", "events:OOMKilled", "web", "==", 0),
            Goal("it still has a memory limit", "limit:memory", "web", ">=", 1),
            Goal(
                "the limit is at most 100Mi above what it needs to survive",
                "limit:memory",
                "web",
                "<=",
                (used + 100) * Mi,
            ),
        ],
        hints=["The request plays no part in this kill.", "The kernel takes page cache back before it kills."],
        working=f"Only the {used}Mi that cannot be taken back must fit under the limit.",
        mistakes=[
            Mistake("page cache causes a kill", manifest(128, used + cache), "Page cache need not fit."),
            Mistake("deleting the limit", manifest(128, 0), "With no limit, it is the whole node's problem."),
        ],
    )


@new_exercise("09-write-adjust", "Write the adjustment")
def write_adjust(dice: Dice) -> Problem:
    inputs = [(dice.between(100, 4000, 100), 8000), (0, 8000), (7999, 8000)]
    inputs += [(dice.between(1, 4096), dice.pick([4096, 16_384])) for _ in range(4)]
    return write(
        "adjustment(request, capacity)",
        "Return a Burstable container's `oom_score_adj` in 1.34. Both arguments are in MiB.",
        "return min(max(1000 - 1000 * request // capacity, 3), 999)",
        inputs,
        _adjustment,
        [
            "1000, less the request in thousandths of the node.",
            "It must stay below BestEffort's 1000, and it is never below 3.",
        ],
        {
            "forgetting the bounds": (
                lambda request, capacity: 1000 - 1000 * request // capacity,
                "Keep it from 3 to 999.",
            )
        },
    )


@new_exercise("09-explain-limits", "Why kill, and not slow down?")
def explain_limits(dice: Dice) -> Problem:
    return Explain(
        question="A container that reaches its CPU limit is slowed down. One that reaches its memory limit may be "
        "killed. Why does the kernel treat the two differently, and what does it try before it kills?",
        model_answer="CPU time is handed out anew in every period, so the kernel can make a process wait, and nothing "
        "is lost. Memory holds a program's data, so the kernel cannot take it back and let the program go on. It first "
        "frees page cache, which can be read from the disk again. If that is not enough, only a kill frees memory.",
        hints=[
            "What does a process lose when it has to wait for a CPU? What would it lose with a page of its memory?",
            "One kind of memory has a copy somewhere else.",
        ],
    )
