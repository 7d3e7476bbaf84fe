"""Only the holder of a lease acts. Upstream: client-go's leader election, with the controller manager's defaults."""

from __future__ import annotations

from k8slab.cluster.api import Api
from k8slab.cluster.clock import Lane
from k8slab.objects.meta import Object

LEASE_SECONDS, RENEW_SECONDS = 15, 2
_LED = {Lane.CONTROLLER, Lane.DEPLOYMENT}


class Lease(Object):
    pass


def takeover(stopped: float) -> float:
    """A leader never hands over. The others wait until its lease runs out, and one of them next looks."""
    last_renewal = stopped // RENEW_SECONDS * RENEW_SECONDS
    return last_renewal + LEASE_SECONDS + RENEW_SECONDS


class Election:
    """Three copies of the controller manager. One that is killed comes back as a follower."""

    def __init__(self, api: Api) -> None:
        self.api, self.terms = api, 0
        self.lease = Lease(name="kube-controller-manager", namespace="kube-system")

    @property
    def leader(self) -> str | None:
        return None if self.api.clock.paused else f"controller-manager-{self.terms % 3 + 1}"

    def kill_leader(self) -> None:
        if leader := self.leader:
            self.api.say("you", "LeaderKilled", self.lease, f"{leader} stops renewing its lease")
            self.api.clock.paused |= _LED
            self.api.clock.at(takeover(self.api.clock.now), "election", self._elect)

    def _elect(self) -> None:
        self.terms += 1
        self.api.clock.paused -= _LED
        self.api.say("controller-manager", "LeaderElection", self.lease, f"{self.leader} became leader")
