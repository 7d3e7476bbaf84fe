"""Reading a student's answer from their code. `check` in an assigned notebook and `k8slab grade` both read it here.

Read `code`, `values`, `reading` and `checker`, in that order. Only `process` and `calling` ever run a student's code.
"""
