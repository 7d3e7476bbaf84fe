"""Chapter 1."""

from __future__ import annotations

from k8slab.classroom.authoring import (
    Json,
    deployment,
    grid,
    names,
    node,
    pod,
    running,
    sized,
    text,
    thing,
    told,
    write,
)
from k8slab.classroom.problem import Fix, Goal, Mistake, Predict, Problem
from k8slab.classroom.registry import new_exercise
from k8slab.objects.selectors import Selector
from k8slab.support.dice import Dice
from k8slab.support.results import listed

_STEPS = {
    "Stored": "writes the Deployment to etcd",
    "ScalingReplicaSet": "makes a ReplicaSet for the Deployment",
    "SuccessfulCreate": "creates the Pod objects",
    "Scheduled": "chooses each pod's node",
    "Pulled": "asks the runtime to pull the image",
    "AddressAssigned": "has the pod connected to the network",
    "RulesSynced": "changes a node's rules so that the Service reaches a new pod",
}
_COMPONENTS = (
    "kubectl",
    "api-server",
    "deployment-controller",
    "replicaset-controller",
    "scheduler",
    "kubelet",
    "kube-proxy",
)


def _service(name: str, selector: Json) -> Json:
    return thing("Service", name, spec={"selector": selector, "ports": [{"port": 80}]})


@new_exercise("01-who", "Who does it?")
def who(dice: Dice) -> Problem:
    reason, (name,) = dice.pick(list(_STEPS)), names(dice, 1)
    cluster = running(node())
    cluster.apply(deployment(1, pod(name)), _service(name, {"app": name}))
    event = cluster.events.only(reason)[0]
    return Predict(
        question=f"You apply a Deployment and a Service called `{name}`. Which component {_STEPS[reason]}?",
        answer=event.component,
        choices=_COMPONENTS,
        hints=[
            "Each component does one step, and learns of it from the API server.",
            "Step through the events in this chapter's widget.",
        ],
        working=f"The event is:{told(event)}",
        mistakes=[Mistake("kubectl does the work", "kubectl", "kubectl only sends your manifest to the API server.")],
    )


@new_exercise("01-selector", "Read a selector")
def selector(dice: Dice) -> Problem | None:
    labels = {
        name: {"tier": dice.pick(["web", "db"])} | dice.pick([{"env": "prod"}, {"env": "test"}, {}])
        for name in names(dice, 5)
    }
    tier, env = dice.pick(["web", "db"]), dice.pick(["prod", "test"])
    cluster = running(node(), *(pod(name, labels=own) for name, own in labels.items()))

    def picked(query: str) -> list[str]:
        return [str(row["NAME"]) for row in cluster.get("pods", query).rows]

    if not (answer := picked(query := f"tier={tier},env!={env}")):
        return None
    rows = [(name, ", ".join(f"{key}={value}" for key, value in own.items())) for name, own in labels.items()]
    return Predict(
        question=f"Which pods does `kubectl get pods -l '{query}'` list?{grid(['pod', 'labels'], rows)}",
        answer=answer,
        form="set",
        choices=list(labels),
        hints=["A comma means *and*.", "`!=` is also true for a pod that has no such label."],
        working=f"`tier={tier}` leaves {listed(picked(f'tier={tier}'))}. Then drop those with `env={env}`.",
        mistakes=[
            Mistake(
                "reading a comma as or",
                sorted({*picked(f"tier={tier}"), *picked(f"env!={env}")}),
                "Both tests must hold.",
            ),
            Mistake("!= needs the label", picked(f"{query},env"), "A pod with no `env` label passes `!=` too."),
        ],
    )


@new_exercise("01-pool", "One pool, or two?")
def pool(dice: Dice) -> Problem:
    size, each, wanted = dice.pick([1000, 2000]), dice.between(2, 3), dice.between(13, 20)
    nodes = [node(f"node-{n}") for n in range(2 * each)]
    other = deployment(dice.between(1, 2), sized("quiet", size))

    def placed(*documents: Json) -> int:
        return sum(
            bool(p.node_name)
            for p in running(*documents, deployment(wanted, sized("busy", size))).pods
            if "busy" in p.name
        )

    return Predict(
        question=f"Two teams each own {each} nodes with 4 CPUs. Every pod requests {size}m. The quiet team runs "
        f"{other['spec']['replicas']} of them, and the busy team wants {wanted}. If they pool their nodes, and the "
        "quiet team's pods stay, how many of the busy team's pods run?",
        answer=placed(*nodes, other),
        form="number",
        hints=[
            "Count how many pods the whole pool holds.",
            "Take away the quiet team's. The busy team needs no more than it wants.",
        ],
        working=f"The pool holds {2 * each} × {4000 // size} pods, less the quiet team's "
        f"{other['spec']['replicas']}; at most {wanted}.",
        mistakes=[
            Mistake("keeping the pools apart", placed(*nodes[:each]), "That is what fits on the team's own nodes.")
        ],
    )


@new_exercise("01-service", "A Service that finds nobody")
def service(dice: Dice) -> Problem:
    (name, other), replicas = names(dice, 2), dice.between(2, 4)
    return Fix(
        question=f"The Deployment `{name}` has {replicas} pods labelled `app: {name}`. Other pods are labelled "
        f"`app: {other}`. This Service should reach the first kind, and reaches none.",
        context=text(node(), deployment(replicas, pod(name)), pod(other, labels={"app": other})),
        start=text(_service(name, dice.pick([{"name": name}, {"app": name, "tier": "web"}, {"app": name.title()}]))),
        solution=text(_service(name, {"app": name})),
        editable=["* spec.selector.*"],
        goals=[Goal(f"the Service has exactly {replicas} ready endpoints", "endpoints", name, "==", replicas)],
        hints=["A pod must have every label in the selector, letter for letter."],
        working="A Service knows its pods only by their labels.",
        mistakes=[
            Mistake("selecting the wrong pods", text(_service(name, {"app": other})), "That selects the other pods.")
        ],
    )


@new_exercise("01-write-selector", "Write the selector")
def write_selector(dice: Dice) -> Problem:
    def some() -> dict[str, str]:
        return {key: dice.pick("xy") for key in dice.shuffled(["app", "tier", "env"])[: dice.below(4)]}

    return write(
        "matches(selector, labels)",
        "Both arguments are dicts. Return `True` if `matchLabels: selector` picks a pod with these labels.",
        "return all(labels.get(key) == value for key, value in selector.items())",
        [({"app": "x"}, {"app": "x", "env": dice.pick("xy")}), ({}, {}), *((some(), some()) for _ in range(30))],
        lambda selector, labels: Selector.of(selector).matches(labels),
        [
            "Every pair in the selector must be among the labels.",
            "The pod may have more labels. An empty selector picks everything.",
        ],
        {
            "labels must equal the selector": (
                lambda selector, labels: selector == labels,
                "A pod may have more labels.",
            )
        },
    )
