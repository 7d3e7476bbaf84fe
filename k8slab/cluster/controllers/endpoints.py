"""From a Service's selector to addresses, and from those to requests. Upstream: EndpointSlices and kube-proxy."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from k8slab.cluster.api import Api
from k8slab.cluster.clock import Lane
from k8slab.objects.meta import Object
from k8slab.objects.pod import Pod
from k8slab.objects.workload import Service
from k8slab.support.dice import Dice
from k8slab.support.errors import InputError, look_up
from k8slab.support.results import Result, counted


@dataclass(frozen=True)
class Endpoint:
    pod: str
    address: str
    ports: tuple[int, ...]
    ready: bool
    serving: bool
    terminating: bool


def endpoint(service: Service, pod: Pod) -> Endpoint | None:
    """A selected pod with an address is listed. It is ready only if it serves and is not on its way out."""
    if not pod.ip or pod.finished or not service.selector.matches(pod.labels):
        return None
    named = {port.name: port.container_port for container in pod.running_containers for port in container.ports}
    ports = [named.get(port.target) if isinstance(port.target, str) else port.target for port in service.ports]
    ready = service.publish_not_ready or (pod.ready and not pod.terminating)
    return Endpoint(pod.name, pod.ip, tuple(sorted(filter(None, ports))), ready, pod.ready, pod.terminating)


@dataclass(frozen=True)
class Traffic(Result):
    """How many requests each pod got."""

    service: str
    mode: str
    counts: dict[str, int]
    refused: int

    def __str__(self) -> str:
        if self.refused:
            return f"{self.service} has no endpoint to send to, so all {self.refused} requests are refused."
        return f"{self.mode}: " + ", ".join(f"{pod} got {count}" for pod, count in self.counts.items()) + "."


@dataclass(frozen=True)
class Endpoints(Result):
    service: Service
    items: tuple[Endpoint, ...]
    seed: int = 0

    def send(self, requests: int = 100, mode: str = "iptables") -> Traffic:
        """Each request is a new connection. iptables picks an endpoint by chance, and IPVS takes turns."""
        look_up("kube-proxy mode", mode, {"iptables": None, "ipvs": None})
        if not 0 <= requests <= 1_000_000:
            raise InputError("the number of requests must be from 0 to 1,000,000")
        targets = [e.pod for e in self.items if e.ready] or [e.pod for e in self.items if e.serving]
        dice = Dice(self.seed, self.service.key)
        picks = (n % len(targets) if mode == "ipvs" else dice.below(len(targets)) for n in range(requests))
        counts = Counter(targets[pick] for pick in picks) if targets else Counter()
        return Traffic(self.service.title, mode, {e.pod: counts[e.pod] for e in self.items}, requests * (not targets))

    def __str__(self) -> str:
        lines = [f"  {e.pod} at {e.address}: {'ready' if e.ready else 'not ready'}" for e in self.items]
        return "\n".join([f"{self.service.title} has {counted(len(self.items), 'endpoint')}.", *lines])


class EndpointController:
    def __init__(self, api: Api) -> None:
        self.api = api
        self._known: dict[str, dict[str, Endpoint]] = {}
        api.watchers.append(self._changed)
        api.pod_watchers.append(self._pod_changed)

    def of(self, service: Service) -> Endpoints:
        return Endpoints(service, tuple(self._known.get(service.key, {}).values()), self.api.seed)

    def _changed(self, old: Object | None, new: Object | None) -> None:
        if isinstance(service := new or old, Service):
            self._known.pop(service.key, None)
            self.api.clock.soon(Lane.CONTROLLER, ("endpoints", service.key), partial(self._list, service))

    def _list(self, service: Service) -> None:
        if current := self.api.objects.get(Service, service.key):
            self._update(current, [pod.name for pod in self.api.in_namespace(service.namespace) if pod.ip])

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        if (pod := new or old) and pod.ip:
            self.api.clock.soon(Lane.CONTROLLER, ("endpoint", pod.key), partial(self._follow, pod))

    def _follow(self, pod: Pod) -> None:
        for service in self.api.objects.all(Service, pod.namespace):
            self._update(service, [pod.name])

    def _update(self, service: Service, names: Iterable[str]) -> None:
        known = self._known.setdefault(service.key, {})
        for name in names:
            pod = self.api.pods.get(f"{service.namespace}/{name}")
            old, new = known.get(name), pod and endpoint(service, pod)
            if new:
                known[name] = new
            else:
                known.pop(name, None)
            if (ready := bool(new and new.ready)) != bool(old and old.ready):
                reason = "EndpointReady" if ready else "EndpointNotReady"
                self.api.say("endpointslice-controller", reason, service, f"{name} is {'' if ready else 'not '}ready")
                rules = f"Every node now {'sends' if ready else 'stops sending'} connections to {name}"
                self.api.say("kube-proxy", "RulesSynced", service, rules)
