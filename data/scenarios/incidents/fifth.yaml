# OOMKilled at a fifth of its limit. The chapter makes a program on the host fill the node.
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1}, annotations: {k8slab/format: "1", k8slab/usage: memory=1Gi}}
status: {capacity: {cpu: 4, memory: 16Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Pod
metadata: {name: shop, annotations: {k8slab/usage: "memory=7000Mi", k8slab/usage.log-shipper: memory=50Mi}}
spec:
  containers:
  - name: app
    image: shop:1
    resources: {requests: {memory: 8Gi}}
  - name: log-shipper
    image: shipper:1
    resources: {requests: {memory: 64Mi}, limits: {memory: 256Mi}}
