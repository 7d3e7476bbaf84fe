"""Kubernetes' nouns: frozen, plain descriptions of its objects and of the values in them.

Start with `quantity` (amounts such as 500m), `meta` (what every object has), `pod` and `node`.
`manifests/` makes these objects from text, and the rules in `core/` read them.
"""
