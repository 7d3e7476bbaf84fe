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
    reason = dice.pick(list(_STEPS))
    (name,) = names(dice, 1)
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
    labels = {}
    for name in names(dice, 5):
        tier_label = {"tier": dice.pick(["web", "db"])}
        env_label = dice.pick([{"env": "prod"}, {"env": "test"}, {}])
        labels[name] = tier_label | env_label
    tier = dice.pick(["web", "db"])
    env = dice.pick(["prod", "test"])
    cluster = running(node(), *(pod(name, labels=own) for name, own in labels.items()))

    def picked(query: str) -> list[str]:
        return [str(row["NAME"]) for row in cluster.get("pods", query).rows]

    query = f"tier={tier},env!={env}"
    answer = picked(query)
    if not answer:
        return None
    rows = []
    for name, own in labels.items():
        pairs = [f"{key}={value}" for key, value in own.items()]
        rows.append((name, ", ".join(pairs)))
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
    size = dice.pick([1000, 2000])
    per_team = dice.between(2, 3)
    wanted = dice.between(13, 20)
    quiet_pods = dice.between(1, 2)
    nodes = [node(f"node-{n}") for n in range(2 * per_team)]
    quiet = deployment(quiet_pods, sized("quiet", size))
    busy = deployment(wanted, sized("busy", size))

    def placed(*documents: Json) -> int:
        cluster = running(*documents, busy)
        return len([copy for copy in cluster.pods if copy.node_name and copy.labels["app"] == "busy"])

    return Predict(
        question=f"Two teams each own {per_team} nodes with 4 CPUs. Every pod requests {size}m. The quiet team runs "
        f"{quiet_pods} of them, and the busy team wants {wanted}. If they pool their nodes, and the "
        "quiet team's pods stay, how many of the busy team's pods run?",
        answer=placed(*nodes, quiet),
        form="number",
        hints=[
            "Count how many pods the whole pool holds.",
            "Take away the quiet team's. The busy team needs no more than it wants.",
        ],
        working=f"The pool holds {2 * per_team} × {4000 // size} pods, less the quiet team's "
        f"{quiet_pods}; at most {wanted}.",
        mistakes=[
            Mistake("keeping the pools apart", placed(*nodes[:per_team]), "That is what fits on the team's own nodes.")
        ],
    )


@new_exercise("01-service", "A Service that finds nobody")
def service(dice: Dice) -> Problem:
    name, other = names(dice, 2)
    replicas = dice.between(2, 4)
    wrong_selector = dice.pick([{"name": name}, {"app": name, "tier": "web"}, {"app": name.title()}])
    return Fix(
        question=f"The Deployment `{name}` has {replicas} pods labelled `app: {name}`. Other pods are labelled "
        f"`app: {other}`. This Service should reach the first kind, and reaches none.",
        context=text(node(), deployment(replicas, pod(name)), pod(other, labels={"app": other})),
        start=text(_service(name, wrong_selector)),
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
    def some_labels() -> dict[str, str]:
        keys = dice.shuffled(["app", "tier", "env"])
        count = dice.below(4)
        return {key: dice.pick("xy") for key in keys[:count]}

    inputs = [({"app": "x"}, {"app": "x", "env": dice.pick("xy")}), ({}, {})]
    inputs += [(some_labels(), some_labels()) for _ in range(30)]
    return write(
        "matches(selector, labels)",
        "Both arguments are dicts. Return `True` if `matchLabels: selector` picks a pod with these labels.",
        "return all(labels.get(key) == value for key, value in selector.items())",
        inputs,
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
