"""Chapter 14."""

from __future__ import annotations

from k8slab.classroom.authoring import container, deployment, grid, node, pod, running, sized, text, thing
from k8slab.classroom.problem import Fix, Goal, Mistake, Predict, Problem
from k8slab.classroom.registry import new_exercise
from k8slab.cluster.cluster import Cluster
from k8slab.cluster.questions.why import Suggestion
from k8slab.core.qos.requests import effective_requests
from k8slab.objects.quantity import Mi
from k8slab.support.dice import Dice


def _gaps(dice: Dice) -> tuple[str, Cluster, list[int], list[int]]:
    """Three nodes that are partly full: as a table, as a cluster, and as the millicores and MiB free on each."""
    free_cpu = []
    free_memory = []
    nodes = []
    pods = []
    rows = []
    for number in (1, 2, 3):
        name = f"node-{number}"
        cpu = dice.between(200, 1800, 200)
        memory = dice.between(1000, 5000, 500)
        free_cpu.append(cpu)
        free_memory.append(memory)
        nodes.append(node(name))
        pods.append(sized(f"on-{number}", 4000 - cpu, 8192 - memory, nodeName=name))
        rows.append((name, f"{cpu}m", f"{memory}Mi"))
    table = grid(["node", "free CPU", "free memory"], rows)
    return table, running(*nodes, *pods), free_cpu, free_memory


def _only_cpu_cut(cluster: Cluster, name: str) -> Suggestion | None:
    """The first suggestion for a Pending pod that lowers its CPU request, and leaves its memory as it is."""
    before = effective_requests(cluster.pod(name))
    for suggestion in cluster.why(name).suggestions:
        after = effective_requests(suggestion.pod)
        if after["cpu"] < before["cpu"] and after["memory"] == before["memory"]:
            return suggestion
    return None


@new_exercise("14-fit", "How many more?")
def fit(dice: Dice) -> Problem:
    table, cluster, free_cpu, free_memory = _gaps(dice)
    cpu = dice.pick([300, 500])
    memory = dice.pick([800, 1200])
    fitting = cluster.fit(sized("web", cpu, memory))
    pooled = min(sum(free_cpu) // cpu, sum(free_memory) // memory)
    return Predict(
        question=f"How many more pods that request {cpu}m and {memory}Mi fit?{table}",
        answer=fitting.copies,
        form="number",
        hints=["Work node by node.", "On each node, the scarcer resource decides."],
        working=" + ".join(f"{copies} on {name}" for name, copies in fitting.room.items()) + ".",
        mistakes=[Mistake("adding up the free room", pooled, "A pod cannot be split over two nodes.")],
    )


@new_exercise("14-gap", "The smallest change")
def gap(dice: Dice) -> Problem | None:
    table, cluster, free_cpu, _ = _gaps(dice)
    memory = dice.between(2000, 4000, 500)
    cluster.apply(sized("web", 2000, memory))
    cut = _only_cpu_cut(cluster, "web")
    if cut is None:
        return None
    return Predict(
        question=f"A pod that requests 2000m and {memory}Mi is Pending. It needs that memory. What is the largest "
        f"CPU request with which it is placed?{table}",
        answer=cut.pod.containers[0].requests["cpu"].milli,
        form="cpu",
        hints=["Rule out the nodes with too little memory."],
        working=str(cut),
        mistakes=[
            Mistake("adding up the free room", sum(free_cpu), "A pod cannot be split over two nodes."),
            Mistake("only CPU counts", max(free_cpu), "That node lacks the memory."),
        ],
    )


@new_exercise("14-drain", "Does the drain finish?")
def drain(dice: Dice) -> Problem:
    replicas = dice.between(4, 6)
    room = dice.between(0, 2)
    least = replicas - dice.between(0, 2)
    budget = thing(
        "PodDisruptionBudget",
        "web",
        "policy/v1",
        spec={"minAvailable": least, "selector": {"matchLabels": {"app": "web"}}},
    )
    cluster = running(node("old", 6000), budget, deployment(replicas, sized("web", 1000)))
    cluster.apply(node("new", 1000 * room + 500))
    drained = cluster.drain("old")
    return Predict(
        question=f"All {replicas} pods of a Deployment are on one node, and a budget says `minAvailable: {least}`. "
        "The only other node has "
        f"room for {room} of them. You drain the first node. How many pods are still on it when the drain gets stuck?",
        answer=drained.counts.get("blocked", 0),
        form="number",
        hints=[
            "A pod may be evicted only if enough others are ready.",
            "A replacement that finds room counts again. A Pending one does not.",
        ],
        working=drained.summary,
        mistakes=[Mistake("a budget never recovers", least, "Each replacement that gets ready lets one more pod go.")],
    )


@new_exercise("14-slip", "Mend the slips")
def slip(dice: Dice) -> Problem:
    memory = dice.between(200, 900, 100)
    cpu = dice.between(200, 800, 100)

    def manifest(unit: str, cores: str) -> str:
        return text(pod("web", container("app", {"cpu": f"{cpu}{cores}", "memory": f"{memory}{unit}"})))

    return Fix(
        question=f"The writer meant {cpu} millicores and {memory} mebibytes.",
        start=manifest("m", ""),
        solution=manifest("Mi", "m"),
        editable=["* spec.containers.app.resources.requests.*"],
        goals=[
            Goal("the CPU request is as meant", "request:cpu", "web", "==", cpu),
            Goal("the memory request is as meant", "request:memory", "web", "==", memory * Mi),
        ],
        hints=["A bare number is whole CPUs.", "Lower-case `m` is thousandths, for memory too."],
        working="The `m` is on the wrong line.",
        mistakes=[Mistake("reading M as Mi", manifest("M", "m"), "`M` is a million bytes, which is less than `Mi`.")],
    )
