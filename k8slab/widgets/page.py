"""What a view returns, as HTML and as plain text."""

from __future__ import annotations

import html
from dataclasses import dataclass

import pandas as pd
from matplotlib.figure import Figure

from k8slab.views.frame import Table
from k8slab.views.theme import as_img, png


@dataclass(frozen=True)
class Page:
    html: str
    text: str
    image: bytes = b""  # the first figure


def words(text: object, alert: bool = False) -> str:
    style = "white-space:pre-wrap;word-break:normal;line-height:1.35;margin:.4em 0;font-size:13px"
    alarm = (' role="alert"', ";border-left:4px solid #D55E00;padding-left:.6em") if alert else ("", "")
    return (
        f'<pre class="tex2jax_ignore mathjax_ignore"{alarm[0]} style="{style}{alarm[1]}">{html.escape(str(text))}</pre>'
    )


def page(shown: object, quick: bool = False) -> Page:
    """A Figure is a picture, a DataFrame a table, and all else text. `quick` spends less time on each picture."""
    parts = []
    for item in shown if isinstance(shown, tuple | list) else [shown]:
        if isinstance(item, Figure):
            image = png(item, quick=quick)
            parts.append(Page(as_img(item, image), getattr(item, "alt", "A figure"), image))
        elif isinstance(item, pd.DataFrame):
            bundle = Table(item)._repr_mimebundle_()
            parts.append(Page(bundle["text/html"], bundle["text/plain"]))
        elif item is not None and str(item):
            parts.append(Page(words(item), str(item)))
    first = next((part.image for part in parts if part.image), b"")
    return Page("".join(f"<div>{part.html}</div>" for part in parts), "\n".join(part.text for part in parts), first)
