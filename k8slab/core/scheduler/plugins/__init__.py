"""One scheduler rule in each file, under its upstream name.

A file holds all that there is to say about its rule: the filter, the score, the score's chart, and the arguments that a
configuration may give. It ends with `PLUGINS`, which lists the rule under each name that it has had in some release.
`LOCAL = True` says that what the rule says of a node depends only on the pod and on that node's own facts and totals.
"""
