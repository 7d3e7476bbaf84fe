"""Which of a batch's files counts for each student, given what counted before."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from k8slab.classroom.grades.hand_ins import NO_NOTEBOOK, HandIn
from k8slab.classroom.grades.record import Marking
from k8slab.classroom.grades.senders import Sender
from k8slab.classroom.key import Key
from k8slab.classroom.marking import UNMARKED
from k8slab.support.results import listed


@dataclass(frozen=True)
class Work:
    """One file of the batch. It has a marking if it is a readable notebook of this assignment."""

    hand_in: HandIn
    sender: Sender
    marking: Marking = field(default_factory=Marking)

    @property
    def is_doubtful(self) -> bool:
        """Its path names somebody, and not the student whose problems it holds."""
        return bool(self.sender.label) and self.hand_in.token not in self.sender.tokens


@dataclass(frozen=True)
class Stray:
    """A file that is nobody's."""

    file: str
    status: str
    cause: str


class Settlement:
    """`markings` starts as what counts for each token, and `settle` brings it up to date."""

    def __init__(self, key: Key, standing: Mapping[str, Marking], arrival: Mapping[str, int]) -> None:
        self.key = key
        self.markings = dict(standing)
        self.strays: list[Stray] = []
        self.passed_over: list[str] = []  # files that a resubmission has already replaced
        self._arrival = arrival
        self._ids = {paper.token: paper.id for paper in key.papers}

    def settle(self, batch: Iterable[Work]) -> None:
        by_owner: dict[str, list[Work]] = defaultdict(list)
        unmarkable = []
        for work in batch:
            if work.marking.has_marks:
                by_owner[work.hand_in.token].append(work)
            else:
                unmarkable.append(work)
        for owner, works in by_owner.items():
            self._count_one_of(self._own(owner, works), owner)
        for owner, works in by_owner.items():  # after all the marks, so that a status is never set too early
            for work in works:
                if work.is_doubtful:
                    self._tell_both_rows(work, owner)
        for work in unmarkable:
            self._account_for(work)

    def _own(self, owner: str, works: list[Work]) -> list[Work]:
        """Those that the owner handed in, by the best evidence that there is."""
        undoubted = [work for work in works if not work.is_doubtful]
        confirmed = [work for work in undoubted if work.sender.by_platform]
        return confirmed or undoubted or [work for work in works if self._may_be_own(work, self.markings[owner])]

    @staticmethod
    def _may_be_own(work: Work, standing: Marking) -> bool:
        """A name can mislead. So a doubtful file counts where it takes nothing from its owner."""
        sender = work.sender
        if sender.by_platform and sender.tokens:
            return False
        is_first_from_a_platform = sender.by_platform and not standing.sender
        return not standing.has_marks or standing.sender == sender.label or is_first_from_a_platform

    def _count_one_of(self, works: list[Work], owner: str) -> None:
        if not works:
            return
        standing = self.markings[owner]
        latest = max(self._arrived(work.marking) for work in works)
        if standing.stamps and latest < self._arrived(standing):
            self.passed_over += [work.hand_in.file for work in works]
            return
        works = [work for work in works if self._arrived(work.marking) == latest]
        markings = [_with_earlier_runs(work.marking, standing) for work in works]
        totals = [self._total(marking) for marking in markings]
        # The last attempt, where a platform dates them. Otherwise the best, so that a copy can never cost marks.
        chosen = max(range(len(works)), key=lambda index: (works[index].sender.time, totals[index]))
        sender = works[chosen].sender
        stamps = tuple(work.hand_in.stamp for work in works)
        marking = replace(markings[chosen], sender=sender.label, reply_prefix=sender.reply_prefix, stamps=stamps)
        if set(stamps) == set(standing.stamps):
            marking = replace(marking, notes=standing.notes)
        if len(works) > 1:
            versions = listed(f"{work.hand_in.file} ({total:g})" for work, total in zip(works, totals, strict=True))
            note = f"handed in as {versions}; {works[chosen].hand_in.file} counts"
            others = [other for other in marking.notes if not other.startswith("handed in as ")]
            marking = replace(marking, status="marked, duplicated", notes=(note, *others))
        self.markings[owner] = replace(marking, remarks=standing.remarks)

    def _arrived(self, marking: Marking) -> float:
        """A file that has never been marked is later than all that have."""
        return max(self._arrival.get(stamp, math.inf) for stamp in marking.stamps)

    def _total(self, marking: Marking) -> float:
        marks = [marking.mark(exercise, points, by_goal=False) for exercise, points in self.key.points.items()]
        return sum(float(mark) for mark in marks if mark)

    def _tell_both_rows(self, work: Work, owner: str) -> None:
        file = work.hand_in.file
        counts = work.hand_in.stamp in self.markings[owner].stamps and self.markings[owner].sender == work.sender.label
        senders = listed(self._ids[token] for token in work.sender.tokens) if work.sender.tokens else work.sender.label
        if counts and not work.sender.tokens:
            return  # the roster spells the name in another way, or has no names
        if counts:
            self._remark(owner, f"{file} counts here, although its name points to {senders}")
        else:
            self._remark(owner, f"{senders} handed in a copy of this notebook, which does not count: {file}")
        for token in work.sender.tokens:
            self._remark(token, f"{file}: it is the notebook of {self._ids[owner]}")
            self._explain_no_marks(token, "someone else's")

    def _account_for(self, work: Work) -> None:
        """A file that cannot be marked gets a note in its student's row, or else a row of its own."""
        hand_in = work.hand_in
        cause = hand_in.fault or "it carries no id from this key"
        if hand_in.fault:
            status = "not a notebook" if hand_in.fault == NO_NOTEBOOK else "corrupt"
        else:
            status = "not from this assignment"
        by_token = (hand_in.token,) if hand_in.token in self._ids else ()
        by_path = work.sender.tokens
        tokens = (by_path or by_token) if work.sender.by_platform else (by_token or by_path)
        if not tokens:
            self.strays.append(Stray(hand_in.file, status, cause))
        for token in tokens:
            marking = self.markings[token]
            self.markings[token] = replace(marking, notes=_with(marking.notes, f"{hand_in.file}: {cause}"))
            self._explain_no_marks(token, status)

    def _remark(self, token: str, remark: str) -> None:
        marking = self.markings[token]
        self.markings[token] = replace(marking, remarks=_with(marking.remarks, remark))

    def _explain_no_marks(self, token: str, status: str) -> None:
        if not self.markings[token].has_marks:
            self.markings[token] = replace(self.markings[token], status=status)


def _with(notes: tuple[str, ...], note: str) -> tuple[str, ...]:
    return notes if note in notes else (*notes, note)


def _with_earlier_runs(marking: Marking, standing: Marking) -> Marking:
    """A function that was not run this time keeps its mark from an earlier --run, as long as it has not changed."""
    verdicts = dict(marking.verdicts)
    bare_marks = {}
    for exercise, verdict in marking.verdicts.items():
        if verdict.state != UNMARKED or exercise in marking.texts:
            continue
        if standing.digests.get(exercise) == marking.digests[exercise]:
            verdicts[exercise] = standing.verdicts[exercise]
        # A gradebook with no record cannot tell whether the function has changed. Its row says so.
        may_be_unchanged = standing.digests.get(exercise) in (None, marking.digests[exercise])
        if standing.bare_marks.get(exercise) and may_be_unchanged:
            bare_marks[exercise] = standing.bare_marks[exercise]
    return replace(marking, verdicts=verdicts, bare_marks=bare_marks)


def with_changes_under_overrides(marking: Marking, before: Marking, overrides: Mapping[str, str]) -> Marking:
    """The teacher's mark stays through a resubmission, so they are told if the answer under it has changed."""
    for exercise, digest in before.digests.items():
        if exercise in overrides and marking.digests.get(exercise) != digest:
            remark = f"the answer to {exercise} changed after you gave it {overrides[exercise]}"
            marking = replace(marking, remarks=_with(marking.remarks, remark))
    if "total" in overrides and before.digests != marking.digests and not before.bare_marks:
        remark = f"new answers came after you gave a total of {overrides['total']}"
        marking = replace(marking, remarks=_with(marking.remarks, remark))
    return marking
