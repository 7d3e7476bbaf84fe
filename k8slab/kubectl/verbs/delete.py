"""`kubectl delete`."""

from __future__ import annotations

from k8slab.cluster import changes, resources
from k8slab.cluster.waiting import wait_until
from k8slab.kubectl import flags
from k8slab.kubectl.call import Call, Failure, verb
from k8slab.kubectl.flags import Flag, switch
from k8slab.kubectl.targets import targets
from k8slab.objects.pod import Pod


@verb(
    "delete",
    "KIND NAME ... | KIND/NAME ... | -f FILE",
    *(flags.FILENAME, flags.SELECTOR, flags.FIELD_SELECTOR, flags.ALL, flags.ALL_NAMESPACES, flags.IGNORE_NOT_FOUND),
    *(Flag("grace-period", default=-1), switch("now"), switch("force"), switch("wait", default=True), flags.TIMEOUT),
    Flag("cascade", default="background", alone="background", choices=("background", "foreground", "orphan")),
    flags.DRY_RUN,
)
def delete(call: Call) -> None:
    """Delete objects and what they own, and wait until they are gone."""
    timeout = call.timeout
    grace_seconds = _grace_seconds(call)
    items = targets(call, call.arguments)
    if not items and not call.exit and not call.flags["ignore-not-found"]:
        call.say("No resources found")

    awaited: list[Pod] = []
    for item in items:
        with call.about(item.kind, item.name):
            if not call.is_dry_run:
                pods = changes.remove(call.components, item, grace_seconds, orphan=call.flags["cascade"] == "orphan")
                if item.kind in ("Pod", "Namespace") or call.flags["cascade"] == "foreground":
                    awaited += pods
            how = "force deleted" if grace_seconds == 0 else "deleted"
            where = f" from {item.namespace} namespace" if item.namespaced else ""
            call.say(f'{resources.prefix_of(item.kind)} "{item.name}" {how}{where}{call.dry_run_note}')

    if call.flags["wait"] and not wait_until(call.components, lambda: not any(map(call.api.current, awaited)), timeout):
        call.say_if_gave_up()
        stuck = next(pod for pod in awaited if call.api.current(pod))
        raise Failure(f"timed out waiting for the condition on pods/{stuck.name}")


def _grace_seconds(call: Call) -> int | None:
    """None leaves each pod its own. Only --force removes a pod with no word from its kubelet."""
    stated: int = call.flags["grace-period"]
    if call.flags["now"]:
        if stated >= 0:
            raise Failure("--now and --grace-period cannot be specified together")
        return 1
    if call.flags["force"]:
        if stated > 0:
            raise Failure("--force and --grace-period greater than 0 cannot be specified together")
        call.say(
            "Warning: Immediate deletion does not wait for confirmation that the running resource has been terminated."
        )
        return 0
    return None if stated < 0 else max(stated, 1)
