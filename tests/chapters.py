"""Running a chapter's cells in this process, to get at its widgets."""

import contextlib
import io
import json
from unittest import mock

import k8slab
from k8slab.support import files
from k8slab.support.errors import collected
from k8slab.widgets.explorer import explore

CHAPTERS = sorted(files.NOTEBOOKS.glob("*.ipynb"))


def cells(path, kind):
    return [cell for cell in json.loads(path.read_text(encoding="utf-8"))["cells"] if cell["cell_type"] == kind]


def widgets_of(path):
    made, scope = [], {}

    def keep(*arguments, **controls):
        made.append(explore(*arguments, **controls))

    with (
        mock.patch.object(k8slab, "explore", keep, create=True),
        collected(),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        for cell in cells(path, "code"):
            exec("".join(cell["source"]), scope)
    return made
