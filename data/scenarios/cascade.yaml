# A pod with no limit leaks. Each host's own programs hold 600Mi, and work from 400Mi of page cache.
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
evictionHard: {memory.available: 100Mi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1}
  annotations: {k8slab/format: "1", k8slab/usage: "memory=600Mi, cache=400Mi"}
status: {capacity: {cpu: 2, memory: 4Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata:
  name: node-2
  labels: {kubernetes.io/hostname: node-2}
  annotations: {k8slab/usage: "memory=600Mi, cache=400Mi"}
status: {capacity: {cpu: 2, memory: 4Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata:
  name: node-3
  labels: {kubernetes.io/hostname: node-3}
  annotations: {k8slab/usage: "memory=600Mi, cache=400Mi"}
status: {capacity: {cpu: 2, memory: 4Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata:
  name: node-4
  labels: {kubernetes.io/hostname: node-4}
  annotations: {k8slab/usage: "memory=600Mi, cache=400Mi"}
status: {capacity: {cpu: 2, memory: 4Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: greedy}
spec:
  replicas: 1
  selector: {matchLabels: {app: greedy}}
  template:
    metadata: {labels: {app: greedy}, annotations: {k8slab/usage: "memory=100Mi, leak=16Mi"}}
    spec:
      containers:
      - name: app
        image: greedy:1
        resources: {requests: {memory: 100Mi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}, annotations: {k8slab/usage: memory=160Mi}}
    spec:
      containers:
      - name: app
        image: shop:1
        resources: {requests: {cpu: 200m, memory: 200Mi}}
