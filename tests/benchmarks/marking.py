"""Marking 300 notebooks of ten exercises, against only opening them. Both are whole processes."""

import tempfile
from pathlib import Path

import nbformat

from k8slab.classroom.handing_out.assign import assign
from k8slab.classroom.key import open_key
from k8slab.classroom.registry import Choice, recipes
from k8slab.classroom.rosters.roster import Roster, Student
from tests.benchmarks.timing import fact, process
from tests.classroom.course import solved

OPEN = "import nbformat, pathlib, sys; [nbformat.read(p, 4) for p in pathlib.Path(sys.argv[1]).iterdir()]"


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ten = [*recipes(3), *recipes(10)][:10]
        roster = Roster([Student(f"s{n}", f"Student {n}") for n in range(300)])
        assign(roster, Choice([ten], {}), folder)
        for paper in open_key(folder).papers:
            path = folder / "students" / f"{paper.stem}.ipynb"
            notebook = nbformat.read(path, 4)
            for cell, problem in zip(notebook.cells[3::2], paper.problems.values(), strict=True):
                cell.source = solved(problem)
            nbformat.write(notebook, path)
        marking = process("-m", "k8slab", "grade", folder, folder / "students", "--out", folder / "grades.csv")[0]
        yield fact("seconds", marking)
        yield "marking over opening", marking / process("-c", OPEN, folder / "students")[0], "<=", 3
