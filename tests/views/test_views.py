import itertools
import re

import networkx as nx
import pytest
from matplotlib.text import Annotation, Text

import k8slab
from k8slab.classroom import authoring
from k8slab.support import files
from k8slab.views import source, theme
from k8slab.views.rows import rows

pytestmark = pytest.mark.usefixtures("said")


def results():
    shop, company, web = (
        k8slab.scenario("shop"),
        k8slab.scenario("company"),
        k8slab.pod("web", requests={"cpu": "500m", "memory": "1Gi"}),
    )
    decision = shop.schedule(web)
    urgent = shop.schedule(k8slab.pod("urgent", requests={"cpu": "2600m"}, priorityClassName="important"))
    shop.apply(web)
    shop.use("web", memory="3Gi", cpu=2)
    node = shop.nodes["node-2"]
    found = [
        decision,
        urgent.preemption,
        urgent.steps[2],
        shop,
        shop.placements(),
        shop.profile,
        shop.admit(web),
        shop.get("nodes"),
    ]
    found += [
        node.eviction(),
        node.oom(),
        node.cpu(),
        node.cpusets(),
        node.allocatable(),
        node.cgroups(),
        node.cgroups()["web"],
    ]
    found += [
        shop.run("1m"),
        node.history(),
        shop.timeline(),
        shop.formula("NodeResourcesFit", web),
        k8slab.formula("back-off"),
    ]
    found += [ask(web) for ask in (k8slab.qos_class, k8slab.requests, k8slab.sandbox)]
    found += [k8slab.throttling("500m", threads=8), k8slab.start_order(a="", b="--volumes-from a")]
    found += [
        company.why("trainer"),
        company.fit(web),
        company.drain("zone-b"),
        company.slips(),
        company.compare(a="1.34", b="1.16"),
    ]
    healing = k8slab.scenario("healing")
    healing.run("10s")
    return [*found, healing.endpoints("web"), healing.endpoints("web").send()]


def collisions(figure):
    """Words that cover each other, or that leave the picture."""
    figure.draw_without_rendering()
    ticks = {
        tick.label1: tick
        for ax in figure.axes
        for axis in (ax.xaxis, ax.yaxis)
        for tick in (*axis.majorTicks, *axis.minorTicks)
    }
    drawn = {
        tick.label1 for ax in figure.axes if ax.axison for axis in (ax.xaxis, ax.yaxis) for tick in axis._update_ticks()
    }
    texts = [
        t for t in figure.findobj(Text) if t.get_visible() and t.get_text().strip() and (t in drawn or t not in ticks)
    ]
    boxes = [(t, (Text if isinstance(t, Annotation) else type(t)).get_window_extent(t).padded(-1.5)) for t in texts]
    faults = [t.get_text() for t, box in boxes if not (figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1))]
    level = [(t, box) for t, box in boxes if t.get_rotation() % 90 == 0]
    return faults + [
        (a.get_text(), b.get_text()) for (a, one), (b, other) in itertools.combinations(level, 2) if one.overlaps(other)
    ]


def test_every_view_of_every_result():
    k8slab.plot(k8slab.formula("back-off"))
    samples = {type(result): result for result in results()}
    assert {*theme.plots.known, *rows.known} <= samples.keys()
    for kind, result in samples.items():
        assert " at 0x" not in str(result)
        for view in rows.known.get(kind, ()):
            assert len(k8slab.table(result, view)) > 0
        for view in theme.plots.known.get(kind, ()):
            figure = k8slab.plot(result, view)
            assert (collisions(figure), len(figure.alt) > 15) == ([], True), (kind, view)


@pytest.mark.parametrize("pods", [0, 6, 12, 30, 110])
def test_the_cgroup_tree_stays_readable(pods):
    some = authoring.amounts(10, 10)
    shapes = itertools.cycle([(None, some), (some, None), (None, None)])
    cluster = k8slab.load(
        [authoring.pod(f"a-rather-long-name-{n}", authoring.container("app", *next(shapes))) for n in range(pods)],
        nodes="1x8:8Gi",
    )
    tree = cluster.nodes["node-1"].cgroups("systemd")
    figure = k8slab.plot(tree, highlight=f"a-rather-long-name-{pods - 1}" * bool(pods))
    assert (collisions(figure), figure.get_figheight() < 10) == ([], True)
    assert nx.is_arborescence(graph := k8slab.graph(tree))
    assert len(graph) == 5 + 3 * pods


def test_a_name_is_text_in_a_table_and_in_a_figure():
    cluster = k8slab.load(k8slab.node("<b>$\\frac$</b>"))
    decision = cluster.schedule(k8slab.pod("web"))
    assert "<b>" not in k8slab.table(decision)._repr_mimebundle_()["text/html"]
    figure = k8slab.plot(decision)
    assert "<b>" not in theme.as_img(figure, theme.png(figure))


def test_a_table_is_a_data_frame_to_go_on_with():
    table = k8slab.table(k8slab.scenario("shop").schedule(k8slab.pod("web", requests={"cpu": "500m", "memory": "1Gi"})))
    assert table["total"].max() == 444
    assert "node-1" in table.set_index("node")._repr_mimebundle_()["text/plain"]


def test_an_unknown_view_offers_the_others():
    with pytest.raises(k8slab.InputError, match="Did you mean 'funnel'"):
        k8slab.plot(k8slab.scenario("empty").schedule(k8slab.pod("web")), "funel")


@pytest.mark.parametrize("rule", source.RULES)
def test_a_rule_fits_on_a_screen(rule):
    assert 3 <= len(str(k8slab.source(rule)).split("\n")) <= 22


def test_the_reference_lists_the_public_surface():
    page = (files.ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"^\| `k8slab\.(\w+)", page, re.MULTILINE)) == sorted(k8slab.__all__)
    assert all(getattr(k8slab, name).__doc__ for name in k8slab.__all__)
    cluster = k8slab.scenario("empty")
    for name, thing in (("cluster", cluster), ("node", cluster.nodes["node-1"])):
        listed = set(re.findall(rf"`{name}\.(\w+)", page))
        assert listed == {each for each in dir(thing) if not each.startswith("_")}
