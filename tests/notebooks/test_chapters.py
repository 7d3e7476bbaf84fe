"""What nbval cannot see."""

import re
from datetime import datetime

import ipywidgets as W
import pytest

from k8slab.classroom.learner import answer_cell
from k8slab.classroom.marking import fields
from k8slab.classroom.problem import Fix
from k8slab.classroom.registry import recipes
from k8slab.support import files
from k8slab.widgets import page
from tests.chapters import CHAPTERS, cells, widgets_of
from tests.classroom.course import literal_answer
from tests.views.test_views import collisions
from tools import links

each_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


def settings(control):
    if isinstance(control, W.IntSlider):
        return [control.min, control.max]
    if isinstance(control, W.Dropdown):
        return list(control.options)
    if isinstance(control, W.Checkbox):
        return [not control.value]
    if isinstance(control, W.FileUpload):
        return [
            (
                {
                    "name": "shop.yaml",
                    "type": "",
                    "size": 0,
                    "last_modified": datetime.now(),
                    "content": memoryview((files.SCENARIOS / "shop.yaml").read_bytes()),
                },
            )
        ]
    return ["", "{ not: [valid"]


@each_chapter
def test_every_control_at_its_extremes(path, monkeypatch):
    """No setting may raise or crowd a figure, and every control must change something."""
    widgets, faults, seen = widgets_of(path), [], []
    monkeypatch.setattr(page, "png", lambda figure, **_: faults.extend(collisions(figure)) or b"")
    assert widgets
    for widget in widgets:
        first = widget.text
        widget.press("Reset")
        assert widget.text == first, "a later cell has changed something that the view reads"
        for name, control in widget.controls.items():
            start, seen = control.value, [widget.text]
            for value in settings(control):
                control.value = value
                seen.append(widget.text)
            assert len(set(seen)) > 1, f"{name} is dead"
            control.value = start
        for name in [*widget.buttons][:-1] * 3:
            before = widget.text
            widget.press(name)
            seen.append(widget.text != before)
        assert any(seen)
        widget.press("Reset")
    assert faults == []


@each_chapter
def test_a_chapter_reads_well_without_a_kernel(path):
    code = cells(path, "code")
    assert [cell["execution_count"] for cell in code] == list(range(1, len(code) + 1))
    for cell in code:
        for output in cell["outputs"]:
            data = output.get("data", {})
            assert not [kind for kind in data if "widget" in kind]
            assert "image/png" not in data or re.search(r'<img alt="[^"]{15}', "".join(data["text/html"]))


@each_chapter
def test_a_chapter_has_its_exercises_as_they_are_today(path):
    sources = ["".join(cell["source"]) for cell in cells(path, "code")]
    asked = {match[1]: n for n, source in enumerate(sources) if (match := re.search(r'exercise\("(.*)"', source))}
    assert list(asked) == ([] if path.name.startswith("16") else list(recipes(path.name)))
    for id, index in asked.items():
        if isinstance(problem := recipes()[id].problem(0), Fix):
            assert fields(literal_answer(sources[index + 1])) == fields(literal_answer(answer_cell(problem, "ex")))


def test_links_lead_somewhere():
    pages = {
        path: path.read_text(encoding="utf-8") for path in (*files.ROOT.glob("*.md"), *files.ROOT.glob("docs/*.md"))
    }
    pages |= {path: "".join("".join(cell["source"]) for cell in cells(path, "markdown")) for path in CHAPTERS}
    found = [(path, link) for path, text in pages.items() for link in re.findall(r"\]\((?!https?:)([^)#\s]+)", text)]
    assert len(found) > 80
    assert [link for path, link in found if not (path.parent / link).exists()] == []


def test_the_readme_links_only_to_the_address_that_is_set():
    readme = (files.ROOT / "README.md").read_text(encoding="utf-8")
    assert links.linked(readme, links.repository()) == readme
    assert "mybinder.org/v2/gh/someone/fork/" in links.linked(readme, "someone/fork")
    assert "mybinder" not in links.linked(readme, "")
