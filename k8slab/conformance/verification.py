"""Running the model on files of recordings."""

from __future__ import annotations

import gzip
import json
import os
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from k8slab.conformance.adapter import predict
from k8slab.conformance.case import Json
from k8slab.conformance.comparison import RULES, plain
from k8slab.support import files
from k8slab.support.errors import Fault, InputError, look_up
from k8slab.support.progress_bar import tracked
from k8slab.support.results import Result, SelfDescribing

QUESTION = ("suite", "version", "text", "objects", "setup", "action")


@dataclass(frozen=True)
class Checked(Result):
    """One recording beside the model's answer."""

    suite: str  # the file's name
    case: Json
    model: Json
    differences: tuple[str, ...]

    @property
    def id(self) -> str:
        return str(self.case.get("id", "?"))

    @property
    def real(self) -> Json:
        return dict(self.case["expect"])

    def __str__(self) -> str:
        return f"{self.id}: " + ("; ".join(self.differences[:4])[:600] or "the model agrees with the recording.")


@dataclass(frozen=True)
class Verification(SelfDescribing):
    """`verification["schedule-1.34-007"]` is one case."""

    cases: tuple[Checked, ...]

    def __getitem__(self, case_id: str) -> Checked:
        return look_up("recording", case_id, {each.id: each for each in self.cases})

    @property
    def suites(self) -> dict[str, dict[str, int]]:
        suites: dict[str, dict[str, int]] = {}
        for each in self.cases:
            tally = suites.setdefault(each.suite, {"agree": 0, "total": 0})
            tally["agree"] += not each.differences
            tally["total"] += 1
        return suites

    @property
    def differing(self) -> list[Checked]:
        return [each for each in self.cases if each.differences]

    def rows(self) -> list[dict[str, object]]:
        return [{"suite": suite, **tally} for suite, tally in self.suites.items()]

    def bars(self) -> tuple[str, dict[str, float], str]:
        names = [f"{each.case['suite']} {each.case.get('version')}" for each in self.cases]
        agree = Counter(name for name, each in zip(names, self.cases, strict=True) if not each.differences)
        counts = {f"{name} (of {total})": float(agree[name]) for name, total in sorted(Counter(names).items())}
        return "Recorded cases on which the model agrees", counts, "cases"

    def __str__(self) -> str:
        lines = [f"  {each}" for each in self.differing[:20]]
        return "\n".join(
            [*lines, f"{len(self.cases) - len(self.differing)} of {len(self.cases)} recorded cases agree."]
        )


def verify(*paths: str | os.PathLike[str]) -> Verification:
    """Hold the model against files or folders of recordings; by default, those that ship with it."""
    found: list[Path] = []
    for path in map(Path, paths or [files.RECORDINGS]):
        found += (
            sorted(p for p in path.iterdir() if p.name.endswith((".jsonl", ".jsonl.gz"))) if path.is_dir() else [path]
        )
    cases = [(path.name.removesuffix(".gz").removesuffix(".jsonl"), case) for path in found for case in _cases(path)]
    if not cases:
        raise InputError(Fault("there are no recordings here", file=", ".join(map(str, paths))))
    return Verification(tuple(check(suite, case) for suite, case in tracked(cases, "Verifying")))


def check(suite: str, case: Json) -> Checked:
    try:
        model = json.loads(json.dumps(predict({key: case[key] for key in QUESTION if key in case})))
        return Checked(suite, case, model, tuple(RULES.get(case["suite"], plain)(case["expect"], model)))
    except Exception as error:  # a case that is not modelled, or a crash, is a difference like any other
        return Checked(suite, case, {}, (f"{type(error).__name__}: {error}",))


def _cases(path: Path) -> Iterator[Json]:
    try:
        data = path.read_bytes()
        text = (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).decode("utf-8-sig")
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise InputError(
            Fault(f"cannot read it: {getattr(error, 'strerror', None) or error}", file=str(path))
        ) from None
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            case = json.loads(line) if line.strip() else None
        except (ValueError, RecursionError):
            case = {}
        if isinstance(case, dict) and "suite" in case and isinstance(case.get("expect"), dict) and case["expect"]:
            yield case
        elif line.strip():
            hint = "Each line is a JSON object with suite, version and expect."
            raise InputError(Fault("this is not a recorded case", hint, file=str(path), line=number))
