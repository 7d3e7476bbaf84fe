"""From a backlog of stored pods until all are bound. K8S_BIN names a folder with the real control plane."""

import gc
import json
import os
import statistics
import subprocess
import sys
from functools import partial

import k8slab
from k8slab.admission.stages import admit
from k8slab.cluster.api import Api
from k8slab.cluster.scheduling import Scheduler
from k8slab.objects.node import HOSTNAME, ZONE
from k8slab.objects.release import DEFAULT
from k8slab.support import files
from tests.benchmarks.timing import cpu, fact


def sociable(number):
    selector = {"matchLabels": {"app": f"app-{number % 20}"}}
    term = {"weight": 100, "podAffinityTerm": {"topologyKey": HOSTNAME, "labelSelector": selector}}
    return {
        "labels": selector["matchLabels"],
        "affinity": {"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [term]}},
        "topologySpreadConstraints": [
            {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector}
        ],
    }


def backlog(nodes, pods, extra=lambda number: {}):
    """The same nodes and pods as in recorder/record_throughput.py."""
    containers = [{"name": "app", "image": "app:1.0", "resources": {"requests": {"cpu": "100m", "memory": "256Mi"}}}]
    machines = [k8slab.node(f"node-{n:04}", cpu=16, memory="64Gi", zone=f"zone-{n % 3}") for n in range(nodes)]
    return machines, [k8slab.pod(f"pod-{n:05}", containers=containers, **extra(n)) for n in range(pods)]


def seconds(machines, pods):
    """As there, only the API server and the scheduler run. Building the cache is counted, and admission is not."""
    api = Api(DEFAULT, seed=0)
    Scheduler(api)
    for machine in machines:
        api.put(machine)
    for pod in pods:
        api.create_pod(admit(pod, api.policies()).stored())
    gc.collect()  # what earlier runs left is not this run's cost
    spent = cpu(api.clock.settle)
    assert all(pod.node_name for pod in api.pods.values())
    return spent


def real(nodes, pods):
    script = files.ROOT / "recorder" / "record_throughput.py"
    command = [sys.executable, script, os.environ["K8S_BIN"], f"--nodes={nodes}", f"--pods={pods}"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["pods_per_scheduler_cpu_second"]


def measure():
    for nodes, pods, goal in ((500, 2000, (">=", 10)), (5000, 10_000, ("", 0))):
        work = backlog(nodes, pods)
        ours = pods / statistics.median(seconds(*work) for _ in range(3))
        yield fact(f"with admission and kubelets too, {pods} on {nodes}", pods / cpu(partial(k8slab.load, *work)))
        yield fact(f"pods per CPU-second, {pods} on {nodes} nodes", ours)
        if "K8S_BIN" in os.environ:
            theirs = real(nodes, pods)
            yield fact("the same for kube-scheduler", theirs)
            yield "ours over theirs", ours / theirs, *goal
        else:
            print("scheduler: kube-scheduler is skipped, because K8S_BIN is not set")
    machines, _ = backlog(500, 0)
    unlike = [k8slab.pod(f"pod-{n}", requests={"cpu": f"{100 + n % 50}m", "memory": "256Mi"}) for n in range(2000)]
    yield fact("pods per CPU-second, 2000 on 500 nodes, no two neighbours alike", 2000 / seconds(machines, unlike))
    yield (
        "5000 pods over 500, with anti-affinity and spread",
        seconds(*backlog(500, 5000, sociable)) / seconds(*backlog(500, 500, sociable)),
        "<=",
        15,
    )
