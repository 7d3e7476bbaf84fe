"""Build the static site into _book/: `uv run --group book python tools/build_book.py [--online]`.

A broken link within the book fails the build. With --online, links to other sites are checked too.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from links import ROOT
from sphinx.cmd.build import build_main

CONFIG = """
project = html_title = "k8slab"
extensions = ["myst_nb"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"
html_theme = "furo"
html_show_copyright = False
html_static_path, html_css_files = ["_static"], ["book.css"]
"""
STYLE = """
.cell_output .highlight pre { white-space: pre-wrap; }
.cell_output table { font-size: 0.8rem; }
.cell_output tr { border-bottom: 1px solid var(--color-background-border); }
div.cell_output table, div.cell_output tbody tr:nth-child(odd) { color: inherit; background: none; }
"""
CONTENTS = """
```{toctree}
:hidden:
:glob:
:caption: Chapters

notebooks/*
```

```{toctree}
:hidden:
:glob:
:caption: Manual

docs/*
CONTRIBUTING
```
"""


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        source = Path(name, "source")
        for folder in ("notebooks", "docs"):
            shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns(".*"))
        shutil.copy(ROOT / "CONTRIBUTING.md", source)
        (source / "_static").mkdir()
        readme = (ROOT / "README.md").read_text(encoding="utf-8")
        for file, text in (("index.md", readme + CONTENTS), ("conf.py", CONFIG), ("_static/book.css", STYLE)):
            (source / file).write_text(text, encoding="utf-8")
        builders = ["html", "linkcheck"] if "--online" in sys.argv else ["html"]
        common = ["-q", "-W", "--keep-going", "-d", str(Path(name, "cache")), str(source)]
        status = max(build_main(["-b", builder, *common, str(Path(name, builder))]) for builder in builders)
        shutil.copytree(Path(name, "html"), ROOT / "_book", dirs_exist_ok=True)  # myst-nb litters beside its output
        return status


if __name__ == "__main__":
    sys.exit(main())
