"""Counting the pods that a selector picks, node by node."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from k8slab.core.scheduler.snapshot import Column, Snapshot
from k8slab.objects.placement import PodTerm, same_labels
from k8slab.objects.pod import Pod
from k8slab.objects.selectors import Labels, Selector

Seen = tuple[str, bool, tuple[tuple[str, str], ...]]  # a pod's namespace, whether it is terminating, some labels


@dataclass(frozen=True)
class Group:
    """The pods with certain labels, in certain namespaces."""

    selector: Selector
    namespaces: tuple[str, ...]
    namespace_selector: Selector | None = None

    @staticmethod
    def of(term: PodTerm, owner: Pod) -> Group:
        """A term that names no namespace means its owner's."""
        selector = term.selector
        if term.match_label_keys or term.mismatch_label_keys:
            selector &= same_labels(term.match_label_keys, owner.labels)
            selector &= same_labels(term.mismatch_label_keys, owner.labels, "NotIn")
        named = term.namespaces or term.namespace_selector is not None
        return Group(selector, term.namespaces if named else (owner.namespace,), term.namespace_selector)

    def holds(self, namespace: str, labels: Labels, nodes: Snapshot) -> bool:
        more = self.namespace_selector
        inside = namespace in self.namespaces or (more and more.matches(nodes.others.namespace_labels(namespace)))
        return bool(inside) and self.selector.matches(labels)

    @property
    def anchor(self) -> tuple[str, str] | None:
        """A label that every member has, if there is one. It narrows a search."""
        exact = ((t.key, t.values[0]) for t in self.selector.expressions if (t.operator, len(t.values)) == ("In", 1))
        return self.selector.labels[0] if self.selector.labels else next(exact, None)


@dataclass(frozen=True)
class _ByLabels:
    """Files pods under their value for one label. Pods that agree on `keys` are then tested as one."""

    anchor: str | None
    keys: tuple[str, ...]

    def __call__(self, pod: Pod) -> Iterator[tuple[Hashable, Seen]]:
        if self.anchor is None or self.anchor in pod.labels:
            seen = tuple((key, pod.labels[key]) for key in self.keys if key in pod.labels)
            yield self.anchor and pod.labels[self.anchor], (pod.namespace, pod.terminating, seen)


def members(nodes: Snapshot, *groups: Group, terminating: bool = True) -> Column:
    """How many pods on each node belong to all of `groups`."""
    keys = {key for group in groups for key, _ in group.selector.labels}
    keys |= {test.key for group in groups for test in group.selector.expressions}
    anchor, value = groups[0].anchor or (None, None)
    return nodes.column(*(
        places
        for (namespace, leaving, labels), places in nodes.filed(_ByLabels(anchor, tuple(sorted(keys))), value).items()
        if (terminating or not leaving) and all(group.holds(namespace, dict(labels), nodes) for group in groups)
    ))  # fmt: skip
