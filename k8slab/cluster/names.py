"""Finding an object by the name that a person would type."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import TypeVar

from k8slab.cluster.api import Api
from k8slab.cluster.controllers.kinds import WORKLOAD_KINDS
from k8slab.cluster.controllers.workloads import workloads_of
from k8slab.cluster.listing import KINDS, SHORT_NAMES, everything
from k8slab.manifests.read import Input, one_pod
from k8slab.objects.meta import Object
from k8slab.objects.pod import Pod, active
from k8slab.support.errors import Fault, InputError, spelt_as, suggest
from k8slab.support.results import listed

T = TypeVar("T", bound=Object)

ANY_KIND: tuple[type[Object], ...] = tuple(SHORT_NAMES)
POD_OR_WORKLOAD: tuple[type[Object], ...] = (Pod, *WORKLOAD_KINDS)
_NAME = re.compile(r"([a-z0-9][a-z0-9.-]*/){0,2}[a-z0-9][a-z0-9.-]*")
_FILE_ENDINGS = (".yaml", ".yml", ".json")


def is_a_name(text: str) -> bool:
    """As opposed to a path or a manifest. A file of that name wins."""
    return bool(_NAME.fullmatch(text)) and not text.endswith(_FILE_ENDINGS) and not os.path.exists(text)


def find(api: Api, name: str | Object, kinds: Sequence[type[T]], what: str) -> T:
    """The object that `web`, `shop/web` or `deployment/web` means. `what` describes the kinds, for an error."""
    if isinstance(name, Object):
        kinds = [kind for kind in kinds if kind is type(name)]
        name = name.key
    name = str(name)

    match = _search(api, name, kinds)
    if match is None:
        # What stands before the slash is no namespace, so it may be a kind.
        prefix, _, rest = name.partition("/")
        if rest:
            match = _search(api, rest, [kind for kind in kinds if kind is KINDS.get(prefix.lower())])
    if match is not None:
        return match

    titles: list[str] = []
    for kind in kinds:
        titles += [item.title for item in everything(api, kind)]
    if spelt_as(name, titles) != name:
        return find(api, spelt_as(name, titles), kinds, what)
    raise InputError(Fault(f"there is no {what} {name!r}", suggest(name, titles)))


def _search(api: Api, name: str, kinds: Sequence[type[T]]) -> T | None:
    """Take the name as a whole key; then as a name in `default`; then as a name in any namespace."""
    for kind in kinds:
        for key in (name, f"default/{name}"):
            stored = api.pods.get(key) if kind is Pod else api.objects.get(kind, key)
            if isinstance(stored, kind):
                return stored
    for kind in kinds:
        matches = [item for item in everything(api, kind) if item.name == name]
        if len(matches) > 1:
            keys = listed(item.key for item in matches)
            raise InputError(Fault(f"{name!r} could be {keys}", "Give the namespace."))
        if matches:
            return matches[0]
    return None


def pods_of(api: Api, target: Object) -> list[Pod]:
    """A pod itself, or the pods of a workload; those that are still wanted come first."""
    if isinstance(target, Pod):
        return [target]
    pods = api.owned_by(target)
    for child in workloads_of(api, target):
        pods += api.owned_by(child)
    return sorted(pods, key=lambda pod: not active(pod))


def pods_named(api: Api, name: str) -> list[Pod]:
    """The pod with this name, or the pods of the workload with this name. There is at least one."""
    target = find(api, name, POD_OR_WORKLOAD, "pod or workload")
    pods = pods_of(api, target)
    if not pods:
        raise InputError(f"{target.kind} {target.title} has no pods")
    return pods


def first_pod(api: Api, name: str) -> Pod:
    return pods_named(api, name)[0]


def pod_meant(api: Api, given: Input) -> Pod:
    """The one pod of an input, or the pod of this cluster that a name means."""
    if isinstance(given, str) and is_a_name(given):
        return first_pod(api, given)
    return one_pod(given, api.release)


def first_waiting_pod(api: Api, name: str) -> Pod:
    """The first that has no node. If all have one, the first."""
    pods = pods_named(api, name)
    for pod in pods:
        if not pod.node_name:
            return pod
    return pods[0]
