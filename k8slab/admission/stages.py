"""A pod's way through the API server, stage by stage."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from k8slab.admission.defaults import defaults, lost_node_tolerations
from k8slab.admission.limit_range import limit_range_bounds, limit_range_defaults
from k8slab.admission.pod_preset import pod_preset
from k8slab.admission.policies import Policies, Refused
from k8slab.admission.priority import priority
from k8slab.admission.quota import resource_quota
from k8slab.admission.runtime_class import runtime_class
from k8slab.admission.validation import validation
from k8slab.manifests.write import changes
from k8slab.objects.pod import Pod
from k8slab.support.results import Result

STAGES: dict[str, Callable[[Pod, Policies], Pod]] = {
    "Defaulting": defaults,
    "PodPreset": pod_preset,
    "LimitRange defaults": limit_range_defaults,
    "PriorityClass": priority,
    "DefaultTolerationSeconds": lost_node_tolerations,
    "RuntimeClass": runtime_class,
    "Validation": validation,  # from here on, a stage can only say no
    "LimitRange bounds": limit_range_bounds,
    "ResourceQuota": resource_quota,
}


@dataclass(frozen=True)
class Stage:
    name: str
    before: Pod
    after: Pod | None  # None if this stage refused the pod

    @property
    def changes(self) -> list[tuple[str, str, str]]:
        """Each field that the stage changed, with its old and its new value."""
        return changes(self.before, self.after) if self.after else []


@dataclass(frozen=True)
class Admission(Result):
    """`pod` is what the API server stores. If it is None, `refusal` says why."""

    submitted: Pod
    stages: tuple[Stage, ...]
    refusal: Refused | None = None

    @property
    def pod(self) -> Pod | None:
        return self.stages[-1].after

    @property
    def admitted(self) -> bool:
        return self.refusal is None

    def stored(self) -> Pod:
        """The stored pod. A refusal is raised."""
        if self.refusal:
            raise self.refusal
        return self.pod or self.submitted

    def __str__(self) -> str:
        title = self.submitted.title
        if self.refusal:
            return f"{title} is refused by {self.stages[-1].name} (HTTP {self.refusal.code}).\n{self.refusal}"
        lines = [f"{title} is admitted."]
        for stage in self.stages:
            lines += [f"  {stage.name}: {field} = {new or '(removed)'}" for field, _, new in stage.changes]
        return "\n".join(lines)


def admit(pod: Pod, policies: Policies) -> Admission:
    """Run each stage on what the one before it left, until one refuses."""
    stages, current = [], pod
    for name, stage in STAGES.items():
        if name not in policies.off:
            try:
                stages.append(Stage(name, current, current := stage(current, policies)))
            except Refused as refusal:
                return Admission(pod, (*stages, Stage(name, current, None)), refusal)
    return Admission(pod, tuple(stages))


def defaulted(pod: Pod, policies: Policies) -> Pod:
    """For a question about a pod alone: fill in its defaults and check it, and consult no other object."""
    pod = defaults(pod, policies)
    return pod if pod.dumped else validation(pod, policies)
