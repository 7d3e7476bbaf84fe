"""A ReadWriteOnce disk is attached to one node at a time. Upstream: the attach/detach controller.

The scheduler knows nothing of this, so it may bind a pod to a node on which that pod cannot start.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from k8slab.cluster.api import Api
from k8slab.objects.pod import Pod
from k8slab.objects.storage import PersistentVolume, PersistentVolumeClaim

Retry = Callable[[str], None]  # is given the key of a pod that should ask again

_SHARED_MODES = frozenset(["ReadWriteMany", "ReadOnlyMany"])


def exclusive_volumes(api: Api, pod: Pod) -> list[str]:
    """The names of the pod's volumes that only one node can have. Upstream: IsMultiAttachAllowed.

    Only a disk is attached at all: NFS and a host's own folders are just mounted.
    """
    names = []
    for claim_name in [volume.claim for volume in pod.volumes if volume.claim]:
        claim = api.objects.get(PersistentVolumeClaim, f"{pod.namespace}/{claim_name}")
        volume = None if claim is None else api.objects.get(PersistentVolume, claim.volume)
        if claim is None or volume is None or volume.disk is None:
            continue
        modes = volume.access_modes or claim.access_modes
        if modes and _SHARED_MODES.isdisjoint(modes) and volume.name not in names:
            names.append(volume.name)
    return names


class Attachments:
    def __init__(self, api: Api) -> None:
        self.api = api
        self.obstacles: dict[str, str] = {}  # by the key of a pod that waits: why it does
        self._users: dict[str, dict[str, list[str]]] = defaultdict(dict)  # volume -> node -> the names of pods
        self._volumes_of: dict[str, list[str]] = {}  # by the key of a pod that uses any
        self._waiting: dict[str, dict[str, Retry]] = defaultdict(dict)  # by volume, and then by the pod's key
        api.pod_watchers.append(self._pod_changed)

    def attach(self, pod: Pod, retry: Retry) -> bool:
        """Attach all of the pod's volumes to its node, or else none. Upstream: attachDesiredVolumes."""
        volumes = exclusive_volumes(self.api, pod)
        for volume in volumes:
            nodes = self._users[volume]
            if nodes and pod.node_name not in nodes:
                self._waiting[volume][pod.key] = retry
                self._explain(pod, volume)
                return False
        self._use(pod, volumes)
        return True

    def take_over(self, pod: Pod) -> None:
        """A pod that ran before the model began has its volumes, wherever else they are."""
        self._use(pod, exclusive_volumes(self.api, pod))

    def _use(self, pod: Pod, volumes: list[str]) -> None:
        self.obstacles.pop(pod.key, None)
        if volumes:
            self._volumes_of[pod.key] = volumes
        for volume in volumes:
            self._users[volume].setdefault(pod.node_name, []).append(pod.name)

    def _explain(self, pod: Pod, volume: str) -> None:
        """The event comes only once. Upstream: reportMultiAttachError."""
        users = ", ".join(name for names in self._users[volume].values() for name in names)
        message = f'Multi-Attach error for volume "{volume}" Volume is already used by pod(s) {users}'
        if pod.key not in self.obstacles:
            self.api.say("attachdetach-controller", "FailedAttachVolume", pod, message)
        self.obstacles[pod.key] = f"cannot start, as a ReadWriteOnce volume attaches to one node at a time: {message}"

    def _pod_changed(self, old: Pod | None, new: Pod | None) -> None:
        """A pod keeps its volumes until it has finished or gone, even on a node that is lost."""
        if old is None or (new is not None and not new.finished):
            return
        self.obstacles.pop(old.key, None)
        for volume in self._volumes_of.pop(old.key, []):
            users = self._users[volume][old.node_name]
            users.remove(old.name)
            if not users:
                self._detach(volume, old.node_name)

    def _detach(self, volume: str, node_name: str) -> None:
        del self._users[volume][node_name]
        for key, retry in self._waiting.pop(volume, {}).items():
            retry(key)
