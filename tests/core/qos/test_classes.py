import pytest

import k8slab
from k8slab.classroom import authoring
from k8slab.core.qos.classes import class_map
from k8slab.objects.quantity import Quantity

BOTH = {"cpu": 1, "memory": "1Gi"}


@pytest.mark.parametrize(
    ("fields", "name", "reason"),
    [
        ({}, "BestEffort", "no container has a CPU or memory"),
        ({"limits": {"cpu": 0, "ephemeral-storage": "1Gi"}}, "BestEffort", "no container has a CPU or memory"),
        ({"limits": BOTH}, "Guaranteed", "every container has"),
        ({"resources": {"limits": BOTH}}, "Guaranteed", "the pod as a whole has"),
        ({"limits": BOTH, "requests": {"cpu": "500m"}}, "Burstable", "requests cpu 500m and is limited to 1"),
        ({"limits": BOTH, "initContainers": [authoring.container("setup")]}, "Burstable", "setup has no cpu limit"),
    ],
)
def test_the_class_and_its_reason(fields, name, reason):
    qos_class = k8slab.qos_class(pod=k8slab.pod("web", **fields))
    assert qos_class.name == name
    assert reason in qos_class.reason


def test_the_map_has_a_row_for_each_limit_and_a_column_for_each_request():
    pod = k8slab.qos_class(k8slab.pod("web", limits={"cpu": 1})).pod
    values = [Quantity.parse(text) for text in ("0", "1Gi", "2Gi")]
    assert class_map(pod, "memory", values) == [
        ["Burstable", "Burstable", "Burstable"],
        ["Guaranteed", "Guaranteed", "refused"],
        ["Guaranteed", "Burstable", "Guaranteed"],
    ]
