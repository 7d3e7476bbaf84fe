"""Chapter 5."""

from __future__ import annotations

from typing import Any

from k8slab.classroom.authoring import deployment, grid, node, running, sized, text, write
from k8slab.classroom.problem import Fix, Goal, Mistake, Predict, Problem
from k8slab.classroom.registry import new_exercise
from k8slab.cluster.cluster import Cluster
from k8slab.core.scheduler.plugins.node_resources_fit import least_allocated
from k8slab.support.dice import Dice


def _loaded(loads: dict[str, tuple[int, int]], release: str) -> Cluster:
    """Nodes of 4000m and 8000Mi, with so much requested on each."""
    pods = [sized(f"on-{name}", *load, nodeName=name) for name, load in loads.items()]
    return running(*(node(name, 4000, 8000) for name in loads), *pods, release=release)


def _one_node(dice: Dice, release: str) -> tuple[str, dict[str, int], tuple[int, int], tuple[int, int]]:
    """A node and a new pod in words, the node's scores, and its CPU and memory requested before and after."""
    held_cpu = dice.between(400, 2400, 200)
    held_memory = dice.between(800, 4800, 400)
    new_cpu = dice.between(200, 1000, 200)
    new_memory = dice.between(400, 2000, 400)
    before = (held_cpu, held_memory)
    after = (held_cpu + new_cpu, held_memory + new_memory)
    cluster = _loaded({"a": before, "b": (100, 100)}, release)  # a lone node would not be scored
    scores = cluster.schedule(sized("new", new_cpu, new_memory)).scores["a"]
    story = f"A node has 4000m and 8000Mi. Its pods request {held_cpu}m and {held_memory}Mi."
    story += f" A new pod requests {new_cpu}m and {new_memory}Mi."
    return story, scores, before, after


@new_exercise("05-least", "Least allocated, by hand")
def least(dice: Dice) -> Problem:
    story, scores, (held_cpu, held_memory), (cpu, memory) = _one_node(dice, "1.34")
    free_cpu = (4000 - cpu) // 40  # in percent
    free_memory = (8000 - memory) // 80
    return Predict(
        question=f"{story} What does NodeResourcesFit score in 1.34?",
        answer=scores["NodeResourcesFit"],
        form="number",
        hints=[
            "Add the new pod first.",
            "Find the percent that stays free of each resource. Take the mean, and round down.",
        ],
        working=f"CPU: (4000 − {cpu}) × 100 // 4000 = {free_cpu}. Memory: (8000 − {memory}) × 100 // 8000 = "
        f"{free_memory}. Then ({free_cpu} + {free_memory}) // 2.",
        mistakes=[
            Mistake(
                "forgetting the new pod",
                ((4000 - held_cpu) // 40 + (8000 - held_memory) // 80) // 2,
                "The score is for the node with the pod on it.",
            ),
            Mistake("scores run from 0 to 10", (free_cpu + free_memory) // 20, "That was the scale in 1.16."),
        ],
    )


@new_exercise("05-balanced", "Balanced, as in 1.16")
def balanced(dice: Dice) -> Problem | None:
    story, scores, _, (cpu, memory) = _one_node(dice, "1.16")
    gap = abs(cpu // 40 - memory // 80)
    if gap % 10 == 0:  # on a whole number, floating point decides the rounding, and paper cannot
        return None
    return Predict(
        question=f"{story} What does BalancedResourceAllocation score in 1.16?",
        answer=scores["BalancedResourceAllocation"],
        form="number",
        hints=[
            "Each fraction is everything requested, with the new pod, over allocatable.",
            "10 × (1 − their difference), rounded down.",
        ],
        working=f"CPU is {cpu / 4000:g} full and memory {memory / 8000:g}. 10 × (1 − {gap / 100:g}) = "
        f"{10 - gap / 10:g}.",
        mistakes=[
            Mistake(
                "using the variance", int(10 - 10 * (gap / 200) ** 2), "By default 1.16 takes the plain difference."
            )
        ],
    )


@new_exercise("05-winner", "Which node wins?")
def winner(dice: Dice) -> Problem | None:
    loads = {name: (dice.between(200, 3000, 400), dice.between(400, 6000, 800)) for name in "abc"}
    decision = _loaded(loads, "1.34").schedule(sized("new", 600, 1200))
    first, second, _ = sorted(decision.totals.values(), reverse=True)
    if first - second < 3:
        return None
    requested = [(name, f"{cpu}m", f"{memory}Mi") for name, (cpu, memory) in loads.items()]
    rows = []
    for name, scores in decision.scores.items():
        rows.append((name, scores["NodeResourcesFit"], scores["NodeResourcesBalancedAllocation"]))
    return Predict(
        question="Each node has 4000m and 8000Mi. A pod requests 600m and 1200Mi. Only the two resource scores differ. "
        "Where does 1.34 put it?" + grid(["node", "CPU requested", "memory requested"], requested),
        answer=decision.node,
        choices=list(loads),
        hints=[
            "Work out how full each node would be, in percent.",
            "Fit is 100 − the mean. Balance is 100 − half the difference. Add them.",
        ],
        working=grid(["node", "fit", "balance"], rows),
        mistakes=[
            Mistake("only CPU counts", min(loads, key=lambda name: loads[name][0]), "Memory counts as much as CPU.")
        ],
    )


@new_exercise("05-prefer", "Prefer, but do not insist")
def prefer(dice: Dice) -> Problem:
    key = dice.pick(["disk", "rack", "pool"])
    value = dice.pick(["fast", "near", "cheap"])
    cpu = dice.between(1400, 2000, 200)
    wish = {"weight": 50, "preference": {"matchExpressions": [{"key": key, "operator": "In", "values": [value]}]}}

    def manifest(**spec: Any) -> str:
        return text(deployment(1, sized("web", cpu, **spec)))

    return Fix(
        question=f"The node `good` has the label `{key}: {value}`, and room for just one of these pods. `plain` is "
        "emptier. The Deployment will be scaled to 2.",
        context=text(node("plain", 8000), node("good", labels={key: value}), sized("old", 1800, nodeName="good")),
        start=manifest(),
        solution=manifest(affinity={"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [wish]}}),
        editable=["* spec.template.spec.affinity.nodeAffinity.*", "* spec.template.spec.nodeSelector.*"],
        script=[["scale", "web", 2]],
        goals=[
            Goal("the first pod runs on `good`", "node", "web", "==", "good"),
            Goal("both pods run", "ready", "web", "==", 2),
        ],
        hints=[
            "A filter would leave the second pod Pending.",
            "Use `preferredDuringSchedulingIgnoredDuringExecution`.",
        ],
        working="A preferred term is worth 200 points here, far more than an emptier node gains.",
        mistakes=[
            Mistake("requiring instead of preferring", manifest(nodeSelector={key: value}), "A selector is a filter.")
        ],
    )


@new_exercise("05-write-least", "Write least allocated")
def write_least(dice: Dice) -> Problem:
    inputs = [(dice.between(100, 3900, 10), 4000), (5000, 4000), (1, 3)]
    inputs += [(dice.between(0, 3000), dice.between(2500, 4000)) for _ in range(20)]
    return write(
        "least_allocated(requested, allocatable)",
        "Return 1.34's score for one resource. `requested` includes the new pod, and may be above `allocatable`.",
        "return max(allocatable - requested, 0) * 100 // allocatable",
        inputs,
        lambda requested, allocatable: int(least_allocated(requested, allocatable, 100)),
        ["It is the percent that stays free.", "Multiply before you divide, round down, and never go below 0."],
        {
            "rounding to the nearest": (
                lambda used, size: round(max(size - used, 0) * 100 / size),
                "Kubernetes rounds down.",
            )
        },
    )
