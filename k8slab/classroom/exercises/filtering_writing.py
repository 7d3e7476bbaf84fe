"""Chapter 4: manifests, a function and a few sentences to write."""

from __future__ import annotations

from typing import Any

from k8slab.classroom.authoring import (
    AS_GIVEN,
    NO_NODE_NAME,
    Json,
    apart_from,
    deployment,
    grid,
    names,
    node,
    sized,
    text,
    write,
)
from k8slab.classroom.exercises.filtering import spread_over
from k8slab.classroom.problem import Explain, Fix, Goal, Kept, Mistake, Problem
from k8slab.classroom.registry import new_exercise
from k8slab.core.scheduler.cycle import nodes_to_find
from k8slab.objects.node import HOSTNAME, ZONE
from k8slab.support.dice import Dice

_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
_SAME_REQUESTS = Kept("the program needs what it requests, so its resources stay the same", ["*.resources.*"])


@new_exercise("04-place", "Get onto a GPU node")
def place(dice: Dice) -> Problem:
    key = dice.pick(["gpu", "dedicated", "team"])
    value = dice.pick(["ml", "video", "render"])
    taint = {"key": key, "value": value, "effect": "NoSchedule"}
    repair = {"key": "repair", "effect": "NoSchedule"}
    pool = {"pool": value}
    # The question does not give these names, so an answer has to describe the node.
    working = f"gpu-{dice.suffix()}"
    broken = f"gpu-{dice.suffix()}"

    def manifest(**spec: Any) -> str:
        return text(deployment(1, sized("train", 500, **spec)))

    toleration = {"key": key, "operator": "Equal", "value": value, "effect": "NoSchedule"}
    term = {"matchExpressions": [{"key": "pool", "operator": "In", "values": [value]}]}
    by_affinity = manifest(
        tolerations=[{"key": key, "operator": "Exists"}],
        affinity={"nodeAffinity": {_REQUIRED: {"nodeSelectorTerms": [term]}}},
    )
    rows = [
        ("two ordinary nodes", "", "", "empty"),
        ("a GPU node", f"`pool: {value}`", f"`{key}={value}:NoSchedule`", "half full"),
        ("a GPU node under repair", f"`pool: {value}`", f"`{key}={value}:NoSchedule`, `repair:NoSchedule`", "empty"),
    ]
    return Fix(
        question="`train` needs a GPU node, but it lands on an ordinary one. The names of the nodes change often, so "
        f"describe the kind of node that it needs.{grid(['nodes', 'label', 'taints', 'load'], rows)}",
        context=text(
            node("a"),
            node("b"),
            node(working, labels=pool, taints=[taint]),
            node(broken, labels=pool, taints=[taint, repair]),
            sized("old", 2000, 4096, nodeName=working, tolerations=[toleration]),
        ),
        start=manifest(),
        solution=manifest(tolerations=[toleration], nodeSelector=pool),
        also={"Use node affinity in place of the selector.": by_affinity},
        kept=[AS_GIVEN, NO_NODE_NAME],
        script=[["mark", "alone"], ["scale", "train", 6]],
        goals=[
            Goal("`train` runs on a GPU node", "ready", "train", "==", 1, at="alone"),
            Goal("`train` runs on a GPU node", "node label:pool", "train", "==", value, at="alone"),
            Goal("it stays off the node under repair", "node", "train", "!=", broken, at="alone"),
            Goal("if more replicas fill the working GPU node, the rest wait", "nodes", "train", "==", 1),
        ],
        hints=["A toleration lets a pod in. It does not pull it there.", "You need a toleration and a selector."],
        working=f"The toleration gets past the taint `{key}`, and the selector rules out the ordinary nodes. The taint "
        "`repair` is not tolerated, so it still keeps the pod away.",
        mistakes=[
            Mistake("a toleration attracts", manifest(tolerations=[toleration]), "A toleration only permits."),
            Mistake("a selector beats a taint", manifest(nodeSelector=pool), "The taint still refuses the pod."),
            Mistake(
                "tolerating everything",
                manifest(tolerations=[{"operator": "Exists"}], nodeSelector=pool),
                "A toleration with no key also lets the pod past `repair`.",
            ),
        ],
    )


def _one_empty_zone(empty_zone: str) -> list[Json]:
    """Six empty nodes in that zone, and two in each other zone that have just enough room."""
    manifests = []
    for zone in "abc":
        count = 6 if zone == empty_zone else 2
        for number in range(1, count + 1):
            name = f"{zone}-{number}"
            manifests.append(node(name, 16_000, 32_768, labels={ZONE: zone}))
            if zone != empty_zone:
                manifests.append(sized(f"batch-{name}", 15_000, 30_720, nodeName=name))
    return manifests


@new_exercise("04-spread", "Survive the loss of a zone")
def spread(dice: Dice) -> Problem:
    (name,) = names(dice, 1)
    empty_zone = dice.pick("abc")
    per_zone = dice.between(1, 2)
    replicas = 3 * per_zone
    cpu = dice.between(200, 400, 100)

    def manifest(**spec: Any) -> str:
        return text(deployment(replicas, sized(name, cpu, 256, **spec)))

    level = [spread_over(ZONE, name)]
    one_in_each_zone = manifest(affinity=apart_from(name, ZONE))
    mistakes = [
        Mistake(
            "apart by node is apart by zone",
            manifest(affinity=apart_from(name, HOSTNAME)),
            f"Zone {empty_zone} has a node for every replica. The `topologyKey` says what counts as one place.",
        ),
        Mistake(
            "allowing too much skew",
            manifest(topologySpreadConstraints=[spread_over(ZONE, name, max_skew=2)]),
            "With `maxSkew: 2`, one zone may get two pods ahead of another.",
        ),
    ]
    if per_zone == 1:
        also = {"With one replica for each zone, anti-affinity does it too.": one_in_each_zone}
    else:
        also = {
            "Also keep the replicas on different nodes, so that a lost node takes only one.": manifest(
                affinity=apart_from(name, HOSTNAME), topologySpreadConstraints=level
            )
        }
        too_strict = f"Anti-affinity allows one pod in each zone, so {replicas - 3} stay Pending."
        mistakes.append(Mistake("anti-affinity spreads any number", one_in_each_zone, too_strict))

    return Fix(
        question=f"The cluster has the zones a, b and c, in the node label `{ZONE}`. Zone {empty_zone} has six empty "
        f"nodes. The other zones have two nodes each, which are busy but have room for `{name}`. The scheduler likes "
        f"empty nodes, so too many of the {replicas} replicas are in zone {empty_zone}. Add a rule to the pod template "
        "that shares them out.",
        context=text(*_one_empty_zone(empty_zone)),
        start=manifest(),
        solution=manifest(topologySpreadConstraints=level),
        also=also,
        kept=[AS_GIVEN, NO_NODE_NAME, _SAME_REQUESTS],
        goals=[
            Goal(f"{replicas} replicas run, and none is Pending", "ready", name, "==", replicas),
            Goal(f"{replicas} replicas run, and none is Pending", "not ready", name, "==", 0),
            Goal(
                f"the loss of any one zone would take at most {per_zone} of them",
                f"most in a domain:{ZONE}",
                name,
                "<=",
                per_zone,
            ),
        ],
        hints=[
            "The chapter has two rules that keep replicas apart. How many pods does each allow in one place?",
            f"The rule goes in the template's `spec`. Its `labelSelector` picks `app: {name}`, and its `topologyKey` "
            "is the zone's label.",
        ],
        working="With `maxSkew: 1`, no zone may get a second pod before every zone has one. So the zones fill in step, "
        f"and end with {per_zone} each. `ScheduleAnyway` may give the same result, but it is only a score, and "
        "promises nothing.",
        mistakes=mistakes,
    )


@new_exercise("04-write-sample", "Write the sampling rule")
def write_sample(dice: Dice) -> Problem:
    edges = [1, 3, 99, 100, 101, 150, 206, 207, 249, 250, 999, 1000, 1200, 5000, 5624, 5625, 5750, 9000]
    inputs = [(nodes,) for nodes in (dice.between(500, 3000, 250), *edges)]
    inputs += [(dice.between(100, 6000),) for _ in range(20)]
    return write(
        "enough(nodes)",
        "Return how many feasible nodes the scheduler looks for, by default, in a cluster of this size. "
        "The share is 50%, less one for every full 125 nodes, but at least 5%. Multiply before you divide, and "
        "round down. It always looks for at least 100 nodes, or for all of them in a smaller cluster.",
        """
        percent = max(50 - nodes // 125, 5)
        wanted = max(nodes * percent // 100, 100)
        return min(wanted, nodes)
        """,
        inputs,
        nodes_to_find,
        [
            "Work out the percentage first, with `//` and `max`.",
            "Never fewer than 100, unless there are fewer nodes.",
        ],
        {"every node is scored": (lambda nodes: nodes, "In a big cluster the search stops early.")},
    )


@new_exercise("04-explain-pending", "Why wait, when there is room?")
def explain_pending(dice: Dice) -> Problem:
    return Explain(
        question="A Deployment has one replica in each of three zones, and a zone spread constraint with `maxSkew: 1` "
        "and `DoNotSchedule`. Zone c is full, and zones a and b are nearly empty. On a busy day you scale to nine "
        "replicas, and only five run. Why do the others wait, and why would more nodes in zone a not help? What could "
        "you change in the constraint, and what would you give up?",
        model_answer="Zone c still counts as the emptiest zone, although it can take no more pods. It has one replica, "
        "so a and b may have two each, which makes five. The filter compares the counts of pods, and never asks "
        "whether the emptiest zone has room. So only room in zone c helps. With `ScheduleAnyway`, or with a `maxSkew` "
        "of 3 or more, all nine run. The price is that they are no longer level: the loss of zone a or b would take "
        "about four of the nine.",
        hints=[
            "Work out the skew of zone a for a third pod there. Which zone is it compared with?",
            "One field of the constraint makes it a filter, and another says how strict it is.",
        ],
    )
