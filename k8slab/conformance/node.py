"""The suites that were recorded on a real node."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from k8slab.cluster.cluster import Cluster
from k8slab.cluster.loading import load
from k8slab.cluster.node_view import NodeView
from k8slab.conformance.case import Case, Json
from k8slab.core.cgroups.cpu_manager import CpuMap
from k8slab.core.cgroups.cpu_sharing import share_cpu
from k8slab.core.cgroups.oom import PAUSE_ADJ, oom_score_adj
from k8slab.core.eviction.manager import INTERVAL
from k8slab.core.namespaces import survival
from k8slab.core.namespaces.network import Network
from k8slab.core.namespaces.sandbox import HOST, KINDS, PAUSE, Sandbox
from k8slab.core.qos.classes import qos
from k8slab.objects.cpuset import spell_cpus
from k8slab.objects.machine import Cpu, Machine, Topology
from k8slab.objects.meta import Object
from k8slab.objects.node import Node
from k8slab.objects.pod import Pod
from k8slab.objects.usage import PodMetrics, Usage
from k8slab.support.errors import look_up

# The recorded machine


def _pods(case: Case) -> dict[str, Pod]:
    return {item.name: item for item in case.objects if isinstance(item, Pod)}


def _boot(case: Case, running: Iterable[Object]) -> tuple[Cluster, NodeView]:
    """The recorded machine, with these pods and measurements on it."""
    objects: list[Object] = []
    for item in case.objects:
        if isinstance(item, Node):
            objects.append(replace(item, machine=_machine(case.setup), conditions=case.setup.get("conditions", {})))
        elif not isinstance(item, Pod):
            objects.append(item)
    cluster = load(objects, running, release=case.release.version)
    first_node = next(iter(cluster.nodes.values()))
    return cluster, first_node


def _machine(setup: Json) -> Machine:
    facts: Json = {name: setup[name] for name in ("page_size", "pid_max", "threads_max") if name in setup}
    if "topology" in setup:
        facts["topology"] = _topology(setup["topology"])
    return Machine(setup["cgroup"], **facts)


def _topology(threads: list[Json]) -> Topology:
    """Linux numbers the cores within each socket. The model calls a core by the number of its first CPU."""
    first_cpu_of: dict[tuple[int, int], int] = {}
    cpus = []
    for thread in threads:
        core = first_cpu_of.setdefault((thread["socket"], thread["core"]), thread["cpu"])
        cpus.append(Cpu(thread["cpu"], core, thread["socket"]))
    return Topology(tuple(cpus))


# Cgroups and CPU


def cgroups(case: Case) -> Json:
    _, node = _boot(case, _pods(case).values())
    tree = node.cgroups()
    amounts = node.allocatable().amounts
    allocatable = {resource: amounts[resource] for resource in ("cpu", "memory", "ephemeral-storage")}

    pods = {}
    for pod in node.pods:
        adjustments = {PAUSE: PAUSE_ADJ}
        for container in pod.running_containers:
            adjustments[container.name] = oom_score_adj(pod, container, tree.host)
        pods[pod.name] = {"qosClass": qos(pod), "oom_score_adj": adjustments}

    recorded_files = {}
    for path, files in tree.files.items():
        # The cpusets are in the `cpumanager` suite.
        recorded_files[path] = {name: text for name, text in files.items() if name != "cpuset.cpus"}
    return {"allocatable": allocatable, "pods": pods, "cgroups": recorded_files}


def cpu_manager(case: Case) -> Json:
    cluster, node = _boot(case, [])
    pods = _pods(case)
    shared_pools = [spell_cpus(node.cpusets().shared)]
    for step in case.setup["steps"]:
        if "admit" in step:
            cluster.apply(pods[step["admit"]])
        else:
            cluster.delete(step["delete"])
            cluster.run(pods[step["delete"]].grace_seconds)
        shared_pools.append(spell_cpus(node.cpusets().shared))
    remaining = {pod.name: _cpus_of(pod, node.cpusets()) for pod in cluster.pods}
    return {"shared_pool": shared_pools, "pods": remaining}


def _cpus_of(pod: Pod, cpus: CpuMap) -> Json:
    if pod.finished:
        return {"refused": pod.reason}
    names = [container.name for container in pod.running_containers]
    return {"cpuset": {name: spell_cpus(cpus.of(pod.title, name)) for name in names}}


def cfs(case: Case) -> Json:
    """Each busy container's fraction of the CPU time that was used."""
    _, node = _boot(case, _pods(case).values())
    demand = {name: 1000 * threads for name, threads in case.setup["busy_threads"].items()}
    shares = share_cpu(node.cgroups(), demand, 1000 * case.setup["cpus"]).shares
    used = sum(share.gets for share in shares.values())
    fractions = {}
    for name in demand:
        fractions[name] = shares[name].gets / used if name in shares else 0
    return {"share": fractions}


# Namespaces


def namespaces(case: Case) -> Json:
    pods = {pod.name: pod for pod in case.stored_pods()}
    first_pod = next(iter(pods.values()))
    if case.setup["scenario"] == "kill":
        after = survival.kill(first_pod, case.setup["sigkill"])
        return {"phase": after.phase, "same_sandbox": after.same_sandbox, "restarted": after.restarted}
    if case.setup["scenario"] == "ports":
        return _ports(pods, case.setup["steps"])
    return _sharing(Sandbox(first_pod))


def _ports(pods: dict[str, Pod], steps: list[Json]) -> Json:
    network = Network()
    succeeded = []
    for step in steps:
        pod = pods[step["pod"]]
        if "listen" in step:
            network = network.listen(pod, step["container"], step["listen"])
            succeeded.append(network.attempts[-1].succeeded)
        else:
            succeeded.append(network.dial(pod, step["dial"]) is not None)
    return {"succeeded": succeeded}


def _sharing(sandbox: Sandbox) -> Json:
    shared = {}
    for kind in KINDS:
        groups = sandbox.groups(kind).values()
        shared[kind] = sorted(sorted(members) for members in groups)
    return {
        "shared": shared,
        "pid1": {member: sandbox.holder(member, "pid") for member in sandbox.members},
        "hostname": {member: sandbox.hostname(member) for member in sandbox.members},
        "podIP_is_hostIP": sandbox.holder(PAUSE, "net") == HOST,
    }


# Eviction and the kubelet's admission


def eviction(case: Case) -> Json:
    scenarios = {"ranking": _ranking, "admission": _under_pressure, "storage-limit": _storage_limit, "oom": _oom}
    scenario = look_up("modelled scenario", case.setup["scenario"], scenarios)
    return scenario(case)


def kubelet_admission(case: Case) -> Json:
    pods = _pods(case)
    arriving = pods.pop(case.setup["arriving"])
    _, node = _boot(case, pods.values())
    admission = node.admit(arriving)
    preempted = sorted(victim.name for victim in admission.victims)
    return {"admitted": admission.admitted, "reason": admission.reason or None, "preempted": preempted}


def _boot_with_usage(case: Case) -> tuple[Cluster, NodeView]:
    pods = _pods(case)
    measurements = [_metrics(pods[name], used) for name, used in case.setup["usage"].items()]
    return _boot(case, [*pods.values(), *measurements])


def _metrics(pod: Pod, used: Json) -> PodMetrics:
    """What the kubelet measured for the pod beyond its containers is put down to pause."""
    containers = {name: _usage(figure) for name, figure in used["containers"].items()}
    if used.get("memory"):
        in_containers = sum(usage.memory for usage in containers.values())
        containers[PAUSE] = Usage(memory=used["memory"] - in_containers)
    volumes = {name: size or 0 for name, size in used.get("volumes", {}).items()}
    return PodMetrics(name=pod.name, namespace=pod.namespace, containers=containers, volumes=volumes)


def _usage(figure: Json | int | None) -> Usage:
    """A recording has a container's disk as two figures, or its memory as one. Any may be null."""
    if isinstance(figure, dict):
        return Usage(disk=figure["rootfs"] or 0, logs=figure["logs"] or 0)
    return Usage(memory=figure or 0)


def _ranking(case: Case) -> Json:
    _, node = _boot_with_usage(case)
    places = node.eviction(case.setup["signal"]).places
    return {"ranking": [place.pod.name for place in places]}


def _under_pressure(case: Case) -> Json:
    _, node = _boot(case, [])
    return {"admitted": {name: node.admit(pod).admitted for name, pod in _pods(case).items()}}


def _storage_limit(case: Case) -> Json:
    cluster, _ = _boot_with_usage(case)
    cluster.run(2 * INTERVAL)  # one round to notice, and time for the pod to stop
    (pod,) = cluster.pods
    return {"evicted": pod.reason == "Evicted", "message": pod.message or None}


def _oom(case: Case) -> Json:
    (pod,) = _pods(case).values()
    demand = {}
    for name, wanted in case.setup["demand"].items():
        demand[name] = Usage(memory=wanted["main"], child=wanted["child"])
    cluster, node = _boot(case, [pod, PodMetrics(name=pod.name, namespace=pod.namespace, containers=demand)])

    # Taken before the run, since the kubelet forgets a pod that has failed.
    states = cluster.components.kubelets.by_name[node.name].runs[pod.key].containers
    cluster.run(INTERVAL)
    return {
        "phase": cluster.pods[0].phase,
        "exitCode": {name: state.exit_code for name, state in states.items() if state.exit_code is not None},
        "restarted": {name: state.restarts > 0 for name, state in states.items()},
    }
