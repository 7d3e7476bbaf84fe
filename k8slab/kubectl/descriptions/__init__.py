"""What `kubectl describe` prints for each kind, as far as the model knows it. Upstream: kubectl's describe.go.

A description is a list of lines in which a tab ends a cell. `layout.aligned` then makes the columns.
"""
