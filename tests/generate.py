"""Seeded random clusters, for the property tests."""

from hypothesis import strategies

from k8slab.classroom import authoring
from k8slab.objects.node import HOSTNAME, OLD_ZONE, ZONE

LEVELS = (0, 10, 100, 1000)
SEEDS = strategies.integers(0, 2**32)  # for `Dice(seed)`, which every function here takes


def node(dice, name):
    cpu = dice.pick([1000, 2000, 4000])
    memory = dice.pick([2048, 4096, 8192])
    zone = dice.pick("abc")
    labels = {ZONE: zone, OLD_ZONE: zone, "disk": dice.pick(["ssd", "hdd"])}
    taint = {"key": "t", "effect": dice.pick(["NoSchedule", "PreferNoSchedule"])}
    taints = dice.pick([[], [], [], [taint]])
    return authoring.node(name, cpu, memory, labels=labels, taints=taints)


def nodes(dice, count):
    return [node(dice, f"node-{number}") for number in range(count)]


def pod(dice, name, plain=False, **spec):
    """Unless it is `plain`, it may say something about where it runs."""
    asked = authoring.amounts(dice.between(0, 1500, 100), dice.between(0, 2048, 128))
    app = authoring.container(requests=asked, limits=dice.pick([None, asked]))
    wishes = _wishes(dice)
    rolled = {"priorityClassName": authoring.ranked(dice.pick(LEVELS))}
    if not plain:
        rolled |= dice.pick(wishes)
    return authoring.pod(name, app, labels={"app": dice.pick("xy")}, **(rolled | spec))


def _wishes(dice):
    term = {"topologyKey": dice.pick([ZONE, HOSTNAME]), "labelSelector": {"matchLabels": {"app": dice.pick("xy")}}}
    preference = {"weight": 9, "podAffinityTerm": term}
    spread = {**term, "maxSkew": 1, "whenUnsatisfiable": dice.pick(["DoNotSchedule", "ScheduleAnyway"])}
    return [
        {},
        {"nodeSelector": {"disk": "ssd"}},
        {"tolerations": [{"operator": "Exists"}]},
        {"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}},
        {"affinity": {"podAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [preference]}}},
        {"topologySpreadConstraints": [spread]},
    ]


def objects(dice, node_count=4, pod_count=14, plain=False):
    return [
        *authoring.classes(LEVELS),
        *nodes(dice, node_count),
        *(pod(dice, f"pod-{n}", plain) for n in range(pod_count)),
    ]
