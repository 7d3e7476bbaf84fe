"""Write the README's links from `tool.k8slab.repository` in pyproject.toml: `uv run python tools/links.py`."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def repository() -> str:
    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["k8slab"]["repository"]


def linked(readme: str, address: str) -> str:
    owner, _, name = address.partition("/")
    binder = f"https://mybinder.org/v2/gh/{address}/HEAD?urlpath=lab/tree/notebooks/00-tour.ipynb"
    links = f"[![Open in Binder](https://mybinder.org/badge_logo.svg)]({binder}) · "
    links += f"[Read it as a book](https://{owner}.github.io/{name}/)\n"
    return re.sub(r"(?s)(<!-- links -->\n).*?(<!-- /links -->)", rf"\1{links * bool(address)}\2", readme)


if __name__ == "__main__":
    path = ROOT / "README.md"
    path.write_text(linked(path.read_text(encoding="utf-8"), repository()), encoding="utf-8")
