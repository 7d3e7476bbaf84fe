"""Each container has its own mount namespace. So two containers meet at a file only inside a volume."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping
from typing import Any

from k8slab.objects.pod import Container

VolumeMount = Mapping[str, Any]  # one entry of a container's volumeMounts, as it was written


def paths_to(path: str, writer: str, containers: Mapping[str, Container]) -> dict[str, str]:
    """Where each container finds the file that `writer` has at `path`. Outside a volume, only the writer does."""
    path = posixpath.normpath(path)
    written_through = _mount_holding(path, containers[writer])
    if written_through is None:
        return {writer: path}

    volume = written_through["name"]
    path_in_volume = _moved(path, written_through["mountPath"], _folder_shown_by(written_through))

    paths = {}
    for name, container in containers.items():
        for mount in container.mounts:
            shown = _folder_shown_by(mount)
            if mount["name"] == volume and _is_within(path_in_volume, shown):
                paths[name] = posixpath.normpath(_moved(path_in_volume, shown, mount["mountPath"]))
    return paths


def _mount_holding(path: str, container: Container) -> VolumeMount | None:
    """If one mount lies inside another, the deeper one hides the other."""
    around = [mount for mount in container.mounts if _is_within(path, mount["mountPath"])]
    return max(around, key=lambda mount: len(mount["mountPath"]), default=None)


def _folder_shown_by(mount: VolumeMount) -> str:
    """A mount shows its whole volume, unless `subPath` picks one folder of it."""
    if mount.get("subPath"):
        return posixpath.join("/", mount["subPath"])
    return "/"


def _is_within(path: str, folder: str) -> bool:
    """`/out/x` and `/out` are within `/out`, and `/output` is not."""
    return f"{path}/".startswith(folder.rstrip("/") + "/")


def _moved(path: str, old_folder: str, new_folder: str) -> str:
    """`/out/logs/x`, moved from `/out` to `/in`, is `/in/logs/x`."""
    rest = path.removeprefix(old_folder.rstrip("/")).lstrip("/")
    return posixpath.join(new_folder, rest)
