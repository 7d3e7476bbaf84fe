# Preemption that never comes.
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1}, annotations: {k8slab/format: "1"}}
status: {capacity: {cpu: 2, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-2, labels: {kubernetes.io/hostname: node-2}}
status: {capacity: {cpu: 2, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-3, labels: {kubernetes.io/hostname: node-3}}
status: {capacity: {cpu: 2, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-4, labels: {kubernetes.io/hostname: node-4}}
status: {capacity: {cpu: 2, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-5, labels: {kubernetes.io/hostname: node-5}}
status: {capacity: {cpu: 2, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-6, labels: {kubernetes.io/hostname: node-6}}
status: {capacity: {cpu: 2, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: polite}
value: 1000
preemptionPolicy: Never
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: infrastructure}
value: 1000
---
apiVersion: v1
kind: Pod
metadata: {name: render}
spec:
  nodeName: node-6
  containers:
  - name: app
    image: render:1
    resources: {requests: {cpu: 1600m}}
---
apiVersion: v1
kind: Pod
metadata: {name: thumbs}
spec:
  nodeName: node-6
  containers:
  - name: app
    image: thumbs:1
    resources: {requests: {cpu: 300m}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: node-agent}
spec:
  selector: {matchLabels: {app: node-agent}}
  template:
    metadata: {labels: {app: node-agent}}
    spec:
      containers:
      - name: app
        image: node-agent:1
        resources: {requests: {cpu: 200m}}
