"""From a short description of a control to an ipywidget."""

from __future__ import annotations

from typing import Any

import ipywidgets

from k8slab.support.errors import Fault, InputError

UPLOAD = bytes  # `explore(view, dump=bytes)` asks for files


def control(name: str, spec: Any, start: Any) -> Any:
    """`start` is the default of the view's argument, or None."""
    label = name.replace("_", " ")
    if isinstance(spec, ipywidgets.Widget):
        return spec
    if spec is UPLOAD:
        return ipywidgets.FileUpload(description=label, multiple=True, layout=ipywidgets.Layout(width="14em"))
    if isinstance(spec, bool):
        return _tick_box(label, spec)
    if isinstance(spec, str):
        return _text_box(label, spec)
    if _is_range(spec):
        return _slider(label, start, *spec)
    if isinstance(spec, list | dict) and spec:
        return _menu(label, start, spec)
    hint = "Give (low, high, step) for a slider, a list for a menu, a bool for a tick box, or text."
    raise InputError(Fault(f"cannot make a control of {name}={spec!r}", hint))


def value_of(widget: Any) -> Any:
    """What the view is given. For an upload, that is each file's content by its name."""
    if isinstance(widget, ipywidgets.FileUpload):
        return {file["name"]: bytes(file["content"]) for file in widget.value}
    return widget.value


def is_small(widget: Any) -> bool:
    """Whether it can share a line with the buttons."""
    return isinstance(widget, ipywidgets.Checkbox | ipywidgets.FileUpload)


def _is_range(spec: object) -> bool:
    """`(low, high)` or `(low, high, step)`."""
    if not isinstance(spec, tuple) or len(spec) not in (2, 3):
        return False
    return all(isinstance(number, int) for number in spec)


def _tick_box(label: str, ticked: bool) -> Any:
    layout = ipywidgets.Layout(width="auto", margin="0 1.5em 0 0")
    return ipywidgets.Checkbox(ticked, description=label, indent=False, layout=layout)


def _text_box(label: str, text: str) -> Any:
    lines = len(text.split("\n"))
    box = ipywidgets.Textarea(text, rows=lines + 1) if lines > 1 else ipywidgets.Text(text)
    box.continuous_update = False  # half-typed text would be an error at every key
    box.description = label
    box.layout.width = "min(56em, 98%)"
    box.style.description_width = "initial"
    return box


def _slider(label: str, start: int | None, low: int, high: int, step: int = 1) -> Any:
    if start is None:
        start = low
    return ipywidgets.IntSlider(start, low, high, step, continuous_update=False, **_lined_up(label))


def _menu(label: str, start: Any, options: list[Any] | dict[Any, Any]) -> Any:
    menu = ipywidgets.Dropdown(options=options, **_lined_up(label))
    if start is not None:
        menu.value = start
    return menu


def _lined_up(label: str) -> dict[str, Any]:
    """Sliders and menus have labels of one width, so that they stand in a column."""
    return {
        "description": label,
        "style": {"description_width": "13em"},
        "layout": ipywidgets.Layout(width="min(38em, 98%)"),
    }
