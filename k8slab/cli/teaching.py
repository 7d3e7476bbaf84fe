"""`assign` and `grade`."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path

from k8slab.classroom import assigning, grading, registry
from k8slab.classroom.roster import read_roster
from k8slab.cli.common import answer, plain
from k8slab.objects.result import counted, printable


def assign(options: Namespace) -> None:
    for plugin in options.plugin:
        registry.load_plugin(Path(plugin))
    points, out = registry.choose(options.chapters, options.exercises), Path(options.out)
    added, total = assigning.assign(read_roster(Path(options.roster)), points, out)
    print(printable(f"Wrote {counted(added, 'notebook')} to {out / 'students'}, for a class of {total}."))
    print(
        printable(
            f"Sheets to print are in {out / 'sheets'}. Keep {out / 'key.json'} and {out / 'answers'} to yourself."
        )
    )


def grade(options: Namespace) -> None:
    out = Path(options.out)
    rows = grading.grade(Path(options.key), Path(options.submissions), out, options.seconds if options.run else None)
    brief = [{key: row.get(key, "") for key in ("id", "name", "status", "total", "out of", "note")} for row in rows]
    answer(options, {"students": rows}, rows, plain(brief))
    print(printable(f"Wrote {out}, with feedback and a chart beside it."), file=sys.stderr)
