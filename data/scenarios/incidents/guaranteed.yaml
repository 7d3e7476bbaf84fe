# Guaranteed, and evicted. Both pods prefer the node with the fast disk, where a backup job runs on the host.
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1, disk: ssd}
  annotations: {k8slab/format: "1", k8slab/usage: memory=2750Mi}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-2, labels: {kubernetes.io/hostname: node-2}}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: customer-facing}
value: 1000
---
apiVersion: v1
kind: Pod
metadata: {name: storefront, annotations: {k8slab/usage: "memory=2500Mi"}}
spec:
  priorityClassName: customer-facing
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 100, preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}}
  containers:
  - name: app
    image: storefront:1
    resources: {requests: {memory: 3Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: vault-db, annotations: {k8slab/usage: "memory=2900Mi"}}
spec:
  affinity:
    nodeAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 100, preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}}
  containers:
  - name: app
    image: vault-db:1
    resources: {limits: {cpu: 1, memory: 3Gi}}
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
systemReserved: {memory: 0}
evictionHard: {memory.available: 100Mi}
