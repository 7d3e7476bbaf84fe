"""Finding an object by the name that a person would type."""

from __future__ import annotations

from collections.abc import Sequence

from k8slab.cluster.api import Api, active
from k8slab.cluster.controllers.workloads import RECONCILERS
from k8slab.cluster.listing import KINDS, TABLES, everything
from k8slab.objects.meta import Object
from k8slab.objects.pod import Pod
from k8slab.objects.workload import Job, ReplicaSet, Workload
from k8slab.support.errors import Fault, InputError, suggest
from k8slab.support.results import listed

POD_OR_WORKLOAD: tuple[type[Object], ...] = (Pod, *RECONCILERS)


def find(api: Api, name: str | Object, kinds: Sequence[type[Object]] = tuple(TABLES), what: str = "object") -> Object:
    """`web`, `shop/web` or `deployment/web`. A bare name is looked for in `default` first, then everywhere."""
    if isinstance(name, Object):
        kinds, name = [kind for kind in kinds if kind is type(name)], name.key
    name = str(name)
    prefix, _, rest = name.partition("/")
    tries = [(kinds, name)]
    if rest and KINDS.get(prefix) in kinds:
        tries.append(([KINDS[prefix]], rest))
    for among, text in tries:
        for kind in among:
            for key in (text, f"default/{text}"):
                if found := api.pods.get(key) if kind is Pod else api.objects.get(kind, key):
                    return found
        for kind in among:
            matches = [each for each in everything(api, kind) if each.name == text]
            if len(matches) > 1:
                raise InputError(
                    Fault(f"{text!r} could be {listed(each.key for each in matches)}", "Give the namespace.")
                )
            if matches:
                return matches[0]
    names = [each.title for kind in kinds for each in everything(api, kind)]
    raise InputError(Fault(f"there is no {what} {name!r}", suggest(name, names)))


def pods_of(api: Api, found: Object) -> list[Pod]:
    """A pod itself, or the pods of a workload; those that are still wanted come first."""
    if isinstance(found, Pod):
        return [found]
    between: list[Workload] = [*api.objects.owned_by(found, ReplicaSet), *api.objects.owned_by(found, Job)]
    return sorted((pod for owner in (found, *between) for pod in api.owned_by(owner)), key=lambda pod: not active(pod))
