import k8slab
from k8slab.classroom import authoring


def test_a_file_is_seen_only_through_a_shared_volume():
    writer = authoring.container("a", volumeMounts=[{"name": "v", "mountPath": "/out"}])
    reader = authoring.container("b", volumeMounts=[{"name": "v", "mountPath": "/in/", "subPath": "logs"}])
    sandbox = k8slab.sandbox(authoring.pod("p", writer, reader, volumes=[{"name": "v", "emptyDir": {}}]))
    assert sandbox.seen_as("a", "/out/logs/x") == {"a": "/out/logs/x", "b": "/in/x"}
    assert sandbox.seen_as("a", "/out/x") == {"a": "/out/x"}
    assert sandbox.seen_as("a", "/output") == {"a": "/output"}


def with_a_proxy():
    proxy = authoring.container("proxy", restartPolicy="Always")
    return authoring.pod("web", initContainers=[proxy], notes={"listen.proxy": "80, 9090", "listen.app": "80"})


def test_a_sidecar_opens_its_ports_first():
    sandbox = k8slab.sandbox(with_a_proxy(), release="1.34")
    assert list(sandbox.containers) == ["proxy", "app"]
    assert (sandbox.dial(port=80), sandbox.dial(port=9090)) == ("web/proxy", "web/proxy")


def test_without_sidecars_an_init_container_has_ended_and_holds_no_port(said):
    sandbox = k8slab.sandbox(with_a_proxy(), release="1.16")
    assert list(sandbox.containers) == ["app"]
    assert (sandbox.dial(80), sandbox.dial(9090)) == ("web/app", None)
    assert "proxy" not in str(sandbox.network)


def test_a_volume_at_the_root_gives_paths_with_one_slash():
    app = authoring.container(volumeMounts=[{"name": "v", "mountPath": "/"}])
    sandbox = k8slab.sandbox(authoring.pod("web", app, volumes=[{"name": "v", "emptyDir": {}}]))
    assert sandbox.seen_as("app", "/out/x") == {"app": "/out/x"}
