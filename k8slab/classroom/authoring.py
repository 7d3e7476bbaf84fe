"""Short ways to write the manifests, tables and functions that exercises show."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import yaml

from k8slab.classroom.problem import Implement, Mistake
from k8slab.cluster.cluster import Cluster
from k8slab.cluster.loading import load
from k8slab.objects.release import DEFAULT_RELEASE
from k8slab.support.dice import Dice

Json = dict[str, Any]
NAMES = ("api", "cart", "chat", "docs", "feed", "index", "ledger", "mail", "maps", "queue", "search", "video")


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def ignore_aliases(self, data: object) -> bool:
        return True


def text(*documents: Json) -> str:
    return str(yaml.dump_all(documents, Dumper=_Dumper, sort_keys=False, default_flow_style=None, width=100))


def shown(*documents: Json) -> str:
    return f"\n\n```yaml\n{text(*documents)}```\n\n"


def grid(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "\n\n" + "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines) + "\n\n"


def told(result: object) -> str:
    """A result's own explanation."""
    return f"\n\n```text\n{result}\n```\n\n"


def names(dice: Dice, count: int) -> list[str]:
    return sorted(dice.shuffled(NAMES)[:count])


def _stated(**fields: Any) -> Json:
    return {key: value for key, value in fields.items() if value}


def amounts(cpu: int = 0, memory: int = 0) -> Json:
    """From millicores and MiB."""
    return _stated(cpu=cpu and f"{cpu}m", memory=memory and f"{memory}Mi")


def container(name: str = "app", requests: Json | None = None, limits: Json | None = None, **more: Any) -> Json:
    return {"name": name, "image": f"{name}:1", **more, **_stated(resources=_stated(requests=requests, limits=limits))}


def thing(kind: str, name: str, version: str = "v1", **body: Any) -> Json:
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, **body}


def pod(name: str, *containers: Json, labels: Json | None = None, notes: Json | None = None, **spec: Any) -> Json:
    """`notes` are `k8slab/...` annotations."""
    meta = _stated(name=name, labels=labels, annotations={f"k8slab/{k}": v for k, v in (notes or {}).items()})
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": meta,
        "spec": {**_stated(**spec), "containers": list(containers or [container()])},
    }


def sized(name: str, cpu: int = 0, memory: int = 0, **more: Any) -> Json:
    """A pod that only has requests."""
    return pod(name, container(requests=amounts(cpu, memory)), **more)


def deployment(replicas: int, template: Json, **spec: Any) -> Json:
    name = template["metadata"]["name"]
    meta = {key: value for key, value in template["metadata"].items() if key != "name"} | {"labels": {"app": name}}
    body = {
        "replicas": replicas,
        **spec,
        "selector": {"matchLabels": {"app": name}},
        "template": {"metadata": meta, "spec": template["spec"]},
    }
    return thing("Deployment", name, "apps/v1", spec=body)


def node(
    name: str = "node-1",
    cpu: int = 4000,
    memory: int = 8192,
    labels: Json | None = None,
    notes: Json | None = None,
    **spec: Any,
) -> Json:
    meta = pod(name, labels={"kubernetes.io/hostname": name, **(labels or {})}, notes=notes)["metadata"]
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": meta,
        **_stated(spec=spec),
        "status": {"capacity": {**amounts(cpu, memory), "pods": 110}},
    }


def ranked(priority: int) -> str:
    """The name of the class that `classes` makes for a priority."""
    return f"priority-{priority}"


def classes(priorities: Iterable[int]) -> list[Json]:
    return [
        thing("PriorityClass", ranked(value), "scheduling.k8s.io/v1", value=value) for value in sorted(set(priorities))
    ]


def kubelet(**settings: Any) -> Json:
    return {"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration", **settings}


def running(*documents: Json, release: str = DEFAULT_RELEASE) -> Cluster:
    return load(documents, release=release)


def write(
    signature: str,
    question: str,
    body: str,
    inputs: Sequence[Sequence[Any]],
    model: Callable[..., Any],
    hints: Sequence[str],
    slips: Mapping[str, tuple[Callable[..., Any], str]],
) -> Implement:
    """An *implement* problem. `model` gives the outputs, and each slip is a wrong rule with its reply."""
    function, outputs = signature.partition("(")[0], [model(*arguments) for arguments in inputs]
    example = f"For example, `{function}({', '.join(map(repr, inputs[0]))})` gives `{outputs[0]!r}`."
    return Implement(
        question=f"{question} {example}",
        function=function,
        start=f"def {signature}:\n    return ...",
        solution=f"def {signature}:\n{textwrap.indent(textwrap.dedent(body).strip(), '    ')}",
        inputs=inputs,
        outputs=outputs,
        hints=hints,
        working=" ".join(hints),
        mistakes=[
            Mistake(name, [rule(*arguments) for arguments in inputs], reply) for name, (rule, reply) in slips.items()
        ],
    )
