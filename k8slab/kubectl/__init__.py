"""kubectl's verbs, on a cluster of the model. It parses and prints; what happens is decided in `cluster/`.

Start at `command`, which splits a line with `parsing` and hands a `call` to one of the `verbs`. Nothing here starts a
real kubectl or reads a kubeconfig.
"""
