"""What a table holds, and what a notebook shows of it."""

from dataclasses import replace

import pytest

import k8slab
from k8slab.objects.release import DEFAULT_RELEASE, RELEASES
from k8slab.views.frame import Table
from tests.views import samples

pytestmark = pytest.mark.usefixtures("said")


@pytest.fixture
def scores():
    return k8slab.table(k8slab.scenario("shop").schedule(samples.web()))


def shown(table):
    """The words on each line, heading first."""
    return [line.split() for line in table._repr_mimebundle_()["text/plain"].splitlines()]


def test_a_table_is_a_data_frame_to_go_on_with(scores):
    assert scores["total"].max() == 444
    assert shown(scores.set_index("node"))[1][0] == "node-2"


def test_a_transposed_table_shows_its_row_labels(scores):
    assert [line[0] for line in shown(scores.T)[1:]] == list(scores.columns)
    assert ">verdict<" in scores.T._repr_mimebundle_()["text/html"]


def test_a_summary_shows_its_row_labels(scores):
    assert [line[0] for line in shown(Table(scores.describe()))[1:3]] == ["count", "mean"]


def test_a_named_index_of_numbers_is_shown():
    ranking = k8slab.table(samples.busy_shop().nodes["node-2"].eviction())
    assert shown(ranking.set_index("place"))[1][:2] == ["1", "web"]


def test_an_index_may_repeat_a_column(scores):
    assert shown(scores.set_index("node", drop=False))[1][:2] == ["node-2", "node-2"]


def test_columns_of_one_name_are_all_shown(scores):
    assert shown(scores[["node", "node"]])[1] == ["node-2", "node-2"]


def test_row_numbers_are_not_shown(scores):
    assert shown(scores)[0][0] == "node"
    assert shown(scores.sort_values("node"))[1][0] == "node-1"


def test_a_long_table_says_how_much_is_left_out():
    placements = k8slab.load([k8slab.pod(f"web-{number}") for number in range(65)], nodes="1x4:8Gi")
    for text in k8slab.table(placements)._repr_mimebundle_().values():
        assert text.endswith("... and 5 more rows")


def test_a_decision_gives_each_node_its_total():
    decision = k8slab.scenario("shop").schedule(samples.web())
    table = k8slab.table(decision).set_index("node")
    assert table["total"].dropna().to_dict() == decision.totals
    assert table.at[decision.node, "verdict"] == "chosen"
    working = k8slab.table(decision, "working")
    assert working.groupby("node")["weighted"].sum().to_dict() == decision.totals


def test_an_eviction_lists_its_pods_in_order():
    eviction = samples.busy_shop().nodes["node-2"].eviction()
    assert list(k8slab.table(eviction)["pod"]) == eviction.ranking


def test_a_profile_speaks_of_the_other_release_only_if_there_is_one(monkeypatch):
    profile = k8slab.profile()
    assert "LeastRequestedPriority" in " ".join(k8slab.table(profile).iloc[:, -1])
    monkeypatch.setitem(RELEASES, "1.99", replace(RELEASES[DEFAULT_RELEASE], version="1.99"))
    for view in ("scores", "filters"):
        assert k8slab.table(profile, view).columns[-1] == "in other releases"
