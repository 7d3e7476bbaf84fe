"""`kubectl label`, `kubectl annotate` and `kubectl taint`, which add `KEY=VALUE` and take away `KEY-`."""

from __future__ import annotations

import re
from functools import partial

from k8slab.cluster.editing import UNCHANGED
from k8slab.kubectl import flags
from k8slab.kubectl.call import Call, Failure, verb
from k8slab.kubectl.targets import targets
from k8slab.kubectl.verbs.patch import edit
from k8slab.manifests.nodes import EFFECTS
from k8slab.manifests.write import Json
from k8slab.objects.node import Node, Taint

_FLAGS = (flags.OVERWRITE, flags.SELECTOR, flags.ALL, flags.DRY_RUN)
_TAINT = re.compile(r"(?P<key>[^=:]+?)(=(?P<value>[^=:]*))?(:(?P<effect>\w+))?(?P<removes>-)?")


def _split(words: list[str], marks: str) -> tuple[list[str], list[str]]:
    """The words that name objects, and the changes after them."""
    is_change = [word.endswith("-") or any(mark in word for mark in marks) for word in words]
    if not any(is_change):
        raise Failure("at least one update is required, such as KEY=VALUE to add and KEY- to take away")
    first = is_change.index(True)
    if not all(is_change[first:]):
        raise Failure("all resources must be specified before the changes")
    return words[:first], words[first:]


@verb("label", "KIND NAME KEY=VALUE ... | KEY- ...", *_FLAGS, flags.ALL_NAMESPACES)
def label(call: Call) -> None:
    """Add, change or remove labels."""
    _change_metadata(call, "labels", added="labeled", removed="unlabeled", untouched="not labeled")


@verb("annotate", "KIND NAME KEY=VALUE ... | KEY- ...", *_FLAGS, flags.ALL_NAMESPACES)
def annotate(call: Call) -> None:
    """Add, change or remove annotations."""
    _change_metadata(call, "annotations", added="annotated", removed="annotated", untouched="annotated")


def _change_metadata(call: Call, field: str, added: str, removed: str, untouched: str) -> None:
    names, changes = _split(call.arguments, "=")
    for item in targets(call, names):
        with call.about(item.kind, item.name):
            edited = edit(call, item, partial(_with_metadata, call, field, changes))
            if edited.outcome == UNCHANGED:
                call.report(item, untouched)
            else:
                has_fewer = len(getattr(edited.item, field)) < len(getattr(item, field))
                call.report(item, removed if has_fewer else added)


def _with_metadata(call: Call, field: str, changes: list[str], document: Json) -> Json:
    pairs = document["metadata"].setdefault(field, {})
    for change in changes:
        key, equals, value = change.partition("=")
        if equals:
            if pairs.get(key, value) != value and not call.flags["overwrite"]:
                raise Failure(f"'{key}' already has a value ({pairs[key]}), and --overwrite is false")
            pairs[key] = value
        elif pairs.pop(key[:-1], None) is None and field == "labels":
            call.say(f'label "{key[:-1]}" not found.')
    return document


@verb("taint", "node NAME KEY=VALUE:EFFECT ... | KEY[:EFFECT]- ...", *_FLAGS)
def taint(call: Call) -> None:
    """Add, change or remove a node's taints."""
    names, changes = _split(call.arguments, "=:")
    to_add, to_remove = _taints_in(changes)
    for node in targets(call, names):
        if not isinstance(node, Node):
            raise Failure(f'invalid resource type {node.kind}, only "node" is supported')
        kept = _without(node, to_remove)
        replaced = [old for old in kept if any((old.key, old.effect) == (new.key, new.effect) for new in to_add)]
        if replaced and not call.flags["overwrite"]:
            keys = ",".join(old.key for old in replaced)
            raise Failure(f"node {node.name} already has {keys} taint(s) with same effect(s) and --overwrite is false")
        taints = [*to_add, *(old for old in kept if old not in replaced)]
        with call.about(node.kind, node.name):
            edit(call, node, partial(_with_taints, taints))
            if call.flags["overwrite"] or (to_add and to_remove):
                call.report(node, "modified")
            else:
                call.report(node, "tainted" if to_add else "untainted")


def _taints_in(changes: list[str]) -> tuple[list[Taint], list[Taint]]:
    """Those to add, and those to remove. One to remove may lack an effect, and then stands for all."""
    to_add, to_remove = [], []
    for change in changes:
        parts = _TAINT.fullmatch(change)
        if not parts or not (parts["effect"] or parts["removes"]):
            raise Failure(f"invalid taint spec: {change}. Write KEY=VALUE:EFFECT to add one, and KEY- to remove it")
        if parts["effect"] and parts["effect"] not in EFFECTS:
            raise Failure(f"invalid taint effect: {parts['effect']}. Choose from: {', '.join(EFFECTS)}")
        written = Taint(parts["key"], parts["effect"] or "", parts["value"] or "")
        if parts["removes"]:
            to_remove.append(written)
        else:
            to_add.append(written)
    return to_add, to_remove


def _without(node: Node, to_remove: list[Taint]) -> list[Taint]:
    kept = list(node.taints)
    for unwanted in to_remove:
        matches = [old for old in kept if old.key == unwanted.key and unwanted.effect in ("", old.effect)]
        if not matches:
            raise Failure(f'taint "{str(unwanted).removesuffix(":")}" not found')
        kept = [old for old in kept if old not in matches]
    return kept


def _with_taints(taints: list[Taint], document: Json) -> Json:
    document["spec"]["taints"] = [{"key": taint.key, "value": taint.value, "effect": taint.effect} for taint in taints]
    return document
