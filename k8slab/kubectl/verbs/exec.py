"""`kubectl exec`. Nothing is really run: the answers come from the model."""

from __future__ import annotations

from k8slab.cluster import inside, resources
from k8slab.cluster.refusals import ServerRefusal
from k8slab.kubectl.call import Call, Failure, verb
from k8slab.kubectl.flags import Flag, switch
from k8slab.kubectl.programs import run_program
from k8slab.kubectl.targets import kind_named
from k8slab.objects.pod import Container, Pod
from k8slab.objects.workload import Deployment, Service, Workload

_DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container"


@verb(
    "exec",
    "POD | KIND/NAME [-c CONTAINER] -- cat|ls|ps ...",
    *(Flag("container", "c"), switch("stdin", "i"), switch("tty", "t"), switch("quiet", "q")),
)
def execute(call: Call) -> None:
    """Look around inside a container: at /sys/fs/cgroup, /proc and /etc/hostname, and at its processes."""
    if not call.arguments:
        raise Failure("pod, type/name or --filename must be specified")
    if len(call.arguments) > 1:
        raise Failure("exec [POD] [COMMAND] is not supported anymore. Use exec [POD] -- [COMMAND] instead")
    if not call.program:
        raise Failure("you must specify at least one command for the container")

    pod = _pod_named(call, call.arguments[0])
    if pod.finished:
        raise Failure(f"cannot exec into a container in a completed pod; current phase is {pod.phase}")
    container = _container_of(call, pod)
    if not pod.node_name:
        raise ServerRefusal("BadRequest", f"pod {pod.name} does not have a host assigned")
    kubelet = call.components.kubelets.of(pod)
    if kubelet is None or not kubelet.alive:
        call.complain(f"Error from server: error dialing backend: {pod.node_name} does not answer")
    elif not inside.runs(kubelet, pod, container):
        raise Failure(f'unable to upgrade connection: container not found ("{container.name}")')
    else:
        run_program(call, inside.Inside(kubelet, pod, container))


def _pod_named(call: Call, word: str) -> Pod:
    """Of a workload's or a Service's pods, it takes the one most likely to answer. Upstream: GetFirstPod."""
    kind, slash, name = word.rpartition("/")
    item = resources.stored(call.api, kind_named(kind) if slash else "Pod", call.namespace, name)
    if isinstance(item, Pod):
        return item
    if isinstance(item, Deployment | Service):
        pods = [pod for pod in call.api.in_namespace(item.namespace) if item.selector.matches(pod.labels)]
    elif isinstance(item, Workload):
        pods = call.api.owned_by(item)
    else:
        raise Failure(f"cannot attach to a {item.kind}: it has no pods")
    if not pods:
        raise Failure(f"{word} has no pods")
    return min(pods, key=lambda pod: (pod.phase != "Running", pod.terminating, not pod.ready, pod.created or 0))


def _container_of(call: Call, pod: Pod) -> Container:
    """Upstream: FindOrDefaultContainerByName."""
    by_name = {container.name: container for container in pod.all_containers}
    name = call.flags["container"]
    if name and name not in by_name:
        hint = f"It has: {', '.join(by_name)}."
        raise ServerRefusal("BadRequest", f"container {name} is not valid for pod {pod.name}", hint)
    name = name or pod.annotations.get(_DEFAULT_CONTAINER)
    if name in by_name:
        return by_name[name]

    first = pod.containers[0]
    if len(by_name) > 1 and not call.flags["quiet"]:
        names = [container.name for container in pod.containers]
        names += [f"{container.name} (init)" for container in pod.init_containers]
        call.say(f'Defaulted container "{first.name}" out of: {", ".join(names)}')
    return first
