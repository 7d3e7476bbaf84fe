"""What the recordings, which hold one attempt in a small cluster, cannot show."""

from dataclasses import replace

import pytest

import k8slab
from k8slab.classroom import authoring
from k8slab.core.scheduler.cycle import nodes_to_find


def big(name, priority="normal", cpu="1500m"):
    return k8slab.pod(name, requests={"cpu": cpu}, priorityClassName=priority)


def test_the_queue_goes_by_priority():
    pods = [authoring.sized(f"p{level}", 3000, priorityClassName=authoring.ranked(level)) for level in (1, 3, 2)]
    cluster = k8slab.load(authoring.classes([1, 2, 3]), pods, nodes="1x4:8Gi")
    assert [event.name for event in cluster.events.only("scheduler")] == ["p3", "p2", "p1"]


def test_a_pending_pod_is_tried_again_when_the_cluster_changes():
    cluster = k8slab.load(
        authoring.sized("a", 3000), authoring.sized("b", 3000), authoring.sized("c", 3000), nodes="1x4:8Gi"
    )
    cluster.apply(k8slab.node("node-2"))
    assert [pod.node_name for pod in cluster.pods] == ["node-1", "node-2", ""]
    cluster.delete("a")
    cluster.run(30)
    assert cluster.pod("c").node_name == "node-1"


def test_a_pod_that_waits_for_company_follows_it():
    term = {"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": {"app": "db"}}}
    web = k8slab.pod("web", affinity={"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}})
    cluster = k8slab.load(web, k8slab.pod("db", labels={"app": "db"}), nodes="3x4:8Gi")
    assert cluster.pod("web").node_name == cluster.pod("db").node_name != ""


def test_a_gated_pod_is_not_tried():
    cluster = k8slab.scenario("empty", k8slab.pod("web", schedulingGates=[{"name": "wait"}]))
    assert cluster.get("pods").rows[0]["STATUS"] == "SchedulingGated"


def test_the_seed_breaks_ties_and_they_are_shown():
    decisions = [k8slab.load(nodes="3x4:8Gi", seed=seed).schedule(k8slab.pod("web")) for seed in range(20)]
    assert {decision.node for decision in decisions} == set(decisions[0].best) == {"node-1", "node-2", "node-3"}
    assert "tied" in str(decisions[0])


@pytest.mark.parametrize(
    ("nodes", "percentage", "enough"),
    [(99, 0, 99), (100, 0, 100), (500, 0, 230), (5000, 0, 500), (9000, 0, 450), (500, 100, 500)],
)
def test_how_many_nodes_are_enough(nodes, percentage, enough):
    assert nodes_to_find(nodes, percentage) == enough


def test_each_search_starts_where_the_last_ended():
    cluster = k8slab.load(nodes="500x4:8Gi")
    first = set(cluster.schedule(k8slab.pod("a")).feasible)
    cluster.apply(k8slab.pod("a"))
    second = set(cluster.schedule(k8slab.pod("b")).feasible)
    assert (len(first), len(second), first & second) == (230, 230, set())


def test_room_is_held_for_a_nominated_pod():
    cluster = k8slab.scenario("full")
    cluster.apply(big("urgent", "high", "2400m"))
    assert cluster.explain("urgent").victims == ["train", "lint"]
    cluster.run(10)
    cluster.apply(big("sneaky", "spare", "500m"))
    cluster.run(60)
    assert (cluster.pod("urgent").node_name, cluster.pod("sneaky").node_name) == ("node-2", "")
    assert len(cluster.events.only("Preempted")) == 2


def test_a_higher_pod_takes_over_a_nomination():
    cluster = k8slab.scenario("full")
    cluster.apply(big("first", "normal"))
    cluster.apply(big("second", "critical"))
    cluster.run(100)
    assert (cluster.pod("second").node_name, cluster.pod("first").node_name) == ("node-2", "")


def test_the_steps_tell_the_whole_preemption():
    steps = k8slab.scenario("full").schedule(big("urgent", "high")).steps
    assert list(dict.fromkeys(step.name for step in steps)) == [
        "filter",
        "remove",
        "reprieve",
        "pick",
        "nominate",
        "bind",
    ]


def test_a_learners_plugins():
    cluster = k8slab.scenario("empty")

    def not_first(pod, node):
        return node.name != "node-1" or "it is the first"

    profile = cluster.profile.with_filter(not_first).with_score(lambda pod, node: 33.3 * int(node.name[-1]), weight=2)
    decision = cluster.schedule(k8slab.pod("web"), profile)
    assert (decision.node, decision.reasons) == ("node-3", {"node-1": ["it is the first"]})
    assert decision.scores["node-3"]["<lambda>"] == 198
    with pytest.raises(k8slab.InputError, match="from 0 to 100"):
        cluster.schedule(k8slab.pod("web"), profile.with_score(lambda pod, node: 101))
    with pytest.raises(k8slab.InputError, match="Return True"):
        cluster.schedule(k8slab.pod("web"), profile.with_filter(lambda pod, node: None))


def test_a_profile_can_switch_a_filter_off():
    config = (
        "kind: KubeSchedulerConfiguration\nprofiles: [{plugins: {filter: {disabled: [{name: TaintToleration}]}}}]\n"
    )
    tainted = k8slab.node("a", taints=["x:NoSchedule"])
    assert [k8slab.load(tainted, more).schedule(k8slab.pod("web")).node for more in ([], config)] == [None, "a"]


def test_the_old_predicate_singles_out_best_effort():
    cluster = k8slab.load(replace(k8slab.node("a"), conditions={"MemoryPressure": "True"}), release="1.16")
    old = cluster.profile.without("PodToleratesNodeTaints").with_filter("CheckNodeMemoryPressure")
    pods = k8slab.pod("best-effort"), k8slab.pod("burstable", requests={"cpu": 1})
    assert [cluster.schedule(pod).node for pod in pods] == [None, None]
    assert [cluster.schedule(pod, old).node for pod in pods] == [None, "a"]


def test_two_lambdas_both_count():
    cluster = k8slab.load(nodes="4x4:8Gi")
    profile = cluster.profile.with_filter(lambda pod, node: node.name != "node-1")
    profile = profile.with_filter(lambda pod, node: node.name != "node-2")
    profile = profile.with_score(lambda pod, node: 10).with_score(lambda pod, node: 20, weight=2)
    decision = cluster.schedule(k8slab.pod("web"), profile)
    assert decision.feasible == ["node-3", "node-4"]
    assert decision.scores["node-3"].items() >= {"<lambda>": 10, "<lambda> 2": 40}.items()
    assert cluster.schedule(k8slab.pod("web"), profile.without("<lambda> 2")).feasible == ["node-2", "node-3", "node-4"]


def test_two_functions_of_one_name_both_count_and_one_function_counts_once():
    def giving(points):
        def bonus(pod, node):
            return points

        return bonus

    first, second = giving(1), giving(2)
    profile = k8slab.profile().with_score(first).with_score(second).with_score(first, weight=5)
    assert profile.weights == k8slab.profile().weights | {"bonus": 5, "bonus 2": 1}


def test_fit_is_not_misled_by_a_filter_that_counts_pods():
    cluster = k8slab.load(nodes="3x4:8Gi")
    cluster.profile = cluster.profile.with_filter(lambda pod, node: len(node.pods) < 2 or "two are enough")
    fit = cluster.fit(k8slab.pod("web", requests={"cpu": "100m"}))
    assert (fit.copies, fit.stopped_by) == (6, "0/3 nodes are available: 3 two are enough.")
