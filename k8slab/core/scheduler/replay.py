"""A preemption, told one step at a time."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from k8slab.core.scheduler.preemption import Preemption
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.support.results import Result, listed


@dataclass(frozen=True)
class Step(Result):
    """`states` gives each touched pod's state, by key: removed, reprieved, victim or gone."""

    name: str  # filter, remove, reprieve, pick, nominate or bind
    text: str
    preemption: Preemption
    states: Mapping[str, str]
    focus: tuple[str, ...] = ()  # the nodes that this step is about

    @property
    def scene(self) -> Mapping[str, tuple[Node, tuple[Pod, ...]]]:
        return self.preemption.scene

    def __str__(self) -> str:
        return f"{self.name.capitalize()}: {self.text}"


def steps(found: Preemption) -> Iterator[Step]:
    pod, states = found.pod, dict[str, str]()

    def step(name: str, text: str, *focus: str) -> Step:
        return Step(name, text, found, dict(states), focus)

    yield step("filter", f"No node has room for {pod.title} (priority {pod.priority}).")
    for candidate in found.candidates:
        states |= {trial.pod.key: "removed" for trial in candidate.trials}
        yield step(
            "remove",
            f"On {candidate.node}, imagine every pod of lower priority gone. Then {pod.title} fits.",
            candidate.node,
        )
        for trial in candidate.trials:
            states[trial.pod.key] = "reprieved" if trial.reprieved else "victim"
            why = ", first because a budget protects it" * trial.breaks_budget
            outcome = (
                "There is still room, so it stays." if trial.reprieved else "Then there is no room, so it is a victim."
            )
            yield step("reprieve", f"Put {trial.pod.title} back{why}. {outcome}", candidate.node)
    if found.node is None:
        yield step("pick", f"Preemption does not help: {found.why_not}")
        return
    for rung, left in found.rungs or [("the only candidate", (found.node,))]:
        yield step("pick", f"By {rung}: {listed(left)}.", *left)
    states = {victim.key: "victim" for victim in found.victims}
    victims = listed(victim.title for victim in found.victims)
    yield step("nominate", f"{pod.title} is nominated to {found.node}, and waits for {victims} to exit.", found.node)
    states = dict.fromkeys(states, "gone")
    yield step(
        "bind", f"The victims have gone. If nothing else has changed, {pod.title} is bound to {found.node}.", found.node
    )
