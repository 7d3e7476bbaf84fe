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
_MOUNT_OF = {name: mount for mount in V1_MOUNTS for name in mount.split(",")}


class Filesystem:
    def __init__(self, cgroups: Mapping[str, Mapping[str, str]], version: str) -> None:
        self.version = version
        self._folders: dict[str, dict[str, str | None]] = {ROOT: {}}  # a folder's entries: text, or None for a folder
        for mount in V1_MOUNTS if version == "v1" else [""]:
            for path, files in cgroups.items():
                entries = self._folder(posixpath.normpath(f"{ROOT}/{mount}/{path}"))
                entries |= {n: text for n, text in files.items() if mount in ("", _MOUNT_OF[n.partition(".")[0]])}

    def _folder(self, path: str) -> dict[str, str | None]:
        if path not in self._folders and path != "/":
            self._folder(posixpath.dirname(path))[posixpath.basename(path)] = None
        return self._folders.setdefault(path, {})

    @property
    def mounts(self) -> list[str]:
        """As `mount` prints them, without the general options, and with what each is for."""
        if self.version == "v2":
            return [f"cgroup2 on {ROOT} type cgroup2 (rw)"]
        options = {mount: "name=" * (mount == "systemd") + mount for mount in V1_MOUNTS}
        return [f"cgroup on {ROOT}/{m} type cgroup (rw,{options[m]})  # {job}" for m, job in V1_MOUNTS.items()]

    def _resolve(self, path: str) -> str:
        """A path may be relative to /sys/fs/cgroup. In v1, `cpu` is a link to `cpu,cpuacct`."""
        full = posixpath.normpath(path if path.startswith(ROOT) else f"{ROOT}/{path}")
        first, slash, rest = full.removeprefix(f"{ROOT}/").partition("/")
        if self.version == "v1" and first in _MOUNT_OF:
            full = f"{ROOT}/{_MOUNT_OF[first]}{slash}{rest}"
        missing = full
        while missing != "/" and (parent := posixpath.dirname(missing)) not in self._folders:
            missing = parent
        entries, name = self._folders.get(posixpath.dirname(missing), {}), posixpath.basename(missing)
        if full not in self._folders and (name not in entries or missing != full):
            raise InputError(Fault("no such file or directory in the model", suggest(name, entries), file=path))
        return full

    def ls(self, path: str = ROOT) -> list[str]:
        """Folders end in a slash."""
        full = self._resolve(path)
        entries = self._folders.get(full, {posixpath.basename(full): ""})
        return sorted(name + "/" * (text is None) for name, text in entries.items())

    def cat(self, path: str) -> str:
        full = self._resolve(path)
        if full in self._folders:
            raise InputError(Fault("this is a directory", "Use ls.", file=path))
        return self._folders[posixpath.dirname(full)][posixpath.basename(full)] or ""
