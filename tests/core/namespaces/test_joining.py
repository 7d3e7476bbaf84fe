import k8slab


def test_joining_forces_a_start_order():
    assert k8slab.start_order(a="--net=container:b", b="", c="--volumes-from a").waves == (("b",), ("a",), ("c",))
    assert k8slab.start_order(a="--net=container:b", b="--volumes-from a").cycle == ("a", "b")
