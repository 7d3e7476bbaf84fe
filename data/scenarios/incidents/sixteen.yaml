# Sixteen is not four times four.
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
kubeReserved: {memory: 1Gi}
systemReserved: {memory: 512Mi}
evictionHard: {memory.available: 500Mi}
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1}
  annotations: {k8slab/format: "1", k8slab/usage: memory=1300Mi}
status: {capacity: {cpu: 4, memory: 16Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cache}
spec:
  replicas: 4
  selector: {matchLabels: {app: cache}}
  template:
    metadata: {labels: {app: cache}, annotations: {k8slab/usage: memory=3400Mi}}
    spec:
      containers:
      - name: app
        image: cache:1
        resources: {requests: {memory: 4Gi}}
