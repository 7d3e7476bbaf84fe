"""Chapter 4."""

from __future__ import annotations

from k8slab.classroom.authoring import (
    grid,
    node,
    pod,
    running,
    sized,
    text,
    told,
    write,
)
from k8slab.classroom.problem import Fix, Goal, Mistake, Predict, Problem
from k8slab.classroom.registry import new_exercise
from k8slab.core.scheduler.cycle import nodes_to_find
from k8slab.objects.node import ZONE
from k8slab.support.dice import Dice
from k8slab.support.results import listed

_GPU = [{"key": "gpu", "effect": "NoSchedule"}]


@new_exercise("04-feasible", "Which nodes fit?")
def feasible(dice: Dice) -> Problem | None:
    cpu, disk = dice.between(600, 1400, 200), dice.pick(["ssd", "hdd"])
    rows = [
        (
            f"node-{n}",
            dice.between(2000, 3600, 400),
            dice.between(200, 1000, 200),
            dice.pick([disk, disk, "tape"]),
            dice.pick(["", "", "NoSchedule", "PreferNoSchedule"]),
        )
        for n in range(1, 6)
    ]

    def fits(column: int, hard: tuple[str, ...] = ()) -> list[str]:
        nodes = [
            node(
                r[0],
                labels={"disk": r[3]},
                taints=_GPU if r[4] in hard else [{"key": "gpu", "effect": r[4]}] * bool(r[4]),
            )
            for r in rows
        ]
        cluster = running(*nodes, *(sized(f"on-{r[0]}", r[1] if column == 1 else r[2], nodeName=r[0]) for r in rows))
        return cluster.schedule(sized("new", cpu, nodeSelector={"disk": disk})).feasible

    if not (answer := fits(1)):
        return None
    table = grid(
        ["node", "requested", "in use", "disk", "taint"],
        [(r[0], f"{r[1]}m", f"{r[2]}m", r[3], r[4] and f"gpu:{r[4]}") for r in rows],
    )
    return Predict(
        question=f"Each node has 4000m. A pod requests {cpu}m, has `nodeSelector: {{disk: {disk}}}` and no "
        f"tolerations. Which nodes pass the filters?{table}",
        answer=answer,
        form="set",
        choices=[row[0] for row in rows],
        hints=[
            "Check three things on each node: the taint, the label and the room.",
            "Room is 4000m less what is *requested*.",
        ],
        working=f"A node needs `disk={disk}`, no NoSchedule taint, and at most {4000 - cpu}m requested.",
        mistakes=[
            Mistake("counting usage instead of requests", fits(2), "The scheduler never looks at what is in use."),
            Mistake(
                "PreferNoSchedule filters", fits(1, ("PreferNoSchedule",)), "PreferNoSchedule only lowers a score."
            ),
        ],
    )


@new_exercise("04-message", "Read the message")
def message(dice: Dice) -> Problem | None:
    rows = [(f"node-{n}", dice.below(3) == 0, dice.pick([1000, 1000, 4000])) for n in range(1, 7)]
    decision = running(*(node(name, cpu, taints=_GPU * tainted) for name, tainted, cpu in rows)).schedule(
        sized("new", 2000)
    )
    count = sum(reasons == ["Insufficient cpu"] for reasons in decision.reasons.values())
    if decision.node or not count:
        return None
    table = grid(
        ["node", "taint", "free CPU"], [(name, "gpu:NoSchedule" * tainted, f"{cpu}m") for name, tainted, cpu in rows]
    )
    return Predict(
        question="A pod requests 2000m and tolerates nothing. In 1.34 its event says `N Insufficient cpu`. What is "
        f"N?{table}",
        answer=count,
        form="number",
        hints=[
            "A node reports only the first filter that refuses it.",
            "TaintToleration runs before NodeResourcesFit.",
        ],
        working=told(decision.message),
        mistakes=[
            Mistake(
                "every reason is counted",
                sum(cpu < 2000 for _, _, cpu in rows),
                "A tainted node is counted once, for its taint.",
            )
        ],
    )


@new_exercise("04-skew", "Keep the skew")
def skew(dice: Dice) -> Problem | None:
    counts, most = {zone: dice.between(0, 4) for zone in "abc"}, dice.between(1, 2)
    spread = [
        {
            "maxSkew": most,
            "topologyKey": ZONE,
            "whenUnsatisfiable": "DoNotSchedule",
            "labelSelector": {"matchLabels": {"app": "web"}},
        }
    ]
    pods = [
        pod(f"{zone}{n}", labels={"app": "web"}, nodeName=zone) for zone, count in counts.items() for n in range(count)
    ]
    cluster = running(*(node(zone, labels={ZONE: zone}) for zone in counts), *pods)
    low = min(counts.values())
    return Predict(
        question=f"Zones a, b and c hold {listed(counts.values())} `web` pods. One more arrives, with a zone spread "
        "constraint of "
        f"`maxSkew: {most}` and `DoNotSchedule`. Which zones may take it?",
        answer=cluster.schedule(pod("new", labels={"app": "web"}, topologySpreadConstraints=spread)).feasible,
        form="set",
        choices=list(counts),
        hints=["Add the new pod to a zone, then compare that zone with the emptiest."],
        working=f"The emptiest zone has {low}. A zone passes if its count + 1 − {low} is at most {most}.",
        mistakes=[
            Mistake(
                "forgetting the new pod", [z for z, n in counts.items() if n - low <= most], "Count the new pod too."
            )
        ],
    )


@new_exercise("04-place", "Get onto the GPU node")
def place(dice: Dice) -> Problem:
    key, value = dice.pick(["gpu", "dedicated", "team"]), dice.pick(["ml", "video", "render"])
    toleration = [{"key": key, "value": value, "effect": "NoSchedule"}]

    def manifest(**spec: object) -> str:
        return text(sized("train", 500, **spec))  # type: ignore[arg-type]

    return Fix(
        question=f"`big` has the taint `{key}={value}:NoSchedule` and the label `pool: {value}`. Two emptier nodes "
        "have "
        "neither. Add to the pod's spec, without naming the node.",
        context=text(
            node("a"),
            node("b"),
            node("big", labels={"pool": value}, taints=toleration),
            sized("old", 2000, 4096, nodeName="big", tolerations=toleration),
        ),
        start=manifest(),
        solution=manifest(tolerations=toleration, nodeSelector={"pool": value}),
        editable=["* spec.tolerations.*", "* spec.nodeSelector.pool", "* spec.affinity.*"],
        goals=[Goal("`train` runs on `big`", "node", "train", "==", "big")],
        hints=["A toleration lets a pod in. It does not pull it there.", "You need a toleration and a selector."],
        working="The toleration gets past the taint, and the selector rules out the other nodes.",
        mistakes=[
            Mistake("a toleration attracts", manifest(tolerations=toleration), "A toleration only permits."),
            Mistake(
                "a selector beats a taint", manifest(nodeSelector={"pool": value}), "The taint still refuses the pod."
            ),
        ],
    )


@new_exercise("04-write-sample", "Write the sampling rule")
def write_sample(dice: Dice) -> Problem:
    return write(
        "enough(nodes)",
        "Return how many feasible nodes the scheduler looks for, by default, in a cluster of this size. "
        "The share is 50%, less one for every full 125 nodes, but at least 5%. Round down. It always looks for at "
        "least 100 nodes, if there are so many.",
        """
        if nodes < 100:
            return nodes
        percent = max(50 - nodes // 125, 5)
        return max(nodes * percent // 100, 100)
        """,
        [
            (dice.between(500, 3000, 250),),
            (3,),
            (99,),
            (150,),
            (9000,),
            *((dice.between(100, 6000),) for _ in range(20)),
        ],
        nodes_to_find,
        [
            "Work out the percentage first, with `//` and `max`.",
            "Never fewer than 100, unless there are fewer nodes.",
        ],
        {"every node is scored": (lambda nodes: nodes, "In a big cluster the search stops early.")},
    )
