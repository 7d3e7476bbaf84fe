"""One function wires any view to its controls."""

from __future__ import annotations

import base64
import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import ipywidgets as W

from k8slab.support.errors import InputError, collected
from k8slab.widgets.controls import control, value_of
from k8slab.widgets.page import Page, page, words


class Explorer:
    """`controls` and `buttons` are ipywidgets, by name. `text` is what is on show, in words."""

    def __init__(self, view: Callable[..., object], buttons: Sequence[str], specs: dict[str, Any]) -> None:
        parameters = inspect.signature(view).parameters
        starts = {name: p.default for name, p in parameters.items() if p.default is not p.empty}
        self._view, self._takes_presses, self._quiet = view, bool(buttons), False
        self.controls = {name: control(name, spec, starts.get(name)) for name, spec in specs.items()}
        self.buttons = {name: W.Button(description=name, layout=W.Layout(width="auto")) for name in (*buttons, "Reset")}
        self._starts = {name: widget.value for name, widget in self.controls.items()}
        self._pressed: list[str] = []
        self._page = self._render(quick=False)  # unguarded, so that a fault in the view fails the cell
        self._pane = W.HTML(self._page.html)
        for widget in self.controls.values():
            widget.observe(self._update, "value")
        for name, button in self.buttons.items():
            button.on_click(partial(self.press, name))
        inline = [widget for widget in self.controls.values() if isinstance(widget, W.Checkbox | W.FileUpload)]
        row = W.HBox([*inline, *self.buttons.values()], layout=W.Layout(flex_flow="row wrap", align_items="center"))
        self._box = W.VBox([*(widget for widget in self.controls.values() if widget not in inline), row, self._pane])

    @property
    def text(self) -> str:
        return self._page.text

    def press(self, name: str, _: object = None) -> None:
        self._pressed.append(name)
        if name == "Reset":
            self._pressed, self._quiet = [], True
            for key, widget in self.controls.items():
                widget.value = self._starts[key]
            self._quiet = False
        self._update()

    def _render(self, quick: bool) -> Page:
        values = {name: value_of(widget) for name, widget in self.controls.items()}
        presses = {"pressed": list(self._pressed)} if self._takes_presses else {}
        with collected() as warnings:  # a widget has no standard error that the reader would see
            try:
                shown = self._view(**values, **presses)
            except InputError as error:  # what the reader typed is wrong, and that is the answer
                return Page(words(error, alert=True), str(error))
        return page([*(shown if isinstance(shown, tuple | list) else [shown]), *warnings], quick)

    def _update(self, _: object = None) -> None:
        if self._quiet:
            return
        try:
            self._page = self._render(quick=True)
            self._pane.value = self._page.html
        except Exception as error:  # otherwise the old picture would stay, with no message
            self._pane.value = words(repr(error), alert=True)
            raise

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        """With no kernel, a page falls back on the first state."""
        image = {"image/png": base64.b64encode(self._page.image).decode()} if self._page.image else {}
        return {**self._box._repr_mimebundle_(), **image, "text/html": self._page.html, "text/plain": self._page.text}


def explore(view: Callable[..., object], *, buttons: Sequence[str] = (), **controls: Any) -> Explorer:
    """Show `view(**values)` under a control for each value. With `buttons`, the view also gets the list `pressed`."""
    return Explorer(view, buttons, controls)
