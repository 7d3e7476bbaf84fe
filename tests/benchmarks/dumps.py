"""A made-up dump of any size, with pods as wordy as real ones."""

from k8slab.classroom import authoring
from k8slab.objects.node import ZONE
from k8slab.support.dice import Dice

TIME = "2026-01-01T09:00:00Z"


def _stored(item, dice, **more):
    item["metadata"] |= {"uid": dice.uid(), "resourceVersion": "1", "creationTimestamp": TIME, **more}
    return item


def _pod(dice, app, number, node):
    env = [{"name": f"SETTING_{n}", "value": dice.uid()} for n in range(12)]
    probe = {"httpGet": {"path": "/healthz", "port": 8080, "scheme": "HTTP"}, "periodSeconds": 10, "timeoutSeconds": 1}
    mounts = [{"name": "token", "mountPath": "/var/run/secrets/kubernetes.io/serviceaccount", "readOnly": True}]
    asked = authoring.amounts(100 + app % 5 * 100, 256 + app % 7 * 256)
    containers = [
        authoring.container(name, some, env=env, volumeMounts=mounts, livenessProbe=probe, readinessProbe=probe)
        for name, some in (("app", asked), ("proxy", authoring.amounts(20, 64)))
    ]
    volumes = [{"name": "token", "projected": {"sources": [{"serviceAccountToken": {"path": "token"}}]}}]
    lost = [
        {"key": f"node.kubernetes.io/{key}", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}
        for key in ("not-ready", "unreachable")
    ]
    pod = authoring.pod(
        f"app-{app}-{number}",
        *containers,
        labels={"app": f"app-{app}"},
        nodeName=node,
        volumes=volumes,
        tolerations=lost,
    )
    if not node:
        containers[0]["resources"] = {"requests": authoring.amounts(15_000, 1024)}
    kinds = ("PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled")
    pod["status"] = {
        "phase": "Running" if node else "Pending",
        "conditions": [{"type": kind, "status": str(bool(node)), "lastTransitionTime": TIME} for kind in kinds],
        "containerStatuses": [
            {
                "name": c["name"],
                "containerID": f"containerd://{dice.uid() * 2}",
                "imageID": f"sha256:{dice.uid() * 2}",
                "restartCount": 0,
                "state": {"running": {"startedAt": TIME}},
            }
            for c in containers
        ],
        **({"podIP": f"10.{app % 250}.0.{number}", "startTime": TIME} if node else {}),
    }
    fields = {f'k:{{"name":"SETTING_{n}"}}': {".": {}, "f:name": {}, "f:value": {}} for n in range(24)}
    managed = [
        {"manager": who, "operation": "Update", "time": TIME, "fieldsV1": fields}
        for who in ("kube-controller-manager", "kubelet", "sidecar-injector")
    ]
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": f"app-{app}", "controller": True}
    return _stored(pod, dice, namespace=f"team-{app // 20}", ownerReferences=[owner], managedFields=managed)


def dump(nodes, pods):
    """Ten pods to a workload. One pod in a thousand is Pending."""
    dice = Dice("dump")
    items = [_stored(authoring.node(f"node-{n}", 16_000, 65_536, {ZONE: f"zone-{n % 3}"}), dice) for n in range(nodes)]
    for app in range(pods // 10):
        workload = authoring.deployment(10, authoring.sized(f"app-{app}", 100)) | {"kind": "ReplicaSet"}
        items.append(_stored(workload, dice, namespace=f"team-{app // 20}"))
        items += [
            _pod(dice, app, n, "" if (app % 100, n) == (0, 0) else f"node-{(app * 10 + n) % nodes}") for n in range(10)
        ]
    return {"apiVersion": "v1", "kind": "List", "items": items}
