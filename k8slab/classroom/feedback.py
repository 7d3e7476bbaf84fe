"""What goes beside the gradebook: a note for each student, and a chart for the teacher."""

from __future__ import annotations

from collections import Counter
from hashlib import blake2b
from pathlib import Path

from k8slab import files
from k8slab.classroom.gradebook import Marked, Row
from k8slab.classroom.key import Key
from k8slab.classroom.learner import worked
from k8slab.classroom.marking import UNMARKED
from k8slab.objects.errors import warn


def write(gradebook: Path, key: Key, marked: list[Marked], rows: list[Row]) -> None:
    folder = gradebook.with_name(f"{gradebook.stem}-feedback")
    for each, row in zip(marked, rows, strict=False):
        if each.paper:
            _unless_edited(folder / f"{each.paper.stem}.txt", _note(each, row, key))
    if any(each.verdicts for each in marked):
        files.replace(gradebook.with_name(f"{gradebook.stem}-hardest.png"), _chart(marked))


def _note(marked: Marked, row: Row, key: Key) -> str:
    assert marked.paper
    total = f"{row['total']} of {row['out of']}" if row["total"] else f"No marks: {marked.status}"
    parts = [f"{row['name']} ({row['id']})\n{total}\n{row['comment']}".strip()]
    for id, verdict in marked.verdicts.items():
        heading = f"{key.titles[id]}: {row[id] or '-'} of {key.points[id]:g}"
        working = "" if verdict or verdict.state == UNMARKED else worked(marked.paper.problems[id])
        reply = str(verdict).removesuffix("Ask for a hint, if you like.").replace("Not yet.", "Wrong.")
        parts.append(f"{heading}\n{'-' * len(heading)}\n{reply}\n\n{working}".strip())
    return "\n\n".join(parts) + "\n\n"


def _signed(body: bytes) -> bytes:
    return body + f"k8slab {blake2b(body, digest_size=4).hexdigest()}\n".encode()


def _unless_edited(path: Path, text: str) -> None:
    """The last line is a checksum, which shows whether the teacher has written in the file."""
    if path.exists() and (old := path.read_bytes()) != _signed(old[: -len(_signed(b""))]):
        warn(f"{path} has been edited, so it is kept as it is")
    else:
        files.replace(path, _signed(text.encode(errors="replace")))


def _chart(marked: list[Marked]) -> bytes:
    from k8slab.views.figures.bars import two_bars
    from k8slab.views.theme import png, themed

    verdicts = [(id, verdict) for each in marked for id, verdict in each.verdicts.items() if verdict.state != UNMARKED]
    tried, missed = Counter(id for id, _ in verdicts), Counter(id for id, verdict in verdicts if not verdict)
    hardest = {id: round(100 * missed[id] / tried[id]) for id in sorted(tried, key=lambda id: -missed[id] / tried[id])}
    mistakes = dict(Counter(verdict.mistake for _, verdict in verdicts if verdict.mistake).most_common(12))
    with themed():
        return png(
            two_bars(
                "What the class found hardest",
                {"% who did not get it right": hardest, "answers with this misunderstanding": mistakes},
            )
        )
