# Four nodes that all fit a small pod, and differ in everything that is scored.
apiVersion: v1
kind: Node
metadata: {name: empty, labels: {kubernetes.io/hostname: empty, topology.kubernetes.io/zone: a}, annotations: {k8slab/format: "1"}}
spec: {taints: [{key: spot, effect: PreferNoSchedule}]}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: even, labels: {kubernetes.io/hostname: even, topology.kubernetes.io/zone: a, disk: ssd}}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: lopsided, labels: {kubernetes.io/hostname: lopsided, topology.kubernetes.io/zone: b}}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}, images: [{names: ["web:1"], sizeBytes: 2000000000}]}
---
apiVersion: v1
kind: Node
metadata: {name: busy, labels: {kubernetes.io/hostname: busy, topology.kubernetes.io/zone: b, disk: ssd}}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Pod
metadata: {name: db, labels: {app: db}}
spec:
  nodeName: even
  containers:
  - name: app
    image: db:1
    resources: {requests: {cpu: 1500m, memory: 3Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: encode}
spec:
  nodeName: lopsided
  containers:
  - name: app
    image: encode:1
    resources: {requests: {cpu: 2500m, memory: 512Mi}}
---
apiVersion: v1
kind: Pod
metadata: {name: search}
spec:
  nodeName: busy
  containers:
  - name: app
    image: search:1
    resources: {requests: {cpu: 2, memory: 4Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: web-1, labels: {app: web}}
spec:
  nodeName: busy
  containers:
  - name: app
    image: web-1:1
    resources: {requests: {cpu: 500m, memory: 1Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: web-2, labels: {app: web}}
spec:
  nodeName: busy
  containers:
  - name: app
    image: web-2:1
    resources: {requests: {cpu: 500m, memory: 1Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: web-3, labels: {app: web}}
spec:
  nodeName: even
  containers:
  - name: app
    image: web-3:1
    resources: {requests: {cpu: 100m, memory: 256Mi}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{port: 80}]}
