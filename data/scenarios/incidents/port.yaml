# Two containers, one port, no PID 1.
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1}, annotations: {k8slab/format: "1"}}
status: {capacity: {cpu: 2, memory: 4Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Pod
metadata:
  name: shop
  annotations: {k8slab/listen.shop: "8080", k8slab/listen.admin: "8080"}
spec:
  shareProcessNamespace: true
  containers:
  - {name: shop, image: "shop:1", ports: [{containerPort: 8080}]}
  - {name: admin, image: "admin:1", ports: [{containerPort: 8081}]}
