"""Chapter 15. Each problem is a file in data/scenarios/incidents, and is the same for every seed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from k8slab.classroom.problem import Fix, Goal, Mistake
from k8slab.classroom.registry import new_exercise
from k8slab.objects.quantity import Gi, Mi
from k8slab.support import files

_RESOURCES = "*containers.*.resources.*"
Edits = Mapping[str, str]


def incident(
    name: str,
    title: str,
    question: str,
    editable: Sequence[str],
    goals: Sequence[Goal],
    hints: Sequence[str],
    fix: Edits,
    dodge: tuple[str, Edits, str],
    script: Sequence[Sequence[Any]] = (),
) -> None:
    """The file's last document is the one to edit. `fix` and `dodge` are replacements in its text."""

    def edited(text: str, edits: Edits) -> str:
        for old, new in edits.items():
            text = text.replace(old, new)
        return text

    def make(_: object) -> Fix:
        file = files.SCENARIOS / "incidents" / f"{name}.yaml"
        context, _, start = file.read_text(encoding="utf-8").rpartition("---\n")
        misunderstanding, edits, reply = dodge
        mistake = Mistake(misunderstanding, edited(start, edits), reply)
        return Fix(
            question=question,
            context=context,
            start=start,
            solution=edited(start, fix),
            editable=editable,
            goals=goals,
            script=script,
            hints=hints,
            working=" ".join(hints),
            mistakes=[mistake],
        )

    new_exercise(f"15-{name}", title)(make)


incident(
    "idle",
    "Pending on an idle cluster",
    question="The thumbnails need 1500m in all, and the work can be shared.",
    editable=["* spec.replicas", _RESOURCES],
    goals=[
        Goal("two or more pods run", "ready", "thumbnailer", ">=", 2),
        Goal("each requests at least 750m", "request:cpu", "thumbnailer", ">=", 750),
    ],
    hints=["The scheduler counts requests, node by node.", "The biggest gap is 900m, so run two pods of 750m."],
    fix={"replicas: 1": "replicas: 2", "1500m": "750m"},
    dodge=("deleting the requests", {"requests: {cpu: 1500m}": "{}"}, "It is placed, but is promised nothing."),
)
incident(
    "letter",
    "One letter",
    question="Each pod uses about 380Mi. It is better that some wait than that they are evicted.",
    editable=[_RESOURCES],
    goals=[
        Goal("no container is killed", "events:OOMKilled", "", "==", 0),
        Goal("each requests what it uses", "request:memory", "geocoder", ">=", 380 * Mi),
        Goal("at least 18 pods run", "ready", "geocoder", ">=", 18),
    ],
    hints=["Lower-case `m` means thousandths, so `400m` is 0.4 bytes.", "Write `400Mi`."],
    fix={"400m}": "400Mi}"},
    dodge=("reading M as Mi", {"400m}": "380M}"}, "`380M` is only 362Mi."),
    script=[["run", "11s"]],
)
incident(
    "init",
    "The init container that changed everything",
    question="The node has 2500m free. Change only the init container.",
    editable=["*initContainers.migrate.resources.*"],
    goals=[
        Goal("`ledger` has 2 CPUs of its own", "exclusive cpus", "ledger", "==", 2),
        Goal("it holds no more than 4Gi", "request:memory", "ledger", "<=", 4 * Gi),
    ],
    hints=[
        "Init containers count towards the class.",
        "Limits no higher than the app's cost nothing: the pod holds the larger of the two.",
    ],
    fix={"resources: {}": "resources: {limits: {cpu: 2, memory: 1Gi}}"},
    dodge=(
        "an init container is free",
        {"resources: {}": "resources: {limits: {cpu: 3, memory: 1Gi}}"},
        "The pod now holds 3 CPUs for its whole life.",
    ),
)
incident(
    "outlived",
    "BestEffort outlives Burstable",
    question="`reports` matters more than `scratch`. A PriorityClass `important` exists.",
    editable=[_RESOURCES, "* spec.priorityClassName"],
    goals=[
        Goal("`reports` runs on", "ready", "reports", "==", 1),
        Goal("`scratch` is the one evicted", "events:Evicted", "scratch", "==", 1),
    ],
    hints=[
        "The kubelet never looks at the class. Here the larger excess goes first.",
        "Request more than 1700Mi, or take a higher priority.",
    ],
    fix={"200Mi}": "2600Mi}"},
    dodge=(
        "a limit protects from eviction",
        {"200Mi}": "200Mi}, limits: {memory: 3Gi}"},
        "The ranking never looks at limits.",
    ),
    script=[["run", "30s"]],
)
incident(
    "guaranteed",
    "Guaranteed, and evicted",
    question="The backup job on `node-1` takes 2750Mi. `node-2` has room for one of the pods.",
    editable=["* systemReserved.*", "* kubeReserved.*"],
    goals=[
        Goal("no pod is evicted", "events:Evicted", "", "==", 0),
        Goal("`vault-db` runs", "ready", "vault-db", "==", 1),
        Goal("`storefront` runs", "ready", "storefront", "==", 1),
    ],
    hints=[
        "No pod is above its request, so priority decides.",
        "Reserve the host's 2750Mi, and the scheduler keeps the two apart.",
    ],
    fix={"memory: 0": "memory: 2750Mi"},
    dodge=("reserving too little", {"memory: 0": "memory: 500Mi"}, "Both pods still fit on one node."),
    script=[["run", "30s"]],
)
incident(
    "fifth",
    "OOMKilled at a fifth of its limit",
    question="The host will fill the node again. Then the kernel should choose the host's program.",
    editable=[_RESOURCES],
    goals=[
        Goal("nothing in the pod is killed", "events:OOMKilled", "shop", "==", 0),
        Goal("the pod runs", "ready", "shop", "==", 1),
        Goal("`app` still requests 8Gi", "container request:memory", "shop/app", ">=", 8 * Gi),
    ],
    hints=["A small request earns a high `oom_score_adj`.", "In a Guaranteed pod, every container has −997."],
    fix={
        "requests: {memory: 8Gi}": "limits: {cpu: 2, memory: 8Gi}",
        "requests: {memory: 64Mi}, limits: {memory: 256Mi}": "limits: {cpu: 100m, memory: 256Mi}",
    },
    dodge=("it hit its own limit", {"256Mi": "1Gi"}, "Its own limit was never reached."),
    script=[["use", "node-1", {"memory": "9400Mi"}], ["run", "2s"]],
)
incident(
    "throttled",
    "Throttled at a third of the limit",
    question="Once a second, eight threads each need 20 ms. Every container must keep a CPU limit.",
    editable=[_RESOURCES],
    goals=[
        Goal("a request takes 20 ms", "latency:8:20ms", "quotes/app", "<=", 20),
        Goal("there is still a limit", "limit:cpu", "quotes", ">=", 1),
        Goal("the limit is at most 2 CPUs", "limit:cpu", "quotes", "<=", 2000),
    ],
    hints=[
        "A limit is a budget for each period of 100 ms, shared by all threads.",
        "8 × 20 ms in one period is 1600m.",
    ],
    fix={"500m": "1600m"},
    dodge=("the request lifts the throttle", {"200m": "500m"}, "Only the limit throttles."),
)
incident(
    "weight",
    "Slower after the move to cgroup v2",
    question="The host's services live in `/system.slice`, and 1 CPU is reserved for them.",
    editable=["* enforceNodeAllocatable.*", "* systemReservedCgroup"],
    goals=[Goal("`worker` gets two thirds of the 3 CPUs again", "gets cpu:node-1", "worker/app", ">=", 1950)],
    hints=[
        "A weight matters only among siblings: 79 for `kubepods`, against the default of 100.",
        "Enforce the CPU reservation, and `system.slice` gets its weight from the same formula.",
    ],
    fix={"[pods]": "[pods, system-reserved-compressible]\nsystemReservedCgroup: /system.slice"},
    dodge=(
        "naming the cgroup enforces it",
        {"[pods]": "[pods]\nsystemReservedCgroup: /system.slice"},
        "`enforceNodeAllocatable` must name it too.",
    ),
)
incident(
    "agent",
    "Preemption that never comes",
    question="The classes `polite` and `infrastructure` exist, both with the value 1000.",
    editable=["* spec.template.spec.priorityClassName"],
    goals=[Goal("the agent runs on all six nodes", "ready", "node-agent", "==", 6)],
    hints=[
        "Only a pod of strictly lower priority can be a victim.",
        "`polite` has `preemptionPolicy: Never`, so take `infrastructure`.",
    ],
    fix={"    spec:\n": "    spec:\n      priorityClassName: infrastructure\n"},
    dodge=(
        "priority alone preempts",
        {"    spec:\n": "    spec:\n      priorityClassName: polite\n"},
        "That class may not preempt.",
    ),
    script=[["run", "31s"]],
)
incident(
    "rollout",
    "The rollout that waits for itself",
    question="The image will be changed to `gateway:2`. No node can be added.",
    editable=["* spec.strategy.*", "*podAntiAffinity.*", _RESOURCES],
    goals=[
        Goal("three new pods are ready within 5 minutes", "ready with image:gateway:2", "gateway", "==", 3),
        Goal("they are on three nodes", "nodes", "gateway", "==", 3),
    ],
    hints=[
        "At three replicas, the defaults allow one extra pod and none missing. The old pods repel the extra one.",
        "Let one pod be unavailable; or prefer the anti-affinity; or limit it with `matchLabelKeys`.",
    ],
    fix={"  replicas: 3\n": "  replicas: 3\n  strategy: {rollingUpdate: {maxUnavailable: 1}}\n"},
    dodge=("it lacks CPU", {"500m": "100m"}, "CPU is not what refuses it."),
    script=[["set_image", "gateway", "gateway:2"], ["run", "5m"]],
)
incident(
    "sixteen",
    "Sixteen is not four times four",
    question="Four of these pods should share the node. Each needs 3500Mi.",
    editable=[_RESOURCES],
    goals=[
        Goal("four pods run", "ready", "cache", "==", 4),
        Goal("each requests at least 3500Mi", "request:memory", "cache", ">=", 3500 * Mi),
    ],
    hints=["The scheduler hands out allocatable, which is 14348Mi.", "A quarter of that is 3587Mi."],
    fix={"4Gi": "3587Mi"},
    dodge=(
        "forgetting the eviction threshold",
        {"4Gi": "3712Mi"},
        "That is a quarter of the `kubepods` limit, and not of allocatable.",
    ),
)
incident(
    "port",
    "Two containers, one port, no PID 1",
    question="The `k8slab/listen` annotations stand for each program's own settings.",
    editable=["*k8slab/listen.admin", "* spec.shareProcessNamespace", "*containers.admin.ports.*"],
    goals=[
        Goal("both containers listen", "listening", "shop", "==", 2),
        Goal("`admin` is PID 1 in its container", "namespace:pid", "shop/admin", "==", "admin"),
    ],
    hints=[
        "Both are in pause's network namespace, and `containerPort` does not move a listener.",
        "With `shareProcessNamespace`, pause is PID 1.",
    ],
    fix={'listen.admin: "8080"': 'listen.admin: "8081"', "shareProcessNamespace: true": "shareProcessNamespace: false"},
    dodge=(
        "containerPort moves a listener",
        {"shareProcessNamespace: true": "shareProcessNamespace: false", "8081": "9090"},
        "The program still opens 8080.",
    ),
)
