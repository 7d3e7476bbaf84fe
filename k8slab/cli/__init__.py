"""The `k8slab` command.

`parser.py` reads the command line, and `main.py` runs the command that it names. A command is a function of that name
in `pods.py`, `node.py`, `what_if.py`, `recordings.py`, `teaching.py` or `lab.py`. `common.py` has the input and the
output that they share.
"""
