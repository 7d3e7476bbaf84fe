"""Which selectors, affinities, tolerations and spread constraints are valid."""

from __future__ import annotations

from collections.abc import Iterator

from k8slab.admission.valid_names import Fault, label_key, label_value, labels, one_of
from k8slab.manifests.nodes import EFFECTS
from k8slab.manifests.placement import PREFERRED, REQUIRED
from k8slab.objects.placement import NodeTerm, PodTerm, Spread, Toleration
from k8slab.objects.pod import Pod
from k8slab.objects.release import Release
from k8slab.objects.selectors import NOTHING, Requirement, Selector

_SETS = ("In", "NotIn", "Exists", "DoesNotExist")


def placement(pod: Pod, release: Release) -> Iterator[Fault]:
    yield from labels("spec.nodeSelector", pod.node_selector)
    if pod.gates and pod.node_name:
        yield "spec.nodeName", "a pod cannot have a node while it has scheduling gates", ""
    for index, toleration in enumerate(pod.tolerations):
        yield from _toleration(f"spec.tolerations[{index}]", toleration)
    for index in range(len(pod.spread)):
        yield from _spread(f"spec.topologySpreadConstraints[{index}]", *pod.spread[index:])
    affinity, at = pod.affinity, "spec.affinity.nodeAffinity"
    if affinity.node_required == ():
        yield f"{at}.{REQUIRED}.nodeSelectorTerms", "at least one term is needed", ""
    for index, term in enumerate(affinity.node_required or ()):
        yield from _node_term(f"{at}.{REQUIRED}.nodeSelectorTerms[{index}]", term)
    for index, term in enumerate(affinity.node_preferred):
        yield from _weight(f"{at}.{PREFERRED}[{index}]", term.weight)
        yield from _node_term(f"{at}.{PREFERRED}[{index}].preference", term)
    for at, required, preferred in (
        ("spec.affinity.podAffinity", affinity.pod_required, affinity.pod_preferred),
        ("spec.affinity.podAntiAffinity", affinity.anti_required, affinity.anti_preferred),
    ):
        for index, pod_term in enumerate(required):
            yield from _pod_term(f"{at}.{REQUIRED}[{index}]", pod_term, release)
        for index, pod_term in enumerate(preferred):
            yield from _weight(f"{at}.{PREFERRED}[{index}]", pod_term.weight)
            yield from _pod_term(f"{at}.{PREFERRED}[{index}].podAffinityTerm", pod_term, release)


def _toleration(at: str, toleration: Toleration) -> Iterator[Fault]:
    yield from one_of(f"{at}.operator", toleration.operator, ("Equal", "Exists"))
    yield from one_of(f"{at}.effect", toleration.effect, ("", *EFFECTS))
    if toleration.key:
        yield from label_key(f"{at}.key", toleration.key)
    elif toleration.operator == "Equal":
        yield f"{at}.operator", "a toleration with no key must use Exists", "It then tolerates every taint."
    if toleration.operator == "Exists" and toleration.value:
        yield f"{at}.operator", "Exists takes no value", "Remove the value, or use Equal."
    yield from label_value(f"{at}.operator", toleration.value)
    if toleration.seconds is not None and toleration.effect != "NoExecute":
        yield f"{at}.effect", "tolerationSeconds needs the effect NoExecute", ""


def _weight(at: str, weight: int) -> Iterator[Fault]:
    if not 1 <= weight <= 100:
        yield f"{at}.weight", "a weight must be from 1 to 100", ""


def _test(at: str, test: Requirement, operators: tuple[str, ...]) -> Iterator[Fault]:
    yield from label_key(f"{at}.key", test.key)
    yield from one_of(f"{at}.operator", test.operator, operators)
    if test.operator in ("In", "NotIn") and not test.values:
        yield f"{at}.values", f"{test.operator} needs at least one value", ""
    elif test.operator in ("Exists", "DoesNotExist") and test.values:
        yield f"{at}.values", f"{test.operator} takes no values", ""
    elif test.operator in ("Gt", "Lt") and len(test.values) != 1:
        yield f"{at}.values", f"{test.operator} needs exactly one value", ""


def _node_term(at: str, term: NodeTerm) -> Iterator[Fault]:
    for index, test in enumerate(term.expressions):
        yield from _test(f"{at}.matchExpressions[{index}]", test, (*_SETS, "Gt", "Lt"))
    for index, test in enumerate(term.fields):
        yield from one_of(f"{at}.matchFields[{index}].key", test.key, ("metadata.name",))
        yield from one_of(f"{at}.matchFields[{index}].operator", test.operator, ("In", "NotIn"))
        if len(test.values) != 1:
            yield f"{at}.matchFields[{index}].values", "exactly one name is needed", "Add a term for each node."


def _selector(at: str, selector: Selector) -> Iterator[Fault]:
    if selector != NOTHING:
        yield from labels(f"{at}.matchLabels", dict(selector.labels))
        for index, test in enumerate(selector.expressions):
            yield from _test(f"{at}.matchExpressions[{index}]", test, _SETS)


def _topology_key(at: str, key: str) -> Iterator[Fault]:
    if not key:
        yield f"{at}.topologyKey", "a node label is needed here", "Try kubernetes.io/hostname."


def _pod_term(at: str, term: PodTerm, release: Release) -> Iterator[Fault]:
    yield from _selector(f"{at}.{release.wording['term selector']}", term.selector)
    yield from _selector(f"{at}.namespaceSelector", term.namespace_selector or NOTHING)
    yield from _topology_key(at, term.topology_key)
    if term.topology_key:
        yield from label_key(f"{at}.topologyKey", term.topology_key)


def _spread(at: str, spread: Spread, *later: Spread) -> Iterator[Fault]:
    if spread.max_skew < 1:
        yield f"{at}.maxSkew", "it must be at least 1", ""
    yield from _topology_key(at, spread.topology_key)
    yield from one_of(f"{at}.whenUnsatisfiable", spread.when_unsatisfiable, ("DoNotSchedule", "ScheduleAnyway"))
    yield from one_of(f"{at}.nodeAffinityPolicy", spread.node_affinity_policy, ("Honor", "Ignore"))
    yield from one_of(f"{at}.nodeTaintsPolicy", spread.node_taints_policy, ("Honor", "Ignore"))
    yield from _selector(f"{at}.labelSelector", spread.selector)
    if spread.min_domains is not None and (spread.min_domains < 1 or spread.when_unsatisfiable != "DoNotSchedule"):
        yield f"{at}.minDomains", "it must be at least 1, and needs DoNotSchedule", ""
    if (spread.topology_key, spread.when_unsatisfiable) in [(s.topology_key, s.when_unsatisfiable) for s in later]:
        yield f"{at}.{{topologyKey, whenUnsatisfiable}}", "a later constraint has the same pair", ""
