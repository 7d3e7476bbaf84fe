"""A whole cluster, and everything that a reader can do to it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from k8slab.admission import stages
from k8slab.admission.stages import Admission
from k8slab.cluster import applying
from k8slab.cluster.api import Api
from k8slab.cluster.controllers.election import Election
from k8slab.cluster.controllers.endpoints import EndpointController, Endpoints
from k8slab.cluster.controllers.nodes import NodeController
from k8slab.cluster.controllers.workloads import WorkloadControllers
from k8slab.cluster.events import Events
from k8slab.cluster.listing import Listing, listing
from k8slab.cluster.machines import Machines
from k8slab.cluster.names import POD_OR_WORKLOAD, find, pods_of
from k8slab.cluster.placements import Placements
from k8slab.cluster.scheduling import Scheduler, unbound
from k8slab.cluster.set_usage import use
from k8slab.cluster.timeline import Recorder, Timeline
from k8slab.core.scheduler.decision import Decision
from k8slab.core.scheduler.profile import Profile
from k8slab.manifests.flags import with_flags
from k8slab.manifests.read import Input, one_pod, read
from k8slab.manifests.workloads import MAX_REPLICAS
from k8slab.objects.duration import seconds
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.release import DEFAULT_RELEASE, Release, as_release
from k8slab.objects.workload import (
    Deployment,
    ReplicaSet,
    ReplicationController,
    Service,
    StatefulSet,
    Workload,
)
from k8slab.support.errors import InputError, Known, warning_once
from k8slab.support.results import Result

if TYPE_CHECKING:  # each is imported by the method that needs it, so that a command starts sooner
    from k8slab.cluster.node_view import NodeView
    from k8slab.cluster.questions.compare import Comparison
    from k8slab.cluster.questions.drain import Drain
    from k8slab.cluster.questions.fit import Fit
    from k8slab.cluster.questions.formulas import Curve, Surface
    from k8slab.cluster.questions.slips import Slips
    from k8slab.cluster.questions.why import Why


class Cluster(Result):
    """Every change takes effect at once, as far as it can with no time passing. `run` lets time pass."""

    def __init__(self, release: Release | str = DEFAULT_RELEASE, seed: int = 0) -> None:
        self._api = Api(as_release(release), seed)
        self._scheduler = Scheduler(self._api)
        self._machines = Machines(self._api, NodeController(self._api))
        self._endpoints = EndpointController(self._api)
        self._election = Election(self._api)
        self._recorder = Recorder(self._api)
        WorkloadControllers(self._api)

    # What there is

    @property
    def release(self) -> str:
        return self._api.release.version

    @property
    def now(self) -> float:
        """Seconds on the virtual clock."""
        return self._api.clock.now

    @property
    def nodes(self) -> Mapping[str, NodeView]:
        from k8slab.cluster.node_view import NodeView

        return Known("node", {name: NodeView(monitor) for name, monitor in self._machines.monitors.items()})

    @property
    def pods(self) -> list[Pod]:
        return list(self._api.pods.values())

    @property
    def events(self) -> Events:
        return Events(tuple(self._api.events))

    @property
    def leader(self) -> str | None:
        """The controller manager that holds the lease."""
        return self._election.leader

    @property
    def profile(self) -> Profile:
        """The default scheduler's plugins. Assign a changed one to use it from now on."""
        return self._scheduler.profiles["default-scheduler"]

    @profile.setter
    def profile(self, profile: Profile) -> None:
        self._scheduler.profiles["default-scheduler"] = self._own(profile)
        self._scheduler.retry()
        self._settle()

    def pod(self, name: str) -> Pod:
        """A pod by name. A workload's name gives its first pod."""
        found = find(self._api, name, POD_OR_WORKLOAD, "pod or workload")
        if not (pods := pods_of(self._api, found)):
            raise InputError(f"{found.kind} {found.title} has no pods")
        return pods[0]

    def get(self, kind: str, selector: str = "", namespace: str | None = None) -> Listing:
        """Like `kubectl get KIND -l SELECTOR -o wide`, in every namespace unless one is named."""
        return listing(self._api, kind, selector, namespace)

    def placements(self) -> Placements:
        """Where every pod is."""
        return Placements(tuple(self._api.objects.all(Node)), tuple(pod for pod in self.pods if not pod.finished))

    def timeline(self) -> Timeline:
        """The state of every node and pod, from the start until now."""
        return self._recorder.timeline()

    def endpoints(self, service: str) -> Endpoints:
        """The pods behind a Service."""
        found = find(self._api, service, [Service], "Service")
        assert isinstance(found, Service)
        return self._endpoints.of(found)

    # Questions, which change nothing

    def admit(self, pod: Input) -> Admission:
        """What the API server would do to this pod, stage by stage."""
        return stages.admit(one_pod(pod, self._api.release), self._api.policies())

    def schedule(self, pod: Input, profile: Profile | None = None) -> Decision:
        """Where the scheduler would put this pod now, and why."""
        return self._scheduler.ask(self._incoming(pod), profile and self._own(profile))

    def explain(self, name: str) -> Decision:
        """The scheduler's last decision on a pod. If none was kept, the one that it would make now."""
        pod = self.pod(name)
        return self._scheduler.decisions.get(pod.key) or self.schedule(pod)

    def formula(self, name: str, pod: Input, profile: Profile | None = None) -> Curve | Surface:
        """A score plugin's curve or surface, with the nodes that could take this pod marked on it."""
        from k8slab.cluster.questions.formulas import formula

        profile = self._own(profile or self.profile)
        return formula(name, profile, self._scheduler.nodes, self._incoming(pod))

    def why(self, name: str) -> Why:
        """Why a pod is Pending, node by node, and the smallest changes that would place it."""
        from k8slab.cluster.questions.why import why

        found = find(self._api, name, POD_OR_WORKLOAD, "pod or workload")
        pods = pods_of(self._api, found) or [self.pod(name)]
        return why(next((pod for pod in pods if not pod.node_name), pods[0]), self._scheduler)

    def fit(self, pod: Input) -> Fit:
        """How many more copies of a pod fit without preemption, and what stops the next."""
        from k8slab.cluster.questions.fit import fit

        return fit(self._incoming(pod), self._scheduler)

    def drain(self, place: str, lost: bool = False) -> Drain:
        """What would become of the pods if a node or a zone were drained, or `lost` with no warning."""
        from k8slab.cluster.questions.drain import drain

        return drain(place, lost, self._scheduler)

    def compare(self, **profiles: Profile | str) -> Comparison:
        """Place this workload afresh under each profile or release: `compare(new="1.34", old="1.16")`."""
        from k8slab.cluster.questions.compare import compare

        return compare(profiles, self._scheduler)

    def slips(self) -> Slips:
        """What looks like a mistake, though Kubernetes accepts it."""
        from k8slab.cluster.questions.slips import slips

        return slips(self._scheduler)

    # Changes

    def apply(self, *inputs: Input) -> None:
        """Like `kubectl apply`. If there is a mistake in the input, nothing is applied."""
        self._take_in(inputs, preexisting=False)

    def delete(self, name: str) -> None:
        """Like `kubectl delete`. A running pod takes its grace period to go."""
        found = find(self._api, name)
        self._api.say("kubectl", "Deleted", found, f"Asked to delete the {found.kind}")
        if isinstance(found, Pod):
            self._api.delete_pod(found)
        else:
            self._api.drop(found)
        self._settle()

    def scale(self, name: str, replicas: int) -> None:
        """Like `kubectl scale`."""
        found = find(self._api, name, (Deployment, StatefulSet, ReplicaSet, ReplicationController), "scalable workload")
        assert isinstance(found, Workload)
        if not isinstance(replicas, int) or not 0 <= replicas <= MAX_REPLICAS:
            raise InputError(f"replicas must be a whole number from 0 to {MAX_REPLICAS:,}")
        self._api.say("kubectl", "Scaled", found, f"Set replicas to {replicas}")
        self._api.put(replace(found, replicas=replicas))
        self._settle()

    def set_image(self, name: str, image: str) -> None:
        """Change the image of a Deployment's first container, which starts a rollout."""
        found = find(self._api, name, [Deployment], "Deployment")
        assert isinstance(found, Deployment)
        first, *others = found.template.containers
        template = replace(found.template, containers=(replace(first, image=image), *others))
        stages.defaulted(template, self._api.policies())
        self._api.say("kubectl", "ImageSet", found, f"Set the image to {image}")
        self._api.put(replace(found, template=template))
        self._settle()

    def configure(self, flags: str) -> None:
        """Change every kubelet's settings, with flags as on its command line."""
        config = with_flags(self._machines.config, flags)
        hosts = [self._machines.host(m.kubelet.host.node, config) for m in self._machines.monitors.values()]
        self._machines.config = config
        for host in hosts:
            self._machines.register(host, fresh=False)
        self._settle()

    def use(self, name: str, container: str | None = None, **amounts: str | float) -> None:
        """Say what a pod, each running pod of a workload, or a node's own programs now use: `memory="3Gi"`."""
        found = find(self._api, name, (*POD_OR_WORKLOAD, Node), "pod, workload or node")
        use(self._machines, found, container, amounts)

    def fail(self, node: str) -> None:
        """The machine stops, with no warning."""
        self._api.say("you", "PowerOff", self.nodes[node].node, "The machine stops")
        self._machines.stop(node)

    def recover(self, node: str) -> None:
        """A machine that has stopped or hung starts again."""
        self._api.say("you", "PowerOn", self.nodes[node].node, "The machine starts")
        self._machines.start(node)
        self._settle()

    def kill_leader(self) -> None:
        """Stop the controller manager that holds the lease."""
        self._election.kill_leader()

    def run(self, duration: str | float) -> Events:
        """Let time pass, such as `"2m"`. Gives the events of that time."""
        start = len(self._api.events)
        if not self.now:
            for monitor in self._machines.monitors.values():
                monitor.sample()
        with warning_once():
            self._api.clock.run(seconds(duration))
        return Events(tuple(self._api.events[start:]))

    def __str__(self) -> str:
        return f"Kubernetes {self.release}: {self.placements()}"

    def _take_in(self, inputs: tuple[Input, ...], preexisting: bool) -> None:
        with warning_once():
            applying.take_in(self._api, self._machines, read(*inputs, release=self._api.release), preexisting)
            self._settle()

    def _incoming(self, pod: Input) -> Pod:
        """The pod as the scheduler would get it."""
        found = one_pod(pod, self._api.release)
        if self._api.current(found) or found.dumped:
            return unbound(found)
        return stages.admit(found, replace(self._api.policies(), off=frozenset(["ResourceQuota"]))).stored()

    def _settle(self) -> None:
        with warning_once():
            self._api.clock.settle()

    def _own(self, profile: Profile) -> Profile:
        if profile.release is not self._api.release:
            raise InputError(f"this profile is for {profile.release.version}, and the cluster is {self.release}")
        return profile
