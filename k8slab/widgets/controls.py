"""From a short description of a control to an ipywidget."""

from __future__ import annotations

from typing import Any

import ipywidgets as W

from k8slab.support.errors import Fault, InputError

UPLOAD = bytes  # `explore(view, dump=bytes)` asks for files


def control(name: str, spec: Any, start: Any) -> Any:
    """`start` is the default of the view's argument, or None."""
    label = name.replace("_", " ")
    common = {"description": label, "style": {"description_width": "13em"}, "layout": W.Layout(width="min(38em, 98%)")}
    if isinstance(spec, W.Widget):
        return spec
    if spec is UPLOAD:
        return W.FileUpload(description=label, multiple=True, layout=W.Layout(width="14em"))
    if isinstance(spec, bool):
        return W.Checkbox(spec, description=label, indent=False, layout=W.Layout(width="auto", margin="0 1.5em 0 0"))
    if isinstance(spec, str):
        box = W.Textarea(spec, rows=spec.count("\n") + 2) if "\n" in spec else W.Text(spec)
        box.continuous_update, box.description, box.layout.width = False, label, "min(56em, 98%)"
        box.style.description_width = "initial"
        return box
    if isinstance(spec, tuple) and len(spec) in (2, 3) and all(isinstance(number, int) for number in spec):
        low, high, step = (*spec, 1)[:3]
        return W.IntSlider(low if start is None else start, low, high, step, continuous_update=False, **common)
    if isinstance(spec, list | dict) and spec:
        return W.Dropdown(options=spec, **({} if start is None else {"value": start}), **common)
    hint = "Give (low, high, step) for a slider, a list for a menu, a bool for a tick box, or text."
    raise InputError(Fault(f"cannot make a control of {name}={spec!r}", hint))


def value_of(widget: Any) -> Any:
    if isinstance(widget, W.FileUpload):
        return {file["name"]: bytes(file["content"]) for file in widget.value}
    return widget.value
