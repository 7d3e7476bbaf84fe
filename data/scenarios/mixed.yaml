# Six nodes, each with something that can keep a pod off it.
apiVersion: v1
kind: Node
metadata:
  annotations: {k8slab/format: "1"}
  name: cordoned
  labels: {kubernetes.io/hostname: cordoned, topology.kubernetes.io/zone: a, disk: ssd}
spec: {unschedulable: true}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: gpu, labels: {kubernetes.io/hostname: gpu, topology.kubernetes.io/zone: a, disk: ssd}}
spec: {taints: [{key: gpu, effect: NoSchedule}]}
status: {capacity: {cpu: 8, memory: 32Gi, ephemeral-storage: 100Gi, pods: 110, nvidia.com/gpu: 1}}
---
apiVersion: v1
kind: Node
metadata: {name: full, labels: {kubernetes.io/hostname: full, topology.kubernetes.io/zone: a, disk: ssd}}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: old, labels: {kubernetes.io/hostname: old, topology.kubernetes.io/zone: b, disk: hdd}}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: edge, labels: {kubernetes.io/hostname: edge, topology.kubernetes.io/zone: b, disk: ssd}}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: roomy, labels: {kubernetes.io/hostname: roomy, topology.kubernetes.io/zone: c, disk: ssd}}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Pod
metadata: {name: batch, annotations: {k8slab/usage: "cpu=50m"}}
spec:
  nodeName: full
  containers:
  - name: app
    image: batch:1
    resources: {requests: {cpu: 3500m, memory: 2Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: proxy}
spec:
  nodeName: edge
  containers:
  - name: app
    image: proxy:1
    resources: {requests: {cpu: 200m}}
    ports: [{containerPort: 80, hostPort: 80}]
---
apiVersion: v1
kind: Pod
metadata: {name: cache, labels: {app: cache}}
spec:
  nodeName: old
  containers:
  - name: app
    image: cache:1
    resources: {requests: {cpu: 500m, memory: 1Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: web-1, labels: {app: web}}
spec:
  nodeName: edge
  containers:
  - name: app
    image: web-1:1
    resources: {requests: {cpu: 500m}}
---
apiVersion: v1
kind: Pod
metadata: {name: web-2, labels: {app: web}}
spec:
  nodeName: roomy
  containers:
  - name: app
    image: web-2:1
    resources: {requests: {cpu: 500m}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-1}
spec:
  capacity: {storage: 10Gi}
  nodeAffinity:
    required:
      nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [b]}]}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {volumeName: disk-1, resources: {requests: {storage: 10Gi}}}
