# A small web shop on three nodes. The tour follows one more pod into it.
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: systemd
kubeReserved: {cpu: 200m, memory: 412Mi}
evictionHard: {memory.available: 100Mi, nodefs.available: 10%, nodefs.inodesFree: 5%, imagefs.available: 15%}
---
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: a}}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-2, labels: {kubernetes.io/hostname: node-2, topology.kubernetes.io/zone: a}}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Node
metadata: {name: node-3, labels: {kubernetes.io/hostname: node-3, topology.kubernetes.io/zone: b}}
status: {capacity: {cpu: 4, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: batch}
value: -10
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: important}
value: 1000
---
apiVersion: v1
kind: Pod
metadata: {name: db, annotations: {k8slab/format: "1", k8slab/usage: memory=3500Mi}}
spec:
  nodeName: node-1
  priorityClassName: important
  containers: [{name: postgres, image: "postgres:17", resources: {limits: {cpu: 2, memory: 4Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: backup, annotations: {k8slab/usage: memory=300Mi}}
spec:
  nodeName: node-1
  priorityClassName: batch
  containers: [{name: backup, image: "backup:1", resources: {requests: {cpu: 1500m, memory: 512Mi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: cache, annotations: {k8slab/usage: memory=1900Mi}}
spec:
  nodeName: node-2
  containers: [{name: redis, image: "redis:8", resources: {limits: {cpu: 500m, memory: 2Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: reports, annotations: {k8slab/usage: memory=800Mi}}
spec:
  nodeName: node-2
  containers: [{name: reports, image: "reports:1", resources: {requests: {cpu: 800m, memory: 1Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: scratch, annotations: {k8slab/usage: memory=2000Mi}}
spec:
  nodeName: node-2
  containers: [{name: shell, image: "busybox:1"}]
---
apiVersion: v1
kind: Pod
metadata: {name: search, annotations: {k8slab/usage: memory=3Gi}}
spec:
  nodeName: node-3
  containers: [{name: search, image: "search:1", resources: {requests: {cpu: 1, memory: 4Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: resize, annotations: {k8slab/usage: memory=500Mi}}
spec:
  nodeName: node-3
  priorityClassName: batch
  containers: [{name: resize, image: "resize:1", resources: {requests: {cpu: 800m, memory: 1Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: mail, annotations: {k8slab/usage: memory=200Mi}}
spec:
  nodeName: node-3
  priorityClassName: batch
  containers: [{name: mail, image: "mail:1", resources: {requests: {cpu: 700m, memory: 512Mi}}}]
