# Three full nodes, with pods of five priorities.
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1}, annotations: {k8slab/format: "1"}}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-2, labels: {kubernetes.io/hostname: node-2}}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-3, labels: {kubernetes.io/hostname: node-3}}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: spare}
value: 1
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: batch}
value: 10
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: normal}
value: 100
globalDefault: true
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 500
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: critical}
value: 1000
---
apiVersion: v1
kind: Pod
metadata: {name: db, labels: {app: db}}
spec:
  nodeName: node-1
  priorityClassName: critical
  containers:
  - name: app
    image: db:1
    resources: {requests: {cpu: 2500m}}
---
apiVersion: v1
kind: Pod
metadata: {name: api, labels: {app: api}}
spec:
  nodeName: node-1
  priorityClassName: normal
  containers:
  - name: app
    image: api:1
    resources: {requests: {cpu: 1500m}}
---
apiVersion: v1
kind: Pod
metadata: {name: web, labels: {app: web}}
spec:
  nodeName: node-2
  priorityClassName: normal
  containers:
  - name: app
    image: web:1
    resources: {requests: {cpu: 1500m}}
---
apiVersion: v1
kind: Pod
metadata: {name: train, labels: {app: train}}
spec:
  nodeName: node-2
  priorityClassName: batch
  containers:
  - name: app
    image: train:1
    resources: {requests: {cpu: 1800m}}
---
apiVersion: v1
kind: Pod
metadata: {name: lint, labels: {app: lint}}
spec:
  nodeName: node-2
  priorityClassName: spare
  containers:
  - name: app
    image: lint:1
    resources: {requests: {cpu: 700m}}
---
apiVersion: v1
kind: Pod
metadata: {name: pay, labels: {app: pay}}
spec:
  nodeName: node-3
  priorityClassName: high
  containers:
  - name: app
    image: pay:1
    resources: {requests: {cpu: 2000m}}
---
apiVersion: v1
kind: Pod
metadata: {name: mail, labels: {app: mail}}
spec:
  nodeName: node-3
  priorityClassName: normal
  containers:
  - name: app
    image: mail:1
    resources: {requests: {cpu: 1000m}}
---
apiVersion: v1
kind: Pod
metadata: {name: index, labels: {app: index}}
spec:
  nodeName: node-3
  priorityClassName: batch
  containers:
  - name: app
    image: index:1
    resources: {requests: {cpu: 1000m}}
