# A made-up cluster, in the form that `kubectl get ... -A -o yaml` writes, with the usage of its pods.
apiVersion: v1
kind: List
items:
- apiVersion: v1
  kind: Node
  metadata:
    name: a-1
    labels: {kubernetes.io/hostname: a-1, topology.kubernetes.io/zone: zone-a}
    uid: 36c87ddb-79af-4fac-8915-3c78b39570d4
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1000'
  status:
    capacity: {cpu: 4000m, memory: 16384Mi, pods: 110, ephemeral-storage: 100Gi}
    allocatable: {cpu: 3900m, memory: 15260Mi, pods: 110, ephemeral-storage: 90Gi}
    conditions:
    - {type: Ready, status: 'True'}
    nodeInfo: {kubeletVersion: v1.34.3}
- apiVersion: v1
  kind: Node
  metadata:
    name: b-1
    labels: {kubernetes.io/hostname: b-1, topology.kubernetes.io/zone: zone-b}
    uid: 5362e28b-2186-4f5c-8f08-c6ce56c3e20e
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1001'
  status:
    capacity: {cpu: 4000m, memory: 16384Mi, pods: 110, ephemeral-storage: 100Gi}
    allocatable: {cpu: 3900m, memory: 15260Mi, pods: 110, ephemeral-storage: 90Gi}
    conditions:
    - {type: Ready, status: 'True'}
    nodeInfo: {kubeletVersion: v1.34.3}
- apiVersion: v1
  kind: Node
  metadata:
    name: c-1
    labels: {kubernetes.io/hostname: c-1, topology.kubernetes.io/zone: zone-c}
    uid: ba694125-7c7f-4e55-87ba-a049a3cafdcf
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1002'
  status:
    capacity: {cpu: 4000m, memory: 16384Mi, pods: 110, ephemeral-storage: 100Gi}
    allocatable: {cpu: 3900m, memory: 15260Mi, pods: 110, ephemeral-storage: 90Gi}
    conditions:
    - {type: Ready, status: 'True'}
    nodeInfo: {kubeletVersion: v1.34.3}
- apiVersion: v1
  kind: Node
  metadata:
    name: a-2
    labels: {kubernetes.io/hostname: a-2, topology.kubernetes.io/zone: zone-a}
    uid: 10fcdd63-5e7d-4c76-8e88-6ab6dda91bfd
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1003'
  status:
    capacity: {cpu: 4000m, memory: 16384Mi, pods: 110, ephemeral-storage: 100Gi}
    allocatable: {cpu: 3900m, memory: 15260Mi, pods: 110, ephemeral-storage: 90Gi}
    conditions:
    - {type: Ready, status: 'True'}
    nodeInfo: {kubeletVersion: v1.34.3}
- apiVersion: v1
  kind: Node
  metadata:
    name: b-2
    labels: {kubernetes.io/hostname: b-2, topology.kubernetes.io/zone: zone-b}
    uid: fe836e80-1fa8-4376-8f3e-0d5d471f6544
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1004'
  status:
    capacity: {cpu: 4000m, memory: 16384Mi, pods: 110, ephemeral-storage: 100Gi}
    allocatable: {cpu: 3900m, memory: 15260Mi, pods: 110, ephemeral-storage: 90Gi}
    conditions:
    - {type: Ready, status: 'True'}
    nodeInfo: {kubeletVersion: v1.34.3}
- apiVersion: v1
  kind: Node
  metadata:
    name: c-2
    labels: {kubernetes.io/hostname: c-2, topology.kubernetes.io/zone: zone-c}
    uid: a6161c1a-0f09-453e-804f-98edc4128aee
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1005'
  status:
    capacity: {cpu: 4000m, memory: 16384Mi, pods: 110, ephemeral-storage: 100Gi}
    allocatable: {cpu: 3900m, memory: 15260Mi, pods: 110, ephemeral-storage: 90Gi}
    conditions:
    - {type: Ready, status: 'True'}
    nodeInfo: {kubeletVersion: v1.34.3}
- apiVersion: v1
  kind: Node
  metadata:
    name: gpu-1
    labels: {kubernetes.io/hostname: gpu-1, topology.kubernetes.io/zone: zone-a}
    uid: 036dbfd7-e0e5-46f1-85b1-c117c01c314c
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1006'
  spec:
    taints:
    - {key: gpu, effect: NoSchedule}
  status:
    capacity: {cpu: 8000m, memory: 32768Mi, pods: 110, ephemeral-storage: 100Gi}
    allocatable: {cpu: 7900m, memory: 31644Mi, pods: 110, ephemeral-storage: 90Gi}
    conditions:
    - {type: Ready, status: 'True'}
    nodeInfo: {kubeletVersion: v1.34.3}
- apiVersion: scheduling.k8s.io/v1
  kind: PriorityClass
  metadata: {name: important, uid: d5f0aab1-117d-4157-8133-83a91b50b5aa, creationTimestamp: '2026-01-01T09:00:00Z',
    resourceVersion: '1007'}
  value: 1000
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: gateway, namespace: shop, uid: 3d8ae0ab-cbbc-412d-84ce-6633984e899b, creationTimestamp: '2026-01-01T09:00:00Z',
    resourceVersion: '1008'}
  spec:
    minAvailable: 3
    selector:
      matchLabels: {app: gateway}
  status: {disruptionsAllowed: 0}
- apiVersion: apps/v1
  kind: DaemonSet
  metadata: {name: log-agent, namespace: kube-system, uid: 425839b3-5aba-462e-8b62-e246eb445ca9, creationTimestamp: '2026-01-01T09:00:00Z',
    resourceVersion: '1009'}
  spec:
    selector:
      matchLabels: {app: log-agent}
    template:
      metadata:
        labels: {app: log-agent}
      spec:
        tolerations:
        - {operator: Exists}
        priorityClassName: system-node-critical
        containers:
        - name: agent
          image: agent:1
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 256Mi}
- apiVersion: apps/v1
  kind: StatefulSet
  metadata: {name: db, namespace: shop, uid: f8dc4cc4-51da-4053-8168-4904221ec5aa, creationTimestamp: '2026-01-01T09:00:00Z',
    resourceVersion: '1010'}
  spec:
    replicas: 2
    selector:
      matchLabels: {app: db}
    template:
      metadata:
        labels: {app: db}
      spec:
        priorityClassName: important
        containers:
        - name: postgres
          image: postgres:1
          resources:
            limits: {cpu: 2000m, memory: 8192Mi}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: gateway, namespace: shop, uid: a8832168-8a94-4b14-8d7a-778695bf6c8c, creationTimestamp: '2026-01-01T09:00:00Z',
    resourceVersion: '1011'}
  spec:
    replicas: 3
    selector:
      matchLabels: {app: gateway}
    template:
      metadata:
        labels: {app: gateway}
      spec:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: topology.kubernetes.io/zone
              labelSelector:
                matchLabels: {app: gateway}
        containers:
        - name: envoy
          image: envoy:1
          resources:
            requests: {cpu: 500m, memory: 512Mi}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web, namespace: shop, uid: e1c51ede-e878-4990-82e2-faee552b84bc, creationTimestamp: '2026-01-01T09:00:00Z',
    resourceVersion: '1012'}
  spec:
    replicas: 6
    selector:
      matchLabels: {app: web}
    template:
      metadata:
        labels: {app: web}
      spec:
        containers:
        - name: app
          image: app:1
          resources:
            requests: {cpu: 700m, memory: 1024Mi}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: cart, namespace: shop, uid: d674e148-cd77-495b-8c30-25d99147305d, creationTimestamp: '2026-01-01T09:00:00Z',
    resourceVersion: '1013'}
  spec:
    replicas: 2
    selector:
      matchLabels: {app: cart}
    template:
      metadata:
        labels: {app: cart}
      spec:
        containers:
        - name: app
          image: app:1
          resources:
            limits: {cpu: 1000m, memory: 2048Mi}
        - name: proxy
          image: proxy:1
          resources:
            requests: {cpu: 100m, memory: 64Mi}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: geocoder, namespace: shop, uid: 62c39d1d-74b3-4e56-89a1-9a4f61bd9030, creationTimestamp: '2026-01-01T09:00:00Z',
    resourceVersion: '1014'}
  spec:
    replicas: 2
    selector:
      matchLabels: {app: geocoder}
    template:
      metadata:
        labels: {app: geocoder}
      spec:
        containers:
        - name: app
          image: app:1
          resources:
            requests: {cpu: 300m, memory: 400m}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: reports, namespace: data, uid: adba2fed-1592-4d3e-883c-823302e29f7b, creationTimestamp: '2026-01-01T09:00:00Z',
    resourceVersion: '1015'}
  spec:
    replicas: 3
    selector:
      matchLabels: {app: reports}
    template:
      metadata:
        labels: {app: reports}
      spec:
        containers:
        - name: app
          image: app:1
          resources:
            requests: {cpu: 900m, memory: 2048Mi}
            limits: {memory: 65536Mi}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: trainer, namespace: data, uid: fae187a3-9c1e-40db-8df9-399bab94e740, creationTimestamp: '2026-01-01T09:00:00Z',
    resourceVersion: '1016'}
  spec:
    replicas: 1
    selector:
      matchLabels: {app: trainer}
    template:
      metadata:
        labels: {app: trainer}
      spec:
        containers:
        - name: app
          image: app:1
          resources:
            requests: {cpu: 3000m, memory: 6144Mi}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: gateway-5tmnjbjtd
    namespace: shop
    uid: 4b4470c7-bf12-409e-825b-d918f408c87f
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: gateway, uid: a8832168-8a94-4b14-8d7a-778695bf6c8c,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1017'
  spec:
    replicas: 3
    selector:
      matchLabels: {app: gateway, pod-template-hash: 5tmnjbjtd}
    template:
      metadata:
        labels: {app: gateway, pod-template-hash: 5tmnjbjtd}
      spec:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: topology.kubernetes.io/zone
              labelSelector:
                matchLabels: {app: gateway}
        containers:
        - name: envoy
          image: envoy:1
          resources:
            requests: {cpu: 500m, memory: 512Mi}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: web-mbnml6rpq
    namespace: shop
    uid: a3905a66-4326-4bb7-8622-6398c013ead0
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: web, uid: e1c51ede-e878-4990-82e2-faee552b84bc, controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1018'
  spec:
    replicas: 6
    selector:
      matchLabels: {app: web, pod-template-hash: mbnml6rpq}
    template:
      metadata:
        labels: {app: web, pod-template-hash: mbnml6rpq}
      spec:
        containers:
        - name: app
          image: app:1
          resources:
            requests: {cpu: 700m, memory: 1024Mi}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: cart-8fkxrfktx
    namespace: shop
    uid: 2fe4dae3-6096-4cfe-852b-cd733101c88c
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: cart, uid: d674e148-cd77-495b-8c30-25d99147305d, controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1019'
  spec:
    replicas: 2
    selector:
      matchLabels: {app: cart, pod-template-hash: 8fkxrfktx}
    template:
      metadata:
        labels: {app: cart, pod-template-hash: 8fkxrfktx}
      spec:
        containers:
        - name: app
          image: app:1
          resources:
            limits: {cpu: 1000m, memory: 2048Mi}
        - name: proxy
          image: proxy:1
          resources:
            requests: {cpu: 100m, memory: 64Mi}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: geocoder-wm7rttxck
    namespace: shop
    uid: cf8332c9-7dca-48ac-8f86-2a255c0ce1ff
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: geocoder, uid: 62c39d1d-74b3-4e56-89a1-9a4f61bd9030,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1020'
  spec:
    replicas: 2
    selector:
      matchLabels: {app: geocoder, pod-template-hash: wm7rttxck}
    template:
      metadata:
        labels: {app: geocoder, pod-template-hash: wm7rttxck}
      spec:
        containers:
        - name: app
          image: app:1
          resources:
            requests: {cpu: 300m, memory: 400m}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: reports-pmm8fhxwp
    namespace: data
    uid: 1dc97d13-c103-477a-8868-f46ba4a19edc
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: reports, uid: adba2fed-1592-4d3e-883c-823302e29f7b,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1021'
  spec:
    replicas: 3
    selector:
      matchLabels: {app: reports, pod-template-hash: pmm8fhxwp}
    template:
      metadata:
        labels: {app: reports, pod-template-hash: pmm8fhxwp}
      spec:
        containers:
        - name: app
          image: app:1
          resources:
            requests: {cpu: 900m, memory: 2048Mi}
            limits: {memory: 65536Mi}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: trainer-9s5jf28kq
    namespace: data
    uid: 861dc708-40b4-45f7-8835-8d0da81f068a
    ownerReferences:
    - {apiVersion: apps/v1, kind: Deployment, name: trainer, uid: fae187a3-9c1e-40db-8df9-399bab94e740,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1022'
  spec:
    replicas: 1
    selector:
      matchLabels: {app: trainer, pod-template-hash: 9s5jf28kq}
    template:
      metadata:
        labels: {app: trainer, pod-template-hash: 9s5jf28kq}
      spec:
        containers:
        - name: app
          image: app:1
          resources:
            requests: {cpu: 3000m, memory: 6144Mi}
- apiVersion: v1
  kind: Pod
  metadata: {name: debug, namespace: data, uid: b6d53357-f8b3-4181-8920-149749982262, creationTimestamp: '2026-01-01T09:00:00Z',
    resourceVersion: '1023'}
  spec:
    containers:
    - {name: app, image: 'app:1'}
    nodeName: b-1
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.1.3
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: log-agent-pwmm6
    namespace: kube-system
    labels: {app: log-agent}
    uid: c44497ae-4e8b-40d9-8663-ed944b8b8ca4
    ownerReferences:
    - {apiVersion: apps/v1, kind: DaemonSet, name: log-agent, uid: 425839b3-5aba-462e-8b62-e246eb445ca9,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1024'
  spec:
    containers:
    - name: agent
      image: agent:1
      resources:
        requests: {cpu: 100m, memory: 128Mi}
        limits: {memory: 256Mi}
    nodeName: a-1
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values: [a-1]
    tolerations:
    - {operator: Exists}
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}
    - {key: node.kubernetes.io/disk-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/memory-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/pid-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}
    priorityClassName: system-node-critical
    priority: 2000001000
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.0.2
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: log-agent-lrmhs
    namespace: kube-system
    labels: {app: log-agent}
    uid: 6aacbdde-9e2e-4ddc-8f1b-c842a3ece0d0
    ownerReferences:
    - {apiVersion: apps/v1, kind: DaemonSet, name: log-agent, uid: 425839b3-5aba-462e-8b62-e246eb445ca9,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1025'
  spec:
    containers:
    - name: agent
      image: agent:1
      resources:
        requests: {cpu: 100m, memory: 128Mi}
        limits: {memory: 256Mi}
    nodeName: b-1
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values: [b-1]
    tolerations:
    - {operator: Exists}
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}
    - {key: node.kubernetes.io/disk-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/memory-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/pid-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}
    priorityClassName: system-node-critical
    priority: 2000001000
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.1.2
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: log-agent-h2nxx
    namespace: kube-system
    labels: {app: log-agent}
    uid: 4657d482-a516-4d65-8b63-492d2563b21d
    ownerReferences:
    - {apiVersion: apps/v1, kind: DaemonSet, name: log-agent, uid: 425839b3-5aba-462e-8b62-e246eb445ca9,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1026'
  spec:
    containers:
    - name: agent
      image: agent:1
      resources:
        requests: {cpu: 100m, memory: 128Mi}
        limits: {memory: 256Mi}
    nodeName: c-1
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values: [c-1]
    tolerations:
    - {operator: Exists}
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}
    - {key: node.kubernetes.io/disk-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/memory-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/pid-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}
    priorityClassName: system-node-critical
    priority: 2000001000
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.2.2
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: log-agent-fzx86
    namespace: kube-system
    labels: {app: log-agent}
    uid: 65afc6e0-a5cc-451c-8373-d1cd82930b6e
    ownerReferences:
    - {apiVersion: apps/v1, kind: DaemonSet, name: log-agent, uid: 425839b3-5aba-462e-8b62-e246eb445ca9,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1027'
  spec:
    containers:
    - name: agent
      image: agent:1
      resources:
        requests: {cpu: 100m, memory: 128Mi}
        limits: {memory: 256Mi}
    nodeName: a-2
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values: [a-2]
    tolerations:
    - {operator: Exists}
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}
    - {key: node.kubernetes.io/disk-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/memory-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/pid-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}
    priorityClassName: system-node-critical
    priority: 2000001000
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.3.2
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: log-agent-cmwrs
    namespace: kube-system
    labels: {app: log-agent}
    uid: 4ac0c860-4a88-4c9d-8d4d-744f56cbc846
    ownerReferences:
    - {apiVersion: apps/v1, kind: DaemonSet, name: log-agent, uid: 425839b3-5aba-462e-8b62-e246eb445ca9,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1028'
  spec:
    containers:
    - name: agent
      image: agent:1
      resources:
        requests: {cpu: 100m, memory: 128Mi}
        limits: {memory: 256Mi}
    nodeName: b-2
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values: [b-2]
    tolerations:
    - {operator: Exists}
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}
    - {key: node.kubernetes.io/disk-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/memory-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/pid-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}
    priorityClassName: system-node-critical
    priority: 2000001000
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.4.2
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: log-agent-lzvp5
    namespace: kube-system
    labels: {app: log-agent}
    uid: 4281d890-a5d7-4c28-8e36-a22c67754a3f
    ownerReferences:
    - {apiVersion: apps/v1, kind: DaemonSet, name: log-agent, uid: 425839b3-5aba-462e-8b62-e246eb445ca9,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1029'
  spec:
    containers:
    - name: agent
      image: agent:1
      resources:
        requests: {cpu: 100m, memory: 128Mi}
        limits: {memory: 256Mi}
    nodeName: c-2
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values: [c-2]
    tolerations:
    - {operator: Exists}
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}
    - {key: node.kubernetes.io/disk-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/memory-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/pid-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}
    priorityClassName: system-node-critical
    priority: 2000001000
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.5.2
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: log-agent-qv9bx
    namespace: kube-system
    labels: {app: log-agent}
    uid: 70730ff5-afcd-43b6-8438-60ab8de490a1
    ownerReferences:
    - {apiVersion: apps/v1, kind: DaemonSet, name: log-agent, uid: 425839b3-5aba-462e-8b62-e246eb445ca9,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1030'
  spec:
    containers:
    - name: agent
      image: agent:1
      resources:
        requests: {cpu: 100m, memory: 128Mi}
        limits: {memory: 256Mi}
    nodeName: gpu-1
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
          - matchFields:
            - key: metadata.name
              operator: In
              values: [gpu-1]
    tolerations:
    - {operator: Exists}
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}
    - {key: node.kubernetes.io/disk-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/memory-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/pid-pressure, operator: Exists, effect: NoSchedule}
    - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}
    priorityClassName: system-node-critical
    priority: 2000001000
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.6.2
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: db-0
    namespace: shop
    labels: {app: db, statefulset.kubernetes.io/pod-name: db-0}
    uid: db5ebb35-6fa4-4ca9-855d-d9a7e78ec821
    ownerReferences:
    - {apiVersion: apps/v1, kind: StatefulSet, name: db, uid: f8dc4cc4-51da-4053-8168-4904221ec5aa, controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1031'
  spec:
    containers:
    - name: postgres
      image: postgres:1
      resources:
        requests: {cpu: '2', memory: 8Gi}
        limits: {cpu: '2', memory: 8Gi}
    nodeName: a-1
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priorityClassName: important
    priority: 1000
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.0.3
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: db-1
    namespace: shop
    labels: {app: db, statefulset.kubernetes.io/pod-name: db-1}
    uid: a637cf98-fdfc-4fc5-8c6f-fbaf16c249f2
    ownerReferences:
    - {apiVersion: apps/v1, kind: StatefulSet, name: db, uid: f8dc4cc4-51da-4053-8168-4904221ec5aa, controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1032'
  spec:
    containers:
    - name: postgres
      image: postgres:1
      resources:
        requests: {cpu: '2', memory: 8Gi}
        limits: {cpu: '2', memory: 8Gi}
    nodeName: b-2
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priorityClassName: important
    priority: 1000
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.4.3
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: gateway-5tmnjbjtd-b2qp4
    namespace: shop
    labels: {app: gateway, pod-template-hash: 5tmnjbjtd}
    uid: dfd9658c-aacb-4bb4-8792-c144d76042c9
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: gateway-5tmnjbjtd, uid: 4b4470c7-bf12-409e-825b-d918f408c87f,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1033'
  spec:
    containers:
    - name: envoy
      image: envoy:1
      resources:
        requests: {cpu: 500m, memory: 512Mi}
    nodeName: a-2
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - labelSelector:
            matchLabels: {app: gateway}
          topologyKey: topology.kubernetes.io/zone
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.3.3
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: gateway-5tmnjbjtd-bhnsn
    namespace: shop
    labels: {app: gateway, pod-template-hash: 5tmnjbjtd}
    uid: c561f618-44c6-482e-89b3-3a9f3205f7c1
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: gateway-5tmnjbjtd, uid: 4b4470c7-bf12-409e-825b-d918f408c87f,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1034'
  spec:
    containers:
    - name: envoy
      image: envoy:1
      resources:
        requests: {cpu: 500m, memory: 512Mi}
    nodeName: c-2
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - labelSelector:
            matchLabels: {app: gateway}
          topologyKey: topology.kubernetes.io/zone
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.5.3
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: gateway-5tmnjbjtd-rslmw
    namespace: shop
    labels: {app: gateway, pod-template-hash: 5tmnjbjtd}
    uid: 004b1849-22e6-4149-8c03-b897f2a3e766
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: gateway-5tmnjbjtd, uid: 4b4470c7-bf12-409e-825b-d918f408c87f,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1035'
  spec:
    containers:
    - name: envoy
      image: envoy:1
      resources:
        requests: {cpu: 500m, memory: 512Mi}
    nodeName: b-1
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - labelSelector:
            matchLabels: {app: gateway}
          topologyKey: topology.kubernetes.io/zone
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.1.4
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-mbnml6rpq-5x47q
    namespace: shop
    labels: {app: web, pod-template-hash: mbnml6rpq}
    uid: 7eb91ab7-a5c8-4560-8db2-def6f598aea8
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web-mbnml6rpq, uid: a3905a66-4326-4bb7-8622-6398c013ead0,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1036'
  spec:
    containers:
    - name: app
      image: app:1
      resources:
        requests: {cpu: 700m, memory: 1Gi}
    nodeName: c-1
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.2.3
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-mbnml6rpq-7p4wq
    namespace: shop
    labels: {app: web, pod-template-hash: mbnml6rpq}
    uid: fb554d74-5c1b-42de-8f27-9126ce7416d2
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web-mbnml6rpq, uid: a3905a66-4326-4bb7-8622-6398c013ead0,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1037'
  spec:
    containers:
    - name: app
      image: app:1
      resources:
        requests: {cpu: 700m, memory: 1Gi}
    nodeName: a-2
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.3.4
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-mbnml6rpq-s9zsz
    namespace: shop
    labels: {app: web, pod-template-hash: mbnml6rpq}
    uid: 3bfcec8e-5b50-464e-8f70-9a46bc615849
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web-mbnml6rpq, uid: a3905a66-4326-4bb7-8622-6398c013ead0,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1038'
  spec:
    containers:
    - name: app
      image: app:1
      resources:
        requests: {cpu: 700m, memory: 1Gi}
    nodeName: b-1
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.1.5
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-mbnml6rpq-5bvxz
    namespace: shop
    labels: {app: web, pod-template-hash: mbnml6rpq}
    uid: 992cea75-90d1-47af-8a12-3ad7195255f2
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web-mbnml6rpq, uid: a3905a66-4326-4bb7-8622-6398c013ead0,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1039'
  spec:
    containers:
    - name: app
      image: app:1
      resources:
        requests: {cpu: 700m, memory: 1Gi}
    nodeName: c-2
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.5.4
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-mbnml6rpq-bgfrw
    namespace: shop
    labels: {app: web, pod-template-hash: mbnml6rpq}
    uid: e572a970-b816-4b8e-851e-efbe14ea9aed
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web-mbnml6rpq, uid: a3905a66-4326-4bb7-8622-6398c013ead0,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1040'
  spec:
    containers:
    - name: app
      image: app:1
      resources:
        requests: {cpu: 700m, memory: 1Gi}
    nodeName: b-2
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.4.4
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: web-mbnml6rpq-xcgrw
    namespace: shop
    labels: {app: web, pod-template-hash: mbnml6rpq}
    uid: deadc0c1-8ebd-46d8-841e-d509f19d9ef8
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: web-mbnml6rpq, uid: a3905a66-4326-4bb7-8622-6398c013ead0,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1041'
  spec:
    containers:
    - name: app
      image: app:1
      resources:
        requests: {cpu: 700m, memory: 1Gi}
    nodeName: a-1
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.0.4
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: cart-8fkxrfktx-x5zrx
    namespace: shop
    labels: {app: cart, pod-template-hash: 8fkxrfktx}
    uid: 481d7b2a-2595-4a23-8fab-b604f2e725a0
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: cart-8fkxrfktx, uid: 2fe4dae3-6096-4cfe-852b-cd733101c88c,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1042'
  spec:
    containers:
    - name: app
      image: app:1
      resources:
        requests: {cpu: '1', memory: 2Gi}
        limits: {cpu: '1', memory: 2Gi}
    - name: proxy
      image: proxy:1
      resources:
        requests: {cpu: 100m, memory: 64Mi}
    nodeName: c-1
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.2.4
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: cart-8fkxrfktx-twlp5
    namespace: shop
    labels: {app: cart, pod-template-hash: 8fkxrfktx}
    uid: 23248881-4168-409c-81fa-f82e3fcaaf4b
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: cart-8fkxrfktx, uid: 2fe4dae3-6096-4cfe-852b-cd733101c88c,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1043'
  spec:
    containers:
    - name: app
      image: app:1
      resources:
        requests: {cpu: '1', memory: 2Gi}
        limits: {cpu: '1', memory: 2Gi}
    - name: proxy
      image: proxy:1
      resources:
        requests: {cpu: 100m, memory: 64Mi}
    nodeName: a-2
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.3.5
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: geocoder-wm7rttxck-9f28d
    namespace: shop
    labels: {app: geocoder, pod-template-hash: wm7rttxck}
    uid: 7c3cf6d7-ece0-4e05-8f5c-f6d48ee61cc4
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: geocoder-wm7rttxck, uid: cf8332c9-7dca-48ac-8f86-2a255c0ce1ff,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1044'
  spec:
    containers:
    - name: app
      image: app:1
      resources:
        requests: {cpu: 300m, memory: 400m}
    nodeName: c-2
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.5.5
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: geocoder-wm7rttxck-lfpm8
    namespace: shop
    labels: {app: geocoder, pod-template-hash: wm7rttxck}
    uid: 43833935-0264-440f-81e3-684a9b28985f
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: geocoder-wm7rttxck, uid: cf8332c9-7dca-48ac-8f86-2a255c0ce1ff,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1045'
  spec:
    containers:
    - name: app
      image: app:1
      resources:
        requests: {cpu: 300m, memory: 400m}
    nodeName: b-1
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.1.6
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: reports-pmm8fhxwp-nws8t
    namespace: data
    labels: {app: reports, pod-template-hash: pmm8fhxwp}
    uid: 62fc307f-b91b-4a1a-859d-5e38f35d1f7b
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: reports-pmm8fhxwp, uid: 1dc97d13-c103-477a-8868-f46ba4a19edc,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1046'
  spec:
    containers:
    - name: app
      image: app:1
      resources:
        requests: {cpu: 900m, memory: 2Gi}
        limits: {memory: 64Gi}
    nodeName: c-2
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.5.6
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: reports-pmm8fhxwp-465qh
    namespace: data
    labels: {app: reports, pod-template-hash: pmm8fhxwp}
    uid: 95b72c91-c001-459f-845f-6360b7f2a519
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: reports-pmm8fhxwp, uid: 1dc97d13-c103-477a-8868-f46ba4a19edc,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1047'
  spec:
    containers:
    - name: app
      image: app:1
      resources:
        requests: {cpu: 900m, memory: 2Gi}
        limits: {memory: 64Gi}
    nodeName: b-1
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.1.7
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: reports-pmm8fhxwp-vqj4s
    namespace: data
    labels: {app: reports, pod-template-hash: pmm8fhxwp}
    uid: 2c11c96c-91b6-4bf0-89a9-ad6c4884198f
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: reports-pmm8fhxwp, uid: 1dc97d13-c103-477a-8868-f46ba4a19edc,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1048'
  spec:
    containers:
    - name: app
      image: app:1
      resources:
        requests: {cpu: 900m, memory: 2Gi}
        limits: {memory: 64Gi}
    nodeName: a-2
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status:
    phase: Running
    podIP: 10.128.3.6
    startTime: '2026-01-01T09:00:00Z'
    conditions:
    - {type: Ready, status: 'True', lastTransitionTime: '2026-01-01T09:00:05Z'}
- apiVersion: v1
  kind: Pod
  metadata:
    name: trainer-9s5jf28kq-kp967
    namespace: data
    labels: {app: trainer, pod-template-hash: 9s5jf28kq}
    uid: 3baa5e39-a836-47b8-855a-4a2a1869c178
    ownerReferences:
    - {apiVersion: apps/v1, kind: ReplicaSet, name: trainer-9s5jf28kq, uid: 861dc708-40b4-45f7-8835-8d0da81f068a,
      controller: true}
    creationTimestamp: '2026-01-01T09:00:00Z'
    resourceVersion: '1049'
  spec:
    containers:
    - name: app
      image: app:1
      resources:
        requests: {cpu: '3', memory: 6Gi}
    tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    priority: 0
    preemptionPolicy: PreemptLowerPriority
  status: {phase: Pending}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: debug, namespace: data}
  containers:
  - name: app
    usage: {cpu: 284m, memory: 40Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: log-agent-pwmm6, namespace: kube-system}
  containers:
  - name: agent
    usage: {cpu: 61m, memory: 99Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: log-agent-lrmhs, namespace: kube-system}
  containers:
  - name: agent
    usage: {cpu: 257m, memory: 65Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: log-agent-h2nxx, namespace: kube-system}
  containers:
  - name: agent
    usage: {cpu: 217m, memory: 65Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: log-agent-fzx86, namespace: kube-system}
  containers:
  - name: agent
    usage: {cpu: 89m, memory: 106Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: log-agent-cmwrs, namespace: kube-system}
  containers:
  - name: agent
    usage: {cpu: 17m, memory: 71Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: log-agent-lzvp5, namespace: kube-system}
  containers:
  - name: agent
    usage: {cpu: 195m, memory: 85Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: log-agent-qv9bx, namespace: kube-system}
  containers:
  - name: agent
    usage: {cpu: 192m, memory: 97Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: db-0, namespace: shop}
  containers:
  - name: postgres
    usage: {cpu: 21m, memory: 4751Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: db-1, namespace: shop}
  containers:
  - name: postgres
    usage: {cpu: 242m, memory: 4177Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: gateway-5tmnjbjtd-b2qp4, namespace: shop}
  containers:
  - name: envoy
    usage: {cpu: 66m, memory: 291Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: gateway-5tmnjbjtd-bhnsn, namespace: shop}
  containers:
  - name: envoy
    usage: {cpu: 223m, memory: 476Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: gateway-5tmnjbjtd-rslmw, namespace: shop}
  containers:
  - name: envoy
    usage: {cpu: 288m, memory: 256Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: web-mbnml6rpq-5x47q, namespace: shop}
  containers:
  - name: app
    usage: {cpu: 104m, memory: 552Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: web-mbnml6rpq-7p4wq, namespace: shop}
  containers:
  - name: app
    usage: {cpu: 125m, memory: 614Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: web-mbnml6rpq-s9zsz, namespace: shop}
  containers:
  - name: app
    usage: {cpu: 211m, memory: 931Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: web-mbnml6rpq-5bvxz, namespace: shop}
  containers:
  - name: app
    usage: {cpu: 273m, memory: 870Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: web-mbnml6rpq-bgfrw, namespace: shop}
  containers:
  - name: app
    usage: {cpu: 104m, memory: 552Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: web-mbnml6rpq-xcgrw, namespace: shop}
  containers:
  - name: app
    usage: {cpu: 161m, memory: 675Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: cart-8fkxrfktx-x5zrx, namespace: shop}
  containers:
  - name: app
    usage: {cpu: 86m, memory: 1146Mi}
  - name: proxy
    usage: {cpu: 14m, memory: 43Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: cart-8fkxrfktx-twlp5, namespace: shop}
  containers:
  - name: app
    usage: {cpu: 55m, memory: 1884Mi}
  - name: proxy
    usage: {cpu: 144m, memory: 53Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: geocoder-wm7rttxck-9f28d, namespace: shop}
  containers:
  - name: app
    usage: {cpu: 298m, memory: 380Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: geocoder-wm7rttxck-lfpm8, namespace: shop}
  containers:
  - name: app
    usage: {cpu: 126m, memory: 380Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: reports-pmm8fhxwp-nws8t, namespace: data}
  containers:
  - name: app
    usage: {cpu: 206m, memory: 3900Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: reports-pmm8fhxwp-465qh, namespace: data}
  containers:
  - name: app
    usage: {cpu: 47m, memory: 5100Mi}
- apiVersion: metrics.k8s.io/v1beta1
  kind: PodMetrics
  metadata: {name: reports-pmm8fhxwp-vqj4s, namespace: data}
  containers:
  - name: app
    usage: {cpu: 112m, memory: 4400Mi}
