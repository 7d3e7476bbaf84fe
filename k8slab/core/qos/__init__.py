"""A pod's quality-of-service class, and its effective requests.

Read the files in this order:

1. `classes`: Guaranteed, Burstable or BestEffort, from each container's requests and limits.
2. `requests`: how much the whole pod asks for, with init containers, sidecars and overhead counted.
"""
