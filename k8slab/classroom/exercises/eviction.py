"""Chapter 10."""

from __future__ import annotations

from typing import Any, NamedTuple

from k8slab.classroom.authoring import (
    Json,
    amounts,
    classes,
    container,
    grid,
    kubelet,
    names,
    node,
    pod,
    ranked,
    running,
    shown,
    text,
    write,
)
from k8slab.classroom.problem import Fix, Goal, Mistake, Predict, Problem
from k8slab.classroom.registry import new_exercise
from k8slab.core.eviction.ranking import Eviction
from k8slab.core.qos.classes import CLASSES, qos
from k8slab.objects.quantity import Mi
from k8slab.support.dice import Dice
from k8slab.support.results import listed


class Tenant(NamedTuple):
    """A pod on the node. Amounts are in MiB."""

    name: str
    priority: int
    asked: int
    used: int


def _tenants(dice: Dice, count: int) -> list[Tenant]:
    """No two are equally far from their request."""
    while True:
        tenants = []
        for name in names(dice, count):
            priority = dice.pick([0, 0, 100])
            asked = dice.pick([0, 500, 1000, 1500])
            used = dice.between(100, 1900, 200)
            tenants.append(Tenant(name, priority, asked, used))
        excesses = {tenant.used - tenant.asked for tenant in tenants}
        if len(excesses) == count:
            return tenants


def _pod(tenant: Tenant) -> Json:
    """A pod that stays below its request is made Guaranteed, so that every class turns up."""
    if tenant.asked > tenant.used:
        app = container(limits=amounts(100, tenant.asked))
    else:
        app = container(requests=amounts(memory=tenant.asked))
    notes = {"usage": f"memory={tenant.used}Mi"}
    return pod(tenant.name, app, notes=notes, priorityClassName=ranked(tenant.priority), nodeName="node-1")


def _eviction(tenants: list[Tenant]) -> Eviction:
    pods = [_pod(tenant) for tenant in tenants]
    return running(node(), *classes([0, 100]), *pods).nodes["node-1"].eviction()


def _by_usage(tenants: list[Tenant]) -> list[str]:
    biggest_first = sorted(tenants, key=lambda tenant: -tenant.used)
    return [tenant.name for tenant in biggest_first]


@new_exercise("10-order", "Rank the pods")
def order(dice: Dice) -> Problem:
    tenants = _tenants(dice, 4)
    eviction = _eviction(tenants)
    class_of = {place.pod.name: qos(place.pod) for place in eviction.places}
    rows = [(name, class_of[name], priority, f"{asked}Mi", f"{used}Mi") for name, priority, asked, used in tenants]
    steps = [f"{n}. `{place.pod.name}`: {place.reason}" for n, place in enumerate(eviction.places, start=1)]
    by_class = sorted(eviction.ranking, key=lambda name: -CLASSES.index(class_of[name]))
    by_priority = sorted(eviction.places, key=lambda place: place.pod.priority)
    return Predict(
        question="A node is short of memory. In which order would the kubelet evict these pods?"
        + grid(["pod", "class", "priority", "requests", "uses"], rows),
        answer=eviction.ranking,
        form="order",
        choices=[tenant.name for tenant in tenants],
        hints=[
            "Split them: above the request, or not.",
            "Within each group, lower priority first; then the larger usage minus request.",
        ],
        working="\n".join(steps),
        mistakes=[
            Mistake("ranking by QoS class", by_class, "The kubelet never looks at the class."),
            Mistake("ranking by usage", _by_usage(tenants), "What counts is usage against the request."),
            Mistake(
                "priority comes first",
                [place.pod.name for place in by_priority],
                "Being above the request comes before priority.",
            ),
        ],
    )


@new_exercise("10-defaults", "Which thresholds are left?")
def defaults(dice: Dice) -> Problem:
    signals = ["memory.available", "nodefs.available", "nodefs.inodesFree", "imagefs.available", "imagefs.inodesFree"]
    chosen = dice.shuffled(signals)[: dice.between(1, 2)]
    config = kubelet(evictionHard={signal: f"{dice.between(6, 20)}%" for signal in chosen})
    if dice.below(4) == 0:
        config["mergeDefaultEvictionSettings"] = True
    machine = node()
    machine["status"]["capacity"]["ephemeral-storage"] = "100Gi"
    eviction = running(machine, config, release="1.34").nodes["node-1"].eviction()
    watched = [reading.signal for reading in eviction.readings if reading.signal in signals]
    by_default = listed(f"`{signal}`" for signal in signals)
    return Predict(
        question=f"In 1.34 these signals have a hard threshold by default: {by_default}. "
        f"Which have one with this file?{shown(config)}",
        answer=watched,
        form="set",
        choices=signals,
        hints=["Is the map merged with the defaults, or does it replace them?"],
        working="`evictionHard` replaces the whole map, unless `mergeDefaultEvictionSettings` is true.",
        mistakes=[Mistake("the other defaults stay", signals, "Setting one threshold drops the other defaults.")],
    )


@new_exercise("10-when", "When is it gone?")
def when(dice: Dice) -> Problem:
    wait = dice.between(30, 120, 30)
    cap = dice.between(10, 40, 10)
    own = dice.pick([15, 25, 60])
    config = kubelet(
        evictionSoft={"memory.available": "1Gi"},
        evictionSoftGracePeriod={"memory.available": f"{wait}s"},
        evictionMaxPodGracePeriod=cap,
    )
    cluster = running(node(), config, pod("web", notes={"usage": "memory=7500Mi"}, terminationGracePeriodSeconds=own))
    seen = cluster.run("5m").only("ThresholdCrossed")[0].time
    gone = next(span.start for span in cluster.timeline().spans if span.state == "Evicted")
    return Predict(
        question="The kubelet sees this soft threshold crossed, and it stays so. The victim has "
        f"`terminationGracePeriodSeconds: {own}` "
        f"and ignores SIGTERM. How long after that first sight is it killed?{shown(config)}",
        answer=gone - seen,
        form="seconds",
        hints=[
            "Two periods follow one another.",
            "The second is the pod's own, capped by `evictionMaxPodGracePeriod`.",
        ],
        working=f"The threshold must stay crossed for {wait}s. Then the pod gets the smaller of {own}s and {cap}s.",
        mistakes=[
            Mistake(
                "the soft grace period is the shutdown time",
                wait,
                "That is only how long the threshold must stay crossed.",
            )
        ],
    )


@new_exercise("10-admit", "Who gets in under pressure?")
def admit(dice: Dice) -> Problem:
    condition = dice.pick(["MemoryPressure", "MemoryPressure", "DiskPressure"])
    some = amounts(100, 100)
    kinds: dict[str, Json] = {
        "BestEffort": {},
        "BestEffort, tolerates every taint": {"tolerations": [{"operator": "Exists"}]},
        "BestEffort, system-node-critical": {"priorityClassName": "system-node-critical"},
        "Burstable": {"containers": [container(requests=some)]},
        "Guaranteed": {"containers": [container(limits=some)]},
    }
    chosen = dict(zip(names(dice, 4), dice.shuffled(kinds), strict=False))
    machine = node()
    machine["status"]["conditions"] = [{"type": condition, "status": "True"}]
    view = running(machine).nodes["node-1"]
    verdicts = {}
    for name, kind in chosen.items():
        manifest = pod(name)
        manifest["spec"] |= kinds[kind]
        verdicts[name] = view.admit(manifest)
    return Predict(
        question=f"A node has {condition}. These pods name it in `nodeName`, so no scheduler sees them. Which does "
        "the kubelet admit?" + grid(["pod", "kind"], chosen.items()),
        answer=[name for name, verdict in verdicts.items() if verdict.admitted],
        form="set",
        choices=list(chosen),
        hints=[
            "A critical pod always gets in.",
            "Memory pressure refuses only BestEffort pods that lack the toleration. Disk pressure refuses all others.",
        ],
        working="\n".join(f"- {verdict}" for verdict in verdicts.values()),
        mistakes=[
            Mistake(
                "pressure refuses every pod",
                [],
                "That is the taint, which the scheduler obeys. The kubelet has its own rule.",
            )
        ],
    )


@new_exercise("10-save", "Let the other pod go first")
def save(dice: Dice) -> Problem:
    used = dice.between(2000, 3000, 100)
    other = dice.between(500, 1200, 100)
    enough = used - other + 100

    def manifest(asked: int, most: int = 0) -> str:
        app = container("app", amounts(memory=asked), amounts(memory=most))
        return text(pod("reports", app, notes={"usage": f"memory={used}Mi"}))

    return Fix(
        question=f"`reports` is first in line for eviction. Beside it, the BestEffort pod `scratch` uses {other}Mi. "
        "Their priorities are equal.",
        context=text(node(), pod("scratch", notes={"usage": f"memory={other}Mi"})),
        start=manifest(200),
        solution=manifest(enough),
        editable=["* spec.containers.app.resources.*"],
        goals=[
            Goal("`scratch` goes first", "first evicted", "node-1", "==", "scratch"),
            Goal("`reports` still runs", "ready", "reports", "==", 1),
            Goal(
                "`reports` requests at most 100Mi more than it has to", "request:memory", "reports", "<=", enough * Mi
            ),
        ],
        hints=["Both are above their request, so the larger excess goes first.", f"`scratch` is {other}Mi over."],
        working=f"`reports` must be less than {other}Mi over, so it must request more than {used - other}Mi.",
        mistakes=[Mistake("a limit protects from eviction", manifest(200, 4000), "The ranking never looks at limits.")],
    )


@new_exercise("10-write-rank", "Write the ranking")
def write_rank(dice: Dice) -> Problem:
    def as_tenants(pods: list[list[Any]]) -> list[Tenant]:
        return [Tenant(*row) for row in pods]

    inputs = []
    for count in (3, 4, 4, 5, 5):
        pods = [list(tenant) for tenant in _tenants(dice, count)]
        inputs.append((pods,))
    return write(
        "rank(pods)",
        "`pods` lists `[name, priority, request, usage]`. Return the names in the order of eviction.",
        """
        def order(pod):
            name, priority, request, usage = pod
            return usage <= request, priority, request - usage

        return [pod[0] for pod in sorted(pods, key=order)]
        """,
        inputs,
        lambda pods: _eviction(as_tenants(pods)).ranking,
        [
            "Sort by a tuple of three things.",
            "Above the request first; then lower priority; then the larger usage minus request.",
        ],
        {
            "ranking by usage": (
                lambda pods: _by_usage(as_tenants(pods)),
                "What counts is usage against the request.",
            )
        },
    )
