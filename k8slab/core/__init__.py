"""The rules of Kubernetes, as functions from objects to results. Nothing here changes a cluster.

There are five topics. Read them in this order, for each builds only on those above it:

1. `qos`: a pod's class, and how much the whole pod requests.
2. `scheduler`: which node a pod goes to.
3. `eviction`: which pods the kubelet removes, or turns away, when its node runs short.
4. `cgroups`: how requests and limits reach the kernel, and what the kernel does with them.
5. `namespaces`: what the containers of a pod share, and what survives a death.

The `__init__.py` of each topic gives the order of its files. The nouns that the rules speak of, such as `Pod` and
`Host`, are in `k8slab/objects`. "Upstream" in a docstring names the function in Kubernetes, or in Linux, that a rule
models.
"""
