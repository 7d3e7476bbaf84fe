"""Where the notebooks and the data are: inside an installed wheel, or beside the package in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
INSTALLED = (_PACKAGE / "_files").is_dir()
ROOT = _PACKAGE / "_files" if INSTALLED else _PACKAGE.parent
NOTEBOOKS = ROOT / "notebooks"
SCENARIOS = ROOT / "data" / "scenarios"
RECORDINGS = ROOT / "data" / "recordings"
