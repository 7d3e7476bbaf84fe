"""Whether the words in a figure can be read."""

import itertools

from matplotlib.text import Annotation, Text


def _visible_texts(figure):
    """matplotlib keeps the labels of ticks that it does not draw, so those are left out."""
    undrawn = set()
    for ax in figure.axes:
        for axis in (ax.xaxis, ax.yaxis):
            drawn = axis._update_ticks() if ax.axison else []
            undrawn |= {tick.label1 for tick in (*axis.majorTicks, *axis.minorTicks) if tick not in drawn}
    texts = [text for text in figure.findobj(Text) if text not in undrawn]
    return [text for text in texts if text.get_visible() and text.get_text().strip()]


def _box_of(text):
    kind = Text if isinstance(text, Annotation) else type(text)  # an annotation's own box takes in its arrow
    return kind.get_window_extent(text).padded(-1.5)


def collisions(figure):
    """Words that cover each other, or that leave the picture."""
    figure.draw_without_rendering()
    boxes = {text: _box_of(text) for text in _visible_texts(figure)}
    faults = []
    for text, box in boxes.items():
        if not (figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1)):
            faults.append(text.get_text())
    level = [text for text in boxes if text.get_rotation() % 90 == 0]  # the box of a slanted word is mostly empty
    for one, other in itertools.combinations(level, 2):
        if boxes[one].overlaps(boxes[other]):
            faults.append((one.get_text(), other.get_text()))
    return faults
