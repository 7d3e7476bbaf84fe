# Throttled at a third of the limit.
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1}, annotations: {k8slab/format: "1"}}
status: {capacity: {cpu: 8, memory: 16Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Pod
metadata: {name: quotes, annotations: {k8slab/usage: "cpu=160m"}}
spec:
  containers:
  - name: app
    image: quotes:1
    resources: {requests: {cpu: 200m}, limits: {cpu: 500m}}
