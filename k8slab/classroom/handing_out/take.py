"""`k8slab take`: a student copies their own notebook out of a folder that the class can read."""

from __future__ import annotations

import json
from pathlib import Path

from k8slab.classroom.rosters.roster import identity
from k8slab.support import files
from k8slab.support.errors import Fault, InputError


def take(shared: Path, login: str, to: Path) -> tuple[Path, bool]:
    """Gives the student's copy, and whether it is new. One that is there already is never touched."""
    notebooks = sorted([*shared.glob("*.ipynb"), *shared.glob("students/*.ipynb")])
    if not notebooks:
        raise InputError(Fault("there are no notebooks here", "Ask your teacher for the folder.", file=str(shared)))
    own = [path for path in notebooks if identity(login) in _logins_of(path)]
    if not own:
        hint = "Give the id that your teacher knows you by, with --id."
        raise InputError(Fault(f"no notebook here is for {login!r}", hint, file=str(shared)))
    if len(own) > 1:
        cause = f"{own[0].name} and {own[1].name} are both for {login!r}"
        raise InputError(Fault(cause, "Ask your teacher which is yours.", file=str(shared)))
    folder = shared.resolve()
    assignment = folder.parent.name if folder.name == "students" else folder.name
    copy = to / f"{assignment}-{own[0].name}"
    return copy, files.write_new(copy, own[0].read_bytes())


def _logins_of(path: Path) -> set[str]:
    try:
        logins = json.loads(path.read_bytes())["metadata"]["k8slab"].get("logins", [path.stem])
        return set(map(identity, logins))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):  # not an assigned notebook
        return set()
