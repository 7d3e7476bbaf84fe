"""The teacher's private key: every student's problems, whole."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path

from k8slab import files
from k8slab.classroom.problem import Problem, from_data, to_data
from k8slab.objects import errors
from k8slab.objects.errors import InputError

FORMAT = 1  # of keys, assigned notebooks and gradebooks


@dataclass(frozen=True)
class Paper:
    """One student's problems. `token` is the id that their notebook carries."""

    token: str
    id: str
    name: str
    stem: str  # a safe name for their files
    problems: dict[str, Problem]


@dataclass(frozen=True)
class Key:
    secret: str  # every seed and token comes from this
    points: dict[str, float]
    titles: dict[str, str]
    papers: list[Paper] = field(default_factory=list)


def save(key: Key, path: Path) -> None:
    papers = [vars(paper) | {"problems": {id: to_data(p) for id, p in paper.problems.items()}} for paper in key.papers]
    data = {"kind": "k8slab key", "format": FORMAT, **vars(key), "papers": papers}
    files.replace(path, json.dumps(data).encode(), private=True)


def open_key(path: Path) -> Key:
    path = path / "key.json" if path.is_dir() else path
    try:
        data = json.loads(path.read_bytes())
        if data["kind"] == "k8slab key" and data["format"] > FORMAT:
            raise InputError(errors.Problem(f"this key has format {data['format']}", "Upgrade k8slab.", file=str(path)))
        papers = [
            Paper(**p | {"problems": {id: from_data(d) for id, d in p["problems"].items()}}) for p in data["papers"]
        ]
        return Key(data["secret"], data["points"], data["titles"], papers)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        hint = "Give the key.json that `k8slab assign` wrote."
        raise InputError(errors.Problem("this is not a key, or it is damaged", hint, file=str(path))) from None
