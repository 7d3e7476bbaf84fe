"""A teacher's week, in any order and with interruptions. No mark, override or comment is ever lost."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from k8slab.classroom.grades import grade
from tests.classroom.course import Course, table

POINTS = {"03-bytes": 1, "03-effective": 2}
EXERCISES = ",".join(f"{exercise}={points}" for exercise, points in POINTS.items())
numbers = st.integers(0, 50)
writes_before_interruption = st.none() | st.integers(0, 9)


class Week(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.temporary = tempfile.TemporaryDirectory()
        self.course = Course(Path(self.temporary.name))
        self.ids = []
        self.batches = []  # for each, the marks that its students have earned
        self.marked = []  # the numbers of the batches, in the order in which they were first marked
        self.typed = {}  # (id, column) -> what the teacher typed
        self.rows_seen = set()

    def teardown(self):
        self.temporary.cleanup()

    def interrupted(self, writes, command):
        """Stop the command as if by Ctrl-C, just before one of its files takes its place."""
        done = []

        def replace(*paths, original=os.replace):
            if len(done) == writes:
                raise KeyboardInterrupt
            done.append(original(*paths))

        with mock.patch("os.replace", replace), suppress(AssertionError):
            command()

    @initialize()
    def start(self):
        self.ids.append("first")
        self.add_a_student(None)
        self.hand_in({0: (True, False)})
        self.mark(0, None)

    @precondition(lambda self: len(self.ids) < 4)
    @rule(writes=writes_before_interruption)
    def add_a_student(self, writes):
        self.ids.append(f"s{len(self.ids)}")
        if writes is not None:
            self.interrupted(writes, lambda: self.course.assign(self.ids, exercises=EXERCISES))
        self.course.assign(self.ids, exercises=EXERCISES)

    @rule(results=st.dictionaries(numbers, st.tuples(st.booleans(), st.booleans()), min_size=1, max_size=3))
    def hand_in(self, results):
        earned = {}
        for number, are_right in results.items():
            id = self.ids[number % len(self.ids)]
            wrong = [exercise for exercise, is_right in zip(POINTS, are_right, strict=True) if not is_right]
            answers = dict.fromkeys(wrong, f"answer = 0.001  # batch {len(self.batches)}")
            notebook = self.course.notebook(id, answers) | {"batch": len(self.batches)}
            self.course.save(notebook, f"batch{len(self.batches)}/{id}.ipynb")
            earned[id] = {exercise: 0 if exercise in wrong else points for exercise, points in POINTS.items()}
        self.batches.append(earned)

    @rule(number=numbers, writes=writes_before_interruption)
    def mark(self, number, writes):
        number %= len(self.batches)
        with mock.patch.object(grade, "chart", lambda markings: str(len(markings)).encode()):
            if writes is not None:
                self.interrupted(writes, lambda: self.course.grade(batch=f"batch{number}"))
                self.what_was_typed_is_there()
                self.every_earlier_result_can_be_got_back()
            rows = self.course.grade(batch=f"batch{number}")
        if number not in self.marked:
            self.marked.append(number)
        for id in self.ids:
            self.compare(id, rows[id])

    def compare(self, id, row):
        expected = {}
        for number in self.marked:
            expected |= self.batches[number].get(id, {})
        expected |= {column: float(self.typed[id, column]) for column in POINTS if (id, column) in self.typed}
        assert {column: float(row[column]) for column in POINTS if row[column]} == expected
        total = self.typed.get((id, "total"), f"{sum(expected.values()):g}" if expected else "")
        assert row["total"] == total
        feedback = self.course.feedback(id)
        assert (f"{total} of 3" if total else "No marks") in feedback
        assert self.typed.get((id, "comment"), "") in feedback
        imported = {cells[0]: cells[-1] for cells in table(self.course.folder / "grades-roster.csv")}
        assert imported.get(id, "") == total

    @rule(number=numbers, column=st.sampled_from([*POINTS, "total", "comment", "group"]), mark=st.integers(1, 8))
    def type_in(self, number, column, mark):
        ids = list(self.course.rows())
        id = ids[number % len(ids)]
        # No sum of automatic marks and overrides is an odd number of thousandths, so a typed total differs from it.
        self.typed[id, column] = f"0.{mark}01" if column == "total" else f"0.{mark}"
        self.course.type_in(id, {column: self.typed[id, column]})

    @precondition(lambda self: self.typed)
    @rule(number=numbers)
    def withdraw(self, number):
        id, column = list(self.typed)[number % len(self.typed)]
        del self.typed[id, column]
        self.course.type_in(id, {column: ""})

    @invariant()
    def what_was_typed_is_there(self):
        rows = self.course.rows()
        assert {(id, column): rows[id][column] for id, column in self.typed} == self.typed

    @invariant()
    def every_earlier_result_can_be_got_back(self):
        kept = set()
        for path in (self.course.gradebook, *self.course.folder.glob("grades-earlier/*/grades.csv")):
            heading, *rows = table(path)
            kept |= {(row[0], row[heading.index("marking")], row[heading.index("marked")]) for row in rows}
        assert kept >= self.rows_seen
        self.rows_seen |= kept


TestWeek = Week.TestCase
TestWeek.settings = settings(max_examples=25, stateful_step_count=25)
