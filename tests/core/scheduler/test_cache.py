"""What a change to a node costs. That the cache stays right is among the properties."""

from dataclasses import replace

import k8slab
from k8slab.cluster.api import Api
from k8slab.cluster.scheduling import Scheduler
from k8slab.objects.release import DEFAULT


def test_a_change_to_a_node_does_not_rebuild_the_cache():
    api = Api(DEFAULT, seed=0)
    scheduler = Scheduler(api)
    node = k8slab.node("a")
    api.put(node)
    cache = scheduler.nodes
    assert scheduler.ask(k8slab.pod("web")).node == "a"

    api.put(replace(node, unschedulable=True))
    assert scheduler.nodes is cache
    assert scheduler.ask(k8slab.pod("web")).node is None


def test_a_node_that_is_stored_unchanged_costs_nothing():
    api = Api(DEFAULT, seed=0)
    scheduler = Scheduler(api)
    api.put(k8slab.node("a"))
    answer = scheduler.nodes.where("any question", lambda node: True)
    api.put(k8slab.node("a"))
    assert scheduler.nodes.where("any question", lambda node: True) is answer
