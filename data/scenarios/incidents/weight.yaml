# Slower after the move to cgroup v2. The pod and the host's services both want every core.
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1}, annotations: {k8slab/format: "1", k8slab/usage: cpu=3}}
status: {capacity: {cpu: 3, memory: 8Gi, ephemeral-storage: 100Gi, pods: 110}}
---
apiVersion: v1
kind: Pod
metadata: {name: worker, annotations: {k8slab/usage: "cpu=3"}}
spec:
  containers:
  - name: app
    image: worker:1
    resources: {requests: {cpu: 2}}
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
cgroupDriver: systemd
systemReserved: {cpu: 1}
enforceNodeAllocatable: [pods]
