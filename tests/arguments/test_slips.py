"""A beginner's slip gets the answer that was meant, or a sentence that says what to write."""

import ast
import io
import subprocess
import sys
from datetime import timedelta

import numpy as np
import pytest

import k8slab
from k8slab.cluster.controllers.kinds import WORKLOAD_KINDS
from k8slab.cluster.event_words import EVENT_WORDS
from k8slab.conformance import predict  # noqa: F401 (a slip calls it)
from k8slab.support import files
from tests.cluster import builders

WEB = k8slab.pod("web", requests={"cpu": "500m"}, labels={"app": "web"})
MANIFEST = "kind: Pod\napiVersion: v1\nmetadata: {name: one}\nspec: {containers: [{name: a, image: a}]}\n"
ANNOTATED_OUTSIDE = builders.deployment(1, "api") | {
    "metadata": {"name": "api", "annotations": {"k8slab/startup": "5s"}}
}


@pytest.fixture
def cluster():
    return k8slab.load(WEB, k8slab.pod("db", namespace="shop"), nodes="3x4:16Gi")


# What plainly means one thing


@pytest.mark.parametrize("nodes", [2, np.int64(2), "2", ["1x4:16Gi", "1x4:16Gi"]])
def test_a_count_of_nodes(nodes):
    made = k8slab.load(WEB, nodes=nodes).nodes.values()
    assert [(node.name, node.node.capacity["cpu"]) for node in made] == [("node-1", 4000), ("node-2", 4000)]


@pytest.mark.parametrize("mode", ["r", "rb"])
def test_an_open_file(tmp_path, mode):
    (tmp_path / "m.yaml").write_text(MANIFEST)
    with open(tmp_path / "m.yaml", mode) as file:
        assert [pod.name for pod in k8slab.load(file, nodes=1).pods] == ["one"]
        with pytest.raises(k8slab.InputError, match=r"m\.yaml: there is nothing left to read"):
            k8slab.load(file)


def test_an_open_file_of_usage():
    day = k8slab.day_of_usage(io.StringIO("time,service,cpu,memory\n2026-01-01T00:00:00Z,web,2,1Gi\n"))
    assert day.requests_at("MEAN", np.int64(100)) == {"web": {"requests": {"cpu": "2000m", "memory": "1024Mi"}}}


def test_pairs_as_text():
    written = k8slab.pod("a", requests="CPU=500m, memory=1Gi", labels="app=web", usage="memory=1Gi")
    amounts = {"cpu": "500m", "memory": "1Gi"}
    assert written == k8slab.pod("a", requests=amounts, labels={"app": "web"}, usage={"memory": "1Gi"})
    node = k8slab.node("n", machine="cgroup=v1", taints="gpu=true:NoSchedule")
    assert node == k8slab.node("n", machine={"cgroup": "v1"}, taints=["gpu=true:NoSchedule"])
    assert (node.machine.cgroup, [str(taint) for taint in node.taints]) == ("v1", ["gpu=true:NoSchedule"])


def test_a_dict_for_a_selector(cluster):
    assert [row["NAME"] for row in cluster.get("pod", selector={"app": "web"}).rows] == ["web"]
    assert str(cluster.drain({"kubernetes.io/hostname": "node-2"})) == str(cluster.drain("node-2"))


def test_a_name_in_place_of_a_selector_is_said_aloud(cluster, said):
    assert cluster.get("pods", "web").rows == ()
    assert "the selector 'web' looks like a name" in said[0]


def test_a_release_for_a_profile(cluster):
    newcomer = k8slab.pod("new", requests={"cpu": "1"})
    old_cluster = k8slab.load(*cluster.pods, nodes="3x4:16Gi", release="1.16")
    assert cluster.schedule(newcomer, "1.16").scores == old_cluster.schedule(newcomer).scores
    assert "LeastRequestedPriority" in cluster.schedule(newcomer, "1.16").scores["node-1"]
    shapes = (each.formula("LeastRequestedPriority", newcomer, "1.16") for each in (cluster, old_cluster))
    assert next(shapes).marks == next(shapes).marks != {}
    assert k8slab.profile("1.16").weights == k8slab.profile(release="1.16").weights

    cluster.profile = cluster.profile.without("ImageLocality")
    cluster.profile = "1.34"
    assert "ImageLocality" in cluster.profile.weights


@pytest.mark.parametrize("flags", [{"max-pods": 30}, {"--max-pods": "30"}, ["--max-pods=30"]])
def test_flags_in_a_dict_or_a_list(cluster, flags):
    cluster.configure(flags)
    assert cluster.nodes["node-1"].allocatable()["pods"] == 30


def test_a_list_for_several_names(cluster):
    plugins = ["ImageLocality", "NodePorts"]
    assert cluster.profile.without(plugins) == cluster.profile.without(*plugins) != cluster.profile
    assert str(cluster.drain([cluster.nodes["node-1"], "node/node-2"])) == str(cluster.drain("node-1,node-2"))
    assert cluster.kubectl(["get", "pods", "-o", "name"]).output == "pod/web\n"


@pytest.mark.parametrize("four", ["4", 4.0, np.int64(4)])
def test_any_whole_number(four):
    assert k8slab.throttling("500m", threads=four).latency == 107.5
    healing = k8slab.scenario("healing")
    healing.scale("web", four)
    assert len(healing.pods) == 4


def test_numpy_in_a_manifest_and_a_slider():
    assert k8slab.pod("a", terminationGracePeriodSeconds=np.int64(5)).grace_seconds == 5
    assert k8slab.explore(lambda size: size, size=(np.int64(2), np.int64(5))).controls["size"].max == 5


def test_a_timedelta(cluster):
    cluster.run(timedelta(minutes=2))
    assert cluster.now == 120
    assert k8slab.throttling(None, work=timedelta(milliseconds=30)).latency == 30
    assert k8slab.throttling(None, work=0.03).latency == 30


@pytest.mark.parametrize("reasons", ["Scheduled", "scheduled", ["Scheduled"], {"SCHEDULED"}])
def test_the_reasons_of_events(cluster, reasons):
    assert sorted(event.name for event in cluster.events.only(reasons)) == ["shop/db", "web"]


def test_a_reason_that_the_model_never_gives_is_said_aloud(cluster, said):
    assert (len(cluster.events.only("Evicted")), said) == (0, [])
    assert len(cluster.events.only("Unhealthy")) == 0
    assert "no event of the model has the reason or the component 'Unhealthy'" in said[0]


def test_every_word_of_an_event_is_known():
    words = {f"{kind.__name__.lower()}-controller" for kind in WORKLOAD_KINDS}
    for path in (files.ROOT / "k8slab" / "cluster").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == "say":
                words |= {each.value for each in node.args[:2] if isinstance(each, ast.Constant)}
    assert "Scheduled" in words
    assert words - EVENT_WORDS == set()


@pytest.mark.parametrize(
    ("given", "title"), [(WEB, "web"), ("pod/web", "web"), ("default/web", "web"), ("Web", "web"), ("db", "shop/db")]
)
def test_the_events_of_a_pod(cluster, given, title):
    assert {event.name for event in cluster.events.about(given)} == {title}
    assert cluster.pod(given).title == title


def test_a_resource_in_any_case(cluster):
    allocatable = cluster.nodes["node-1"].allocatable()
    assert (allocatable["Memory"], "memory" in allocatable) == (16 * 2**30, True)
    assert [k8slab.requests(WEB)[name] for name in ("CPU", "memory", "nvidia.com/gpu")] == [500, 0, 0]
    assert "memory" not in k8slab.requests(WEB)


def test_a_name_for_a_pod(cluster):
    assert cluster.fit("web").copies == 23
    assert cluster.schedule("web").totals == cluster.schedule(cluster.pod("web")).totals
    assert cluster.admit("shop/db").pod.key == "shop/db"


def test_a_node_in_any_form(cluster):
    for given in ("node/node-1", cluster.nodes["node-2"], "Node-3"):
        cluster.fail(given)
    assert [event.name for event in cluster.events.only("PowerOff")] == ["node-1", "node-2", "node-3"]


def test_one_hint_is_not_many_letters():
    assert k8slab.Predict(question="Why?", answer="a", hints="Look.").hints == ["Look."]


def test_a_cluster_with_no_nodes_says_so():
    assert "no nodes available to schedule pods" in str(k8slab.Cluster().fit(WEB))
    assert k8slab.Cluster().schedule(WEB).message == "no nodes available to schedule pods"


# What does not


@pytest.mark.parametrize(
    ("slip", "sentence"),
    [
        ("k8slab.pod(None)", "pod(): name cannot be None. Give a name, in quotes."),
        ('k8slab.pod("a", requests="500m")', 'requests cannot be this text. Give amounts, such as {"cpu": "500m"'),
        ('k8slab.pod("a", cpu="1")', 'pod() has no keyword cpu=. Write requests={"cpu": "500m"'),
        ('k8slab.pod("a", limit={"cpu": 1})', "Did you mean limits=?"),
        ('k8slab.pod("a", env=[])', "It is a field of a container"),
        ("k8slab.plot(cluster.placements)", "Call it first"),
        ('predict({"suite": "timelines", "version": "1.34"})', "no whole case of the suite timelines"),
        ('k8slab.node("a", cpus=4)', "node() has no keyword cpus=. Did you mean cpu=?"),
        ('k8slab.node("a", 4)', "too many positional arguments. It takes (name, cpu=..., memory=..."),
        ('k8slab.throttling("500m", work=20)', 'work cannot be 20. Give a time with its unit, such as "20ms".'),
        ('k8slab.qos_class("web")', 'give cluster.pod("web")'),
        ('k8slab.requests(WEB)["mem"]', "there is no resource 'mem'. Choose from: cpu, memory"),
        ('k8slab.board("shop")', 'Give a cluster, such as k8slab.scenario("shop").'),
        ('k8slab.plot(k8slab.qos_class(WEB), resorce="cpu")', "Did you mean resource=?"),
        ("k8slab.explore(lambda size: size, sise=(1, 2))", "missing a required argument: 'size'"),
        ('k8slab.explore(lambda size="c": size, size=["a", "b"])', "the view's default for size is not in its menu"),
        ("k8slab.Dice(1).pick([])", "there is nothing to choose from"),
        ("k8slab.Dice(1).between(0.5, 2)", "low cannot be 0.5. Give a whole number."),
        ('k8slab.throttling("500Mi")', "500Mi is a size"),
        ('k8slab.load("NAME CPU(cores) MEMORY(bytes)\\nweb 500Mi 200m")', "<text>:2: 500Mi is a size"),
        ('k8slab.load("error: Metrics API not available")', "an error that kubectl printed"),
        ('cluster.nodes["node-1"].cpu()["web/web"]', 'cluster.use(POD, cpu="1")'),
        ('k8slab.explore(lambda pressed: 1, buttons=["go"]).press("Go")', "Did you mean 'go'?"),
        ('k8slab.throttling("500m", work="20m")', "A time in m is minutes"),
        ('k8slab.pod("a", annotations={})', "write the pod as a manifest"),
        ('cluster.scale("web", True)', "scale(): replicas cannot be True. Give a whole number."),
        ('cluster.scale("web")', "missing a required argument: 'replicas'. It takes (name, replicas)."),
        ('cluster.drain("node-1", lost="no")', "Give True or False."),
        ('cluster.schedule("wbe")', "there is no pod or workload 'wbe'"),
        ('cluster.configure({"maxPods": 30})', "A KubeletConfiguration goes to apply()."),
        ('cluster.events.only("Evictd")', "Did you mean 'Evicted'?"),
        ('cluster.events["Evicted"]', 'write .only("Evicted")'),
        ("cluster.profile.with_filter(lambda node: True)", "Give a function of two arguments, (pod, node)"),
        ('cluster.profile = "1.16"', 'Make the cluster with release="1.16".'),
    ],
)
def test_a_slip_is_told_what_to_write(cluster, slip, sentence):
    with pytest.raises(k8slab.InputError) as refusal:
        exec(slip)
    assert sentence in str(refusal.value)


@pytest.mark.parametrize(
    ("slip", "pythons_own"),
    [
        ("cluster.run()", TypeError),
        ('cluster.nodes["node-1"].allocatable()["nvidia.com/gpu"]', KeyError),
        ('cluster.nodes["node-1"].cpu()["nobody"]', KeyError),
        ('cluster.compare(old="1.16")["new"]', KeyError),
        ('cluster.events.only("Evicted")[0]', IndexError),
    ],
)
def test_a_program_can_still_catch_pythons_own_error(cluster, slip, pythons_own):
    with pytest.raises(pythons_own) as refusal:
        exec(slip)
    assert isinstance(refusal.value, k8slab.InputError)
    assert str(refusal.value) == str(refusal.value.problems[0])


def test_a_notebook_shows_one_line_even_for_an_error_with_a_cause(tmp_path):
    """The second is raised while Python's own error is handled, and the third in a reader's plugin."""
    cells = [
        "k8slab.pod(None)",
        "k8slab.load('missing.yaml')",
        "k8slab.load(nodes=1).schedule(k8slab.pod('a'), k8slab.profile().with_filter(lambda p, n: k8slab.requests(3)))",
    ]
    program = f"""
from IPython import InteractiveShell
shell = InteractiveShell.instance(ipython_dir={str(tmp_path)!r}, colors="nocolor")
for cell in ["import k8slab", *{cells!r}]:
    shell.run_cell(cell)
"""
    shown = subprocess.run([sys.executable, "-c", program], cwd=files.ROOT, capture_output=True, text=True).stdout
    starts = [line.split(": ")[:2] for line in shown.splitlines()]
    assert starts == [["InputError", "pod()"], ["InputError", "missing.yaml"], ["InputError", "requests()"]]


def test_a_public_function_is_checked_as_a_view_too():
    widget = k8slab.explore(k8slab.throttling, limit=["500m"], threads=[1, "many"])
    widget.controls["threads"].value = "many"
    assert "a whole number" in widget.text


@pytest.mark.parametrize(
    ("slip", "sentence"),
    [
        ('k8slab.pod("a", requests={"cpu": "500M"})', "requests.cpu: 500M is a size"),
        ('k8slab.load(nodes="1x16Gi:4Gi")', "capacity.cpu: 16Gi is a size"),
        ('cluster.use("web", cpu="500Mi")', "500Mi is a size, and as CPU it means 524,288,000 CPUs"),
        ('cluster.get("pods", namespace="shpo")', "Did you mean 'shop'?"),
        ('cluster.use("web", memory="500m")', "Did you mean 500Mi?"),
        ('cluster.use("web", leak="50m")', "Did you mean 50Mi?"),
        ('cluster.configure("--kube-reserved=memory=500m")', "Did you mean 500Mi?"),
        ('cluster.configure("--eviction-hard=memory.available<10")', "Or add a %."),
        ('cluster.apply(builders.pod("a", annotations={"k8slab/useage": "cpu=1"}))', "Did you mean 'k8slab/usage'?"),
        ('cluster.apply(builders.pod("a", annotations={"k8slab/listen": "80"}))', "Did you mean 'k8slab/listen.NAME'?"),
        ("cluster.apply(ANNOTATED_OUTSIDE)", "k8slab/startup is ignored on a Deployment"),
        ("cluster.schedule(WEB, k8slab.profile().with_score(lambda pod, node: 0.9))", "multiply that by 100"),
        ('k8slab.explore(lambda size: size, size=("1Gi", "2Gi", "4Gi"))', "For a menu of three, write a list"),
        ('cluster.get("pods", "shop")', 'write namespace="shop"'),
    ],
)
def test_a_valid_slip_earns_one_warning(cluster, said, slip, sentence):
    exec(slip)
    assert len(said) == 1
    assert sentence in said[0]


def test_amounts_in_place_of_a_container(cluster):
    cluster.use("web", "cpu=700m")
    assert cluster.nodes[cluster.pod("web").node_name].cpu()["web/web"].wants == 700


def test_a_file_in_place_of_a_name(run, tmp_path, capsys):
    (tmp_path / "m.yaml").write_text(MANIFEST)
    with pytest.raises(SystemExit, match="2"):
        run("why", tmp_path / "m.yaml", "one")
    assert "k8slab why NAME FILE" in capsys.readouterr().err


def test_pods_are_tried_again_once_a_failing_plugin_is_mended(cluster):
    cluster.profile = k8slab.profile().with_score(lambda pod, node: None)
    with pytest.raises(k8slab.InputError, match="gave None"):
        cluster.apply(k8slab.pod("first"), k8slab.pod("second"))
    cluster.profile = k8slab.profile()
    assert [cluster.pod(name).phase for name in ("first", "second")] == ["Running", "Running"]
