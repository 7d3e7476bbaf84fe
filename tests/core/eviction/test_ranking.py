from hypothesis import given, settings
from hypothesis import strategies as st

import k8slab
from k8slab.classroom import authoring

PRIORITIES = (0, 10, 100, 1000)
MEBIBYTES = st.sampled_from(range(0, 2049, 128))
PODS = st.fixed_dictionaries(
    {"request": MEBIBYTES, "usage": MEBIBYTES, "limited": st.booleans(), "priority": st.sampled_from(PRIORITIES)}
)


@settings(max_examples=40)
@given(st.lists(PODS, min_size=2, max_size=8))
def test_a_pod_within_its_request_never_goes_before_one_above_it(pods):
    cluster = k8slab.load(authoring.classes(PRIORITIES), nodes="1x64:64Gi")
    above = {}
    for number, pod in enumerate(pods):
        name = f"p{number}"
        requests = authoring.amounts(cpu=100 if pod["request"] else 0, memory=pod["request"])
        container = authoring.container(requests=requests, limits=requests if pod["limited"] else None)
        cluster.apply(authoring.pod(name, container, priorityClassName=authoring.ranked(pod["priority"])))
        cluster.use(name, memory=f"{pod['usage']}Mi")
        above[name] = pod["usage"] > pod["request"]

    order = [above[name] for name in cluster.nodes["node-1"].eviction().ranking]
    assert order == sorted(above.values(), reverse=True)
