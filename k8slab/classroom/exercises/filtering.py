"""Chapter 4."""

from __future__ import annotations

from typing import Any, NamedTuple

from k8slab.classroom.authoring import Json, grid, node, pod, running, sized, text, told, write
from k8slab.classroom.problem import Fix, Goal, Mistake, Predict, Problem
from k8slab.classroom.registry import new_exercise
from k8slab.core.scheduler.cycle import nodes_to_find
from k8slab.objects.node import ZONE
from k8slab.support.dice import Dice
from k8slab.support.results import listed


class NodeRow(NamedTuple):
    """A node in a question's table. Amounts are in millicores."""

    name: str
    requested: int
    in_use: int
    disk: str
    effect: str  # of its taint, if it has one


def _gpu_taints(effect: str) -> list[Json]:
    if not effect:
        return []
    return [{"key": "gpu", "effect": effect}]


def _taint_cell(effect: str) -> str:
    return f"gpu:{effect}" if effect else ""


def _feasible(rows: list[NodeRow], newcomer: Json) -> list[str]:
    nodes = [node(row.name, labels={"disk": row.disk}, taints=_gpu_taints(row.effect)) for row in rows]
    pods = [sized(f"on-{row.name}", row.requested, nodeName=row.name) for row in rows]
    return running(*nodes, *pods).schedule(newcomer).feasible


@new_exercise("04-feasible", "Which nodes fit?")
def feasible(dice: Dice) -> Problem | None:
    cpu = dice.between(600, 1400, 200)
    disk = dice.pick(["ssd", "hdd"])
    rows = [
        NodeRow(
            name=f"node-{n}",
            requested=dice.between(2000, 3600, 400),
            in_use=dice.between(200, 1000, 200),
            disk=dice.pick([disk, disk, "tape"]),
            effect=dice.pick(["", "", "NoSchedule", "PreferNoSchedule"]),
        )
        for n in range(1, 6)
    ]
    newcomer = sized("new", cpu, nodeSelector={"disk": disk})
    answer = _feasible(rows, newcomer)
    if not answer:
        return None
    by_usage = _feasible([row._replace(requested=row.in_use) for row in rows], newcomer)
    untainted = [row.name for row in rows if row.name in answer and not row.effect]
    table = grid(
        ["node", "requested", "in use", "disk", "taint"],
        [(row.name, f"{row.requested}m", f"{row.in_use}m", row.disk, _taint_cell(row.effect)) for row in rows],
    )
    return Predict(
        question=f"Each node has 4000m. A pod requests {cpu}m, has `nodeSelector: {{disk: {disk}}}` and no "
        f"tolerations. Which nodes pass the filters?{table}",
        answer=answer,
        form="set",
        choices=[row.name for row in rows],
        hints=[
            "Check three things on each node: the taint, the label and the room.",
            "Room is 4000m less what is *requested*.",
        ],
        working=f"A node needs `disk={disk}`, no NoSchedule taint, and at most {4000 - cpu}m requested.",
        mistakes=[
            Mistake("counting usage instead of requests", by_usage, "The scheduler never looks at what is in use."),
            Mistake("PreferNoSchedule filters", untainted, "PreferNoSchedule only lowers a score."),
        ],
    )


@new_exercise("04-message", "Read the message")
def message(dice: Dice) -> Problem | None:
    rows = []
    for number in range(1, 7):
        effect = "NoSchedule" if dice.below(3) == 0 else ""
        rows.append((f"node-{number}", effect, dice.pick([1000, 1000, 4000])))
    nodes = [node(name, cpu, taints=_gpu_taints(effect)) for name, effect, cpu in rows]
    decision = running(*nodes, release="1.34").schedule(sized("new", 2000))

    # The pod asks only for CPU, so that is what a node lacks if this filter reports it.
    count = 0
    for plugin, refusal in decision.filtering.reported():
        if plugin == "NodeResourcesFit":
            count += int(refusal.nodes.sum())
    if decision.node or not count:
        return None
    table = grid(["node", "taint", "free CPU"], [(name, _taint_cell(effect), f"{cpu}m") for name, effect, cpu in rows])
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
                len([name for name, _, cpu in rows if cpu < 2000]),
                "A tainted node is counted once, for its taint.",
            )
        ],
    )


@new_exercise("04-skew", "Keep the skew")
def skew(dice: Dice) -> Problem | None:
    counts = {zone: dice.between(0, 4) for zone in "abc"}
    most = dice.between(1, 2)
    spread = [
        {
            "maxSkew": most,
            "topologyKey": ZONE,
            "whenUnsatisfiable": "DoNotSchedule",
            "labelSelector": {"matchLabels": {"app": "web"}},
        }
    ]
    pods = []
    for zone, count in counts.items():
        pods += [pod(f"{zone}{n}", labels={"app": "web"}, nodeName=zone) for n in range(count)]
    cluster = running(*(node(zone, labels={ZONE: zone}) for zone in counts), *pods)
    low = min(counts.values())
    within_skew_already = [zone for zone, count in counts.items() if count - low <= most]
    return Predict(
        question=f"Zones a, b and c hold {listed(counts.values())} `web` pods. One more arrives, with a zone spread "
        f"constraint of `maxSkew: {most}` and `DoNotSchedule`. Which zones may take it?",
        answer=cluster.schedule(pod("new", labels={"app": "web"}, topologySpreadConstraints=spread)).feasible,
        form="set",
        choices=list(counts),
        hints=["Add the new pod to a zone, then compare that zone with the emptiest."],
        working=f"The emptiest zone has {low}. A zone passes if its count + 1 − {low} is at most {most}.",
        mistakes=[Mistake("forgetting the new pod", within_skew_already, "Count the new pod too.")],
    )


@new_exercise("04-place", "Get onto the GPU node")
def place(dice: Dice) -> Problem:
    key = dice.pick(["gpu", "dedicated", "team"])
    value = dice.pick(["ml", "video", "render"])
    toleration = [{"key": key, "value": value, "effect": "NoSchedule"}]

    def manifest(**spec: Any) -> str:
        return text(sized("train", 500, **spec))

    return Fix(
        question=f"`big` has the taint `{key}={value}:NoSchedule` and the label `pool: {value}`. Two emptier nodes "
        "have neither. Add to the pod's spec, without naming the node.",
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
    inputs = [(dice.between(500, 3000, 250),), (3,), (99,), (150,), (9000,)]
    inputs += [(dice.between(100, 6000),) for _ in range(20)]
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
        inputs,
        nodes_to_find,
        [
            "Work out the percentage first, with `//` and `max`.",
            "Never fewer than 100, unless there are fewer nodes.",
        ],
        {"every node is scored": (lambda nodes: nodes, "In a big cluster the search stops early.")},
    )
