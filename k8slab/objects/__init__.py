"""The nouns: frozen, plain descriptions of Kubernetes objects."""
