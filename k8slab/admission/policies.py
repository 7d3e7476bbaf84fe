"""What the admission stages consult, and how they say no."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from k8slab.objects.meta import Object
from k8slab.objects.pod import Pod
from k8slab.objects.policy import LimitRange, PodPreset, PriorityClass, ResourceQuota, RuntimeClass
from k8slab.objects.release import DEFAULT, Release
from k8slab.support.errors import Fault, InputError

FORBIDDEN, INVALID = 403, 422


class Refused(InputError):
    """The API server would refuse this pod. `code` is the HTTP status."""

    def __init__(self, code: int, *problems: Fault) -> None:
        super().__init__(*problems)
        self.code = code

    @property
    def message(self) -> str:
        """The causes and hints, without their places."""
        return " ".join(f"{p.cause[0].upper()}{p.cause[1:]}. {p.hint}".strip() for p in self.problems)


def forbidden(pod: Pod, where: str, cause: str, hint: str = "") -> Refused:
    return Refused(FORBIDDEN, pod.source.problem(where, cause, hint))


@dataclass(frozen=True)
class Policies:
    release: Release = DEFAULT
    classes: Mapping[str, PriorityClass] = field(default_factory=dict)
    runtime_classes: Mapping[str, RuntimeClass] = field(default_factory=dict)
    limit_ranges: Sequence[LimitRange] = ()
    presets: Sequence[PodPreset] = ()
    quotas: Sequence[ResourceQuota] = ()
    pods_in: Callable[[str], Iterable[Pod]] = lambda namespace: ()
    off: frozenset[str] = frozenset()  # stages that are switched off

    @staticmethod
    def among(objects: Iterable[Object], release: Release = DEFAULT, off: Iterable[str] = ()) -> Policies:
        found = list(objects)
        return Policies(
            release,
            {o.name: o for o in found if isinstance(o, PriorityClass)},
            {o.name: o for o in found if isinstance(o, RuntimeClass)},
            [o for o in found if isinstance(o, LimitRange)],
            [o for o in found if isinstance(o, PodPreset)],
            [o for o in found if isinstance(o, ResourceQuota)],
            lambda namespace: (o for o in found if isinstance(o, Pod) and o.namespace == namespace),
            frozenset(off),
        )
