"""Reading selectors, affinities, tolerations and spread constraints."""

from __future__ import annotations

from k8slab.manifests import schema
from k8slab.manifests.fields import Fields
from k8slab.objects.placement import Affinity, NodeTerm, PodTerm, Spread, Toleration
from k8slab.objects.selectors import NOTHING, Requirement, Selector

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"


def selector(parent: Fields, key: str) -> Selector:
    """A selector that is left out matches nothing."""
    if key not in parent:
        return NOTHING
    fields = parent.child(key).only(schema.SELECTOR)
    labels = sorted(fields.labels("matchLabels").items())
    return Selector(tuple(labels), requirements(fields, "matchExpressions"))


def requirements(parent: Fields, key: str) -> tuple[Requirement, ...]:
    tests = [test.only(schema.EXPRESSION) for test in parent.children(key)]
    return tuple(Requirement(test.text("key"), test.text("operator"), test.texts("values")) for test in tests)


def tolerations(parent: Fields) -> tuple[Toleration, ...]:
    return tuple(_toleration(toleration) for toleration in parent.children("tolerations"))


def _toleration(toleration: Fields) -> Toleration:
    toleration.only(schema.TOLERATION)
    return Toleration(
        key=toleration.text("key"),
        operator=toleration.text("operator", default="Equal"),
        value=toleration.text("value"),
        effect=toleration.text("effect"),
        seconds=toleration.optional_integer("tolerationSeconds"),
    )


def affinity(spec: Fields) -> Affinity:
    fields = spec.child("affinity").only(schema.AFFINITY)
    to_nodes = fields.child("nodeAffinity").only(schema.KIND_OF_AFFINITY)
    to_pods = fields.child("podAffinity").only(schema.KIND_OF_AFFINITY)
    against_pods = fields.child("podAntiAffinity").only(schema.KIND_OF_AFFINITY)
    return Affinity(
        node_required=node_terms(to_nodes, REQUIRED),
        node_preferred=_preferred_node_terms(to_nodes),
        pod_required=_required_pod_terms(to_pods),
        pod_preferred=_preferred_pod_terms(to_pods),
        anti_required=_required_pod_terms(against_pods),
        anti_preferred=_preferred_pod_terms(against_pods),
    )


def node_terms(parent: Fields, key: str) -> tuple[NodeTerm, ...] | None:
    """The terms of a required node affinity, or None if there is no such affinity."""
    if key not in parent:
        return None
    required = parent.child(key).only(schema.REQUIRED_NODE_AFFINITY)
    return tuple(_node_term(term) for term in required.children("nodeSelectorTerms"))


def _preferred_node_terms(parent: Fields) -> tuple[NodeTerm, ...]:
    entries = [entry.only(schema.PREFERRED_NODE_TERM) for entry in parent.children(PREFERRED)]
    return tuple(_node_term(entry.child("preference"), entry.integer("weight")) for entry in entries)


def _node_term(term: Fields, weight: int = 0) -> NodeTerm:
    term.only(schema.NODE_TERM)
    return NodeTerm(requirements(term, "matchExpressions"), requirements(term, "matchFields"), weight)


def _required_pod_terms(parent: Fields) -> tuple[PodTerm, ...]:
    return tuple(_pod_term(term) for term in parent.children(REQUIRED))


def _preferred_pod_terms(parent: Fields) -> tuple[PodTerm, ...]:
    entries = [entry.only(schema.PREFERRED_POD_TERM) for entry in parent.children(PREFERRED)]
    return tuple(_pod_term(entry.child("podAffinityTerm"), entry.integer("weight")) for entry in entries)


def _pod_term(term: Fields, weight: int = 0) -> PodTerm:
    term.only(schema.POD_TERM)
    return PodTerm(
        selector=selector(term, "labelSelector"),
        topology_key=term.text("topologyKey"),
        namespaces=term.texts("namespaces"),
        namespace_selector=selector(term, "namespaceSelector") if "namespaceSelector" in term else None,
        weight=weight,
        match_label_keys=term.texts("matchLabelKeys"),
        mismatch_label_keys=term.texts("mismatchLabelKeys"),
    )


def spread(constraint: Fields) -> Spread:
    constraint.only(schema.SPREAD)
    return Spread(
        topology_key=constraint.text("topologyKey"),
        max_skew=constraint.integer("maxSkew"),
        when_unsatisfiable=constraint.text("whenUnsatisfiable"),
        selector=selector(constraint, "labelSelector"),
        min_domains=constraint.optional_integer("minDomains"),
        node_affinity_policy=constraint.text("nodeAffinityPolicy", default="Honor"),
        node_taints_policy=constraint.text("nodeTaintsPolicy", default="Ignore"),
        match_label_keys=constraint.texts("matchLabelKeys"),
    )
