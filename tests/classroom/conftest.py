import pytest

from k8slab.classroom.grades import grade
from tests.classroom.course import Course


@pytest.fixture
def empty(tmp_path, monkeypatch):
    """A course with no assignment yet. The chart is slow to draw, so only the tests of whole runs have it."""
    monkeypatch.setattr(grade, "chart", lambda markings: b"")
    return Course(tmp_path)


@pytest.fixture
def course(empty):
    return empty.assign(["ann", "bo", "cy"])
