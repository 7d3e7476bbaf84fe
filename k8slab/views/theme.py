"""One look for every figure: Okabe and Ito's colours, never colour alone, on white that a dark page cannot dim."""

from __future__ import annotations

import base64
import html
import io
import re
import textwrap
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from PIL import Image

from k8slab.support.results import printable
from k8slab.views.dispatch import Views

BLUE, ORANGE, GREEN, RED, SKY, PURPLE, YELLOW = PALETTE = (
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#CC79A7", "#F0E442",
)  # fmt: skip
INK, GREY, PALE = "#222222", "#6B6B6B", "#E8E8E8"
CLASS_COLOURS = {"Guaranteed": GREEN, "Burstable": SKY, "BestEffort": ORANGE}
WIDTH = 8.4  # inches; it is shown at 100 pixels to the inch
LETTER = 0.074  # the inches that a letter of the usual size takes, roughly

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name is text, even with a dollar sign in it
    "font.size": 9, "axes.titlesize": 9.5, "axes.titlelocation": "left", "legend.frameon": False,
    "text.color": INK, "axes.labelcolor": INK, "xtick.color": GREY, "ytick.color": GREY, "ytick.labelcolor": INK,
    "axes.edgecolor": GREY, "axes.facecolor": "white", "figure.facecolor": "white", "savefig.facecolor": "white",
    "axes.spines.top": False, "axes.spines.right": False, "hatch.linewidth": 0.6,
}  # fmt: skip

plots: Views[Figure] = Views("plot", "k8slab.views.figures")


def themed() -> AbstractContextManager[None]:
    return matplotlib.rc_context(_STYLE)


class Picture(Figure):
    """A Figure that shows itself in a notebook with no help from pyplot. `alt` says in words what it shows."""

    alt = ""

    def draw(self, renderer: RendererBase) -> None:
        with themed():  # tick labels are made only now
            super().draw(renderer)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """JupyterLab shows the HTML, since only that can carry alt text. GitHub shows the PNG."""
        image = png(self)
        return {"text/html": as_img(self, image), "image/png": base64.b64encode(image).decode(), "text/plain": self.alt}


def png(figure: Figure, quick: bool = False) -> bytes:
    """Drawn once; `savefig` would draw twice. A picture that is kept is sharper, and smaller for having 256 colours."""
    before, buffer, canvas = figure.dpi, io.BytesIO(), FigureCanvasAgg(figure)
    figure.set_dpi(100 if quick else 150)
    try:
        canvas.draw()  # type: ignore[no-untyped-call]
        image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")  # type: ignore[no-untyped-call]
    finally:
        figure.set_dpi(before)
    if not quick:
        image = image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    image.save(buffer, "png", compress_level=1 if quick else 9)
    return buffer.getvalue()


def as_img(figure: Figure, image: bytes) -> str:
    alt, width = html.escape(getattr(figure, "alt", "") or "A figure"), round(figure.get_figwidth() * 100)
    data = base64.b64encode(image).decode()
    return f'<img alt="{alt}" width="{width}" style="max-width:100%;height:auto" src="data:image/png;base64,{data}">'


def picture(title: str, height: float, alt: object = "", width: float = WIDTH) -> Picture:
    lines = textwrap.wrap(title, int(width / 0.092), max_lines=3)
    figure = Picture(figsize=(width, height + 0.2 * len(lines) + 0.1), layout="constrained")
    figure.suptitle("\n".join(lines), x=0.008, ha="left", fontsize=10.5, fontweight="bold")
    words = " ".join(str(alt).split())
    figure.alt = textwrap.shorten(words if words.startswith(title) else f"{title.rstrip('.')}. {words}", 700)
    return figure


def canvas(title: str, width: float, height: float, alt: object = "") -> tuple[Picture, Axes]:
    """For a diagram: no axes, and coordinates in inches from the top left, below the title."""
    figure = picture(title, height, alt, width)
    figure.set_layout_engine("none")
    ax = figure.add_axes((0, 0, 1, height / figure.get_figheight()))
    ax.set(xlim=(0, width), ylim=(height, 0), autoscale_on=False)
    ax.set_axis_off()
    figure.texts[0].set_y(1 - 0.06 / figure.get_figheight())
    return figure, ax


def rows_of(ax: Axes, labels: Sequence[str], letters: int = 36) -> None:
    """One labelled row for each, from the top."""
    ax.set_yticks(range(len(labels)), [short(label, letters) for label in labels])
    ax.set_ylim(max(len(labels), 1) - 0.45, -0.55)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)


def beside(ax: Axes, row: float, text: str, **style: Any) -> None:
    """Words in the margin to the right of a row."""
    ax.annotate(text, (1, row), (5, 0), ax.get_yaxis_transform(), "offset points", va="center", **style)


def key(figure: Figure, entries: dict[str, Any], columns: int = 5) -> None:
    """A legend below. Each entry is a colour, a patch's properties, or an artist."""
    handles = [
        Patch(facecolor=entry) if isinstance(entry, str) else Patch(**entry) if isinstance(entry, dict) else entry
        for entry in entries.values()
    ]
    if handles:
        place: Any = (
            "outside lower left" if figure.get_layout_engine() and figure.get_constrained_layout() else "lower left"
        )
        figure.legend(handles, list(entries), loc=place, ncols=columns, handlelength=1.3, columnspacing=1.4)


def tint(colour: str, strength: float = 0.3) -> str:
    return "#" + "".join(f"{round(255 * (1 - strength + strength * part)):02x}" for part in to_rgb(colour))


def ink_on(colour: str) -> str:
    red, green, blue = to_rgb(colour)
    return "white" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.5 else INK


def short(name: str, letters: int = 24) -> str:
    """A Deployment's pod loses its ReplicaSet's hash. Anything else that is too long loses its middle."""
    name = re.sub(r"-[bcdfghj-np-tv-z2-9]{8,10}(-\w{5})\b", r"\1", printable(name))
    return name if len(name) <= letters else f"{name[: letters // 2]}…{name[len(name) - (letters - 1) // 2 :]}"


def fitting(inches: float, *choices: str, size: float = 8) -> str:
    """The first of the choices that fits the width."""
    return next((text for text in choices if max(map(len, text.split("\n"))) * LETTER * size / 9 + 0.04 < inches), "")
