"""Reading selectors, affinities, tolerations and spread constraints."""

from __future__ import annotations

from k8slab.manifests.fields import Fields
from k8slab.objects.placement import Affinity, NodeTerm, PodTerm, Spread, Toleration
from k8slab.objects.selectors import NOTHING, Requirement, Selector

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"


def requirements(parent: Fields, key: str) -> tuple[Requirement, ...]:
    tests = [test.only("an expression") for test in parent.children(key)]
    return tuple(Requirement(t.text("key"), t.text("operator"), t.texts("values")) for t in tests)


def selector(parent: Fields, key: str) -> Selector:
    if key not in parent:
        return NOTHING
    fields = parent.child(key).only("a selector")
    labels = tuple(sorted(fields.labels("matchLabels").items()))
    return Selector(labels, requirements(fields, "matchExpressions"))


def tolerations(parent: Fields) -> tuple[Toleration, ...]:
    return tuple(
        Toleration(
            t.only("a toleration").text("key"),
            t.text("operator", "Equal"),
            t.text("value"),
            t.text("effect"),
            t.optional_integer("tolerationSeconds"),
        )
        for t in parent.children("tolerations")
    )


def node_terms(parent: Fields, key: str) -> tuple[NodeTerm, ...] | None:
    if key not in parent:
        return None
    return tuple(map(_node_term, parent.child(key).only("a required node affinity").children("nodeSelectorTerms")))


def _node_term(term: Fields, weight: int = 0) -> NodeTerm:
    term.only("a node selector term")
    return NodeTerm(requirements(term, "matchExpressions"), requirements(term, "matchFields"), weight)


def _pod_term(term: Fields, weight: int = 0) -> PodTerm:
    term.only("a pod affinity term")
    return PodTerm(
        selector(term, "labelSelector"),
        term.text("topologyKey"),
        term.texts("namespaces"),
        selector(term, "namespaceSelector") if "namespaceSelector" in term else None,
        weight,
        term.texts("matchLabelKeys"),
        term.texts("mismatchLabelKeys"),
    )


def _preferred_pod_terms(kind: Fields) -> tuple[PodTerm, ...]:
    terms = [term.only("a preferred pod term") for term in kind.children(PREFERRED)]
    return tuple(_pod_term(term.child("podAffinityTerm"), term.integer("weight")) for term in terms)


def affinity(spec: Fields) -> Affinity:
    fields = spec.child("affinity").only("affinity")
    node, pod, anti = (
        fields.child(kind).only("a kind of affinity") for kind in ("nodeAffinity", "podAffinity", "podAntiAffinity")
    )
    preferences = [term.only("a preferred node term") for term in node.children(PREFERRED)]
    return Affinity(
        node_terms(node, REQUIRED),
        tuple(_node_term(term.child("preference"), term.integer("weight")) for term in preferences),
        tuple(map(_pod_term, pod.children(REQUIRED))),
        _preferred_pod_terms(pod),
        tuple(map(_pod_term, anti.children(REQUIRED))),
        _preferred_pod_terms(anti),
    )


def spread(constraint: Fields) -> Spread:
    constraint.only("a spread constraint")
    return Spread(
        constraint.text("topologyKey"),
        constraint.integer("maxSkew"),
        constraint.text("whenUnsatisfiable"),
        selector(constraint, "labelSelector"),
        constraint.optional_integer("minDomains"),
        constraint.text("nodeAffinityPolicy", "Honor"),
        constraint.text("nodeTaintsPolicy", "Ignore"),
        constraint.texts("matchLabelKeys"),
    )
