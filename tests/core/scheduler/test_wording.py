"""Rewording a message changes no behaviour."""

from dataclasses import replace

import pytest

import k8slab
from k8slab.cluster import scheduling
from k8slab.objects.node import HOSTNAME
from k8slab.objects.release import DEFAULT, RELEASES

pytestmark = pytest.mark.usefixtures("said")
TERM = {"topologyKey": HOSTNAME, "labelSelector": {"matchLabels": {"app": "db"}}}
APART = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [TERM]}}
STUCK = """
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: web, resources: {requests: {cpu: 3}}}]}
"""


def reworded(plugin):
    def run(pod, nodes):
        return [refusal._replace(reason=refusal.reason.upper()) for refusal in plugin.run(pod, nodes)]

    return replace(plugin, run=run)


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize(
    ("spec", "change"),
    [
        ({"requests": {"cpu": 5}}, "lower its cpu request from 5000m to 4000m"),
        ({"affinity": APART}, "make its required anti-affinity a preferred one"),
    ],
)
def test_suggestions_do_not_read_reasons(release, spec, change):
    db = k8slab.pod("db", labels={"app": "db"})
    cluster = k8slab.load(db, k8slab.pod("web", **spec), nodes="1x4:8Gi", release=release)
    cluster.profile = replace(cluster.profile, filters=tuple(reworded(plugin) for plugin in cluster.profile.filters))
    assert cluster.why("web").suggestions[0].change == change


def test_an_unbound_claim_is_not_known_by_its_reason():
    claim = "kind: PersistentVolumeClaim\nmetadata: {name: data}\nspec: {storageClassName: ''}"
    cluster = k8slab.load(claim, nodes="2x4:8Gi", release="1.16")
    profile = replace(cluster.profile, filters=tuple(reworded(plugin) for plugin in cluster.profile.filters))
    web = k8slab.pod("web", volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}])
    assert cluster.schedule(web, profile).message.endswith("CLAIMS (repeated 2 times)")


def test_a_pod_that_waits_for_its_victims_keeps_its_nomination(monkeypatch):
    def schedule_in_other_words(*arguments, schedule=scheduling.schedule):
        decision = schedule(*arguments)
        if decision.preemption is None:
            return decision
        return replace(decision, preemption=replace(decision.preemption, why_not="not just now"))

    monkeypatch.setattr(scheduling, "schedule", schedule_in_other_words)
    cluster = k8slab.scenario("full")
    cluster.apply(k8slab.pod("urgent", requests={"cpu": "2400m"}, priorityClassName="high"))
    cluster.profile = cluster.profile  # which makes the scheduler try again
    assert cluster.pod("urgent").nominated_node == "node-2"
    assert len(cluster.events.only("Nominated")) == 1


def test_a_stuck_rollout_leaves_out_preemption_however_that_is_worded(monkeypatch):
    release = replace(DEFAULT, version="9.9", wording={**DEFAULT.wording, "no preemption": " Preemption: {why}"})
    monkeypatch.setitem(RELEASES, release.version, release)
    (slip,) = k8slab.load(STUCK, nodes="1x4:8Gi", release=release.version).slips().items
    assert slip.text.endswith("0/1 nodes are available: 1 Insufficient cpu.")


def test_with_preemption_off_the_message_does_not_mention_it():
    wording = {**DEFAULT.wording, "no preemption": " no new claims to deallocate; preemption: {why}"}
    cluster = k8slab.load(nodes="1x4:8Gi", release=replace(DEFAULT, wording=wording))
    decision = cluster.schedule(k8slab.pod("web", requests={"cpu": 5}), replace(cluster.profile, preempts=False))
    assert decision.message == "0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate"
