"""From a Service's selector to addresses, and from those to requests. Upstream: EndpointSlices and kube-proxy."""

from __future__ import annotations

from functools import partial

from k8slab.cluster.api import Api
from k8slab.cluster.clock import Lane
from k8slab.objects.meta import Object, last_known
from k8slab.objects.pod import Pod
from k8slab.objects.workload import Service
from k8slab.support.arguments import checked
from k8slab.support.dice import Dice
from k8slab.support.errors import InputError, look_up
from k8slab.support.frozen import frozen
from k8slab.support.results import Result, counted
from k8slab.support.shapes import LowerWord

MODES = ("iptables", "nftables", "ipvs")
MAX_REQUESTS = 1_000_000


@frozen
class Endpoint:
    """One pod behind a Service."""

    pod: str
    address: str
    ports: tuple[int, ...]
    ready: bool  # it should get new connections
    serving: bool  # it could answer them, even if it is on its way out
    terminating: bool


def endpoint(service: Service, pod: Pod) -> Endpoint | None:
    """A selected pod with an address is listed. It is ready if it serves and is staying. Upstream: podToEndpoint."""
    if not pod.ip or pod.finished or not service.selector.matches(pod.labels):
        return None
    serving = pod.ready
    ready = service.publish_not_ready or (serving and not pod.terminating)
    return Endpoint(pod.name, pod.ip, _target_ports(service, pod), ready, serving, pod.terminating)


def _target_ports(service: Service, pod: Pod) -> tuple[int, ...]:
    """A Service may give a port by its name. A name that the pod does not have is left out."""
    numbers_by_name = {}
    for container in pod.running_containers:
        for port in container.ports:
            numbers_by_name[port.name] = port.container_port

    numbers = []
    for service_port in service.ports:
        target = service_port.target
        number = numbers_by_name.get(target) if isinstance(target, str) else target
        if number:
            numbers.append(number)
    return tuple(sorted(numbers))


@frozen
class Traffic(Result):
    """Where some requests went.

    Attributes:
        counts: How many requests each pod got, by its name.
        refused: How many had no endpoint to go to.
    """

    service: str
    mode: str
    counts: dict[str, int]
    refused: int

    def __str__(self) -> str:
        if self.refused:
            return f"{self.service} has no endpoint to send to, so all {self.refused} requests are refused."
        shares = ", ".join(f"{pod} got {count}" for pod, count in self.counts.items())
        return f"{self.mode}: {shares}."


@frozen
class Endpoints(Result):
    """The pods behind a Service.

    Attributes:
        items: One for each pod, with its name as `pod`, and `address`, `ports`, `ready`, `serving` and `terminating`.
    """

    service: Service
    items: tuple[Endpoint, ...]
    seed: int = 0

    @checked
    def send(self, requests: int = 100, mode: LowerWord = "iptables") -> Traffic:
        """Send requests to the Service, each on a new connection.

        Args:
            requests: How many to send.
            mode: kube-proxy's mode. `"iptables"` and `"nftables"` pick by chance, and `"ipvs"` takes turns.

        Returns:
            How many requests each pod got (`.counts`), and how many were refused (`.refused`).

        Example:
            >>> cluster = k8slab.scenario("healing")
            >>> print(cluster.endpoints("web").send(9))
            web has no endpoint to send to, so all 9 requests are refused.
            >>> _ = cluster.run("10s")
            >>> list(cluster.endpoints("web").send(9, mode="ipvs").counts.values())
            [3, 3, 3]
        """
        look_up("kube-proxy mode", mode, dict.fromkeys(MODES))
        if not 0 <= requests <= MAX_REQUESTS:
            raise InputError(f"the number of requests must be from 0 to {MAX_REQUESTS:,}")

        counts = {item.pod: 0 for item in self.items}
        targets = self._targets()
        if not targets:
            return Traffic(self.service.title, mode, counts, refused=requests)

        dice = Dice(self.seed, self.service.key)
        for turn in range(requests):
            pod = targets[turn % len(targets)] if mode == "ipvs" else dice.pick(targets)
            counts[pod] += 1
        return Traffic(self.service.title, mode, counts, refused=0)

    def _targets(self) -> list[str]:
        """The ready pods. If there are none, a pod that still serves on its way out is better than a refusal."""
        ready = [item.pod for item in self.items if item.ready]
        if ready:
            return ready
        return [item.pod for item in self.items if item.serving]

    def __str__(self) -> str:
        lines = [f"{self.service.title} has {counted(len(self.items), 'endpoint')}."]
        for item in self.items:
            state = "ready" if item.ready else "not ready"
            lines.append(f"  {item.pod} at {item.address}: {state}")
        return "\n".join(lines)


class EndpointController:
    def __init__(self, api: Api) -> None:
        self.api = api
        self._listed: dict[str, dict[str, Endpoint]] = {}  # by the Service's key, then by the pod's name
        api.watchers.append(self._changed)
        api.pod_watchers.append(self._pod_changed)

    def of(self, service: Service) -> Endpoints:
        listed = self._listed.get(service.key, {})
        return Endpoints(service, tuple(listed.values()), self.api.seed)

    def _changed(self, old: Object | None, new: Object | None) -> None:
        service = last_known(old, new)
        if isinstance(service, Service):
            self._listed.pop(service.key, None)
            self.api.clock.soon(Lane.CONTROLLER, ("endpoints", service.key), partial(self._sync_service, service.key))

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        pod = last_known(old, new)
        if pod.ip:
            self.api.clock.soon(Lane.CONTROLLER, ("endpoint", pod.key), partial(self._sync_pod, pod))

    def _sync_service(self, key: str) -> None:
        service = self.api.objects.get(Service, key)
        if service is None:
            return
        for pod in self.api.in_namespace(service.namespace):
            if pod.ip:
                self._update(service, pod.name)

    def _sync_pod(self, pod: Pod) -> None:
        for service in self.api.objects.all(Service, pod.namespace):
            self._update(service, pod.name)

    def _update(self, service: Service, pod_name: str) -> None:
        """Bring one pod's entry in one Service up to date."""
        listed = self._listed.setdefault(service.key, {})
        was_ready = pod_name in listed and listed[pod_name].ready

        pod = self.api.pods.get(f"{service.namespace}/{pod_name}")
        entry = None if pod is None else endpoint(service, pod)
        if entry is None:
            listed.pop(pod_name, None)
        else:
            listed[pod_name] = entry

        is_ready = entry is not None and entry.ready
        if is_ready != was_ready:
            self._announce(service, pod_name, is_ready)

    def _announce(self, service: Service, pod_name: str, ready: bool) -> None:
        say = self.api.say
        if ready:
            say("endpointslice-controller", "EndpointReady", service, f"{pod_name} is ready")
            say("kube-proxy", "RulesSynced", service, f"Every node now sends connections to {pod_name}")
        else:
            say("endpointslice-controller", "EndpointNotReady", service, f"{pod_name} is not ready")
            say("kube-proxy", "RulesSynced", service, f"Every node now stops sending connections to {pod_name}")
