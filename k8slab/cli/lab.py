"""`lab`: a copy of the workbook for the learner, and JupyterLab on it."""

from __future__ import annotations

import os
import subprocess
import sys
import webbrowser
from argparse import Namespace
from pathlib import Path

from k8slab.support import files
from k8slab.support.results import counted

TOUR = "00-tour.ipynb"
_SWITCHES = ("--no-browser", "--allow-root", "--debug", "-y", "--copy-only")  # flags that take no value


def copy_workbook(folder: Path) -> tuple[int, int]:
    """Add the files that are missing, and touch no other. Gives how many were added, and how many differ."""
    added = differ = 0
    for source in sorted(path for path in files.NOTEBOOKS.iterdir() if path.suffix in (".ipynb", ".md")):
        data, target = source.read_bytes(), folder / source.name
        if files.write_new(target, data):
            added += 1
        elif not target.is_file() or target.read_bytes() != data:
            differ += 1
    return added, differ


def split(arguments: list[str]) -> tuple[Path, list[str]]:
    """DIR is the first word that is neither a flag nor a flag's value."""
    for index, word in enumerate(arguments):
        before = arguments[index - 1] if index else ""
        if not word.startswith("-") and (not before.startswith("-") or "=" in before or before in _SWITCHES):
            return Path(word).expanduser(), arguments[:index] + arguments[index + 1 :]
    return Path("k8slab-workbook"), arguments


def jupyter_command(folder: Path, flags: list[str]) -> list[str]:
    own = [f"--ServerApp.root_dir={folder.resolve()}", f"--LabApp.default_url=/lab/tree/{TOUR}"]
    own += ["--allow-root"] * (hasattr(os, "geteuid") and os.geteuid() == 0) + ["--no-browser"] * (not _has_browser())
    given = {flag.partition("=")[0] for flag in flags}
    return [sys.executable, "-m", "jupyterlab", *(flag for flag in own if flag.partition("=")[0] not in given), *flags]


def _has_browser() -> bool:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        return False
    try:
        return bool(webbrowser.get())
    except webbrowser.Error:
        return False


def lab(options: Namespace) -> int:
    folder, flags = split(options.rest)
    added, differ = copy_workbook(folder)
    print(f"Your workbook is in {folder.resolve()} ({counted(added, 'file')} added).")
    if differ:
        print(f"Kept as yours: {counted(differ, 'changed file')}. Rename one to get a fresh copy of it.")
    if "--copy-only" in flags:
        return 0
    command = jupyter_command(folder, flags)
    if "--no-browser" in command:
        print("Open the address below in a browser. In a container, add --ip=0.0.0.0 and publish the port.")
    sys.stdout.flush()
    if os.name == "posix":  # Jupyter takes over this process, so that a signal reaches it
        os.execv(sys.executable, command)
    return subprocess.call(command)
