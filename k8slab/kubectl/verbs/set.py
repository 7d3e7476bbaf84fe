"""`kubectl set image` and `kubectl set resources`."""

from __future__ import annotations

from collections.abc import Callable
from fnmatch import fnmatchcase

from k8slab.cluster.editing import UNCHANGED
from k8slab.kubectl import flags
from k8slab.kubectl.call import Call, Failure, verb
from k8slab.kubectl.flags import Flag
from k8slab.kubectl.targets import targets
from k8slab.kubectl.verbs.apply import announce, check_output_format
from k8slab.kubectl.verbs.generate import assignments
from k8slab.kubectl.verbs.patch import edit
from k8slab.manifests.write import Json
from k8slab.manifests.write_objects import pod_spec_in

_FLAGS = (flags.SELECTOR, flags.ALL, flags.DRY_RUN, flags.OUTPUT)


def _change_containers(call: Call, words: list[str], change: Callable[[list[Json]], None], what: str) -> None:
    """kubectl says nothing of an object that this leaves as it was."""

    def changed_manifest(document: Json) -> Json:
        spec = pod_spec_in(document)
        if spec is None:
            raise Failure(f"a {document['kind']} is not a pod, and has no pod template")
        change([*spec.get("initContainers", []), *spec.get("containers", [])])
        return document

    check_output_format(call)
    for item in targets(call, words):
        with call.about(item.kind, item.name):
            edited = edit(call, item, changed_manifest)
            if edited.outcome != UNCHANGED:
                announce(call, edited, what)


def _containers_named(pattern: str, containers: list[Json]) -> list[Json]:
    matches = [container for container in containers if fnmatchcase(container["name"], pattern)]
    if not matches:
        names = ", ".join(container["name"] for container in containers)
        raise Failure(f'unable to find container named "{pattern}". There is: {names}')
    return matches


@verb("set image", "KIND NAME CONTAINER=IMAGE ...", *_FLAGS)
def set_image(call: Call) -> None:
    """Change the images of a pod or of a workload's template. The container `*` means all."""
    images = assignments([word for word in call.arguments if "=" in word], "an image")
    if not images:
        raise Failure("at least one image update is required, such as app=app:2")

    def change(containers: list[Json]) -> None:
        for name, image in images.items():
            for container in _containers_named(name, containers):
                container["image"] = image

    _change_containers(call, [word for word in call.arguments if "=" not in word], change, "image updated")


@verb(
    "set resources",
    "KIND NAME --requests=cpu=N,...",
    Flag("requests"),
    Flag("limits"),
    Flag("containers", "c", "*"),
    *_FLAGS,
)
def set_resources(call: Call) -> None:
    """Change the requests and limits of a workload's template."""
    sides = {side: assignments(call.flags[side].split(","), f"--{side}") for side in ("requests", "limits")}
    if not any(sides.values()):
        raise Failure("you must specify an update to requests or limits (in the form of --requests/--limits)")

    def change(containers: list[Json]) -> None:
        for container in _containers_named(call.flags["containers"], containers):
            resources = container.setdefault("resources", {})
            for side, amounts in sides.items():
                resources[side] = resources.get(side, {}) | amounts

    _change_containers(call, call.arguments, change, "resource requirements updated")
