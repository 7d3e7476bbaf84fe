# The init container that changed everything.
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cpuManagerPolicy: static
kubeReserved: {cpu: 1}
---
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1}, annotations: {k8slab/format: "1"}}
status: {capacity: {cpu: 4, memory: 16Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Pod
metadata: {name: agent}
spec:
  nodeName: node-1
  containers:
  - name: app
    image: agent:1
    resources: {requests: {cpu: 500m}}
---
apiVersion: v1
kind: Pod
metadata: {name: ledger}
spec:
  containers:
  - name: app
    image: ledger:1
    resources: {limits: {cpu: 2, memory: 4Gi}}
  initContainers:
  - name: migrate
    image: migrate:1
    resources: {}
