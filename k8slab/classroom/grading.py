"""`k8slab grade`: from a key and some notebooks to marks."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from k8slab.classroom import feedback, gradebook
from k8slab.classroom.gradebook import Marked
from k8slab.classroom.key import Key, Paper, open_key
from k8slab.classroom.marking import BLANK, UNMARKED, UNREADABLE, Verdict, mark, mark_outputs
from k8slab.classroom.problem import Implement
from k8slab.classroom.running import run_functions
from k8slab.classroom.submissions import Submission, literal_answer, parsed, submissions, without_checks
from k8slab.objects.errors import InputError
from k8slab.objects.progress import tracked
from k8slab.objects.result import listed


@dataclass
class _Pile:
    """What was handed in for one student."""

    paper: Paper
    own: list[Submission] = field(default_factory=list)
    others: list[Submission] = field(default_factory=list)  # named for this student, but broken or not theirs


def grade(key_path: Path, handed_in: Path, out: Path, seconds: float | None) -> list[dict[str, object]]:
    """Students' functions are run only if `seconds` is given."""
    if seconds is not None and not 0 < seconds <= 3600:
        raise InputError("--seconds must be above 0, and at most 3600")
    key = open_key(key_path)
    previous = gradebook.read(out, key)
    piles, strays = _sort(key, list(submissions(handed_in)))
    pool = ThreadPoolExecutor(os.cpu_count() if seconds else 1)  # the threads only wait for processes
    try:
        jobs = [pool.submit(_mark_pile, pile, key, seconds) for pile in piles]
        marked = [job.result() for job in tracked(jobs, "Marking")]
    finally:
        pool.shutdown(cancel_futures=True)
    rows = gradebook.write(out, key, [*marked, *map(_stray, strays)], previous)
    feedback.write(out, key, marked, rows)
    return rows


def _sort(key: Key, found: list[Submission]) -> tuple[list[_Pile], list[Submission]]:
    """The id inside a notebook says whose it is. Its file name matters only where the two disagree."""
    piles, strays = {paper.token: _Pile(paper) for paper in key.papers}, []
    by_stem = {pile.paper.stem.casefold(): pile for pile in piles.values()}
    for each in found:
        owner, named = (
            piles.get(each.token),
            next((by_stem[word] for word in _words(each.file) if word in by_stem), None),
        )
        if owner and each.fault:
            owner.others.append(each)
        elif named and not (owner and owner.paper.stem.casefold() in list(_words(each.file))):
            named.others.append(each)
        elif owner:
            owner.own.append(each)
        else:
            strays.append(each)
    for pile in piles.values():  # a notebook that only chanced on another's name still counts for its owner
        for each in list(pile.others):
            if (owner := piles.get(each.token)) and not each.fault and not owner.own and pile.own:
                pile.others.remove(each)
                owner.own.append(each)
    return list(piles.values()), strays


def _words(file: str) -> Iterator[str]:
    """The parts of a path that could be a student's id. A short number inside a name is more likely a count."""
    for part in reversed(re.sub(r"\.ipynb.*$", "", file.casefold()).split("/")):
        yield part
        yield from (word for word in re.split(r"[\s_()-]+", part) if len(word) > 3 or not word.isdecimal())


def _stray(found: Submission) -> Marked:
    status = "corrupt" if found.fault else "not from this assignment"
    return Marked(None, status, f"{found.file}: {found.fault or 'it carries no id from this key'}")


def _mark_pile(pile: _Pile, key: Key, seconds: float | None) -> Marked:
    paper, owners = pile.paper, {each.token: each.id for each in key.papers}
    notes = [
        f"{s.file}: {s.fault or 'it is the notebook of ' + owners.get(s.token, 'another assignment')}"
        for s in pile.others
    ]
    if not pile.own:
        status = "missing" if not pile.others else "corrupt" if pile.others[0].fault else "someone else's"
        return Marked(paper, status, "; ".join(notes))
    versions = [_mark_one(paper, each, seconds) for each in pile.own]
    if len(pile.own) > 1:
        totals = [sum(key.points[id] for id, verdict in version.items() if verdict) for version in versions]
        notes.append(
            "handed in as " + listed(f"{s.file} ({total:g})" for s, total in zip(pile.own, totals, strict=True))
        )
        if len({tuple(map(bool, version.values())) for version in versions}) > 1:
            return Marked(paper, "duplicated", "; ".join([*notes, "they differ, so remove all but one"]))
    for state in (UNREADABLE, UNMARKED):
        if ids := [id for id, verdict in versions[0].items() if verdict.state == state]:
            notes.append(f"{state}: {', '.join(ids)}" + " (needs --run)" * (state == UNMARKED))
    return Marked(paper, "marked" if len(pile.own) == 1 else "marked, duplicated", "; ".join(notes), versions[0])


def _mark_one(paper: Paper, submission: Submission, seconds: float | None) -> dict[str, Verdict]:
    verdicts, tasks = dict.fromkeys(paper.problems, Verdict(BLANK)), {}
    for id, problem in paper.problems.items():
        try:
            cells = list(dict.fromkeys(submission.cells.get(id, [])))
            if len(cells) != 1:
                raise InputError("its cell was copied, and the copies differ" if cells else "its cell is gone")
            if not isinstance(problem, Implement):
                verdicts[id] = mark(problem, literal_answer(cells[0]))
            elif parsed(cells[0]).body and (code := without_checks(cells[0])) != without_checks(problem.start):
                verdicts[id], tasks[id] = Verdict(UNMARKED, "The function was not run."), (problem, code)
        except (InputError, RecursionError) as error:
            verdicts[id] = Verdict(UNREADABLE, str(error))
    if seconds:
        for (id, (problem, _)), outputs in zip(
            tasks.items(), run_functions(list(tasks.values()), seconds), strict=True
        ):
            verdicts[id] = mark_outputs(problem, outputs)
    return verdicts
