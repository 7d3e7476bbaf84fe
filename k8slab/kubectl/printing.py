"""Values and whole objects, spelt as kubectl spells them."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import yaml

from k8slab.cluster.resources import prefix_of
from k8slab.kubectl import jsonpath
from k8slab.kubectl.call import Failure
from k8slab.manifests.write import Json

NONE = "<none>"
_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
_UNITS = {"s": 1, "m": _MINUTE, "h": _HOUR, "d": _DAY, "y": 365 * _DAY}
# Below each length of time, the units in which it is shown. Upstream: HumanDuration.
_AGES = (
    (2 * _MINUTE, "s"),
    (10 * _MINUTE, "ms"),
    (3 * _HOUR, "m"),
    (8 * _HOUR, "hm"),
    (2 * _DAY, "h"),
    (8 * _DAY, "dh"),
    (2 * _UNITS["y"], "d"),
    (8 * _UNITS["y"], "yd"),
)
_UNMODELLED_FORMATS = ("go-template", "go-template-file", "template", "templatefile", "kyaml", "jsonpath-as-json",
                       "jsonpath-file", "custom-columns-file")  # fmt: skip


def duration(seconds: float) -> str:
    """`45s`, `3m20s`, `17m`, `5h`: the longer, the rougher."""
    left = max(int(seconds), 0)
    units = next((units for limit, units in _AGES if left < limit), "y")
    text = ""
    for unit in units:
        count, left = divmod(left, _UNITS[unit])
        if count or not text:
            text += f"{count}{unit}"
    return text


def moment(timestamp: str) -> float:
    """From a manifest's date to seconds since 1970."""
    return datetime.fromisoformat(timestamp).timestamp()


def pairs(labels: Mapping[str, str] | None) -> str:
    return ",".join(f"{key}={value}" for key, value in sorted((labels or {}).items())) or NONE


def selector(written: Json | None) -> str:
    """As after -l. It takes `matchLabels` with `matchExpressions`, or a plain map of labels."""
    written = written or {}
    if not {"matchLabels", "matchExpressions"} & written.keys():
        return pairs(written)
    tests = [f"{key}={value}" for key, value in (written.get("matchLabels") or {}).items()]
    for test in written.get("matchExpressions") or []:
        key, values = test.get("key"), ",".join(map(str, test.get("values") or []))
        forms = {"In": f"{key} in ({values})", "NotIn": f"{key} notin ({values})", "DoesNotExist": f"!{key}"}
        tests.append(forms.get(test.get("operator"), str(key)))
    return ",".join(sorted(tests)) or NONE


def columns(lines: Sequence[Sequence[object]]) -> str:
    """Three spaces between columns, each of them at least six wide."""
    cells = [[str(cell) for cell in line] for line in lines]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("   ".join(map(str.ljust, line, widths)).rstrip() for line in cells)


class _KubectlDumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        """Text that would read as a number or a date gets double quotes, as from kubectl."""
        tag = "tag:yaml.org,2002:str"
        read_as = self.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
        is_mistakable = read_as != tag or _is_mistakable_in_go(text)
        return self.represent_scalar(tag, text, style='"' if is_mistakable else None)


def _is_mistakable_in_go(text: str) -> bool:
    """kubectl's YAML reads a few more words as numbers and booleans than PyYAML does."""
    return bool(re.fullmatch(r"[yYnN]|0o[0-7]+|[-+]?[0-9._]+([eE][-+]?[0-9]+)?", text)) and text.count(".") < 2


_KubectlDumper.add_representer(str, _KubectlDumper.represent_text)


def whole(documents: list[Json], output: str, as_list: bool) -> str:
    """The objects in the format that -o names."""
    data: Any = documents[0] if documents and not as_list else {"apiVersion": "v1", "kind": "List", "items": documents}
    name, _, argument = output.partition("=")
    if output == "yaml":
        return str(yaml.dump(data, Dumper=_KubectlDumper, allow_unicode=True, width=1000)).rstrip("\n")
    if output == "json":
        return json.dumps(data, indent=4, sort_keys=True, ensure_ascii=False)
    if output == "name":
        return "\n".join(f"{prefix_of(item['kind'])}/{item['metadata']['name']}" for item in documents)
    if name == "jsonpath":
        if not argument:
            raise Failure("template format specified but no template given")
        return jsonpath.fill(argument, data).removesuffix("\n")
    if name in _UNMODELLED_FORMATS:
        raise Failure(f"k8slab does not model -o {name}. Try jsonpath or custom-columns")
    formats = "custom-columns, json, jsonpath, name, wide and yaml"
    raise Failure(f'unable to match a printer suitable for the output format "{output}". k8slab has {formats}')
