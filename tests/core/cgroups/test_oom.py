"""Behaviour that no recording shows. The expected values follow upstream's source and docs."""

import k8slab
from k8slab.classroom import authoring


def test_page_cache_is_squeezed_and_never_kills():
    cluster = k8slab.load(
        authoring.node(), k8slab.pod("web", limits={"memory": "1Gi"}, usage={"memory": "600Mi", "cache": "2Gi"})
    )
    assert not cluster.run("1m")
    assert cluster.nodes["node-1"].eviction().places[0].usage == 2**30


def test_on_a_full_node_a_small_request_is_killed_first():
    cluster = k8slab.scenario("incidents/fifth")
    ranking = cluster.nodes["node-1"].oom()
    assert [(p.adjust, round(p.score(ranking.limit))) for p in ranking.processes[:2]] == [(997, 1000), (500, 927)]
