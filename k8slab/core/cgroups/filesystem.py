"""The modelled part of /sys/fs/cgroup. v1 mounts one tree for each subsystem, and v2 one tree for all."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping

from k8slab.support.errors import Fault, InputError, suggest

ROOT = "/sys/fs/cgroup"

# Each v1 mount, and what its subsystems do.
V1_MOUNTS = {
    "blkio": "weighs and limits disk traffic",
    "cpu,cpuacct": "shares and limits CPU time, and counts it",
    "cpuset": "chooses the CPUs that may be used",
    "devices": "allows or denies devices",
    "freezer": "pauses processes",
    "hugetlb": "limits huge pages",
    "memory": "counts and limits memory",
    "net_cls,net_prio": "marks network packets",
    "perf_event": "groups performance counters",
    "pids": "limits the number of processes",
    "systemd": "controls nothing; systemd tracks its units here",
}

Entries = dict[str, str | None]  # what is in a folder, by name: a file's text, or None for another folder


class Filesystem:
    """Some cgroups as folders and files. `cgroups` is path -> file -> text."""

    def __init__(self, cgroups: Mapping[str, Mapping[str, str]], version: str) -> None:
        self.version = version
        self._folders: dict[str, Entries] = {ROOT: {}}
        if version == "v1":
            for mount in V1_MOUNTS:
                for path, files in cgroups.items():
                    self._write(f"{ROOT}/{mount}/{path}", _files_in(mount, files))
        else:
            for path, files in cgroups.items():
                self._write(f"{ROOT}/{path}", files)

    def __repr__(self) -> str:
        return f"<Filesystem: cgroup {self.version} at {ROOT}>"

    @property
    def mounts(self) -> list[str]:
        """As `mount` prints them, without the general options, and with what each is for."""
        if self.version == "v2":
            return [f"cgroup2 on {ROOT} type cgroup2 (rw)"]

        lines = []
        for mount, job in V1_MOUNTS.items():
            option = "name=systemd" if mount == "systemd" else mount  # that tree has a name, and no subsystem
            lines.append(f"cgroup on {ROOT}/{mount} type cgroup (rw,{option})  # {job}")
        return lines

    def ls(self, path: str = ROOT) -> list[str]:
        """The names in a folder, or a file's own name. Those of folders end in a slash."""
        whole_path = self._resolve(path)
        if whole_path not in self._folders:
            return [posixpath.basename(whole_path)]

        names = []
        for name, text in self._folders[whole_path].items():
            names.append(f"{name}/" if text is None else name)
        return sorted(names)

    def cat(self, path: str) -> str:
        """The text of a file."""
        whole_path = self._resolve(path)
        if whole_path in self._folders:
            raise InputError(Fault("this is a directory", "Use ls.", file=path))
        folder, name = posixpath.split(whole_path)
        return str(self._folders[folder][name])

    def _write(self, folder: str, files: Mapping[str, str]) -> None:
        folder = posixpath.normpath(folder)
        self._make_folder(folder)
        self._folders[folder].update(files)

    def _make_folder(self, path: str) -> None:
        """Like `mkdir -p`: the folders above it are made too."""
        if path in self._folders:
            return
        self._folders[path] = {}
        if path != "/":
            parent, name = posixpath.split(path)
            self._make_folder(parent)
            self._folders[parent][name] = None

    def _resolve(self, path: str) -> str:
        """The whole path of something that exists. A path may be relative to /sys/fs/cgroup."""
        whole_path = path if path.startswith(ROOT) else f"{ROOT}/{path}"
        whole_path = posixpath.normpath(whole_path)
        if self.version == "v1":
            whole_path = _through_link(whole_path)

        folder, name = posixpath.split(whole_path)
        if whole_path in self._folders or name in self._folders.get(folder, {}):
            return whole_path
        raise InputError(Fault("no such file or directory in the model", self._hint(whole_path), file=path))

    def _hint(self, missing_path: str) -> str:
        """Climb to the nearest folder that exists, and offer its names in place of the one that went wrong."""
        folder, name = posixpath.split(missing_path)
        while folder not in self._folders and folder != "/":
            folder, name = posixpath.split(folder)
        return suggest(name, self._folders.get(folder, {}))


def _files_in(mount: str, files: Mapping[str, str]) -> dict[str, str]:
    """In v1 a file appears only in its subsystem's tree, and its name says which that is: `memory.limit_in_bytes`."""
    subsystems = mount.split(",")
    shown = {}
    for name, text in files.items():
        subsystem, _, _ = name.partition(".")
        if subsystem in subsystems:
            shown[name] = text
    return shown


def _through_link(path: str) -> str:
    """Where two subsystems share a v1 mount, the name of each is a link to it: `cpu` leads to `cpu,cpuacct`."""
    subsystem, slash, rest = path.removeprefix(f"{ROOT}/").partition("/")
    for mount in V1_MOUNTS:
        if subsystem in mount.split(","):
            return f"{ROOT}/{mount}{slash}{rest}"
    return path
