# Pending on an idle cluster.
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
kubeReserved: {cpu: 100m}
---
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1}, annotations: {k8slab/format: "1"}}
status: {capacity: {cpu: 4, memory: 16Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-2, labels: {kubernetes.io/hostname: node-2}}
status: {capacity: {cpu: 4, memory: 16Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-3, labels: {kubernetes.io/hostname: node-3}}
status: {capacity: {cpu: 4, memory: 16Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Pod
metadata: {name: legacy-1, annotations: {k8slab/usage: "cpu=320m"}}
spec:
  nodeName: node-1
  containers:
  - name: app
    image: legacy-1:1
    resources: {requests: {cpu: 3000m}}
---
apiVersion: v1
kind: Pod
metadata: {name: legacy-2, annotations: {k8slab/usage: "cpu=320m"}}
spec:
  nodeName: node-2
  containers:
  - name: app
    image: legacy-2:1
    resources: {requests: {cpu: 3000m}}
---
apiVersion: v1
kind: Pod
metadata: {name: legacy-3, annotations: {k8slab/usage: "cpu=320m"}}
spec:
  nodeName: node-3
  containers:
  - name: app
    image: legacy-3:1
    resources: {requests: {cpu: 3000m}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: thumbnailer}
spec:
  replicas: 1
  selector: {matchLabels: {app: thumbnailer}}
  template:
    metadata: {labels: {app: thumbnailer}}
    spec:
      containers:
      - name: app
        image: thumbnailer:1
        resources:
          requests: {cpu: 1500m}
