"""When the kubelet starts a container again. The delays follow upstream's docs; no recording shows them."""

from k8slab.objects.pod import Container, Pod

# In seconds.
FIRST_DELAY = 10
LONGEST_DELAY = 300
FORGIVEN_AFTER = 600  # a container that has run for this long starts its count of crashes afresh


def restarts(pod: Pod, container: Container, exit_code: int) -> bool:
    """A sidecar always does. For any other, the pod's restartPolicy decides. Upstream: ShouldContainerBeRestarted."""
    if container.sidecar:
        return True
    if pod.restart_policy == "OnFailure":
        return exit_code != 0
    return pod.restart_policy == "Always"


def back_off(crashes: int) -> int:
    """The seconds to wait after so many crashes in a row. Upstream: doBackOff.

    There is no wait after the first. Then it is 10 seconds, and doubles with each crash, up to 300.
    """
    if crashes <= 1:
        return 0
    delay = FIRST_DELAY
    for _ in range(crashes - 2):
        delay *= 2
        if delay >= LONGEST_DELAY:
            return LONGEST_DELAY
    return delay


def phase(exit_codes: list[int | None]) -> str:
    """A pod's phase, from the final exit code of each app container. Upstream: getPhase.

    A container that runs, or will run again, has None for its code.
    """
    if None in exit_codes:
        return "Running"
    if all(code == 0 for code in exit_codes):
        return "Succeeded"
    return "Failed"
