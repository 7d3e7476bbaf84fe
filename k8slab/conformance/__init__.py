"""The model, held against recordings of real Kubernetes."""

from k8slab.conformance.adapter import predict

__all__ = ["predict"]
