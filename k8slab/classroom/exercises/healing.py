"""Chapter 11."""

from __future__ import annotations

import math

from k8slab.classroom.authoring import Json, deployment, grid, names, node, pod, running, text, told
from k8slab.classroom.problem import Fix, Goal, Mistake, Predict, Problem
from k8slab.classroom.registry import new_exercise
from k8slab.cluster.controllers.replica_set import COST
from k8slab.support.dice import Dice

_UNREACHABLE = {"key": "node.kubernetes.io/unreachable", "operator": "Exists", "effect": "NoExecute"}


@new_exercise("11-rollout", "The first step of a rollout")
def rollout(dice: Dice) -> Problem:
    replicas = dice.between(5, 14)
    surge = dice.pick([10, 25, 30])
    unavailable = dice.pick([25, 30, 50])
    strategy = {"rollingUpdate": {"maxSurge": f"{surge}%", "maxUnavailable": f"{unavailable}%"}}
    cluster = running(node(), deployment(replicas, pod("web", notes={"startup": "10s"}), strategy=strategy))
    cluster.run("10s")
    cluster.set_image("web", "app:2")
    new_pods = [replica for replica in cluster.pods if replica.containers[0].image == "app:2"]
    return Predict(
        question=f"A Deployment has {replicas} ready pods, `maxSurge: {surge}%` and `maxUnavailable: "
        f"{unavailable}%`. You change "
        "its image, and no new pod ever gets ready. How many new pods are made?",
        answer=len(new_pods),
        form="number",
        hints=[
            "The surge rounds up, and the unavailable number rounds down.",
            "Each old pod that is removed makes room for one more new pod.",
        ],
        working=f"{surge}% of {replicas} is {surge * replicas / 100:g}, rounded up. {unavailable}% is "
        f"{unavailable * replicas / 100:g}, rounded down. Add the two.",
        mistakes=[
            Mistake(
                "only the surge makes new pods",
                math.ceil(surge * replicas / 100),
                "Old pods are removed at once too, which makes more room.",
            )
        ],
    )


@new_exercise("11-scale-down", "Which pod goes?")
def scale_down(dice: Dice) -> Problem:
    # Whether each pod is ready, and its cost.
    fourth = dice.pick([(False, 20), (True, 5)])
    states = dice.shuffled([(True, 0), (True, -5), (True, 10), fourth])
    costs = {}
    pods = []
    rows = []
    for name, (ready, cost) in zip(names(dice, 4), states, strict=True):
        manifest = pod(name, labels={"app": "web"}, nodeName="node-1")
        manifest["metadata"]["annotations"] = {COST: str(cost)}
        manifest["status"] = {"phase": "Running", "conditions": [{"type": "Ready", "status": str(ready)}]}
        pods.append(manifest)
        rows.append((name, "yes" if ready else "no", cost))
        costs[name] = cost
    cluster = running(node(), *pods, deployment(4, pod("web")) | {"kind": "ReplicaSet"})
    cluster.scale("web", 2)
    cheapest_first = sorted(costs, key=lambda name: costs[name])
    return Predict(
        question="A ReplicaSet is scaled from 4 to 2. Which pods are deleted?"
        + grid(["pod", "ready", "pod-deletion-cost"], rows),
        answer=[replica.name for replica in cluster.pods if replica.terminating],
        form="set",
        choices=list(costs),
        hints=["A pod that is not ready goes before any that is.", "Then the lower cost goes first."],
        working="Not ready comes first, whatever its cost. Among the ready pods, the cheapest go.",
        mistakes=[Mistake("cost comes first", cheapest_first[:2], "Readiness is compared before cost.")],
    )


def _loss(seconds: int | None) -> Json:
    """A Deployment whose pod tolerates the loss of its node for so long. With None, it states no toleration."""
    tolerations = []
    if seconds is not None:
        tolerations.append({**_UNREACHABLE, "tolerationSeconds": seconds})
    return deployment(1, pod("web", tolerations=tolerations))


@new_exercise("11-lost", "How long is it down?")
def lost(dice: Dice) -> Problem:
    seconds = dice.pick([None, *range(20, 200, 20)])
    release = dice.pick(["1.34", "1.34", "1.16"])
    cluster = running(node("a"), node("b"), _loss(seconds), release=release)
    cluster.fail(cluster.pod("web").node_name)
    events = cluster.run("10m")
    if seconds is None:
        tolerated = 300
        own = "states no tolerations"
    else:
        tolerated = seconds
        own = f"tolerates `unreachable` for {seconds} seconds"
    return Predict(
        question=f"In {release}, a node stops just after a heartbeat. A Deployment's pod on it {own}. How long until "
        "its replacement is made?",
        answer=events.only("SuccessfulCreate")[0].time,
        form="seconds",
        hints=[
            "First the node must be missed: 50 seconds in 1.34, and 40 in 1.16.",
            "Then the toleration runs out. The default is 300 seconds.",
        ],
        working=told(events.only("NodeNotReady", "TaintManagerEviction", "SuccessfulCreate")),
        mistakes=[
            Mistake("forgetting the missed heartbeats", tolerated, "The toleration starts only when the taint is set.")
        ],
    )


@new_exercise("11-faster", "Come back sooner")
def faster(dice: Dice) -> Problem:
    deadline = dice.between(70, 200, 10)
    return Fix(
        question="The node of this Deployment's pod will stop without warning, in 1.34.",
        context=text(node("a", 8000, 16_384), node("b")),
        start=text(_loss(None)),
        solution=text(_loss(deadline - 50)),
        editable=["* spec.template.spec.tolerations.*"],
        script=[["fail", "a"], ["run", deadline]],
        goals=[Goal(f"a new pod is ready within {deadline} seconds", "ready", "web", "==", 1)],
        hints=[
            "Tolerate `node.kubernetes.io/unreachable` with the effect `NoExecute`, for a shorter time.",
            "The node is missed after 50 seconds.",
        ],
        working=f"50 seconds pass before the taint, so the toleration may last {deadline - 50} at most.",
        mistakes=[
            Mistake(
                "forgetting the missed heartbeats",
                text(_loss(deadline)),
                "The toleration starts only when the taint is set.",
            )
        ],
    )
