"""Small manifests for the tests of budgets, drains and lost nodes."""

import k8slab

NEVER_READY = {"k8slab/startup": "1000h"}


def node(name, zone="a", cpu="4", **spec):
    labels = {"topology.kubernetes.io/zone": zone}
    status = {"capacity": {"cpu": cpu, "memory": "8Gi", "pods": "110"}}
    metadata = {"name": name, "labels": labels}
    return {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "spec": spec, "status": status}


def template(app, annotations=None, cpu="100m", **spec):
    container = {"name": "app", "image": "app:1", "resources": {"requests": {"cpu": cpu}}}
    metadata = {"labels": {"app": app}, "annotations": annotations or {}}
    return {"metadata": metadata, "spec": {"containers": [container], **spec}}


def pod(name, app="web", **details):
    manifest = {"apiVersion": "v1", "kind": "Pod", **template(app, **details)}
    manifest["metadata"]["name"] = name
    return manifest


def workload(kind, name, spec, **details):
    spec = {"selector": {"matchLabels": {"app": name}}, "template": template(name, **details), **spec}
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": spec}


def deployment(replicas, name="web", **details):
    return workload("Deployment", name, {"replicas": replicas}, **details)


def budget(name="web", status=None, **spec):
    spec = {"selector": {"matchLabels": {"app": "web"}}, **spec}
    manifest = {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": name}, "spec": spec}
    return manifest | {"status": status or {}}


def running(*manifests):
    cluster = k8slab.Cluster()
    cluster.apply(list(manifests))
    cluster.run("10s")
    return cluster
