# One node with a pod of each class.
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: systemd
kubeReserved: {cpu: 200m, memory: 412Mi}
---
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1}, annotations: {k8slab/format: "1", k8slab/usage: memory=400Mi}}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Pod
metadata: {name: db, annotations: {k8slab/usage: "cpu=1, memory=1800Mi"}}
spec:
  containers:
  - name: postgres
    image: db:1
    resources: {limits: {cpu: 1, memory: 2Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: web, annotations: {k8slab/usage: "cpu=500m, memory=700Mi", k8slab/usage.log: memory=50Mi}}
spec:
  containers:
  - name: app
    image: web:1
    resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {cpu: 2, memory: 2Gi}}
  - name: log
    image: log:1
    resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {memory: 256Mi}}
---
apiVersion: v1
kind: Pod
metadata: {name: reports, annotations: {k8slab/usage: "memory=1Gi"}}
spec:
  containers:
  - name: app
    image: reports:1
    resources: {requests: {cpu: 1, memory: 2Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: scratch, annotations: {k8slab/usage: "memory=600Mi"}}
spec:
  containers:
  - name: shell
    image: scratch:1
    resources: {}
