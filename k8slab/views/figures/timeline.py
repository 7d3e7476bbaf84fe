"""What changed over time."""

from __future__ import annotations

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from k8slab.cluster.events import Events
from k8slab.cluster.timeline import Span, Timeline
from k8slab.views import theme
from k8slab.views.theme import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    RED,
    SKY,
    KeyEntry,
    Style,
    plots,
    short,
    tint,
)

Track = tuple[str, str]  # the kind and the name of the object in one row

_MOST_ROWS = 24
# The states that last. Any other is how a pod ended, and is drawn as a point.
_STATES: dict[str, Style] = {
    "Ready": {"facecolor": tint(GREEN, 0.45)},
    "Running": {"facecolor": SKY},
    "Pending": {"facecolor": "white", "edgecolor": GREY, "linestyle": "--"},
    "Not ready": {"facecolor": tint(SKY, 0.25), "hatch": "....", "hatchcolor": BLUE},
    "Terminating": {"facecolor": tint(PURPLE, 0.4), "hatch": "\\\\\\", "hatchcolor": PURPLE},
    "NotReady": {"facecolor": RED},
    "Under pressure": {"facecolor": ORANGE, "hatch": "//", "hatchcolor": "white"},
    "CrashLoopBackOff": {"facecolor": tint(RED, 0.2), "hatch": "xxx", "hatchcolor": RED},
}
# An event in one row: its marker, and its words in the key.
_MARKERS = {
    "PowerOff": ("s", "machine stops"),
    "Starved": ("s", "node hangs"),
    "PowerOn": ("^", "machine starts"),
    "OOMKilled": ("X", "OOM kill"),
}
# An event for the whole cluster: the style of its line across all rows, and its words.
_LINES = {
    "LeaderKilled": ("--", "leader killed"),
    "LeaderElection": (":", "new leader"),
}


@plots.of(Timeline)
def states_over_time(timeline: Timeline) -> Figure:
    """A row for each node and each pod."""
    spans_of: dict[Track, list[Span]] = {}
    for span in timeline.spans:
        spans_of.setdefault((span.kind, span.name), []).append(span)
    tracks = _worth_showing(spans_of)
    end = max(timeline.now, 1)

    figure = theme.picture("Nodes and pods over time", 0.25 * len(tracks) + 1.15, timeline)
    ax = figure.subplots()
    key: dict[str, KeyEntry] = {}
    for row, track in enumerate(tracks):
        key |= _draw_track(ax, row, spans_of[track], end)
    key |= _draw_events(ax, timeline.marks, tracks)

    theme.rows_of(ax, [name for _, name in tracks])
    hidden = len(spans_of) - len(tracks)
    ax.set_xlabel(f"seconds ({hidden} more rows not shown)" if hidden else "seconds")
    ax.set_xlim(0, end * 1.01)
    theme.key(figure, key, columns=6)
    return figure


def _worth_showing(spans_of: dict[Track, list[Span]]) -> list[Track]:
    """If not all fit, nodes are kept before pods, and whatever has changed before what has not."""

    def dullness(track: Track) -> tuple[bool, bool]:
        kind, _ = track
        never_changed = len(spans_of[track]) == 1
        return kind != "Node", never_changed

    kept = sorted(spans_of, key=dullness)[:_MOST_ROWS]
    return [track for track in spans_of if track in kept]


def _state_of(span: Span) -> str:
    """A node's state is Ready, NotReady, or the name of a pressure. Every pressure looks the same here."""
    if span.kind == "Node" and span.state not in ("Ready", "NotReady"):
        return "Under pressure"
    return span.state


def _draw_track(ax: Axes, row: int, spans: list[Span], end: float) -> dict[str, KeyEntry]:
    key: dict[str, KeyEntry] = {}
    for span in spans:
        state = _state_of(span)
        if state in _STATES:
            length = max(span.end - span.start, end / 200)  # even an instant is wide enough to see
            ax.broken_barh([(span.start, length)], (row - 0.36, 0.72), **_STATES[state])
            key[state] = _STATES[state]
        else:
            ax.plot(span.start, row, marker="v", color=RED)
            key[state] = Line2D([], [], marker="v", color=RED, linestyle="")
    last = spans[-1]
    if last.kind == "Pod":
        theme.beside(ax, row, short(last.node), color=GREY, fontsize=8)
    return key


def _draw_events(ax: Axes, events: Events, tracks: list[Track]) -> dict[str, KeyEntry]:
    key: dict[str, KeyEntry] = {}
    for event in events:
        track = (event.kind, event.name)
        if event.reason in _LINES:
            style, words = _LINES[event.reason]
            key[words] = ax.axvline(event.time, color=INK, linestyle=style, linewidth=1)
        elif track in tracks:
            marker, words = _MARKERS[event.reason]
            row = tracks.index(track)
            (point,) = ax.plot(event.time, row, marker=marker, color=INK, linestyle="", markersize=5, clip_on=False)
            key[words] = point
    return key
