"""`k8slab assign` writes a `notebook` and printed `sheets` for each student, and `k8slab take` fetches one."""
