"""What a pod says about where it may run."""

from __future__ import annotations

from dataclasses import dataclass

from k8slab.objects.node import Node, Taint
from k8slab.objects.selectors import Labels, Requirement, Selector


@dataclass(frozen=True)
class Toleration:
    key: str = ""
    operator: str = "Equal"
    value: str = ""
    effect: str = ""
    seconds: int | None = None

    def tolerates(self, taint: Taint) -> bool:
        """An empty key or effect matches every key or effect."""
        return (
            self.effect in ("", taint.effect)
            and self.key in ("", taint.key)
            and (self.operator == "Exists" or self.value == taint.value)
        )


@dataclass(frozen=True)
class NodeTerm:
    """One alternative in a node affinity. A term with no tests matches no node."""

    expressions: tuple[Requirement, ...] = ()
    fields: tuple[Requirement, ...] = ()
    weight: int = 0  # preferred terms only

    def matches(self, node: Node) -> bool:
        return (
            bool(self.expressions or self.fields)
            and all(test.matches(node.labels) for test in self.expressions)
            and all(test.matches({"metadata.name": node.name}) for test in self.fields)
        )


@dataclass(frozen=True)
class PodTerm:
    """Some pods, and how near counts as together: nodes that agree on the label `topology_key`."""

    selector: Selector
    topology_key: str
    namespaces: tuple[str, ...] = ()
    namespace_selector: Selector | None = None
    weight: int = 0  # preferred terms only
    match_label_keys: tuple[str, ...] = ()
    mismatch_label_keys: tuple[str, ...] = ()


@dataclass(frozen=True)
class Affinity:
    node_required: tuple[NodeTerm, ...] | None = None
    node_preferred: tuple[NodeTerm, ...] = ()
    pod_required: tuple[PodTerm, ...] = ()
    pod_preferred: tuple[PodTerm, ...] = ()
    anti_required: tuple[PodTerm, ...] = ()
    anti_preferred: tuple[PodTerm, ...] = ()


@dataclass(frozen=True)
class Spread:
    """One of `topologySpreadConstraints`."""

    topology_key: str
    max_skew: int
    when_unsatisfiable: str
    selector: Selector
    min_domains: int | None = None
    node_affinity_policy: str = "Honor"
    node_taints_policy: str = "Ignore"
    match_label_keys: tuple[str, ...] = ()


def same_labels(keys: tuple[str, ...], labels: Labels, operator: str = "In") -> Selector:
    """What `matchLabelKeys` adds to a selector: the pod's own values for those keys."""
    return Selector(expressions=tuple(Requirement(k, operator, (labels[k],)) for k in keys if k in labels))
