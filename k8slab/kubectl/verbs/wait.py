"""`kubectl wait`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from k8slab.cluster import resources
from k8slab.cluster.status.document import document_of
from k8slab.cluster.waiting import wait_until
from k8slab.kubectl import flags, jsonpath
from k8slab.kubectl.call import Call, Failure, verb
from k8slab.kubectl.flags import Flag
from k8slab.kubectl.targets import targets
from k8slab.manifests.write import Json
from k8slab.objects.meta import Object

Test = Callable[[Json | None], bool]  # it gets None once the object is gone


@verb(
    "wait",
    "KIND NAME --for=condition=TYPE | delete | jsonpath={PATH}=VALUE",
    *(
        Flag("for"),
        Flag("timeout", default="30s"),
        flags.SELECTOR,
        flags.FIELD_SELECTOR,
        flags.ALL,
        flags.ALL_NAMESPACES,
    ),
)
def wait(call: Call) -> None:
    """Let time pass until something is true of each object."""
    test = _test_for(call.flags["for"])
    timeout = call.timeout or 0  # here a timeout of 0 looks once
    for_deletion = call.flags["for"] == "delete"
    call.flags = {**call.flags, "ignore-not-found": for_deletion}
    items = targets(call, call.arguments)
    if not items and not call.exit and not for_deletion:
        raise Failure("no matching resources found")
    deadline = call.api.clock.now + timeout
    for item in items:
        if wait_until(call.components, partial(_holds, call, item, test), max(deadline - call.api.clock.now, 0)):
            call.report(item, "condition met")
        else:
            if timeout:
                call.say_if_gave_up()
            call.complain(f"error: timed out waiting for the condition on {resources.plural_of(item.kind)}/{item.name}")


def _holds(call: Call, item: Object, test: Test) -> bool:
    current = resources.find(call.api, item.kind, item.namespace, item.name)
    is_gone = current is None or current.uid != item.uid
    return test(None if current is None or is_gone else document_of(call.components, current))


def _test_for(written: str) -> Test:
    form, _, rest = written.partition("=")
    if written == "delete":
        return lambda document: document is None
    if form == "condition" and rest:
        name, _, status = rest.partition("=")
        return partial(_has_condition, name.lower(), status.lower() or "true")
    if form == "jsonpath" and rest.startswith("{"):
        path, _, value = rest[1:].rpartition("}")
        return partial(_has_value, path, value.removeprefix("="))
    if written == "create":
        raise Failure("k8slab does not model --for=create")
    raise Failure(f'unrecognized condition: "{written}". Write --for=condition=Ready, or --for=delete')


def _has_condition(name: str, status: str, document: Json | None) -> bool:
    conditions = jsonpath.select(".status.conditions[*]", document)
    return any((condition["type"].lower(), condition["status"].lower()) == (name, status) for condition in conditions)


def _has_value(path: str, wanted: str, document: Json | None) -> bool:
    values = [jsonpath.as_text(value) for value in jsonpath.select(path, document)]
    return wanted in values if wanted else bool(values)
