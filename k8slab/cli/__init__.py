"""The `k8slab` command."""
