"""One function wires any view to its controls."""

from __future__ import annotations

import base64
import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import ipywidgets

from k8slab.support.errors import InputError, collected
from k8slab.widgets.controls import control, is_small, value_of
from k8slab.widgets.page import Page, page, words

RESET = "Reset"


def explore(view: Callable[..., object], *, buttons: Sequence[str] = (), **controls: Any) -> Explorer:
    """Show what a function returns, under a control for each of its arguments.

    Args:
        view: It is called with the value of each control, by name, whenever one changes. It returns a figure,
            a table, anything that can be printed, or a tuple of these. Its defaults set sliders and menus at the start.
        buttons: The name of each button. If there are any, the view also gets `pressed`: the names of the buttons
            pressed so far, in order. A Reset button is always there.
        **controls: `(low, high, step)` is a slider, a list a menu, a bool a tick box, text a text box, and `bytes`
            an upload. An ipywidget is used as it is.

    Returns:
        A widget that shows itself at the end of a notebook's cell.

    Example:
        >>> def class_of(limit):
        ...     web = k8slab.pod("web", requests={"cpu": "1"}, limits={"cpu": limit, "memory": "1Gi"})
        ...     return k8slab.qos_class(web).name
        >>> widget = k8slab.explore(class_of, limit=["1", "2"])
        >>> widget.text
        'Guaranteed'
        >>> widget.controls["limit"].value = "2"
        >>> widget.text
        'Burstable'
    """
    return Explorer(view, buttons, controls)


class Explorer:
    """`controls` and `buttons` are ipywidgets, by name. `text` is what is on show, in words."""

    def __init__(self, view: Callable[..., object], buttons: Sequence[str], specs: dict[str, Any]) -> None:
        self._view = view
        self._takes_presses = bool(buttons)
        self._pressed: list[str] = []
        self._resetting = False

        defaults = _defaults_of(view)
        self.controls = {name: control(name, spec, defaults.get(name)) for name, spec in specs.items()}
        self.buttons = {name: _button(name) for name in (*buttons, RESET)}
        self._starts = {name: widget.value for name, widget in self.controls.items()}

        self._page = self._render(quick=False)  # unguarded, so that a fault in the view fails the cell
        self._pane = ipywidgets.HTML(self._page.html)
        self._box = self._lay_out()

        for widget in self.controls.values():
            widget.observe(self._update, "value")
        for name, button in self.buttons.items():
            button.on_click(partial(self.press, name))

    @property
    def text(self) -> str:
        return self._page.text

    def press(self, name: str, _: object = None) -> None:
        """As a click on that button does."""
        if name == RESET:
            self._reset()
        else:
            self._pressed.append(name)
        self._update()

    def _reset(self) -> None:
        self._pressed = []
        self._resetting = True  # or the view would be drawn again for each control
        for name, widget in self.controls.items():
            widget.value = self._starts[name]
        self._resetting = False

    def _lay_out(self) -> Any:
        """A line for each wide control, one for the small controls and the buttons, and then the view."""
        wide = [widget for widget in self.controls.values() if not is_small(widget)]
        small = [widget for widget in self.controls.values() if is_small(widget)]
        wrapping = ipywidgets.Layout(flex_flow="row wrap", align_items="center")
        shared_line = ipywidgets.HBox([*small, *self.buttons.values()], layout=wrapping)
        return ipywidgets.VBox([*wide, shared_line, self._pane])

    def _render(self, quick: bool) -> Page:
        arguments = {name: value_of(widget) for name, widget in self.controls.items()}
        if self._takes_presses:
            arguments["pressed"] = list(self._pressed)
        with collected() as warnings:  # a widget has no standard error that the reader would see
            try:
                shown = self._view(**arguments)
            except InputError as error:  # what the reader typed is wrong, and that is the answer
                return words(str(error), alert=True)
        items = shown if isinstance(shown, tuple | list) else [shown]
        return page([*items, *warnings], quick)

    def _update(self, _: object = None) -> None:
        if self._resetting:
            return
        try:
            self._page = self._render(quick=True)
            self._pane.value = self._page.html
        except Exception as error:  # otherwise the old picture would stay, with no message
            self._pane.value = words(repr(error), alert=True).html
            raise

    def __repr__(self) -> str:
        return f"<Explorer: {', '.join([*self.controls, *self.buttons])}>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        """With no kernel, a page falls back on the first state."""
        bundle = dict(self._box._repr_mimebundle_())
        if self._page.image:
            bundle["image/png"] = base64.b64encode(self._page.image).decode()
        bundle["text/html"] = self._page.html
        bundle["text/plain"] = self._page.text
        return bundle


def _defaults_of(view: Callable[..., object]) -> dict[str, Any]:
    defaults = {}
    for name, parameter in inspect.signature(view).parameters.items():
        if parameter.default is not parameter.empty:
            defaults[name] = parameter.default
    return defaults


def _button(name: str) -> Any:
    return ipywidgets.Button(description=name, layout=ipywidgets.Layout(width="auto"))
