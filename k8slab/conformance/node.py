"""The suites that were recorded on a real node."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from k8slab.cluster.cluster import Cluster
from k8slab.cluster.loading import load
from k8slab.cluster.node_view import NodeView
from k8slab.conformance.case import Case, Json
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


def _pods(case: Case) -> dict[str, Pod]:
    return {found.name: found for found in case.objects if isinstance(found, Pod)}


def _boot(case: Case, running: Iterable[Object]) -> tuple[Cluster, NodeView]:
    """The recorded machine, with these pods and measurements on it."""
    setup = case.setup
    machine = Machine(setup["cgroup"], **{k: setup[k] for k in ("page_size", "pid_max", "threads_max") if k in setup})
    if "topology" in setup:
        first: dict[tuple[int, int], int] = {}
        cpus = [
            Cpu(c["cpu"], first.setdefault((c["socket"], c["core"]), c["cpu"]), c["socket"]) for c in setup["topology"]
        ]
        machine = replace(machine, topology=Topology(tuple(cpus)))
    objects = [
        replace(o, machine=machine, conditions=setup.get("conditions", {})) if isinstance(o, Node) else o
        for o in case.objects
        if not isinstance(o, Pod)
    ]
    cluster = load(objects, running, release=case.release.version)
    return cluster, next(iter(cluster.nodes.values()))


def cgroups(case: Case) -> Json:
    _, node = _boot(case, _pods(case).values())
    tree, amounts = node.cgroups(), node.allocatable().amounts
    return {
        "allocatable": {resource: amounts[resource] for resource in ("cpu", "memory", "ephemeral-storage")},
        "pods": {
            pod.name: {
                "qosClass": qos(pod),
                "oom_score_adj": {PAUSE: PAUSE_ADJ}
                | {c.name: oom_score_adj(pod, c, tree.host) for c in pod.running_containers},
            }
            for pod in node.pods
        },
        "cgroups": {
            path: {n: text for n, text in files.items() if n != "cpuset.cpus"} for path, files in tree.files.items()
        },
    }


def namespaces(case: Case) -> Json:
    pods, setup = {pod.name: pod for pod in case.stored_pods()}, case.setup
    sandbox = Sandbox(next(iter(pods.values())))
    if setup["scenario"] == "kill":
        after = survival.kill(sandbox.pod, setup["sigkill"])
        return {"phase": after.phase, "same_sandbox": after.same_sandbox, "restarted": after.restarted}
    if setup["scenario"] == "ports":
        network, succeeded = Network(), []
        for step in setup["steps"]:
            if "listen" in step:
                network = network.listen(pods[step["pod"]], step["container"], step["listen"])
                succeeded.append(network.attempts[-1].succeeded)
            else:
                succeeded.append(network.dial(pods[step["pod"]], step["dial"]) is not None)
        return {"succeeded": succeeded}
    return {
        "shared": {kind: sorted(map(sorted, sandbox.groups(kind).values())) for kind in KINDS},
        "pid1": {member: sandbox.holder(member, "pid") for member in sandbox.members},
        "hostname": {member: sandbox.hostname(member) for member in sandbox.members},
        "podIP_is_hostIP": sandbox.holder(PAUSE, "net") == HOST,
    }


def _metrics(pod: Pod, used: Json) -> PodMetrics:
    """What the kubelet measured for the pod beyond its containers is put down to pause."""
    containers = {
        name: Usage(disk=each["rootfs"] or 0, logs=each["logs"] or 0)
        if isinstance(each, dict)
        else Usage(memory=each or 0)
        for name, each in used["containers"].items()
    }
    if used.get("memory"):
        containers[PAUSE] = Usage(memory=used["memory"] - sum(usage.memory for usage in containers.values()))
    volumes = {name: size or 0 for name, size in used.get("volumes", {}).items()}
    return PodMetrics(name=pod.name, namespace=pod.namespace, containers=containers, volumes=volumes)


def _measured(case: Case) -> tuple[Cluster, NodeView]:
    pods = _pods(case)
    return _boot(case, [*pods.values(), *(_metrics(pods[name], used) for name, used in case.setup["usage"].items())])


def _ranking(case: Case) -> Json:
    return {"ranking": [place.pod.name for place in _measured(case)[1].eviction(case.setup["signal"]).places]}


def _under_pressure(case: Case) -> Json:
    _, node = _boot(case, [])
    return {"admitted": {name: node.admit(pod).admitted for name, pod in _pods(case).items()}}


def _storage_limit(case: Case) -> Json:
    cluster, _ = _measured(case)
    cluster.run(2 * INTERVAL)
    (pod,) = cluster.pods
    return {"evicted": pod.reason == "Evicted", "message": pod.message or None}


def _oom(case: Case) -> Json:
    (pod,) = _pods(case).values()
    demand = {name: Usage(memory=d["main"], child=d["child"]) for name, d in case.setup["demand"].items()}
    cluster, node = _boot(case, [pod, PodMetrics(name=pod.name, namespace=pod.namespace, containers=demand)])
    states = node._kubelet.runs[pod.key].containers
    cluster.run(INTERVAL)
    return {
        "phase": cluster.pods[0].phase,
        "exitCode": {name: state.exit_code for name, state in states.items() if state.exit_code is not None},
        "restarted": {name: state.restarts > 0 for name, state in states.items()},
    }


def eviction(case: Case) -> Json:
    scenarios = {"ranking": _ranking, "admission": _under_pressure, "storage-limit": _storage_limit, "oom": _oom}
    return look_up("modelled scenario", case.setup["scenario"], scenarios)(case)


def kubelet_admission(case: Case) -> Json:
    pods = _pods(case)
    arriving = pods.pop(case.setup["arriving"])
    arrival = _boot(case, pods.values())[1].admit(arriving)
    preempted = sorted(victim.name for victim in arrival.victims)
    return {"admitted": arrival.admitted, "reason": arrival.reason or None, "preempted": preempted}


def cpu_manager(case: Case) -> Json:
    cluster, node = _boot(case, [])
    pods, pools = _pods(case), [spell_cpus(node.cpusets().shared)]
    for step in case.setup["steps"]:
        if "admit" in step:
            cluster.apply(pods[step["admit"]])
        else:
            cluster.delete(step["delete"])
            cluster.run(pods[step["delete"]].grace_seconds)
        pools.append(spell_cpus(node.cpusets().shared))
    left = {
        pod.name: {"refused": pod.reason}
        if pod.finished
        else {"cpuset": {c.name: spell_cpus(node.cpusets().of(pod.title, c.name)) for c in pod.running_containers}}
        for pod in cluster.pods
    }
    return {"shared_pool": pools, "pods": left}


def cfs(case: Case) -> Json:
    _, node = _boot(case, _pods(case).values())
    demand = {name: 1000 * threads for name, threads in case.setup["busy_threads"].items()}
    shares = share_cpu(node.cgroups(), demand, 1000 * case.setup["cpus"]).shares
    used = sum(share.gets for share in shares.values())
    return {"share": {name: shares[name].gets / used if name in shares else 0 for name in demand}}
