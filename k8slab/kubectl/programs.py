"""The programs that `kubectl exec` can run: `cat`, `ls` and `ps`."""

from __future__ import annotations

import posixpath
import re

from k8slab.cluster.inside import Inode, Inside
from k8slab.kubectl.call import Call, Failure

_EVERY_PROCESS = re.compile(r"-?[aAefFHlwux]+")  # aux, -ef and the like
_LS_FLAGS = set("1aAhl")


def run_program(call: Call, inside: Inside) -> None:
    program, *words = call.program
    programs = {"cat": _cat, "ls": _ls, "ps": _ps}
    name = re.sub(r"^(/usr)?/bin/", "", program)
    if name not in programs:
        raise Failure(f'k8slab has no program "{program}" in its containers. It has cat, ls and ps, and no shell')
    programs[name](call, inside, words)
    if call.exit:
        call.say("command terminated with exit code 1")


def _cat(call: Call, inside: Inside, paths: list[str]) -> None:
    if not paths:
        call.complain("cat: name a file, such as /proc/self/oom_score_adj")
    for path in paths:
        entry = inside.entries.get(inside.resolve(path))
        if entry is None:
            call.complain(f"cat: {path}: {_no_such_file(inside, path)}")
        elif entry.text is not None:
            call.say(entry.text)
        elif entry.is_folder:
            call.complain(f"cat: {path}: Is a directory")
        else:
            call.complain(f"cat: {path}: Invalid argument. It is a link to a namespace, which ls -l shows")


def _no_such_file(inside: Inside, path: str) -> str:
    """With what there is in the nearest folder above it."""
    folder = inside.resolve(path)
    while folder not in inside.entries or not inside.entries[folder].is_folder:
        folder = posixpath.dirname(folder)
    return f"k8slab has no such file. In {folder} it has: {', '.join(inside.names_in(folder)) or 'nothing'}"


def _ls(call: Call, inside: Inside, words: list[str]) -> None:
    letters = {letter for word in words if word.startswith("-") for letter in word[1:]}
    if not letters <= _LS_FLAGS:
        call.complain("ls: k8slab has only the flags -l, -a, -A, -h and -1")
        return
    is_long = "l" in letters
    paths = [word for word in words if not word.startswith("-")] or ["/"]
    for path in paths:
        whole_path = inside.resolve(path, follow_last=not is_long or path.endswith("/"))
        entry = inside.entries.get(whole_path)
        if entry is None:
            call.complain(f"ls: {path}: {_no_such_file(inside, path)}")
        elif not entry.is_folder:
            call.say(_listed(path, entry, is_long))
        else:
            if len(paths) > 1:
                call.say(f"{path}:")
            for name in inside.names_in(whole_path):
                call.say(_listed(name, inside.entries[posixpath.join(whole_path, name)], is_long))


def _listed(name: str, entry: Inode, is_long: bool) -> str:
    """The model knows no owners, sizes or dates, so the long form has none."""
    if not is_long:
        return name
    if entry.target:
        return f"lrwxrwxrwx {name} -> {entry.target}"
    return f"dr-xr-xr-x {name}" if entry.is_folder else f"-r--r--r-- {name}"


def _ps(call: Call, inside: Inside, words: list[str]) -> None:
    call.say(str(inside.processes))
    if not all(map(_EVERY_PROCESS.fullmatch, words)):
        call.say("# k8slab's ps shows every process, in these columns, whatever its flags.")
