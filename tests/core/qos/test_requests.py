import k8slab
from k8slab.classroom import authoring

SETUP = authoring.container("setup", requests={"cpu": "1"})
PROXY = authoring.container("proxy", requests={"cpu": "100m"}, restartPolicy="Always")


def test_an_init_container_runs_beside_only_the_sidecars_before_it():
    sidecar_first = k8slab.pod("web", requests={"cpu": "500m"}, initContainers=[PROXY, SETUP])
    sidecar_last = k8slab.pod("web", requests={"cpu": "500m"}, initContainers=[SETUP, PROXY])
    assert k8slab.requests(sidecar_first)["cpu"] == 1100
    assert k8slab.requests(sidecar_last)["cpu"] == 1000


def test_each_resource_has_its_own_peak():
    pod = k8slab.pod("web", requests={"cpu": "500m", "memory": "1Gi"}, initContainers=[SETUP])
    assert k8slab.requests(pod).total == {"cpu": 1000, "memory": 2**30}
