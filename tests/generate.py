"""Seeded random clusters, for the property tests."""

from k8slab.classroom import authoring
from k8slab.objects.node import OLD_ZONE, ZONE

LEVELS = (0, 10, 100, 1000)


def nodes(dice, count):
    return [
        authoring.node(
            f"node-{n}",
            dice.pick([1000, 2000, 4000]),
            dice.pick([2048, 4096, 8192]),
            labels={ZONE: (zone := dice.pick("abc")), OLD_ZONE: zone, "disk": dice.pick(["ssd", "hdd"])},
            taints=dice.pick([[], [], [], [{"key": "t", "effect": dice.pick(["NoSchedule", "PreferNoSchedule"])}]]),
        )
        for n in range(count)
    ]


def pod(dice, name, plain=False, **spec):
    asked = authoring.amounts(dice.between(0, 1500, 100), dice.between(0, 2048, 128))
    app = authoring.container(requests=asked, limits=dice.pick([None, asked]))
    term = {
        "topologyKey": dice.pick([ZONE, "kubernetes.io/hostname"]),
        "labelSelector": {"matchLabels": {"app": dice.pick("xy")}},
    }
    extras = [
        {},
        {"nodeSelector": {"disk": "ssd"}},
        {"tolerations": [{"operator": "Exists"}]},
        {"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}},
        {
            "affinity": {
                "podAffinity": {
                    "preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 9, "podAffinityTerm": term}]
                }
            }
        },
        {
            "topologySpreadConstraints": [
                {**term, "maxSkew": 1, "whenUnsatisfiable": dice.pick(["DoNotSchedule", "ScheduleAnyway"])}
            ]
        },
    ]
    spec = {"priorityClassName": authoring.ranked(dice.pick(LEVELS)), **({} if plain else dice.pick(extras)), **spec}
    return authoring.pod(name, app, labels={"app": dice.pick("xy")}, **spec)


def objects(dice, node_count=4, pod_count=14, plain=False):
    return [
        *authoring.classes(LEVELS),
        *nodes(dice, node_count),
        *(pod(dice, f"pod-{n}", plain) for n in range(pod_count)),
    ]
