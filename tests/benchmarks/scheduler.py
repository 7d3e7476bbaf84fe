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
from k8slab.manifests.read import read
from k8slab.objects.node import HOSTNAME, ZONE
from k8slab.objects.pod import Pod
from k8slab.objects.release import DEFAULT
from k8slab.support import files
from tests.benchmarks.timing import cpu, fact

# Manifests, which both schedulers are given


def node(number):
    name = f"node-{number:04}"
    metadata = {"name": name, "labels": {HOSTNAME: name, ZONE: f"zone-{number % 3}"}}
    room = {"cpu": "16", "memory": "64Gi", "pods": "110"}
    status = {"capacity": room, "allocatable": room}
    return {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": status}


def pod(number, millicores=100, mebibytes=256, app="app", **spec):
    requests = {"cpu": f"{millicores}m", "memory": f"{mebibytes}Mi"}
    container = {"name": "app", "image": f"{app}:1.0", "resources": {"requests": requests}}
    metadata = {"name": f"pod-{number:05}", "labels": {"app": app}}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": {"containers": [container], **spec}}


def unlike_its_neighbours(number):
    """One of 620 shapes, from 50m and 64Mi to 1 CPU and 1984Mi. The next pod differs in both."""
    return pod(number, millicores=50 * (1 + 7 * number % 20), mebibytes=64 * (1 + 11 * number % 31))


def unlike_any_other(number):
    """Among 2,000, no other pod has its CPU, its memory, its image or its label. So no cache can help."""
    return pod(number, millicores=10 + 737 * number % 2003, mebibytes=64 + 911 * number % 2011, app=f"app-{number}")


def sociable(number):
    app = f"app-{number % 20}"
    selector = {"matchLabels": {"app": app}}
    term = {"weight": 100, "podAffinityTerm": {"topologyKey": HOSTNAME, "labelSelector": selector}}
    affinity = {"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [term]}}
    spread = {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector}
    return pod(number, app=app, affinity=affinity, topologySpreadConstraints=[spread])


def backlog(nodes, pods, make_pod):
    return [*map(node, range(nodes)), *map(make_pod, range(pods))]


# Pods per CPU-second


def stored(objects):
    """As for the real one, only the API server and the scheduler run. Admission is over, and no pod has been tried."""
    api = Api(DEFAULT, seed=0)
    Scheduler(api)
    for item in objects:
        if isinstance(item, Pod):
            api.create_pod(admit(item, api.policies()).stored())
        else:
            api.put(item)
    return api


def one_run(objects):
    """Building the scheduler's cache is counted."""
    api = stored(objects)
    gc.collect()  # what earlier runs left is not this run's cost
    spent = cpu(api.clock.settle)
    assert all(pod.node_name for pod in api.pods.values())
    return len(api.pods) / spent


def ours(manifests, runs):
    objects = read(manifests)
    return statistics.harmonic_mean([one_run(objects) for _ in range(runs)])


def theirs(manifests):
    command = [sys.executable, files.ROOT / "recorder" / "record_throughput.py", os.environ["K8S_BIN"]]
    recorder = subprocess.run(command, input=json.dumps(manifests), stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(recorder.stdout)["pods_per_scheduler_cpu_second"]


def race(what, manifests, rounds=1, relation="", goal=0):
    """They take turns of about equal CPU time, so that a slow minute of the machine falls on both.

    Each speed is all of its pods over all of its CPU time. A median would leap between a shared core's two speeds.
    """
    our_speeds = []
    their_speeds = []
    for _ in range(rounds):
        our_speeds.append(ours(manifests, runs=10))
        if "K8S_BIN" in os.environ:
            their_speeds.append(theirs(manifests))
    our_speed = statistics.harmonic_mean(our_speeds)
    yield fact(f"{what}: pods per CPU-second", our_speed)
    if their_speeds:
        their_speed = statistics.harmonic_mean(their_speeds)
        yield fact(f"{what}: the same for kube-scheduler", their_speed)
        yield f"{what}: ours over theirs", our_speed / their_speed, relation, goal


def measure():
    if "K8S_BIN" not in os.environ:
        print("scheduler: kube-scheduler is skipped, because K8S_BIN is not set")
    headline = backlog(500, 2000, unlike_its_neighbours)
    yield from race("2000 on 500 nodes, no two neighbours alike", headline, 10, ">=", 10)
    yield from race("2000 on 500 nodes, no two alike at all", backlog(500, 2000, unlike_any_other))
    yield from race("2000 on 500 nodes, all equal", backlog(500, 2000, pod))
    yield from race("10000 on 5000 nodes, no two neighbours alike", backlog(5000, 10_000, unlike_its_neighbours))

    whole_cluster = partial(k8slab.load, read(headline))
    yield fact("the first of these, with admission and kubelets too: pods per CPU-second", 2000 / cpu(whole_cluster))

    seconds_for_few = 500 / ours(backlog(500, 500, sociable), runs=1)
    seconds_for_many = 5000 / ours(backlog(500, 5000, sociable), runs=1)
    yield "5000 pods over 500, with anti-affinity and spread", seconds_for_many / seconds_for_few, "<=", 15
