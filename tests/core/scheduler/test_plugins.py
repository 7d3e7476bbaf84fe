"""What a plugin declares in its own file: its chart, its arguments and its counterparts."""

from dataclasses import replace

import pytest

import k8slab
from k8slab.cluster.questions.formulas import Surface, formula
from k8slab.core.scheduler.plugin import Filter, Score
from k8slab.core.scheduler.registry import FILTERS, SCORES
from k8slab.objects.release import DEFAULT, RELEASES


def config(plugin, args, more=""):
    return f"kind: KubeSchedulerConfiguration\nprofiles:\n- pluginConfig:\n  - name: {plugin}\n    args: {args}\n{more}"


def release_with(monkeypatch, **changes):
    release = replace(DEFAULT, version="9.9", **changes)
    monkeypatch.setitem(RELEASES, release.version, release)
    return release


def test_a_counterpart_is_a_plugin():
    for known in (FILTERS, SCORES):
        for plugin in known.values():
            assert set(plugin.counterparts) <= known.keys()


def test_the_hint_names_the_counterpart_that_the_release_has(monkeypatch, said):
    retired = Filter("Retired", lambda pod, nodes: (), counterparts=("PodFitsHostPorts", "NodePorts"))
    monkeypatch.setitem(FILTERS, "Retired", retired)
    k8slab.profile("kind: KubeSchedulerConfiguration\nprofiles: [{plugins: {filter: {enabled: [{name: Retired}]}}}]")
    assert f"In {DEFAULT.version} it is NodePorts." in said[0]


@pytest.mark.parametrize("name", [name for name, score in SCORES.items() if score.chart])
def test_every_chart_varies(name):
    chart = formula(name)
    values = chart.grid.ravel().tolist() if isinstance(chart, Surface) else next(iter(chart.series.values()))
    assert min(values) < max(values)
    assert max(values) in [release.max_score for release in RELEASES.values()]


@pytest.mark.parametrize("name", ["Novel", "NodeAffinityToo", "ImageLocalityToo"])
def test_a_score_without_a_chart_says_so(name, monkeypatch):
    monkeypatch.setitem(SCORES, name, Score(name, lambda pod, nodes, fits: fits))
    with pytest.raises(k8slab.InputError, match=f"the score {name} has no chart"):
        formula(name)


def test_a_learners_score_has_no_chart():
    cluster = k8slab.load(nodes="2x4:8Gi")
    profile = cluster.profile.with_score(lambda pod, node: 1)
    with pytest.raises(k8slab.InputError, match="has no chart"):
        cluster.formula("<lambda>", k8slab.pod("web"), profile)


def test_a_chart_is_titled_with_the_clusters_release(monkeypatch):
    release = release_with(monkeypatch)
    cluster = k8slab.load(nodes="2x4:8Gi", release=release.version)
    assert cluster.formula("NodeResourcesFit", k8slab.pod("web")).title == "NodeResourcesFit (9.9)"


def test_a_chart_falls_back_on_a_release_that_has_the_plugin(monkeypatch):
    monkeypatch.setitem(SCORES, "Novel", replace(SCORES["TaintToleration"], name="Novel"))
    release_with(monkeypatch, scores={**DEFAULT.scores, "Novel": 1})
    assert formula("ImageLocality").title == f"ImageLocality ({DEFAULT.version})"
    assert formula("ImageLocality", release="9.9").title == "ImageLocality (9.9)"
    assert formula("Novel").title == "Novel (9.9)"
    assert formula("MostRequestedPriority", release="9.9").title == "MostRequestedPriority (1.16)"


@pytest.mark.parametrize(
    ("plugin", "args"),
    [
        ("NodeResourcesFit", "{}"),
        ("NodeResourcesFit", "{scoringStrategy: {type: MostAllocated, resources: [{name: cpu, weight: 3}]}}"),
        ("NodeResourcesBalancedAllocation", "{}"),
        ("NodeResourcesBalancedAllocation", "{resources: [{name: cpu}]}"),
    ],
)
def test_a_marked_node_lies_on_its_surface(plugin, args):
    cluster = k8slab.load([k8slab.node(f"node-{cpu}", cpu=cpu, memory="10000Mi") for cpu in (2, 4, 10)])
    web = k8slab.pod("web", requests={"cpu": 1, "memory": "1000Mi"})
    profile = k8slab.profile(config(plugin, args))
    surface = cluster.formula(plugin, web, profile)
    scores = cluster.schedule(web, profile).scores
    assert len(surface.marks) == 3
    for node, (cpu, memory) in surface.marks.items():
        assert surface.grid[round(memory)][round(cpu)] == surface.scores[node] == scores[node][plugin]


def test_a_new_plugin_is_given_its_arguments(monkeypatch):
    def constant(pod, nodes, fits, points=1):
        return nodes.zeros()[fits] + points

    def read_points(args):
        return {"points": args.integer("points", default=1, low=0, high=100)}

    monkeypatch.setitem(SCORES, "Constant", Score("Constant", constant, read_arguments=read_points))
    release = release_with(monkeypatch, scores={"Constant": 2}).version
    cluster = k8slab.load(config("Constant", "{points: 7}"), nodes="2x4:8Gi", release=release)
    assert cluster.schedule(k8slab.pod("web")).totals == {"node-1": 14, "node-2": 14}


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize(
    ("plugin", "args", "field"),
    [
        ("NodeResourcesFit", "{scoringStrategy: {type: Most}}", "scoringStrategy.type"),
        ("NodeResourcesFit", "{scoringStrategy: {type: RequestedToCapacityRatio}}", "requestedToCapacityRatio"),
        ("NodeResourcesBalancedAllocation", "{resources: [{name: cpu, weight: 101}]}", "resources[0].weight"),
        ("InterPodAffinity", "{hardPodAffinityWeight: high}", "hardPodAffinityWeight"),
        ("PodTopologySpread", "{defaultingType: List, defaultConstraints: [{maxSkew: x}]}", "[0].maxSkew"),
    ],
)
def test_a_bad_argument_is_refused_with_its_place(release, plugin, args, field):
    with pytest.raises(k8slab.InputError) as raised:
        k8slab.load(config(plugin, args), nodes="1x4:8Gi", release=release)
    (problem,) = raised.value.problems
    assert problem.field.endswith(field)
    assert problem.line == 5


def test_an_argument_that_is_not_modelled_is_mentioned(said):
    k8slab.profile(config("NodeResourcesFit", "{ignoredResources: [example.com/gpu]}"))
    assert "ignoredResources is not modelled" in said[0]
