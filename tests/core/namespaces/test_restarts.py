"""Behaviour that no recording shows. The expected values follow upstream's source and docs."""

import k8slab
from k8slab.classroom import authoring


def test_restarts_back_off_up_to_five_minutes():
    cluster = k8slab.load(authoring.node(), k8slab.pod("web", limits={"memory": "1Mi"}, usage={"memory": "2Mi"}))
    events = cluster.run("20m")
    waits = [
        start.time - kill.time for kill, start in zip(events.only("OOMKilled"), events.only("Restarted"), strict=False)
    ]
    assert waits == [0, 10, 20, 40, 80, 160, 300, 300]
    assert cluster.get("pods").rows[0]["STATUS"] == "CrashLoopBackOff"
