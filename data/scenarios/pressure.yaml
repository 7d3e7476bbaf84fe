# One node with little memory to spare. The host uses 500Mi.
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
evictionHard: {memory.available: 300Mi, nodefs.available: 10%, nodefs.inodesFree: 5%, pid.available: 5%}
mergeDefaultEvictionSettings: true
---
apiVersion: v1
kind: Node
metadata:
  name: node-1
  labels: {kubernetes.io/hostname: node-1}
  annotations: {k8slab/format: "1", k8slab/usage: "memory=500Mi, disk=20Gi", k8slab/machine: "images=20Gi, unused_images=15Gi, pid_max=32768"}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: important}
value: 1000
---
apiVersion: v1
kind: Pod
metadata: {name: db, annotations: {k8slab/usage: "memory=2800Mi"}}
spec:
  containers:
  - name: app
    image: db:1
    resources: {limits: {cpu: 1, memory: 3Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: api, annotations: {k8slab/usage: "memory=1200Mi"}}
spec:
  priorityClassName: important
  containers:
  - name: app
    image: api:1
    resources: {requests: {cpu: 500m, memory: 1Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: reports, annotations: {k8slab/usage: "memory=400Mi"}}
spec:
  containers:
  - name: app
    image: reports:1
    resources: {requests: {cpu: 500m, memory: 512Mi}}
---
apiVersion: v1
kind: Pod
metadata: {name: scratch, annotations: {k8slab/usage: "memory=900Mi"}}
spec:
  containers:
  - name: app
    image: scratch:1
    resources: {}
