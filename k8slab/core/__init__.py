"""The rules of Kubernetes, as functions from objects to results."""
