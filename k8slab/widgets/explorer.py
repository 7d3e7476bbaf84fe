"""One function wires any view to its controls."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import ipywidgets

from k8slab.support.arguments import call_for_reader, checked
from k8slab.support.errors import BadCall, Fault, InputError, collected, look_up
from k8slab.widgets.controls import control, value_of
from k8slab.widgets.layout import lay_out
from k8slab.widgets.pane import Pane
from k8slab.widgets.saved import bundle

RESET = "Reset"


@checked
def explore(view: Callable[..., object], *, buttons: Sequence[str] = (), **controls: Any) -> Explorer:
    """Show what a function returns, beside a control for each of its arguments.

    Args:
        view: It is called with the value of each control, by name, whenever one changes. It returns a figure,
            a table, a widget, anything that can be printed, or a tuple of these. Its defaults set sliders and menus at
            the start.
        buttons: The name of each button. If there are any, the view also gets `pressed`: the names of the buttons
            pressed so far, in order. A Reset button is always there.
        **controls: `(low, high, step)` is a slider, a list a menu, a bool a tick box, text a text box, and `bytes`
            an upload. An ipywidget is used as it is. A slider takes fractions, as in `(0, 1, 0.05)`, and units, as in
            `("100Mi", "4Gi", "100Mi")` or `("10s", "5m", "10s")`. With units, the view gets text such as `"1m30s"`.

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
    _check_fit(view, [*controls, "pressed"] if buttons else list(controls))
    return Explorer(view, buttons, controls)


def _check_fit(view: Callable[..., object], names: list[str]) -> None:
    try:
        inspect.signature(view).bind(**dict.fromkeys(names))
    except (TypeError, ValueError) as error:
        hint = "Give a control for each of its arguments, under the same name. With buttons, it also takes `pressed`."
        raise BadCall(Fault(f"the controls do not fit the view: {error}", hint)) from None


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

        self._pane = Pane()
        self._draw(quick=False)  # unguarded, so that a fault in the view fails the cell
        self._box = lay_out(list(self.controls.values()), list(self.buttons.values()), self._pane)

        for widget in self.controls.values():
            widget.observe(self._update, "value")
        for name, button in self.buttons.items():
            button.on_click(partial(self.press, name))

    @property
    def text(self) -> str:
        return self._pane.still().text

    def press(self, name: str, _: object = None) -> None:
        """As a click on that button does."""
        look_up("button", name, self.buttons)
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

    def _draw(self, quick: bool) -> None:
        arguments = {name: value_of(widget) for name, widget in self.controls.items()}
        if self._takes_presses:
            arguments["pressed"] = list(self._pressed)
        with collected() as warnings:  # a widget has no standard error that the reader would see
            try:
                shown = call_for_reader(self._view, arguments)
            except InputError as error:  # what the reader typed is wrong, and that is the answer
                self._pane.alert(str(error))
                return
        items = shown if isinstance(shown, tuple | list) else [shown]
        self._pane.show([*items, *warnings], quick)

    def _update(self, _: object = None) -> None:
        if self._resetting:
            return
        try:
            self._draw(quick=True)
        except Exception as error:  # otherwise the old picture would stay, with no message
            self._pane.alert(repr(error))
            raise

    def __repr__(self) -> str:
        return f"<Explorer: {', '.join([*self.controls, *self.buttons])}>"

    def _repr_mimebundle_(self, **_: object) -> dict[str, Any]:
        return bundle(self._box, self._pane.still())


def _defaults_of(view: Callable[..., object]) -> dict[str, Any]:
    defaults = {}
    for name, parameter in inspect.signature(view).parameters.items():
        if parameter.default is not parameter.empty:
            defaults[name] = parameter.default
    return defaults


def _button(name: str) -> Any:
    return ipywidgets.Button(description=name, layout=ipywidgets.Layout(width="auto"))
