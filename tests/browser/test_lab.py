"""A real JupyterLab, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser.server import chapter, show_widget
from tests.chapters import CHAPTERS

expect.set_options(timeout=30_000)
ERRORS = """jupyterapp.shell.currentWidget.model.toJSON().cells.filter(cell => cell.cell_type === 'code')
    .filter(cell => !cell.execution_count || cell.outputs.some(output => output.output_type === 'error')).length"""


def test_the_tour_opens_by_itself_and_its_victims_change(browser, lab):
    with chapter(browser, lab) as page:
        assert page.evaluate(ERRORS) == 0
        cell = show_widget(page, 0)
        pane, readout = cell.locator(".widget-html-content"), cell.locator(".widget-readout")
        expect(pane).to_contain_text("Evicted: nobody")
        readout.fill("3000")
        readout.press("Enter")
        expect(pane).to_contain_text("Evicted: scratch")
        cell.get_by_role("slider").press("End")
        expect(pane).to_contain_text("Evicted: web")

        cell = show_widget(page, 1)
        for button, victims in (
            ("Send an urgent pod", "mail, resize"),
            ("Send an urgent pod", "mail, resize, reports"),
            ("Reset", "none"),
        ):
            cell.get_by_role("button", name=button).click()
            expect(cell.locator(".widget-html-content")).to_contain_text(f"Victims so far: {victims}")


@pytest.mark.parametrize("path", CHAPTERS[1:], ids=lambda path: path.stem)
def test_a_chapter_runs_and_its_first_widget_answers(browser, lab, path):
    with chapter(browser, lab, path.name, height=1600) as page:
        assert page.evaluate(ERRORS) == 0
        cell = show_widget(page)
        pane = cell.locator(".widget-html-content")
        expect(pane).to_be_visible()
        before = pane.inner_html()
        control = (
            cell.locator(".jupyter-widgets").locator("[role=slider], select, textarea, [type=checkbox], button").first
        )
        match control.evaluate("element => element.type ?? 'slider'"):
            case "slider":
                control.press(
                    "Home"
                    if control.get_attribute("aria-valuenow") == control.get_attribute("aria-valuemax")
                    else "End"
                )
            case "select-one":
                control.select_option(index=(control.evaluate("menu => (menu.selectedIndex + 1) % menu.length")))
            case "textarea":
                control.fill("kind: Pod")
                control.blur()
            case _:
                control.click()
        page.wait_for_function("([pane, before]) => pane.innerHTML !== before", arg=[pane.element_handle(), before])
