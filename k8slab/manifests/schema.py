"""The field names of the parts of a manifest that the model reads, as of 1.34."""

_NAMES = {
    "a pod": "apiVersion kind metadata spec status",
    "a pod template": "metadata spec",
    "metadata": """annotations clusterName creationTimestamp deletionGracePeriodSeconds deletionTimestamp
        finalizers generateName generation labels managedFields name namespace ownerReferences
        resourceVersion selfLink uid""",
    "the pod's spec": """activeDeadlineSeconds affinity automountServiceAccountToken containers dnsConfig
        dnsPolicy enableServiceLinks ephemeralContainers hostAliases hostIPC hostNetwork hostPID hostUsers
        hostname hostnameOverride imagePullSecrets initContainers nodeName nodeSelector os overhead
        preemptionPolicy priority priorityClassName readinessGates resourceClaims resources restartPolicy
        runtimeClassName schedulerName schedulingGates securityContext serviceAccount serviceAccountName
        setHostnameAsFQDN shareProcessNamespace subdomain terminationGracePeriodSeconds tolerations
        topologySpreadConstraints volumes""",
    "a container": """args command env envFrom image imagePullPolicy lifecycle livenessProbe name ports
        readinessProbe resizePolicy resources restartPolicy restartPolicyRules securityContext startupProbe
        stdin stdinOnce terminationMessagePath terminationMessagePolicy tty volumeDevices volumeMounts
        workingDir""",
    "resources": "claims limits requests",
    "a port": "containerPort hostIP hostPort name protocol",
    "a variable": "name value valueFrom",
    "a mount": "mountPath mountPropagation name readOnly recursiveReadOnly subPath subPathExpr",
    "a volume": """name awsElasticBlockStore azureDisk azureFile cephfs cinder configMap csi downwardAPI
        emptyDir ephemeral fc flexVolume flocker gcePersistentDisk gitRepo glusterfs hostPath image iscsi nfs
        persistentVolumeClaim photonPersistentDisk portworxVolume projected quobyte rbd scaleIO secret
        storageos vsphereVolume""",
    "emptyDir": "medium sizeLimit",
    "a toleration": "effect key operator tolerationSeconds value",
    "affinity": "nodeAffinity podAffinity podAntiAffinity",
    "a kind of affinity": """preferredDuringSchedulingIgnoredDuringExecution
        requiredDuringSchedulingIgnoredDuringExecution""",
    "a required node affinity": "nodeSelectorTerms",
    "a node selector term": "matchExpressions matchFields",
    "a preferred node term": "preference weight",
    "a pod affinity term": """labelSelector matchLabelKeys mismatchLabelKeys namespaceSelector namespaces
        topologyKey""",
    "a preferred pod term": "podAffinityTerm weight",
    "a selector": "matchExpressions matchLabels",
    "an expression": "key operator values",
    "a spread constraint": """labelSelector matchLabelKeys maxSkew minDomains nodeAffinityPolicy
        nodeTaintsPolicy topologyKey whenUnsatisfiable""",
    "a taint": "effect key timeAdded value",
    "a node's spec": "configSource externalID podCIDR podCIDRs providerID taints unschedulable",
    "a node's status": """addresses allocatable capacity conditions config daemonEndpoints features images
        nodeInfo phase runtimeHandlers volumesAttached volumesInUse""",
    "a PriorityClass": "apiVersion description globalDefault kind metadata preemptionPolicy value",
    "a workload's spec": """activeDeadlineSeconds backoffLimit backoffLimitPerIndex completionMode completions
        managedBy manualSelector maxFailedIndexes minReadySeconds ordinals parallelism paused
        persistentVolumeClaimRetentionPolicy podFailurePolicy podManagementPolicy podReplacementPolicy
        progressDeadlineSeconds replicas revisionHistoryLimit rollbackTo selector serviceName strategy
        successPolicy suspend template templateGeneration ttlSecondsAfterFinished updateStrategy
        volumeClaimTemplates""",
    "rollingUpdate": "maxSurge maxUnavailable",
    "a budget's spec": "maxUnavailable minAvailable selector unhealthyPodEvictionPolicy",
    "a LimitRange entry": "default defaultRequest max maxLimitRequestRatio min type",
    "a quota's spec": "hard scopeSelector scopes",
}
FIELDS = {struct: frozenset(names.split()) for struct, names in _NAMES.items()}

# Any other name in one of these is a slip, and not a sign of a newer Kubernetes.
CLOSED = frozenset([
    "a pod", "a pod template", "resources", "affinity", "a kind of affinity", "a required node affinity",
    "a node selector term", "a preferred node term", "a preferred pod term", "a selector", "an expression",
])  # fmt: skip

_PREFERRED_ONLY = "Only the preferred form takes weight and podAffinityTerm; a required term stands alone."
_KNOWN_SLIPS = {
    ("resources", "cpu"): "It belongs under requests or limits.",
    ("resources", "memory"): "It belongs under requests or limits.",
    ("a pod affinity term", "weight"): _PREFERRED_ONLY,
    ("a pod affinity term", "podAffinityTerm"): _PREFERRED_ONLY,
    ("the pod's spec", "nominatedNodeName"): "It is in status, and the scheduler writes it.",
    ("the pod's spec", "qosClass"): "It is in status. Kubernetes derives it from requests and limits.",
    ("the pod's spec", "selector"): "Did you mean 'nodeSelector'?",
}
_HOMES = ("resources", "affinity", "a kind of affinity", "the pod's spec", "a container", "a selector",
          "a pod affinity term", "metadata", "a workload's spec")  # fmt: skip


def misplaced(key: str, struct: str) -> str:
    """A hint, if `key` is a real field in the wrong place."""
    if hint := _KNOWN_SLIPS.get((struct, key)):
        return hint
    home = next((home for home in _HOMES if key in FIELDS[home]), None)
    return f"It belongs in {home}: check the indentation." if home else ""
