# One letter.
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
evictionHard: {memory.available: 100Mi}
---
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1}, annotations: {k8slab/format: "1"}}
status: {capacity: {cpu: 4, memory: 4Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-2, labels: {kubernetes.io/hostname: node-2}}
status: {capacity: {cpu: 4, memory: 4Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: geocoder}
spec:
  replicas: 30
  selector: {matchLabels: {app: geocoder}}
  template:
    metadata: {labels: {app: geocoder}, annotations: {k8slab/usage: memory=380Mi}}
    spec:
      containers:
      - name: app
        image: geocoder:1
        resources: {requests: {memory: 400m}}
