# Three empty nodes in two zones.
apiVersion: v1
kind: Node
metadata: {name: node-1, labels: {kubernetes.io/hostname: node-1, topology.kubernetes.io/zone: a}, annotations: {k8slab/format: "1"}}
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
