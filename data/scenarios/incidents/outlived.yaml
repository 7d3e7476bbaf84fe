# BestEffort outlives Burstable.
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
evictionHard: {memory.available: 100Mi}
---
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1}, annotations: {k8slab/format: "1", k8slab/usage: memory=550Mi}}
status: {capacity: {cpu: 2, memory: 4Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: important}
value: 1000
---
apiVersion: v1
kind: Pod
metadata: {name: scratch, annotations: {k8slab/usage: "memory=900Mi"}}
spec:
  containers:
  - name: app
    image: scratch:1
    resources: {}
---
apiVersion: v1
kind: Pod
metadata: {name: reports, annotations: {k8slab/usage: "memory=2600Mi"}}
spec:
  containers:
  - name: app
    image: reports:1
    resources: {requests: {memory: 200Mi}}
