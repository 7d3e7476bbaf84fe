"""Which selectors, affinities, tolerations and spread constraints are valid."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from k8slab.admission.valid_names import Violation, label_key, label_value, labels, one_of
from k8slab.manifests.nodes import EFFECTS
from k8slab.manifests.placement import PREFERRED, REQUIRED
from k8slab.objects.placement import Affinity, NodeTerm, PodTerm, Spread, Toleration
from k8slab.objects.pod import Pod
from k8slab.objects.release import Release
from k8slab.objects.selectors import NOTHING, Requirement, Selector

_SELECTOR_OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist")
_NODE_OPERATORS = (*_SELECTOR_OPERATORS, "Gt", "Lt")


def placement(pod: Pod, release: Release) -> Iterator[Violation]:
    """Everything that a pod says about where it may run."""
    yield from labels("spec.nodeSelector", pod.node_selector)
    if pod.gates and pod.node_name:
        yield Violation("spec.nodeName", "a pod cannot have a node while it has scheduling gates")
    for index, toleration in enumerate(pod.tolerations):
        yield from _toleration(f"spec.tolerations[{index}]", toleration)
    for index, spread in enumerate(pod.spread):
        yield from _spread(f"spec.topologySpreadConstraints[{index}]", spread, later=pod.spread[index + 1 :])

    affinity = pod.affinity
    yield from _node_affinity("spec.affinity.nodeAffinity", affinity)
    yield from _pod_affinity("spec.affinity.podAffinity", affinity.pod_required, affinity.pod_preferred, release)
    yield from _pod_affinity("spec.affinity.podAntiAffinity", affinity.anti_required, affinity.anti_preferred, release)


def _toleration(at: str, toleration: Toleration) -> Iterator[Violation]:
    yield from one_of(f"{at}.operator", toleration.operator, ("Equal", "Exists"))
    yield from one_of(f"{at}.effect", toleration.effect, ("", *EFFECTS))
    if toleration.key:
        yield from label_key(f"{at}.key", toleration.key)
    elif toleration.operator == "Equal":
        yield Violation(f"{at}.operator", "a toleration with no key must use Exists", "It then tolerates every taint.")
    if toleration.operator == "Exists" and toleration.value:
        yield Violation(f"{at}.operator", "Exists takes no value", "Remove the value, or use Equal.")
    yield from label_value(f"{at}.operator", toleration.value)  # the API server, too, blames the operator
    if toleration.seconds is not None and toleration.effect != "NoExecute":
        yield Violation(f"{at}.effect", "tolerationSeconds needs the effect NoExecute")


def _spread(at: str, spread: Spread, later: Sequence[Spread]) -> Iterator[Violation]:
    if spread.max_skew < 1:
        yield Violation(f"{at}.maxSkew", "it must be at least 1")
    if not spread.topology_key:
        yield _no_topology_key(at)
    yield from one_of(f"{at}.whenUnsatisfiable", spread.when_unsatisfiable, ("DoNotSchedule", "ScheduleAnyway"))
    yield from one_of(f"{at}.nodeAffinityPolicy", spread.node_affinity_policy, ("Honor", "Ignore"))
    yield from one_of(f"{at}.nodeTaintsPolicy", spread.node_taints_policy, ("Honor", "Ignore"))
    yield from _selector(f"{at}.labelSelector", spread.selector)

    is_binding = spread.when_unsatisfiable == "DoNotSchedule"
    if spread.min_domains is not None and (spread.min_domains < 1 or not is_binding):
        yield Violation(f"{at}.minDomains", "it must be at least 1, and needs DoNotSchedule")

    later_pairs = [(other.topology_key, other.when_unsatisfiable) for other in later]
    if (spread.topology_key, spread.when_unsatisfiable) in later_pairs:
        yield Violation(f"{at}.{{topologyKey, whenUnsatisfiable}}", "a later constraint has the same pair")


def _node_affinity(at: str, affinity: Affinity) -> Iterator[Violation]:
    if affinity.node_required is not None:
        if not affinity.node_required:
            yield Violation(f"{at}.{REQUIRED}.nodeSelectorTerms", "at least one term is needed")
        for index, term in enumerate(affinity.node_required):
            yield from _node_term(f"{at}.{REQUIRED}.nodeSelectorTerms[{index}]", term)
    for index, term in enumerate(affinity.node_preferred):
        yield from _weight(f"{at}.{PREFERRED}[{index}]", term.weight)
        yield from _node_term(f"{at}.{PREFERRED}[{index}].preference", term)


def _node_term(at: str, term: NodeTerm) -> Iterator[Violation]:
    for index, test in enumerate(term.expressions):
        yield from _requirement(f"{at}.matchExpressions[{index}]", test, _NODE_OPERATORS)
    for index, test in enumerate(term.fields):
        test_at = f"{at}.matchFields[{index}]"
        yield from one_of(f"{test_at}.key", test.key, ("metadata.name",))
        yield from one_of(f"{test_at}.operator", test.operator, ("In", "NotIn"))
        if len(test.values) != 1:
            yield Violation(f"{test_at}.values", "exactly one name is needed", "Add a term for each node.")


def _pod_affinity(
    at: str, required: Sequence[PodTerm], preferred: Sequence[PodTerm], release: Release
) -> Iterator[Violation]:
    for index, term in enumerate(required):
        yield from _pod_term(f"{at}.{REQUIRED}[{index}]", term, release)
    for index, term in enumerate(preferred):
        yield from _weight(f"{at}.{PREFERRED}[{index}]", term.weight)
        yield from _pod_term(f"{at}.{PREFERRED}[{index}].podAffinityTerm", term, release)


def _pod_term(at: str, term: PodTerm, release: Release) -> Iterator[Violation]:
    selector_field = release.wording["term selector"]  # releases differ in which field they blame
    yield from _selector(f"{at}.{selector_field}", term.selector)
    if term.namespace_selector is not None:
        yield from _selector(f"{at}.namespaceSelector", term.namespace_selector)
    if term.topology_key:
        yield from label_key(f"{at}.topologyKey", term.topology_key)
    else:
        yield _no_topology_key(at)


def _selector(at: str, selector: Selector) -> Iterator[Violation]:
    if selector == NOTHING:  # it was left out
        return
    yield from labels(f"{at}.matchLabels", dict(selector.labels))
    for index, test in enumerate(selector.expressions):
        yield from _requirement(f"{at}.matchExpressions[{index}]", test, _SELECTOR_OPERATORS)


def _requirement(at: str, test: Requirement, operators: tuple[str, ...]) -> Iterator[Violation]:
    yield from label_key(f"{at}.key", test.key)
    yield from one_of(f"{at}.operator", test.operator, operators)
    if test.operator in ("In", "NotIn") and not test.values:
        yield Violation(f"{at}.values", f"{test.operator} needs at least one value")
    elif test.operator in ("Exists", "DoesNotExist") and test.values:
        yield Violation(f"{at}.values", f"{test.operator} takes no values")
    elif test.operator in ("Gt", "Lt") and len(test.values) != 1:
        yield Violation(f"{at}.values", f"{test.operator} needs exactly one value")


def _weight(at: str, weight: int) -> Iterator[Violation]:
    if not 1 <= weight <= 100:
        yield Violation(f"{at}.weight", "a weight must be from 1 to 100")


def _no_topology_key(at: str) -> Violation:
    return Violation(f"{at}.topologyKey", "a node label is needed here", "Try kubernetes.io/hostname.")
