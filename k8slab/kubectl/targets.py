"""The objects that a command names: `pods`, `pod a b`, `deploy/web`, `pods,nodes`, a selector, or a file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from k8slab.cluster import resources
from k8slab.cluster.listing import parse_selector
from k8slab.cluster.refusals import ServerRefusal
from k8slab.cluster.status.document import document_of
from k8slab.kubectl import jsonpath, real
from k8slab.kubectl.call import Call, Failure, as_refusal
from k8slab.manifests.documents import Document, is_text, split
from k8slab.manifests.read import manifests_in
from k8slab.objects.meta import Object
from k8slab.support.errors import InputError, closest, collected

_ALL = (
    "Pod",
    "ReplicationController",
    "Service",
    "DaemonSet",
    "Deployment",
    "ReplicaSet",
    "StatefulSet",
    "CronJob",
    "Job",
)
# The fields that the API server can select by, besides the name and the namespace.
_SELECTABLE = {
    "Pod": """spec.nodeName spec.restartPolicy spec.schedulerName spec.serviceAccountName spec.hostNetwork
        status.phase status.podIP status.nominatedNodeName""",
    "Node": "spec.unschedulable",
    "Namespace": "status.phase",
    "Job": "status.successful",
    "Event": "involvedObject.kind involvedObject.name involvedObject.namespace reason reportingComponent source type",
}
_FIELD_PATHS = {"source": "source.component", "status.successful": "status.succeeded"}
_UNSET_FIELDS = {"spec.unschedulable": "false", "spec.hostNetwork": "false", "status.successful": "0"}


def kind_named(word: str) -> str:
    name = word.lower()
    kind = resources.KIND_NAMED.get(name)
    if kind:
        return kind
    if name.partition(".")[0] in real.KINDS:
        raise Failure(f'k8slab does not model "{word}". It has: {", ".join(map(resources.plural_of, resources.KINDS))}')
    meant = closest(name, [name for name in resources.KIND_NAMED if "." not in name])
    hint = f'\nDid you mean "{meant}"?' if meant else ""
    raise Failure(f'the server doesn\'t have a resource type "{word}"{hint}')


def kinds_in(word: str) -> list[str]:
    kinds: list[str] = []
    for name in word.split(","):
        kinds += _ALL if name == "all" else [kind_named(name)]
    return list(dict.fromkeys(kinds))


def targets(call: Call, words: Sequence[str], must_name: bool = True) -> list[Object]:
    """A name that is not there is an error, and the others are still given. To look, a kind alone means all of it."""
    if call.flags.get("filename"):
        if words:
            raise Failure("when paths, URLs, or stdin is provided as input, you may not specify resource arguments")
        return _named(call, [identity_of(call, document) for document in given_manifests(call)])
    if not words:
        raise Failure("you must specify the type of resource, such as pods or deployment/web")

    references = _references(words)
    has_selector = bool(call.flags.get("selector") or call.flags.get("field-selector"))
    if references:
        if has_selector or call.flags.get("all"):
            raise Failure("name cannot be provided when a selector is specified")
        if call.flags.get("all-namespaces") and any(resources.is_namespaced(kind) for kind, _ in references):
            raise Failure("a resource cannot be retrieved by name across all namespaces")
        return _named(call, [(kind, call.namespace, name) for kind, name in references])
    if must_name and not has_selector and not call.flags.get("all"):
        raise Failure("resource(s) were provided, but no name was specified")
    return [item for kind in kinds_in(words[0]) for item in selected(call, kind)]


def _references(words: Sequence[str]) -> list[tuple[str, str]]:
    """Each kind and name. There are none if only kinds are given."""
    with_slash = ["/" in word for word in words]
    if not any(with_slash):
        return [(kind, name) for kind in kinds_in(words[0]) for name in words[1:]]
    if not all(with_slash):
        raise Failure("write either KIND NAME, or KIND/NAME for each object, and do not mix the two")
    references = []
    for word in words:
        kind, _, name = word.partition("/")
        if not name or "/" in name:
            raise Failure("arguments in resource/name form must have a single resource and name")
        references.append((kind_named(kind), name))
    return references


def _named(call: Call, identities: Sequence[tuple[str, str, str]]) -> list[Object]:
    items = []
    for kind, namespace, name in dict.fromkeys(identities):
        try:
            items.append(resources.stored(call.api, kind, namespace, name))
        except ServerRefusal as refusal:
            if not call.flags.get("ignore-not-found"):
                call.complain(as_refusal(refusal, kind, name))
    return items


def selected(call: Call, kind: str) -> list[Object]:
    """Those of one kind that are in the namespace and pass both selectors."""
    selector = parse_selector(call.flags.get("selector", ""))
    tests = list(_field_tests(call.flags.get("field-selector", ""), kind))
    namespace = None if call.flags.get("all-namespaces") else call.namespace
    items = [item for item in resources.listed_in(call.api, kind, namespace) if selector.matches(item.labels)]
    return [item for item in items if _passes(call, item, tests)]


def _field_tests(text: str, kind: str) -> Iterator[tuple[str, bool, str]]:
    """Each field, whether it must be equal, and to what."""
    known = ["metadata.name", "metadata.namespace", *_SELECTABLE.get(kind, "").split()]
    for test in filter(None, text.split(",")):
        field, equals, value = test.replace("==", "=").partition("=")
        if not equals:
            raise Failure(f"invalid selector: '{text}'; can't understand '{test}'. Write FIELD=VALUE")
        name = field.removesuffix("!").strip()
        if name not in known:
            hint = f"For {resources.plural_of(kind)}, choose from: {', '.join(known)}."
            raise ServerRefusal("BadRequest", f"field label not supported: {name}", hint)
        yield name, not field.endswith("!"), value.strip()


def _passes(call: Call, item: Object, tests: list[tuple[str, bool, str]]) -> bool:
    if not tests:
        return True
    document = document_of(call.components, item)
    for field, must_equal, wanted in tests:
        values = jsonpath.select_loosely(_FIELD_PATHS.get(field, field), document)
        text = jsonpath.as_text(values[0]) if values else _UNSET_FIELDS.get(field, "")
        if (text == wanted) != must_equal:
            return False
    return True


def given_manifests(call: Call) -> list[Document]:
    """Those in the files that -f names. `-` is the command's own standard input, and never the process's."""
    with collected() as warnings:
        documents = _manifests_in_files(call)
    call.pass_on(warnings)
    if not documents:
        raise Failure("no objects passed to the command")
    return documents


def _manifests_in_files(call: Call) -> list[Document]:
    documents: list[Document] = []
    for name in call.flags["filename"]:
        if name.startswith(("http://", "https://")):
            raise Failure("k8slab fetches nothing from a network. Download the file first")
        if not name:
            raise Failure("-f needs the name of a file")
        if is_text(name):
            raise Failure("-f takes the name of a file, and not its text. In a notebook, start the cell with %%kubectl")
        if name != "-":
            documents += manifests_in(Path(name))
        elif isinstance(call.stdin, str):
            documents += manifests_in(list(split(call.stdin.removeprefix("\ufeff"), "STDIN")))
        elif call.stdin is not None:
            documents += manifests_in(call.stdin)
        else:
            raise Failure("-f - reads standard input, and there is none. In a notebook, start the cell with %%kubectl")
    return documents


def identity_of(call: Call, document: Document) -> tuple[str, str, str]:
    """A manifest's kind, namespace and name. One that states no namespace is in the command's."""
    data = document.data
    if not isinstance(data, dict) or not isinstance(data.get("kind"), str):
        raise InputError(document.source.problem("", "this has no kind", "A manifest starts with apiVersion and kind."))
    metadata = data["metadata"] if isinstance(data.get("metadata"), dict) else {}
    namespace = str(metadata.get("namespace") or call.namespace)
    if call.flags["namespace"] and namespace != call.namespace:
        cause = f'the namespace from the provided object "{namespace}" does not match the namespace "{call.namespace}"'
        raise Failure(f"{cause}. You must pass '--namespace={namespace}' to perform this operation")
    return data["kind"], namespace, str(metadata.get("name") or "")
